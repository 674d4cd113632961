from decimal import Decimal
from statistics import NormalDist

import numpy as np
import pytest

from fusion_core.metrics.rates import SortedScores
from fusion_core.teaching.call_centre import (
    NO_CHECK,
    ONE_CHECK,
    Band,
    Budget,
    Business,
    Saving,
    strictness_thresholds,
    typical_callers,
)
from fusion_core.teaching.gaussian_study import (
    LESS_PRIOR,
    GaussianExample,
    best_prior,
    pairing_means,
    simulated_eers,
)

RATES = {NO_CHECK: (0, 1), ONE_CHECK: (0.1, 0.1), "better": (0.05, 0.1), "lucky": (0.01, 0.1)}


def business(*figures):
    return Business.of(**dict(zip(Business.__annotations__, figures, strict=True)))


@pytest.mark.parametrize(
    ("figures", "locked_out", "let_in", "cost"),
    [
        ((100_000, 5, 5, 1000), "1542", "54", "61710"),
        ((2000, 1, 10, 3000), "31", "0.22", "970"),
        ((2000, 10, 2.5, 0.1), "31", "2.2", "77.72"),
        ((2000, 0, 10, 3000), "31", "0", "310"),
    ],
)
def test_a_month_on_paper(figures, locked_out, let_in, cost):
    month = business(*figures).month(0.0155, 0.108)
    assert (month.locked_out, month.let_in, month.cost) == tuple(map(Decimal, (locked_out, let_in, cost)))


def test_a_more_elaborate_way_is_chosen_only_if_it_is_surely_cheaper():
    sure = [(way, NO_CHECK) for way in list(RATES)[1:]] + [("better", ONE_CHECK), ("lucky", ONE_CHECK)]
    budget = Budget(business(11_000, 1000 / 11, 1, 10), Band(1, RATES, sure))
    assert budget.choice == "better"
    assert budget.saving("better") == Saving(ONE_CHECK, Decimal(500), is_sure=True)
    assert Budget(budget.business, Band(1, RATES, [])).choice == NO_CHECK


def test_a_check_that_costs_more_than_the_fraud_is_no_rival():
    budget = Budget(business(100_000, 1, 20, 100), Band(1, RATES, [("lucky", ONE_CHECK)]))
    assert budget.saving("lucky") == Saving(NO_CHECK, Decimal(10_000 - 999 * 20 - 10 * 100), is_sure=False)


@pytest.mark.parametrize(("fraud_cost", "up_to"), [(0, 0.1), (1, 0.1), (9, 0.5), (10, 1)])
def test_the_band_follows_the_share_of_fraud_in_what_is_at_stake(fraud_cost, up_to):
    bands = [Band(edge, RATES, []) for edge in (0.1, 0.5, 1)]
    assert Budget.of(business(1000, 100, 1, fraud_cost), bands).band.up_to == up_to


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
