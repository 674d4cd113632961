from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fusion_core import fuse_utterances
from fusion_core.fusion.adapted import Gaussian, ScoreModel, fused_score
from fusion_core.scores.simulated import simulate_study
from fusion_core.teaching.score_cards import CARDS, deal
from fusion_core.teaching.user_bells import threshold, user_at
from fusion_core.teaching.user_plane import Planes

PRIOR = {"prior_score": 0, "prior_variance": 1}


@given(st.lists(st.tuples(st.integers(-4, 4), st.integers(-4, 4)), min_size=1, max_size=8))
def test_cards_in_opposite_orders_are_sorted_fusion(pairs):
    cards = np.array(pairs, dtype=float).T
    dealt = deal(cards, "opposite")
    assert dealt.fusion.score == fuse_utterances(cards, method="sorted", **PRIOR).score
    assert np.array_equal(np.take_along_axis(dealt.fusion.streams, dealt.places, axis=1), cards)


def test_the_cards_answer_does_not_rest_on_the_order_in_which_they_were_spoken():
    spoken = [deal(np.array([CARDS[0], order]), "spoken").fusion.score for order in permutations(CARDS[1])]
    assert deal(CARDS, "opposite").fusion.score == pytest.approx(max(spoken))


@given(st.floats(-5, 5), st.floats(0.1, 8), *[st.sampled_from([0.05, 1.0, 9.0])] * 2)
def test_the_threshold_is_where_equation_one_rises_through_zero(low, distance, client, impostor):
    model = ScoreModel(
        *(Gaussian(np.array([m]), np.array([v]), 1) for m, v in ((low + distance, client), (low, impostor)))
    )
    below, above = fused_score(threshold(model[0]) + np.array([[-1e-6], [1e-6]]), model)
    assert below < 0 < above


def test_the_high_scorer_has_three_users_in_four_below():
    trials, development = simulate_study()
    means = trials.scores[trials.is_client, 0].reshape(60, -1).mean(axis=1)
    plane = user_at(Planes.of(trials, development=development), 0.75)
    assert (means < plane.scores[plane.is_client, 0].mean() - 1e-9).sum() == 44
