"""The scores behind the subsystem pictures, and what is computed from them, cached."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from fusion_core.errors import InputError
from fusion_core.evaluation.conditions import CONDITIONS
from fusion_core.evaluation.level_tables import Row, Table, measure_table, ranked_systems, table_rows
from fusion_core.evaluation.subsets import SystemShares
from fusion_core.metrics.curves import DetCurve, thinned_curve
from fusion_core.settings import Settings
from ui.scores.score_set import ScoreSet


@dataclass(frozen=True, eq=False)
class Study:
    """One table of scores under one condition: all that does not depend on which systems are ticked."""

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

    @property
    def fullest_fusion(self) -> str:
        """Adapted fusion, or global fusion where the data allow no personal samples."""
        return "global" if self.shares.refusal else "adapted"

    @property
    def best_system(self) -> str:
        return min(self.system_eers, key=self.system_eers.__getitem__)


def study_of(scores: ScoreSet, condition: str = "all5") -> Study:
    """P2's protocol under one of `CONDITIONS`, with a progress bar if the table is large."""
    chosen = CONDITIONS[condition]

    def compute(progress: Callable[[float], None]) -> Study:
        trials = chosen.narrowed(scores.trials, scores.enrolment)
        settings = Settings(strict_samples=chosen.strict_samples)
        shares = SystemShares.of(trials, development=scores.development, settings=settings, progress=progress)
        if chosen.strict_samples and shares.refusal:
            raise InputError(shares.refusal)
        systems = shares.trials.systems
        ranking = ranked_systems(systems, scores.development or shares.trials)
        return Study(shares, table_rows(systems, ranking=ranking), len(trials))

    return scores.cached_with_progress(("subsystems", condition), compute, doing="Fusing the trials")
