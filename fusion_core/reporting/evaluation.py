"""What `evaluate` returns: its findings, with what they mean."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fusion_core.evaluation.analyses.groups import Breakdown, breakdowns
from fusion_core.evaluation.analyses.recommendation import Recommendation, against_spoofs, recommend
from fusion_core.evaluation.results import Findings, strict_json
from fusion_core.reporting.wording import answer, remarks
from fusion_core.reporting.wording.groups import group_findings
from fusion_core.reporting.wording.scoreboard import score_text
from fusion_core.threads import one_thread


@dataclass(frozen=True, eq=False)
class Evaluation(Findings):
    """Each system's and method's figures. What to make of them is worked out when it is first read."""

    @cached_property
    def conclusion(self) -> str:
        """What has the lowest EER, by how much, and whether adapting helps."""
        return remarks.conclusion(self)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What to beware of."""
        return remarks.notes(self)

    @cached_property
    @one_thread()
    def recommendation(self) -> Recommendation:
        """Which system or method to use at the settings' prior and costs."""
        return recommend(self)

    @cached_property
    def advice(self) -> answer.Advice:
        """The recommendation in words."""
        return answer.advice(self.recommendation, self)

    @cached_property
    @one_thread()
    def groups(self) -> list[Breakdown]:
        """The recommended method's rates at its one threshold, by sex and by each column of groups."""
        choice, comparison = self.recommendation.choice, self.recommendation.comparison
        scores = comparison.scores_of(choice.result)
        return breakdowns(comparison.fused.trials, scores, choice.threshold, seed=self.settings.seed)

    @property
    def groups_caption(self) -> str:
        """What `groups` measures."""
        choice = self.recommendation.choice
        threshold = score_text(choice.threshold, choice.result.histogram)
        return f"{choice.result.label}, with one threshold of {threshold} for everyone"

    def to_dict(self) -> dict[str, Any]:
        """Plain values for strict JSON, in which a number that is not finite is written as text."""
        words = " ".join([self.advice.headline, *self.advice.details])
        spoofs = {"against_spoofs": against_spoofs(self.spoofs).name} if self.spoofs else {}
        return {
            "recommendation": strict_json(self.recommendation.figures() | spoofs | {"text": words}),
            **strict_json(self.figures()),
            "notes": list(self.notes),
            "conclusion": self.conclusion,
            "groups": {
                each.column: {"rates": each.figures(), "notes": group_findings(each)} for each in self.groups
            },
        }
