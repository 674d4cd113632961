"""Past P1: a test's frame scores ranked from lowest to highest, and a learned weight for each band of ranks.

Averaging weighs every band alike. Sorted fusion leans toward one end, by a rule that P1 sets by hand.
"""

import numpy as np

from fusion_core.arrays import Booleans, Floats
from fusion_core.fusion.baselines import LinearRule, balanced_logistic

BANDS = 20
# Neighbouring bands say nearly the same, so without a firm penalty their weights swing against each other.
_PENALTY = 0.01


def learn_band_fusion(means: Floats, is_client: Booleans) -> LinearRule:
    """Logistic regression on (N, BANDS) trials, with the classes equally likely and no regard to units."""
    centre, scale = means.mean(axis=0), 1 / float(means.mean(axis=1).std())
    rule = balanced_logistic((means - centre) * scale, is_client, penalty=_PENALTY * len(means))
    return rule.of_raw(centre, scale)


def band_means(streams: Floats) -> Floats:
    """(..., BANDS) the mean of each equal share of the pooled, ranked scores of (..., K, T) streams."""
    ranked = np.sort(_pooled(streams), axis=-1)
    return ranked @ _shares(ranked.shape[-1]) * (BANDS / ranked.shape[-1])


def band_weights(streams: Floats, frame_weights: Floats) -> Floats:
    """(..., BANDS) the share of P1's weights, (..., K, T) like the streams, that falls on each band."""
    ranked = np.take_along_axis(_pooled(frame_weights), _pooled(streams).argsort(axis=-1), axis=-1)
    return ranked @ _shares(ranked.shape[-1]) / streams.shape[-1]


def _pooled(streams: Floats) -> Floats:
    return streams.reshape(*streams.shape[:-2], -1)


def _shares(count: int) -> Floats:
    """(count, BANDS) how much of each rank lies in each band. A rank on a border is split."""
    borders = np.linspace(0, count, BANDS + 1)
    return np.diff((borders - np.arange(count)[:, None]).clip(0, 1), axis=1)
