from statistics import NormalDist

import numpy as np
import pytest

from fusion_core.metrics.rates import SortedScores
from fusion_core.teaching.call_centre import Business, expected_month, strictness_thresholds, typical_callers
from fusion_core.teaching.gaussian_study import (
    LESS_PRIOR,
    GaussianExample,
    best_prior,
    pairing_means,
    simulated_eers,
)

SCORES = SortedScores.of(client=[1, 3, 4, 5], impostor=[0, 0.5, 2, 3.5])


@pytest.mark.parametrize(
    ("lockout_cost", "fraud_cost", "locked_out", "let_in"), [(1, 1, 0, 50), (1, 1000, 450, 0)]
)
def test_a_month_on_paper(lockout_cost, fraud_cost, locked_out, let_in):
    month = expected_month(Business(1000, 100, lockout_cost, fraud_cost), SCORES, development=SCORES)
    assert (month.locked_out, month.let_in) == (locked_out, let_in)
    assert month.cost == locked_out * lockout_cost + let_in * fraud_cost


def test_the_threshold_comes_from_the_development_users():
    shifted = SortedScores(SCORES.client + 10, SCORES.impostor + 10)
    assert expected_month(Business(1000, 100, 1, 1), SCORES, development=shifted).locked_out in (0, 900)
    assert expected_month(Business(1000, 100, 1, 1000), SCORES, development=shifted).locked_out == 900


def test_strictness_and_typical_callers_keep_the_error_rates():
    rng = np.random.default_rng(0)
    scores = SortedScores.of(client=rng.normal(2, 1, 5000), impostor=rng.normal(0, 1, 5000))
    rate = scores.equal_error().rate
    rates = scores.rates(strictness_thresholds(scores, [0, 50, 100]))
    assert (rates.false_accept[0], rates.miss[1], rates.miss[2]) == pytest.approx((0.5, rate, 0.5), abs=1e-3)
    assert typical_callers(scores, 100).equal_error().rate == pytest.approx(rate, abs=0.01)


def test_the_best_prior_lies_midway_between_mirrored_classes():
    example = GaussianExample(client_means=(2.45, 2.05), impostor_means=(0.45, 0.05))
    assert best_prior(example, low=-4, high=4)[0] == 1.25


def test_the_same_order_widens_nothing_when_the_utterances_are_alike():
    assert pairing_means(GaussianExample((1, 1), (-1, -1)), [0.3])["same"].ravel() == pytest.approx([1, -1])


@pytest.mark.parametrize("seed", range(4))
def test_the_gain_from_personal_priors_is_knowing_the_user_and_not_sorting(seed):
    shared, personal = (
        simulated_eers(GaussianExample(seed=seed), [0], personal=kind) for kind in (False, True)
    )
    assert shared["sorted"] == pytest.approx(shared["equal"], abs=0.01)
    assert personal[LESS_PRIOR] < personal["sorted"] < 0.75 * personal["equal"]
    # Means 2 apart, with only the day's shift and the mean of 24 frames left to blur them.
    assert personal[LESS_PRIOR] == pytest.approx(NormalDist().cdf(-1 / np.hypot(0.45, 24**-0.5)), abs=0.007)
    assert LESS_PRIOR not in shared
