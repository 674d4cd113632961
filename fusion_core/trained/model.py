"""A trained fusion: a method's rule, its calibration and its users' samples, as plain frozen data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.errors import InputError
from fusion_core.evaluation.protocol import Block, Rule
from fusion_core.evaluation.rules import AutoGlobalFusion, PersonalFusion
from fusion_core.evaluation.tables import Scale
from fusion_core.fusion.auto import gap_patterns
from fusion_core.scores.trials import Trials
from fusion_core.settings import Settings
from fusion_core.trained.calibration import CalibrationCurve, GapCalibrations, Moments
from fusion_core.trained.personal import KnownUsers, Samples, samples_by_user

# Trials are fused this many at a time, so that the working stays in the processor's cache.
_BLOCK_SIZE = 4096


@dataclass(frozen=True)
class TrainingData:
    """What a model was trained on. `files` are names without their folders."""

    files: tuple[str, ...]
    client_trials: int
    impostor_trials: int
    spoof_trials: int
    users: int


@dataclass(frozen=True)
class HeldOutFigures:
    """Of log-likelihood ratios from rules that had not met the trial's user. Rates are fractions."""

    eer: float
    eer_low: float
    eer_high: float
    cllr: float
    min_cllr: float
    actual_cost: float
    min_cost: float


@dataclass(frozen=True)
class Contribution:
    """One system's part in the rule for everyone.

    `weight` is the rise in the log-likelihood ratio for a standard deviation of its score, on average and
    with the others held still. `added_cllr` is how much the held-out Cllr rises without it. All the systems
    that `adds_nothing` marks can be dropped together.
    """

    weight: float
    eer: float
    added_cllr: float
    adds_nothing: bool


@dataclass(frozen=True, eq=False)
class Decisions:
    """Of N trials, with the (N, R) scores that they lacked."""

    llr: Floats
    is_accepted: Booleans
    is_personal: Booleans
    is_missing: Booleans


@dataclass(frozen=True, eq=False)
class Model:
    """`systems` are all those that training was given, and `left_out` says why any is not used.

    The model reverses the sign of those in `flipped` itself. `cross_validated` has the figures of the
    "global" rule and, if there is a `personal_calibration`, of the "personal" one. Both are against
    impostors. A model that defends also has those of the global rule against "spoofs".
    """

    method: str
    systems: tuple[str, ...]
    left_out: Mapping[str, str]
    flipped: tuple[str, ...]
    quality: tuple[str, ...]
    trained_on: TrainingData
    cross_validated: Mapping[str, HeldOutFigures]
    contributions: Mapping[str, Contribution]
    settings: Settings
    scale: Scale
    rule: Rule
    calibration: CalibrationCurve
    personal_calibration: CalibrationCurve | None
    gaps: GapCalibrations
    samples: Mapping[str, Samples]

    @property
    def used(self) -> tuple[str, ...]:
        """The R systems that a trial needs."""
        return tuple(name for name in self.systems if name not in self.left_out)

    @cached_property
    def known_users(self) -> KnownUsers | None:
        """The users whose samples are enough for the rule, if there are any."""
        if not self.samples:
            return None
        assert isinstance(self.rule, PersonalFusion)
        wanted = self.settings.client_samples, self.settings.impostor_samples
        clients, impostors = np.multiply(wanted, self.rule.relies_on_samples)
        enough = {
            user: each
            for user, each in self.samples.items()
            if each.is_client.sum() >= clients and (~each.is_client).sum() >= impostors
        }
        return KnownUsers.of(self.rule, enough, self._as_table) if enough else None

    def with_samples(self, trials: Trials) -> Self:
        """With these trials of the `used` systems as further samples, unless they lack a score."""
        self.check_adapts()
        if "user" not in trials.ids or trials.ids["user"].isna().any():
            raise InputError("Personal samples need a user each. Name the user whose samples they are.")
        trials = trials.take(fully_scored(trials))
        samples = dict(self.samples)
        for user, new in samples_by_user(trials, self._quality(trials)).items():
            samples[user] = samples[user].extended(new) if user in samples else new
        return replace(self, samples=samples)

    def check_adapts(self) -> None:
        """Raise `InputError` if the model cannot take personal samples."""
        if not isinstance(self.rule, PersonalFusion):
            raise InputError(
                f"The method {self.method} takes no personal samples. Train with one that does, such as auto."
            )
        if self.personal_calibration is None:
            raise InputError(
                "The model cannot tell how far to trust personal samples, because no training user had "
                f"{self.settings.client_samples + 1} client and {self.settings.impostor_samples + 1} "
                "impostor trials. Train it with users' names and more trials, or for fewer personal samples."
            )

    def decide(self, trials: Trials, settings: Settings) -> Decisions:
        """Fuse trials of the `used` systems, and decide at the prior and costs in `settings`.

        Their labels are not read. NaN is a missing score, and such a trial gets the global rule. One that
        lacks every score is no evidence, and is refused.
        """
        table, users = self._as_table(trials.scores, self._quality(trials)), trials.ids.get("user")
        is_missing = np.isnan(table.scores)
        is_whole: Any = ~is_missing.any(axis=1) if is_missing.any() else np.ones(len(table), bool)
        known, places = self.known_users, np.full(len(table), -1)
        if known and users is not None:
            places = np.append(known.names.get_indexer(users.categories), -1)[users.codes]
        is_personal = is_whole & (places >= 0)

        llr, everyone = np.zeros(len(table)), rule_for_everyone(self.rule)
        for block in _blocks(table, is_whole & ~is_personal):
            llr[block.rows] = self.calibration(everyone(block))
        for block in _blocks(table, is_personal):
            assert known and self.personal_calibration and isinstance(self.rule, PersonalFusion)
            fused = self.rule.fuse(block, known.of_trials(places[block.rows]))
            llr[block.rows] = self.personal_calibration(fused)
        has_evidence = is_whole.copy()
        for lacking, rows in gap_patterns(is_missing) if not is_whole.all() else ():
            if not lacking.all():
                fused = fused_from_the_rest(everyone, table.take(rows), self.gaps.moments)
                llr[rows], has_evidence[rows] = self.gaps.calibration(lacking)(fused), True
        return Decisions(llr, has_evidence & (llr >= settings.threshold), is_personal, is_missing)

    def _quality(self, trials: Trials) -> Floats:
        """(N, Q). A measure that the trials lack is NaN, which counts as typical."""
        columns = [trials.quality.get(name, np.full(len(trials), np.nan)) for name in self.quality]
        return np.array(columns, dtype=float).reshape(len(columns), len(trials)).T

    def _as_table(self, scores: Floats, quality: Floats) -> Trials:
        """Scores as the rule was trained on them. The labels are never read."""
        scaled = self.scale(signed(scores, self.used, self.flipped))
        measures = dict(zip(self.quality, quality.T, strict=True))
        return Trials(self.used, scaled, np.zeros(len(scores), bool), quality=measures)


def fully_scored(trials: Trials) -> Integers:
    """The rows that have a finite score of every system."""
    return np.flatnonzero(np.isfinite(trials.scores).all(axis=1))


def signed(scores: Floats, systems: tuple[str, ...], flipped: tuple[str, ...]) -> Floats:
    """(N, R) scores, with the sign of the `flipped` systems reversed."""
    return scores * np.where(np.isin(systems, flipped), -1, 1) if flipped else scores


def rule_for_everyone(rule: Rule) -> Rule:
    return rule.for_everyone if isinstance(rule, PersonalFusion) else rule


def fused_from_the_rest(rule: Rule, table: Trials, moments: Moments) -> Floats:
    """What a rule for everyone makes of trials with NaN among their scores. `auto` fills in its own."""
    if not isinstance(rule, AutoGlobalFusion):
        table = replace(table, scores=moments.filled(table.scores))
    return rule(Block(table, np.arange(len(table)), None))


def _blocks(table: Trials, chosen: Booleans) -> Iterator[Block]:
    rows = np.flatnonzero(chosen)
    return (Block(table, rows[at : at + _BLOCK_SIZE], None) for at in range(0, len(rows), _BLOCK_SIZE))
