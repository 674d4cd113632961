"""Adapted fusion at many relevance factors at once, quickly enough for a page to wait for it.

Equation 2 mixes a few terms that do not depend on r, so one matrix product adapts to every r.
"""

from collections.abc import Sequence

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.fusion.adapted import VARIANCE_FLOOR, Gaussian, ScoreModel, adaptation_coefficient


def fused_scores_by_relevance(
    scores: Floats, local: ScoreModel, crowd: ScoreModel, relevances: Sequence[float]
) -> Floats:
    """`fused_score(scores, adapt(local, crowd, relevance=r))` for each of A factors, in single precision.

    `scores` is (n, R), the local Gaussians are (D, n, R), and the result is (A, D, n).
    """
    fused = _surprise(scores, local.impostor, crowd.impostor, relevances)
    fused -= _surprise(scores, local.client, crowd.client, relevances)
    fused /= 2
    return fused.swapaxes(0, 1)


def _surprise(scores: Floats, local: Gaussian, crowd: Gaussian, relevances: Sequence[float]) -> Floats:
    """(D, A, n): −2 times one class's adapted log density."""
    share = np.array([adaptation_coefficient(local.count, relevance) for relevance in relevances])
    variance_weights = np.column_stack([1 - share, share, share * (1 - share)]).astype(np.float32)
    residual_weights = np.column_stack([np.ones_like(share), -share]).astype(np.float32)
    shift = local.mean - crowd.mean
    draws, trials, systems = shift.shape
    terms = np.empty((draws, systems, 5, trials), np.float32)
    for at, term in enumerate((crowd.variance, local.variance, shift**2, scores - crowd.mean, shift)):
        terms[:, :, at] = np.broadcast_to(term, shift.shape).swapaxes(1, 2)

    floors = (VARIANCE_FLOOR * crowd.variance).astype(np.float32)
    totals = np.zeros((draws, len(share), trials), np.float32)
    # A draw and a system at a time, so that the working stays in the processor's cache.
    for total, draw in zip(totals, terms, strict=True):
        for system, floor in zip(draw, floors, strict=True):
            variance, residual = variance_weights @ system[:3], residual_weights @ system[3:]
            variance.clip(floor, np.inf, out=variance)
            residual *= residual
            residual /= variance
            total += residual
            total += np.log(variance, out=variance)
    return totals
