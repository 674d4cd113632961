"""Training `auto` on a table: its parts from all the users, and its weights by cross-validation over them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import scipy  # Its parts load when first used, which applying a model never does.

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.evaluation.draws import Draw, Sampler
from fusion_core.evaluation.ordering import id_numbers, sources
from fusion_core.evaluation.protocol import (
    MIN_TRAINING_TRIALS,
    each_class_evenly,
    evenly,
    split_by_user,
    user_count,
)
from fusion_core.evaluation.tables import Tables
from fusion_core.evaluation.training.defence_training import train_defence
from fusion_core.fusion.auto import AutoRule, Calls, fit_auto
from fusion_core.fusion.baselines import LinearRule
from fusion_core.fusion.variance_levels import LevelModel, SampleSummary
from fusion_core.scores.trials import Trials
from fusion_core.settings import Settings

# The most trials of each class that fit the rule, and that fit or test it during cross-validation.
_FINAL_TRIALS = 20_000
_FOLD_TRIALS = 4_000
# A thinned table keeps about this many trials of each class for a user, or all that they have.
_TRIALS_PER_USER = 20
# With fewer trials of a class, the weights stay where they start.
_LEAST_TRIALS = 20
# How many independent trials a user is worth, against the pull of the weights toward their start.
_USER_EVIDENCE = 2.0


def train_auto(trials: Trials, settings: Settings) -> AutoRule:
    """The rule for a table in `standard_order`. `settings` says what personal samples it will be given.

    If the table has spoofs, the rule defends against them.
    """
    if trials.spoofs:
        defence = train_defence(trials, settings)
        voices = replace(trials, spoofs=None).select([trials.systems[at] for at in defence.voice_systems])
        return replace(train_auto(voices, settings), defence=defence)
    rule = _fit_parts(trials, _FINAL_TRIALS, settings)
    if np.bincount(trials.is_client).min() < _LEAST_TRIALS:
        return rule
    is_client, opinions, shifts = _held_out_opinions(trials, settings)
    evidence = _USER_EVIDENCE * user_count(trials) if user_count(trials) > 1 else int(is_client.sum())
    terms = np.column_stack([opinions, np.ones(len(opinions))])
    *weights, offset = fit_weights(
        terms, 0.0, is_client, np.append(rule.blend.weights, 0), evidence, has_offset=True
    )
    blend, known = LinearRule(np.array(weights), float(offset)), ~np.isnan(shifts)
    start = np.array([rule.personal_weight])
    (personal,) = fit_weights(shifts[known, None], blend(opinions[known]), is_client[known], start, evidence)
    return replace(rule, blend=blend, personal_weight=float(personal))


def read_calls(rule: AutoRule, trials: Trials, rows: Integers) -> Calls:
    """These rows of a table, as the rule reads them."""
    return rule.read(trials.scores.take(rows, axis=0), _quality(trials, rows))


class SampleBank:
    """What a rule keeps of a table's rows as personal samples. Each is worked out when first drawn."""

    def __init__(self, rule: AutoRule, trials: Trials) -> None:
        self._rule, self._trials, self._sittings = rule, trials, sources(trials).astype(np.int32)
        self._deviations = np.empty((len(trials), len(rule.score_warps)), np.float32)
        self._is_new = np.ones(len(trials), dtype=bool)

    def summaries(self, draw: Draw) -> tuple[SampleSummary, SampleSummary]:
        """Of the client samples and of the impostor samples."""
        rule = self._rule
        return self._summary(rule.client, draw.client), self._summary(rule.impostor, draw.impostor)

    def _summary(self, model: LevelModel, rows: Integers) -> SampleSummary:
        new = pd.unique(rows[self._is_new.take(rows)]).astype(np.intp)
        calls = read_calls(self._rule, self._trials, new)
        self._deviations[new], self._is_new[new] = model.deviations(calls.warped, calls.quality), False
        return SampleSummary.of(self._deviations.take(rows, axis=0), self._sittings.take(rows))


def _held_out_opinions(trials: Trials, settings: Settings) -> tuple[Booleans, Floats, Floats]:
    """Labels, opinions and shifts of users whom the rule has not met. A shift is NaN without samples."""
    tested = np.sort(each_class_evenly(trials.is_client, _FOLD_TRIALS))
    opinions, shifts = np.full((len(tested), 3), np.nan), np.full(len(tested), np.nan)
    sampler = Sampler.of(trials, settings) if "user" in trials.ids else None
    has_samples = sampler.testable()[tested] if sampler else np.zeros(len(tested), dtype=bool)
    rng = np.random.default_rng(settings.seed)
    for training, is_served in split_by_user(Tables(trials, np.arange(len(trials)), None, None)):
        if np.bincount(training.is_client, minlength=2).min() < MIN_TRAINING_TRIALS:
            continue
        rule, served = _fit_parts(training, _FOLD_TRIALS, settings), is_served[tested]
        opinions[served] = rule.opinions(read_calls(rule, trials, tested[served]))
        if sampler and len(rows := tested[served & has_samples]):
            samples = SampleBank(rule, trials).summaries(sampler.draw(rows, 1, rng))
            shifts[served & has_samples] = rule.shift(read_calls(rule, trials, rows), *samples)[0]
    judged = ~np.isnan(opinions[:, 0])
    return trials.is_client[tested][judged], opinions[judged], shifts[judged]


def fit_weights(
    terms: Floats,
    base: Floats | float,
    is_client: Booleans,
    start: Floats,
    evidence: float,
    *,
    has_offset: bool = False,
) -> Floats:
    """The weights that give `base + terms @ weights` the least Cllr, pulled toward their start.

    None is negative but a last one that is an offset. scikit-learn offers neither the bounds nor the start.
    """
    counts = np.bincount(is_client, minlength=2)
    if not counts.all():
        return start
    sign, importance = np.where(is_client, 1.0, -1.0), evidence / 2 / counts[is_client.astype(int)]

    def loss(weights: Floats) -> tuple[float, Floats]:
        margins, moved = sign * (base + terms @ weights), weights - start
        gradient = moved - (importance * sign * scipy.special.expit(-margins)) @ terms
        return float(importance @ np.logaddexp(0, -margins) + moved @ moved / 2), gradient

    bounds = [(0, None)] * (len(start) - has_offset) + [(None, None)] * has_offset
    return scipy.optimize.minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x


def _fit_parts(trials: Trials, most: int, settings: Settings) -> AutoRule:
    users = id_numbers(trials, "user") + 1
    rows = np.concatenate(
        [_thinned(np.flatnonzero(side), users, most) for side in (trials.is_client, ~trials.is_client)]
    )
    trials = trials.take(rows)
    return fit_auto(
        trials.scores,
        trials.is_client,
        quality=_quality(trials, np.arange(len(rows))),
        users=users[rows],
        sittings=sources(trials),
        new_sitting=settings.strict_samples,
    )


def _thinned(rows: Integers, users: Integers, most: int) -> Integers:
    """At most `most` rows. Users are dropped before each has too few trials to show how much they vary."""
    present = np.flatnonzero(np.bincount(users[rows]))
    kept = evenly(present, int(most / min(len(rows) / len(present), _TRIALS_PER_USER)))
    return evenly(rows[np.isin(users[rows], kept)], most)


def _quality(trials: Trials, rows: Integers) -> Floats:
    """(len(rows), Q), by name."""
    return (
        np.array([trials.quality[name][rows] for name in sorted(trials.quality)])
        .reshape(len(trials.quality), len(rows))
        .T
    )
