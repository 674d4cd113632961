"""The scores behind the subsystem pictures, and what is computed from them, cached."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from fusion_core.errors import InputError
from fusion_core.evaluation.analyses.level_tables import Row, Table, measure_table, ranked_systems, table_rows
from fusion_core.evaluation.conditions import CONDITIONS
from fusion_core.evaluation.subsets import SystemShares
from fusion_core.metrics.curves import DetCurve, thinned_curve
from fusion_core.metrics.intervals import Estimate, UserResampler
from fusion_core.metrics.rates import SortedScores
from fusion_core.settings import PAPER_SETTINGS, Settings
from ui.scores.score_set import ScoreSet


@dataclass(frozen=True, eq=False)
class Study:
    """One table of scores under one condition: all that does not depend on which systems are ticked."""

    name: str
    shares: SystemShares
    rows: list[Row]
    given_trials: int

    @cached_property
    def table(self) -> Table:
        return measure_table(self.shares, self.rows)

    @cached_property
    def system_eers(self) -> dict[str, float]:
        return {name: self.shares.eer(self.shares.raw_scores(name)) for name in self.shares.trials.systems}

    @cached_property
    def system_curves(self) -> dict[str, DetCurve]:
        shares = self.shares
        return {name: thinned_curve(shares.by_class(shares.raw_scores(name))) for name in self.system_eers}

    @cached_property
    def resampler(self) -> UserResampler:
        return UserResampler.of(self.shares.trials)

    @cached_property
    def rivals(self) -> list[Estimate]:
        """The best single system's EER and, where the data allow, the same when it is adapted."""
        scores = [self.shares.raw_scores(self.best_system)]
        if self.fullest_fusion == "adapted":
            scores.append(self.shares.scores("adapted", [self.best_system]))
        return [*map(self.resampler.eer, scores)]

    def prepare(self) -> tuple[object, ...]:
        """Compute now what would otherwise wait for its first use."""
        return self.table, self.system_curves, self.rivals

    def fused_eers(self, systems: Sequence[str]) -> dict[str, float]:
        """The EER of these systems under global, local and adapted fusion, as far as the data allow."""
        return {method: scores.equal_error().rate for method, scores in self._fused(systems).items()}

    def fused_curves(self, systems: Sequence[str]) -> dict[str, DetCurve]:
        return {method: thinned_curve(scores) for method, scores in self._fused(systems).items()}

    def _fused(self, systems: Sequence[str]) -> dict[str, SortedScores]:
        shares = self.shares
        return {
            method: shares.by_class(shares.scores(method, systems)) for method in shares.shares if systems
        }

    @property
    def fullest_fusion(self) -> str:
        """Adapted fusion, or global fusion where the data allow no personal samples."""
        return "global" if self.shares.refusal else "adapted"

    @property
    def best_system(self) -> str:
        return min(self.system_eers, key=self.system_eers.__getitem__)


def study_of(scores: ScoreSet, condition: str = "all5", protocol: Settings = PAPER_SETTINGS) -> Study:
    """P2's protocol under one of `CONDITIONS`."""
    kept = scores.under(CONDITIONS[condition])
    settings = replace(protocol, strict_samples=CONDITIONS[condition].strict_samples)

    def compute(progress: Callable[[float], None]) -> Study:
        shares = SystemShares.of(
            kept.trials, development=kept.development, settings=settings, progress=progress
        )
        if settings.strict_samples and shares.refusal:
            raise InputError(shares.refusal)
        systems = shares.trials.systems
        ranking = ranked_systems(systems, kept.development or shares.trials)
        return Study(kept.name, shares, table_rows(systems, ranking=ranking), len(kept.trials))

    return kept.cached_with_progress(("subsystems", settings), compute, doing="Fusing the trials")
