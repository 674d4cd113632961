import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fusion_core import fuse_utterances
from fusion_core.fusion.order_statistics import BANDS, band_means, band_weights, learn_band_fusion


@given(st.integers(1, 70))
def test_bands_are_equal_shares_of_the_ranked_scores(length):
    streams = np.random.default_rng(length).normal(size=(2, length))
    expected = np.repeat(sorted(streams.ravel()), BANDS).reshape(BANDS, -1).mean(axis=1)
    assert band_means(streams) == pytest.approx(expected)


def test_sorted_fusion_is_a_weighting_of_the_ranked_scores():
    streams = np.random.default_rng(0).normal(size=(2, BANDS // 2))
    fused = fuse_utterances(streams, method="sorted", prior_score=-0.5, prior_variance=1)
    assert band_weights(fused.streams, fused.weights) @ band_means(streams) == pytest.approx(fused.score)


def test_the_weights_go_to_the_bands_that_tell_the_classes_apart_in_any_units():
    is_client = np.arange(4000) < 400
    means = np.random.default_rng(0).normal(size=(4000, BANDS))
    means[is_client, -2:] += 2
    fusion = learn_band_fusion(means, is_client)
    assert fusion.weights[-2:].min() > 5 * np.abs(fusion.weights[:-2]).max()
    assert fusion(means[is_client].mean(axis=0) / 2) == pytest.approx(0, abs=0.3)
    assert learn_band_fusion(9 * means - 4, is_client)(9 * means - 4) == pytest.approx(
        fusion(means), abs=1e-3
    )
