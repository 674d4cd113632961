"""Calibration: what scores cost when read as log-likelihood ratios, at every prior.

This is the normalised Bayes error rate of Brümmer and de Villiers, "The BOSARIS Toolkit", 2013.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fusion_core.arrays import Floats
from fusion_core.metrics.costs import convex_hull
from fusion_core.metrics.rates import SortedScores


@dataclass(frozen=True, eq=False)
class CostCurves:
    """The detection cost at each of (P,) prior log odds of a client. 1 is no better than ignoring the scores.

    `actual` takes the threshold that log-likelihood ratios call for, and `minimum` the best in hindsight.
    """

    log_odds: Floats
    actual: Floats
    minimum: Floats


def cost_curves(scores: SortedScores, log_odds: ArrayLike) -> CostCurves:
    """Both costs at each prior. Unequal costs of the two errors act as a shift of the log odds.

    >>> cost_curves(SortedScores.of(client=[3, 4], impostor=[1, 2]), [-2.5, 0]).actual
    array([0., 1.])
    """
    odds = np.asarray(log_odds, dtype=float)
    # Each error's weight over the smaller of the two, which is the cost of ignoring the scores.
    miss_weight, false_accept_weight = np.exp(np.maximum(odds, 0)), np.exp(np.maximum(-odds, 0))
    rates, hull = scores.rates(-odds), convex_hull(scores)
    at_corners = np.outer(miss_weight, hull.miss) + np.outer(false_accept_weight, hull.false_accept)
    actual = miss_weight * rates.miss + false_accept_weight * rates.false_accept
    return CostCurves(odds, actual, at_corners.min(axis=1))
