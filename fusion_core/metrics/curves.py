"""DET curves: the miss rate against the false-accept rate, on normal-deviate axes."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from fusion_core.arrays import Floats
from fusion_core.metrics.rates import SortedScores

# In normal deviates: about a hundredth of a chart's side.
DET_STEP = 0.04
# Rates of 0 and 1 are drawn here, beyond any rate that a table within the limits can give.
_FARTHEST_DEVIATE = 6.0
_LANDMARK_RATES = np.array(
    [NormalDist().cdf(z) for z in np.arange(-_FARTHEST_DEVIATE, _FARTHEST_DEVIATE + DET_STEP, DET_STEP)]
)


@dataclass(frozen=True, eq=False)
class DetCurve:
    """Exact operating points, by rising threshold. Rates are fractions."""

    thresholds: Floats
    miss: Floats
    false_accept: Floats


def normal_deviate(rates: ArrayLike) -> Floats:
    """A rate's place on a DET axis. It is finite even for 0 and 1, so that curves run off the chart."""
    from scipy.special import ndtri  # It takes longer to import than the home page takes to draw.

    return np.clip(ndtri(rates), -_FARTHEST_DEVIATE, _FARTHEST_DEVIATE)


def det_curve(*, client: ArrayLike, impostor: ArrayLike) -> DetCurve:
    """A DET curve of a few hundred points at most, however many the scores.

    >>> det_curve(client=[1, 3], impostor=[0, 2]).miss
    array([0. , 0. , 0.5, 0.5, 1. ])
    """
    return thinned_curve(SortedScores.of(client=client, impostor=impostor))


def thinned_curve(scores: SortedScores, *, step: float = DET_STEP) -> DetCurve:
    """The DET curve of sorted scores. A point left out lies within two steps of the line drawn."""
    thresholds = landmark_thresholds(scores)
    rates = scores.rates(thresholds)
    strides = np.diff(normal_deviate(rates.miss)) - np.diff(normal_deviate(rates.false_accept))
    # Keep a point for each step travelled, and the start of each long stride: it is a visible corner.
    keep = np.append(True, np.diff(np.cumsum(strides) // step, prepend=0) > 0)
    keep[:-1] |= (strides > step) & np.append(False, strides[:-1] > 0)
    return DetCurve(thresholds[keep], rates.miss[keep], rates.false_accept[keep])


def landmark_thresholds(scores: SortedScores) -> Floats:
    """Thresholds at, and just above, scores of each class that are evenly spaced along its DET axis.

    They come from the data, so they suit any scale, and small classes keep every score.
    """
    classes = (scores.client, scores.impostor)
    marks = np.concatenate([s[np.minimum(_LANDMARK_RATES * len(s), len(s) - 1).astype(int)] for s in classes])
    return np.unique(np.concatenate([marks, np.nextafter(marks, np.inf)]))
