"""Warping: a rising map that makes any system's scores look like two Gaussians of unit variance.

It is fitted to the ranks of the scores, so skewed, bounded and whole-number scores all come out alike.
"""

from dataclasses import dataclass

import numpy as np
import scipy  # Its parts load when first used, which applying a model never does.

from fusion_core.arrays import Booleans, Floats
from fusion_core.metrics.rates import eer

# In standard deviations: the space between knots, and how far beyond each class's mean they reach.
_KNOT_STEP = 0.75
_KNOT_REACH = 2.5
# No score is placed farther than this beyond its class's mean.
_FARTHEST = 4.0


@dataclass(frozen=True, eq=False)
class Warp:
    """A broken line through rising (knot, value) points. It is level beyond its ends."""

    knots: Floats
    values: Floats

    def __call__(self, scores: Floats) -> Floats:
        return np.interp(scores, self.knots, self.values)

    def inverse(self, warped: Floats) -> Floats:
        """The scores that give these values."""
        return np.interp(warped, self.values, self.knots)


def fit_score_warp(scores: Floats, is_client: Booleans) -> Warp:
    """One system's warp. The classes land on either side of 0, as far apart as their EER implies."""
    counts = np.bincount(is_client)
    least = 0.5 / counts.min()
    rate = np.clip(eer(client=scores[is_client], impostor=scores[~is_client]), least, 1 - least)
    return _fit_warp(scores, 1 / counts[is_client.astype(int)], half_gap=abs(scipy.special.ndtri(rate)))


def fit_quality_warp(quality: Floats) -> Warp:
    """The warp that makes a measure of quality a standard Gaussian. NaN is left out."""
    known = quality[np.isfinite(quality)]
    return _fit_warp(known, np.ones(len(known)), half_gap=0) if len(known) else Warp(np.zeros(1), np.zeros(1))


def _fit_warp(scores: Floats, weights: Floats, *, half_gap: float) -> Warp:
    """Match the scores' quantiles to those of an even mixture of unit Gaussians at ± `half_gap`."""

    def share_below(values: Floats) -> Floats:
        return (scipy.special.ndtr(values - half_gap) + scipy.special.ndtr(values + half_gap)) / 2

    distinct, place = np.unique(scores, return_inverse=True)
    shares = np.bincount(place, weights) / weights.sum()
    ranks = np.cumsum(shares) - shares / 2
    reach = half_gap + _KNOT_REACH
    marks = np.linspace(-reach, reach, int(2 * reach / _KNOT_STEP) + 1)
    knots = np.unique([distinct[0], *np.interp(share_below(marks), ranks, distinct), distinct[-1]])
    grid = np.linspace(-1, 1, 400) * (half_gap + _FARTHEST)
    return Warp(knots, np.interp(np.interp(knots, distinct, ranks), share_below(grid), grid))
