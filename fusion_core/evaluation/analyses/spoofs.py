"""Measuring on three classes: each system, the simple fusions, and `auto` with its defence."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.errors import InputError
from fusion_core.evaluation.analyses.spoof_results import AttackRates, SpoofComparison, SpoofResult
from fusion_core.evaluation.comparison import system_names
from fusion_core.evaluation.draws import Draw, Sampler
from fusion_core.evaluation.methods import METHODS
from fusion_core.evaluation.protocol import (
    BLOCK_SIZE,
    Block,
    Rule,
    Training,
    check_training,
    split_with_spoofs,
    user_count,
)
from fusion_core.evaluation.rules import AutoGlobalFusion
from fusion_core.evaluation.tables import Tables
from fusion_core.evaluation.training.auto_training import SampleBank, read_calls, train_auto
from fusion_core.fusion.auto import AutoRule
from fusion_core.metrics.intervals import UserResampler
from fusion_core.metrics.rates import SortedScores
from fusion_core.metrics.spoofing import ThreeClasses
from fusion_core.scores.trials import Trials
from fusion_core.settings import Settings

# The rarest attacks beyond this many are measured together.
MAX_ATTACKS = 40
OTHER_ATTACKS = "(others)"
_DEFENDED_LABELS = {
    "sum": "Normalised sum",
    "logistic": "Logistic, spoofs as impostors",
    "auto_global": "Defended auto",
    "auto": "Defended auto with samples",
}


@dataclass(frozen=True, eq=False)
class FusedSpoofs:
    """Each method's scores of `trials.pooled()`: (N,), or (draws, N) with personal samples.

    `seen_attacks` are those that training met, and `adapted_users` counts the users who had samples.
    """

    scores: Mapping[str, Floats]
    is_defended: bool
    seen_attacks: frozenset[str]
    adapted_users: int


def fuse_spoofs(tables: Tables, settings: Settings) -> FusedSpoofs:
    """Fuse every trial and spoof by rules trained on other users. Data too thin for that get no scores."""
    try:
        tables = tables.for_fusion()
        folds = list(split_with_spoofs(tables))
        for training, _ in folds:
            check_training(training)
    except InputError:
        return FusedSpoofs({}, False, frozenset(), 0)
    trials, pooled = tables.trials, tables.trials.pooled()
    samples = _Samples(trials, pooled, settings)
    fused: dict[str, Floats] = defaultdict(lambda: np.empty(len(pooled)))
    personal = np.empty((settings.draws, len(pooled)))
    for training, is_served in folds:
        rows, (auto, rules) = np.flatnonzero(is_served), trained_fusions(training, settings)
        for name, rule in rules.items():
            fused[name][rows] = rule(Block(pooled, rows, None))
        personal[:, rows] = fused["auto_global"][rows]
        for some, scores in samples.fused(auto, rows):
            personal[:, some] = scores
    spoofs = [training.spoofs for training, _ in folds if training.spoofs]
    return FusedSpoofs(
        dict(fused) | ({"auto": personal} if samples.users else {}),
        is_defended=len(spoofs) == len(folds),
        seen_attacks=frozenset(
            name for each in spoofs if "attack" in each.ids for name in each.ids["attack"].unique()
        ),
        adapted_users=samples.users,
    )


def trained_fusions(training: Trials, settings: Settings) -> tuple[AutoRule, dict[str, Rule]]:
    """`auto`, and each rule for everyone. The simple rivals learn from the same spoofs, as impostors."""
    auto, two_classes = train_auto(training, settings), Training(training.pooled(), None, settings)
    rivals = ["sum"] * (len(training.systems) > 1) + ["logistic"]
    rules = {name: METHODS[name].fit(two_classes) for name in rivals}
    return auto, rules | {"auto_global": AutoGlobalFusion(auto)}


def measure_spoofs(trials: Trials, fused: FusedSpoofs, settings: Settings) -> SpoofComparison:
    """The figures of the trials' own systems, and of their fused scores."""
    assert trials.spoofs is not None
    pooled, attacks = trials.pooled(), _attack_rows(trials.spoofs)
    resampler = UserResampler.of(pooled, seed=settings.seed)

    def measure(name: str, label: str, scores: Floats) -> SpoofResult:
        estimate, ordered = resampler.eer_with_scores(scores)
        threshold, classes = ordered.equal_error().threshold, three_classes(trials, scores)
        spoofs = scores[..., len(trials) :]
        by_attack = {
            attack: SortedScores(classes.client, np.sort(spoofs[..., rows], axis=None))
            for attack, rows in attacks.items()
        }
        return SpoofResult(
            name,
            label,
            name in fused.scores,
            classes.rates(),
            estimate,
            threshold,
            *classes.costs(settings),
            {
                attack: AttackRates(each.equal_error().rate, float(each.rates(threshold).false_accept))
                for attack, each in by_attack.items()
            },
        )

    results = {}
    for name, scores in zip(system_names(trials.systems), pooled.scores.T, strict=True):
        results[name] = measure(name, name, scores)
        # A system's sign shows against the class that it tells best from the clients.
        if results[name].rates.sv_eer + results[name].rates.spf_eer > 1:
            results[name] = replace(measure(name, f"{name} (sign reversed)", -scores), is_reversed=True)
    for name, scores in fused.scores.items():
        results[name] = measure(
            name, _DEFENDED_LABELS[name] if fused.is_defended else METHODS[name].label, scores
        )
    clients = int(np.count_nonzero(trials.is_client))
    is_known = bool(fused.seen_attacks)
    return SpoofComparison(
        client_trials=clients,
        impostor_trials=len(trials) - clients,
        spoof_trials=len(trials.spoofs),
        users=user_count(pooled),
        adapted_users=fused.adapted_users,
        attacks={attack: len(rows) for attack, rows in attacks.items()},
        unseen_attacks=tuple(
            a for a in attacks if is_known and a not in (*fused.seen_attacks, OTHER_ATTACKS)
        ),
        is_defended=fused.is_defended,
        results=results,
    )


def three_classes(trials: Trials, scores: Floats) -> ThreeClasses:
    """By class, the (..., N) scores of `trials.pooled()`."""
    real, spoofs = np.split(scores, [len(trials)], axis=-1)
    return ThreeClasses.of(
        client=real[..., trials.is_client], impostor=real[..., ~trials.is_client], spoof=spoofs
    )


def _attack_rows(spoofs: Trials) -> dict[str, Integers]:
    if "attack" not in spoofs.ids:
        return {}
    attacks = spoofs.ids["attack"]
    counts = pd.Series(attacks).value_counts().sort_index().drop("", errors="ignore")
    named = sorted(counts[counts > 0].nlargest(MAX_ATTACKS).index)
    rows = {str(name): np.flatnonzero(attacks == name) for name in named}
    others = np.flatnonzero(~attacks.isin(named))
    return rows | ({OTHER_ATTACKS: others} if rows and len(others) else {})


class _Samples:
    """Personal samples, always of real speech, for the rows of `pooled`. A user with too few gets none."""

    def __init__(self, trials: Trials, pooled: Trials, settings: Settings) -> None:
        self._trials, self._pooled, self._settings = trials, pooled, settings
        self._rng = np.random.default_rng(settings.seed)
        self._has_samples: Booleans = np.zeros(len(pooled), dtype=bool)
        self.users = 0
        if "user" not in trials.ids:
            return
        self._sampler = Sampler.of(trials, settings)
        testable, user = self._sampler.testable(), pooled.ids["user"]
        real, spoof = np.split(user.codes, [len(trials)])
        # A spoof bars no sample, so it draws each class as a trial of the other class would.
        self._stand_ins = []
        for side in (~trials.is_client, trials.is_client):
            row_of_user = np.full(len(user.categories), -1)
            row_of_user[real[testable & side]] = np.flatnonzero(testable & side)
            self._stand_ins.append(np.append(np.arange(len(trials)), row_of_user[spoof]))
        self._has_samples = np.append(testable, row_of_user[spoof] >= 0)
        self.users = int(np.count_nonzero(row_of_user >= 0))

    def draw(self, rows: Integers) -> Draw:
        """Rows of the real trials, to serve these rows of `pooled`."""
        sampler, settings, (for_client, for_impostor) = self._sampler, self._settings, self._stand_ins
        return Draw(
            sampler.client.draw(for_client[rows], settings.client_samples, settings.draws, self._rng),
            sampler.impostor.draw(for_impostor[rows], settings.impostor_samples, settings.draws, self._rng),
        )

    def fused(self, rule: AutoRule, rows: Integers) -> Iterator[tuple[Integers, Floats]]:
        """Those of the rows that have samples, a block at a time, with their (draws, n) scores."""
        rows, bank = rows[self._has_samples[rows]], SampleBank(rule, self._trials)
        for start in range(0, len(rows), BLOCK_SIZE):
            some = rows[start : start + BLOCK_SIZE]
            yield some, rule.fuse(read_calls(rule, self._pooled, some), bank.summaries(self.draw(some)))
