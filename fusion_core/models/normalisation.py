"""Score normalisation (P2's reference 21), for the (M, T) scores of M models on T tests.

A NaN among the reference scores is left out, such as a speaker's score against their own model.
"""

import numpy as np

from fusion_core.arrays import Floats


def z_norm(scores: Floats, *, impostor_scores: Floats) -> Floats:
    """Each model's scores in standard deviations above its (M, I) scores on impostors' speech."""
    return _standardised(scores, impostor_scores, axis=1)


def t_norm(scores: Floats, *, cohort_scores: Floats) -> Floats:
    """Each test's scores in standard deviations above its (C, T) scores under a cohort of other models."""
    return _standardised(scores, cohort_scores, axis=0)


def _standardised(scores: Floats, reference: Floats, *, axis: int) -> Floats:
    std = np.nanstd(reference, axis=axis, keepdims=True)
    return (scores - np.nanmean(reference, axis=axis, keepdims=True)) / np.where(std > 0, std, 1)
