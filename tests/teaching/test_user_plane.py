import numpy as np
import pytest

from fusion_core.fusion.adapted import fused_score
from fusion_core.scores.simulated import simulate_study
from fusion_core.teaching.user_plane import DRAWS, Planes, Survey

TRIALS, DEVELOPMENT = simulate_study()
PLANES = Planes.of(TRIALS, development=DEVELOPMENT)


def test_a_planes_error_averages_the_two_rates_on_the_trials_that_are_not_samples():
    plane = PLANES.plane("user 07")
    accepted = fused_score(plane.scores, plane.model(1))[~plane.is_sample] >= 0
    client = plane.is_client[~plane.is_sample]
    assert plane.error(1) == pytest.approx((1 - accepted[client].mean() + accepted[~client].mean()) / 2)


def test_the_survey_holds_the_errors_of_the_very_planes_that_are_drawn():
    for user, errors in list(zip(PLANES.survey.users, PLANES.survey.errors, strict=True))[::12]:
        planes = [PLANES.plane(user, draw=draw) for draw in range(DRAWS)]
        assert errors == pytest.approx(np.array([[one.error(r) for r in (0, 1, np.inf)] for one in planes]))


@pytest.mark.parametrize("order", [[0, 1, 2], [1, 0, 2], [2, 1, 0]])
def test_the_typical_user_and_draw_rank_the_rules_as_everyone_does_whichever_wins(order):
    errors = np.array(
        [
            [[0.20, 0.21, 0.3]] * 3,  # Nearest to the average, but with another winner.
            [[0.30, 0.10, 0.4], [0.10, 0.12, 0.2], [0.26, 0.20, 0.3]],
            [[0.10, 0.05, 0.2]] * 3,
            [[0.40, 0.35, 0.5]] * 3,
        ]
    )
    assert Survey(tuple("abcd"), errors[..., order]).typical() == ("b", 2)


def test_a_tie_shares_the_win():
    assert Survey(("a",), np.array([[[0, 0, 1], [1, 1, 0]]])).wins.tolist() == [[0.25, 0.25, 0.5]]
