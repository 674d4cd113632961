"""Training a model: the rule from all the users, and its calibration and figures from users held out."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePath

import numpy as np

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.errors import InputError
from fusion_core.evaluation.methods import METHODS, from_enrolment, method_named
from fusion_core.evaluation.protocol import (
    Protocol,
    Rule,
    Training,
    check_training,
    evenly,
    split_with_spoofs,
    user_count,
)
from fusion_core.evaluation.rules import GaussianFusion, PersonalFusion
from fusion_core.evaluation.tables import Scale, Tables
from fusion_core.metrics.costs import sorted_costs
from fusion_core.metrics.intervals import UserResampler
from fusion_core.metrics.rates import system_eers
from fusion_core.scores.trials import Trials
from fusion_core.settings import PAPER_SETTINGS, Settings
from fusion_core.threads import one_thread
from fusion_core.trained.calibration import UNCHANGED, CalibrationCurve, GapCalibrations, Moments
from fusion_core.trained.model import (
    Contribution,
    HeldOutFigures,
    Model,
    TrainingData,
    fused_from_the_rest,
    rule_for_everyone,
    signed,
)

# The most held-out trials that calibrate a rule, and that show what it does without some systems.
_CALIBRATION_TRIALS = 60_000
_GAP_TRIALS = 10_000
# Systems add nothing if, without them, Cllr rises by less than any of these.
_LEAST_SHARE, _LEAST_BITS, _STANDARD_ERRORS = 0.01, 0.0005, 1.5


@one_thread()
def train_model(
    trials: Trials,
    *,
    method: str = "auto",
    settings: Settings = PAPER_SETTINGS,
    enrolment: Trials | None = None,
    flipped: Collection[str] = (),
    files: Iterable[str] = (),
) -> Model:
    """Train any of `METHODS`. `flipped` names the systems whose sign the tables have had reversed.

    `enrolment` scores become their users' personal samples. Impostors of either sex are kept, since a
    model in use meets both.
    """
    defends = method in METHODS and METHODS[method].defends
    tables = Tables.of(trials, None, enrolment, with_spoofs=defends)
    try:
        model = _trained(tables, method, replace(settings, same_sex=False))
    except InputError as error:
        reason = str(error).replace("development", "training").removesuffix(", or a training table")
        raise InputError(f"The fusion {method!r} cannot be trained: {reason}.") from error
    model = replace(
        model,
        flipped=tuple(name for name in model.used if name in flipped),
        trained_on=replace(
            model.trained_on,
            files=tuple(PurePath(name).name for name in files),
            spoof_trials=len(trials.spoofs or ()),
        ),
    )
    if enrolment is None:
        return model
    enrolment = enrolment.select(model.used)
    return model.with_samples(replace(enrolment, scores=signed(enrolment.scores, model.used, model.flipped)))


def _trained(tables: Tables, name: str, settings: Settings) -> Model:
    method = method_named(name)
    fit = method_named(method.enrolment_for or name).fit
    everyone = Protocol.for_everyone(tables, settings)
    trials = everyone.tables.trials
    rule = fit(Training(trials, None, settings))
    if method.personal and not isinstance(rule, PersonalFusion):
        raise InputError("its rule cannot keep users' samples, since it is no `PersonalFusion`")

    fold_rules: list[Rule] = []
    fold_of_row = np.zeros(len(trials) + len(trials.spoofs or ()), np.int8)
    for training, is_served in split_with_spoofs(everyone.tables):
        check_training(training)
        fold_of_row[is_served] = len(fold_rules)
        fold_rules.append(fit(Training(training, None, settings)))
    folds = _Folds([rule_for_everyone(each) for each in fold_rules], fold_of_row)

    held_out = {"global": folds.calibrated(everyone)}
    if trials.spoofs:
        held_out["spoofs"] = folds.against_spoofs(everyone)
    if method.needs_enrolment and tables.enrolment:
        first, _ = next(everyone.folds())
        rules = [from_enrolment(each, first) for each in fold_rules if isinstance(each, GaussianFusion)]
        held_out["personal"] = _Folds(rules, fold_of_row).calibrated(everyone)
    elif isinstance(rule, PersonalFusion) and (sampled := _with_samples(tables, settings)):
        held_out["personal"] = _Folds(fold_rules, fold_of_row).calibrated(sampled)
    gaps, contributions = _without_systems(folds, everyone)
    clients = int(trials.is_client.sum())
    return Model(
        method=name,
        systems=tables.trials.systems,
        left_out=tables.redundant_systems(),
        flipped=(),
        quality=tuple(sorted(trials.quality)) if method.uses_quality else (),
        trained_on=TrainingData((), clients, len(trials) - clients, 0, user_count(trials)),
        cross_validated={kind: figures for kind, (_, figures) in held_out.items()},
        contributions=contributions,
        settings=settings,
        scale=Scale.of(tables.trials.select(trials.systems).pooled().scores),
        rule=rule,
        calibration=held_out["global"][0],
        personal_calibration=held_out["personal"][0] if "personal" in held_out else None,
        gaps=gaps,
        samples={},
    )


def _with_samples(tables: Tables, settings: Settings) -> Protocol | None:
    try:
        return Protocol.with_samples(tables, settings)
    except InputError:
        return None


@dataclass(frozen=True, eq=False)
class _Folds:
    """A rule for each fold, which has not met the rows that `fold_of_row` gives to it."""

    rules: Sequence[Rule]
    fold_of_row: Integers

    def calibrated(self, protocol: Protocol) -> tuple[CalibrationCurve, HeldOutFigures]:
        """The calibration of the protocol's held-out scores, and their figures after it."""
        protocol, table = protocol.thinned(_CALIBRATION_TRIALS), protocol.tables.trials
        trials, scores = table.take(protocol.tested), self._scores(protocol)
        # Each trial once, with its draws taking turns.
        each = np.arange(len(trials))
        # A defence calibrates itself for its mixture of impostors and spoofs, on held-out users and attacks.
        calibration = (
            UNCHANGED if table.spoofs else CalibrationCurve.of(scores[each % len(scores), each], trials)
        )
        return calibration, _figures(calibration(scores), trials, protocol.settings)

    def against_spoofs(self, protocol: Protocol) -> tuple[CalibrationCurve, HeldOutFigures]:
        """The same, of clients against spoofs."""
        real = protocol.tables.trials
        pooled = real.pooled()
        tested = np.append(np.flatnonzero(real.is_client), np.arange(len(real), len(pooled)))
        protocol = replace(protocol, tables=replace(protocol.tables, trials=pooled), tested=tested)
        protocol = protocol.thinned(_CALIBRATION_TRIALS)
        return UNCHANGED, _figures(self._scores(protocol), pooled.take(protocol.tested), protocol.settings)

    def _scores(self, protocol: Protocol) -> Floats:
        """(draws, tested trials)."""
        rng = np.random.default_rng(protocol.settings.seed)
        scores = np.empty((protocol.settings.draws if protocol.sampler else 1, len(protocol.tested)))
        for fold, rule in enumerate(self.rules):
            for some, block in protocol.blocks(
                np.flatnonzero(self.fold_of_row[protocol.tested] == fold), rng
            ):
                scores[:, some] = rule(block)
        return scores

    def without(self, lacking: Booleans, trials: Trials, rows: Integers, moments: Moments) -> Floats:
        """The held-out scores of `trials`, which are these rows, as if some systems had given none."""
        trials, scores = replace(trials, scores=np.where(lacking, np.nan, trials.scores)), np.empty(len(rows))
        for fold, rule in enumerate(self.rules):
            if len(places := np.flatnonzero(self.fold_of_row[rows] == fold)):
                scores[places] = fused_from_the_rest(rule, trials.take(places), moments)
        return scores


def _figures(llr: Floats, trials: Trials, settings: Settings) -> HeldOutFigures:
    eer, ordered = UserResampler.of(trials, seed=settings.seed).eer_with_scores(llr)
    costs = sorted_costs(ordered, settings)
    figures = (eer.value, eer.low, eer.high, costs.cllr, costs.min_cllr, costs.actual_cost, costs.min_cost)
    return HeldOutFigures(*map(float, figures))


def _expected_calls(protocol: Protocol) -> Integers:
    """Some rows of the pooled trials, with any spoofs in the share that the settings expect."""
    rows, trials = protocol.thinned(_GAP_TRIALS).tested, protocol.tables.trials
    if not trials.spoofs:
        return rows
    impostors, share = np.flatnonzero(~trials.is_client), protocol.settings.spoof_share
    total = min(_GAP_TRIALS / 2, len(trials.spoofs) / share, len(impostors) / (1 - share))
    spoofs = len(trials) + evenly(np.arange(len(trials.spoofs)), math.ceil(total * share))
    return np.concatenate(
        [rows[trials.is_client[rows]], evenly(impostors, math.ceil(total * (1 - share))), spoofs]
    )


def _without_systems(folds: _Folds, protocol: Protocol) -> tuple[GapCalibrations, dict[str, Contribution]]:
    """Calibrate the rule without each system and with each alone, which also shows what each adds."""
    rows = _expected_calls(protocol)
    trials = replace(protocol.tables.trials.pooled(), ids={}).take(rows)
    moments, single = Moments.of(trials.scores, trials.is_client), np.eye(len(trials.systems), dtype=bool)

    @cache
    def calibrated(*lacking: bool) -> tuple[CalibrationCurve, Floats]:
        scores = folds.without(np.array(lacking), trials, rows, moments)
        calibration = CalibrationCurve.of(scores, trials)
        return calibration, calibration(scores)

    def surprise(lacking: Booleans) -> Floats:
        """Each trial's share of Cllr."""
        llr = np.zeros(len(rows)) if lacking.all() else calibrated(*lacking)[1]
        bits = np.logaddexp(0, np.where(trials.is_client, -llr, llr)) / np.log(2)
        return bits / 2 / np.bincount(trials.is_client)[trials.is_client.astype(int)]

    def is_idle(lacking: Booleans) -> bool:
        rise = surprise(lacking) - whole
        noise = _STANDARD_ERRORS * rise.std() * np.sqrt(len(rise))
        return bool(rise.sum() < max(_LEAST_SHARE * whole.sum(), _LEAST_BITS, noise))

    idle = np.zeros(len(single), bool)
    whole, weights = surprise(idle), _weights(trials.scores, calibrated(*idle)[1])
    added = np.array([surprise(each).sum() for each in single]) - whole.sum()
    # Of two near copies either adds nothing, but only one can go.
    for at in np.argsort(added)[:-1]:
        if is_idle(single[at]) and is_idle(idle | single[at]):
            idle = idle | single[at]
    rates = system_eers(trials.scores, trials.is_client)
    figures = zip(weights.tolist(), rates.tolist(), added.tolist(), idle.tolist(), strict=True)
    contributions = {name: Contribution(*each) for name, each in zip(trials.systems, figures, strict=True)}
    patterns = np.unique(np.vstack([single, ~single]), axis=0)
    patterns = patterns[patterns.any(axis=1) & ~patterns.all(axis=1)]
    return GapCalibrations(moments, patterns, tuple(calibrated(*each)[0] for each in patterns)), contributions


def _weights(scores: Floats, llr: Floats) -> Floats:
    """The least-squares weights of (N, R) scores, in units of their standard deviations."""
    centred = scores - scores.mean(axis=0)
    return np.linalg.lstsq(centred, llr - llr.mean())[0] * centred.std(axis=0)
