"""A few ways of checking a caller, on the same calls and with the same personal samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from fusion_core.evaluation.analyses.level_tables import ranked_systems
from fusion_core.evaluation.fused import FusedTrials, fuse_trials
from fusion_core.evaluation.protocol import user_count
from fusion_core.metrics.costs import miss_at_false_accept
from fusion_core.metrics.rates import SortedScores
from fusion_core.scores.trials import Trials

# Fusing and adapting are each tried alone and then together, so that neither takes the other's credit.
SINGLE, SINGLE_ADAPTED = "single", "best_adapted"
FUSIONS_SHOWN = ("global", "adapted", "auto")


@dataclass(frozen=True, eq=False)
class Contest:
    """The best single system, alone and adapted, against each of `FUSIONS_SHOWN`.

    As in P2, that system is the best on the very trials that are tested, which makes it the harder rival.
    """

    trials: Trials
    development: Trials

    @cached_property
    def scores(self) -> Mapping[str, SortedScores]:
        is_client = self._tested.trials.is_client
        return {way: SortedScores.by_class(scores, is_client) for way, scores in self._tested.scores.items()}

    @property
    def users(self) -> int:
        return user_count(self._tested.trials)

    def locked_out(self, way: str, *, let_in: Sequence[float], among: int) -> list[int]:
        """How many of `among` clients a way locks out, for each number of `among` impostors let in."""
        return [round(among * miss_at_false_accept(self.scores[way], each / among)) for each in let_in]

    @cached_property
    def _tested(self) -> FusedTrials:
        trials, development = self.trials, self.development
        best = ranked_systems(trials.systems, trials)[:1]
        together = fuse_trials(trials, development=development, methods=FUSIONS_SHOWN)
        alone = fuse_trials(trials.select(best), development=development, methods=["adapted"])
        singles = {SINGLE: alone.trials.scores[:, 0], SINGLE_ADAPTED: alone.scores["adapted"]}
        return replace(together, scores={**singles, **together.scores})
