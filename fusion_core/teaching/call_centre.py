"""Error rates as people and as money, for those who have never met an error rate."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fusion_core.arrays import Floats
from fusion_core.metrics.curves import landmark_thresholds
from fusion_core.metrics.rates import SortedScores


@dataclass(frozen=True)
class Business:
    """A month of calls, and what one mistake of each kind costs."""

    calls: float
    impostors_per_thousand: float
    lockout_cost: float
    fraud_cost: float

    def mistakes(self, scores: SortedScores, thresholds: ArrayLike) -> tuple[Floats, Floats]:
        """The expected numbers of customers locked out and of impostors let in."""
        rates = scores.rates(thresholds)
        impostors = self.calls * self.impostors_per_thousand / 1000
        return (self.calls - impostors) * rates.miss, impostors * rates.false_accept


@dataclass(frozen=True)
class Month:
    locked_out: float
    let_in: float
    lockout_cost: float
    fraud_cost: float

    @property
    def cost(self) -> float:
        return self.lockout_cost + self.fraud_cost


def expected_month(business: Business, scores: SortedScores, *, development: SortedScores) -> Month:
    """A month's mistakes among `scores`, at the threshold that is cheapest for other, development users."""
    thresholds = np.concatenate([[-np.inf], landmark_thresholds(development), [np.inf]])
    locked_out, let_in = business.mistakes(development, thresholds)
    cheapest = thresholds[np.argmin(locked_out * business.lockout_cost + let_in * business.fraud_cost)]
    customers, impostors = map(float, business.mistakes(scores, cheapest))
    return Month(customers, impostors, customers * business.lockout_cost, impostors * business.fraud_cost)


def per_thousand(rate: float) -> int:
    return round(1000 * rate)


def strictness_thresholds(scores: SortedScores, strictness: ArrayLike) -> Floats:
    """0 lets in half of the impostors, 100 locks out half of the clients, and at 50 the two are level."""
    marks = np.array([np.median(scores.impostor), scores.equal_error().threshold, np.median(scores.client)])
    return np.interp(np.asarray(strictness, dtype=float), [0, 50, 100], marks)


def typical_callers(scores: SortedScores, count: int) -> SortedScores:
    """`count` scores of each class at evenly spaced ranks, so that they err as often as the whole does."""
    levels = (np.arange(count) + 0.5) / count
    return SortedScores(*(one[(levels * len(one)).astype(int)] for one in (scores.client, scores.impostor)))
