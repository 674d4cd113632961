"""Prior adaptation, which P1 section 3.2 names and does not define. This is the project's reading.

Fusion lowers a score that lies under the prior. So the likelier the claimant is an impostor, the further the
prior is raised toward the client's own enrolment score.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from fusion_core.arrays import Booleans, Floats
from fusion_core.fusion.baselines import LOGISTIC_PENALTY, balanced_logistic

# λ. No larger value did better on development speakers.
STRENGTH = 0.05


@dataclass(frozen=True)
class PriorAdaptation:
    """`strength` is λ. Given the equal-weight score, a client's odds are exp(slope·score + intercept)."""

    strength: float = 0.0
    slope: float = 0.0
    intercept: float = 0.0

    def prior_score(self, *, prior_score: Floats, client_mean: Floats, equal_score: Floats) -> Floats:
        """prior + λ · P(impostor | equal-weight score) · (client mean − prior)."""
        impostor_chance = expit(-(self.slope * equal_score + self.intercept))
        return prior_score + self.strength * impostor_chance * (client_mean - prior_score)


def fit_prior_adaptation(equal_scores: Floats, is_client: Booleans) -> PriorAdaptation:
    """The slope and intercept by logistic regression on (N,) trials, with the classes equally likely."""
    rule = balanced_logistic(np.reshape(equal_scores, (-1, 1)), is_client, penalty=LOGISTIC_PENALTY)
    return PriorAdaptation(STRENGTH, float(rule.weights[0]), rule.offset)
