"""The detection cost at every prior."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from llreval.bayes_error_rate import default_error_rate, fast_Bayes_error_rate
from llreval.pav_rocch import PAV, ROCCH

from fusion_core.metrics.calibration import cost_curves
from fusion_core.metrics.rates import SortedScores

# Whole numbers tie with each other, and with the thresholds.
SCORES = st.lists(st.integers(-4, 4).map(float), min_size=1, max_size=12)


@given(SCORES, SCORES, st.integers(-5, 5))
def test_against_a_literal_loop(client, impostor, log_odds):
    prior = 1 / (1 + math.exp(-log_odds))

    def cost(threshold):
        miss = sum(score < threshold for score in client) / len(client)
        false_accept = sum(score >= threshold for score in impostor) / len(impostor)
        return (prior * miss + (1 - prior) * false_accept) / min(prior, 1 - prior)

    curves = cost_curves(SortedScores.of(client=client, impostor=impostor), [log_odds])
    assert curves.actual == pytest.approx([cost(-log_odds)])
    assert curves.minimum == pytest.approx([min(map(cost, [*client, *impostor, math.inf]))])


def test_against_llreval():
    is_client = np.arange(3000) < 500
    scores = np.random.default_rng(0).normal(size=3000) * 3 + 5 * is_client - 1
    log_odds = np.linspace(-7, 7, 57)
    curves = cost_curves(SortedScores.by_class(scores, is_client), log_odds)
    labels, default = is_client.astype(int), default_error_rate(log_odds)
    assert curves.actual == pytest.approx(fast_Bayes_error_rate(scores, labels, log_odds) / default)
    assert curves.minimum == pytest.approx(ROCCH(PAV(scores, labels)).Bayes_error_rate(log_odds) / default)
