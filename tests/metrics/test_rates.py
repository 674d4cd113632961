"""Error rates, DET curves and costs, against paper cases, scikit-learn and llreval."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from llreval import quick_eval
from scipy.spatial import KDTree
from sklearn.metrics import roc_curve

from fusion_core import InputError, eer
from fusion_core.metrics.costs import detection_costs, miss_at_false_accept
from fusion_core.metrics.curves import DET_STEP, det_curve, normal_deviate
from fusion_core.metrics.rates import SortedScores, equal_error, error_rates
from fusion_core.settings import Settings

# Whole numbers make ties; the rest fill the gaps.
scores = st.lists(st.integers(-4, 4).map(float) | st.floats(-20, 20, width=16), min_size=1, max_size=40)


def roc(client, impostor):
    labels = np.repeat([1, 0], [len(client), len(impostor)])
    false_accept, hit, thresholds = roc_curve(labels, np.append(client, impostor), drop_intermediate=False)
    return false_accept, 1 - hit, thresholds


def reference_eer(client, impostor):
    false_accept, miss, _ = roc(client, impostor)
    return np.interp(0, false_accept - miss, miss)


@pytest.mark.parametrize(
    ("client", "impostor", "expected"),
    [
        ([3, 4, 5], [0, 1, 2], 0),
        ([0, 1, 2], [3, 4, 5], 1),
        ([1, 1, 1], [1, 1, 1], 0.5),
        ([1, 2, 2, 3], [0, 1, 1, 2], 0.25),
        ([1], [0], 0),
        ([np.inf, 3], [-np.inf, 2], 0),
        ([np.inf, -np.inf], [np.inf, -np.inf], 0.5),
    ],
)
def test_cases_on_paper(client, impostor, expected):
    rate = eer(client=client, impostor=impostor)
    assert type(rate) is float
    assert rate == expected


@pytest.mark.parametrize(
    ("client", "impostor", "cause"),
    [
        ([1, 2], [], "no impostor"),
        ([], [1], "no client"),
        ([1, np.nan], [0], "1 of the 2 client scores are NaN"),
        ([1], [None], "NaN"),
        (["high"], [0], "numbers"),
    ],
)
def test_scores_that_have_no_eer_are_refused(client, impostor, cause):
    with pytest.raises(InputError, match=cause):
        eer(client=client, impostor=impostor)


@given(scores, scores)
def test_rates_agree_with_scikit_learn(client, impostor):
    false_accept, miss, thresholds = roc(client, impostor)
    rates = error_rates(client=client, impostor=impostor, thresholds=thresholds)
    assert rates.miss == pytest.approx(miss)
    assert rates.false_accept == pytest.approx(false_accept)
    assert eer(client=client, impostor=impostor) == pytest.approx(reference_eer(client, impostor))


@given(scores, scores)
def test_no_threshold_is_nearer_to_equal_errors(client, impostor):
    threshold = equal_error(client=client, impostor=impostor).threshold
    rates = error_rates(client=client, impostor=impostor, thresholds=threshold)
    false_accept, miss, _ = roc(client, impostor)
    assert abs(rates.miss - rates.false_accept) == pytest.approx(np.abs(miss - false_accept).min())


@given(scores, scores, st.randoms())
def test_ties_do_not_depend_on_order_and_a_reversed_sign_shows(client, impostor, random):
    rate = eer(client=client, impostor=impostor)
    assert eer(client=random.sample(client, len(client)), impostor=impostor[::-1]) == rate
    assert eer(client=-np.array(client), impostor=-np.array(impostor)) == pytest.approx(1 - rate)


@pytest.mark.parametrize(("scale", "offset"), [(1e9, 0), (1e-9, 0), (1, 1e9), (1e300, 0)])
def test_no_threshold_grid_limits_the_scale(scale, offset):
    client, impostor = np.random.default_rng(0).normal([[2], [0]], size=(2, 500))
    moved = eer(client=client * scale + offset, impostor=impostor * scale + offset)
    assert moved == eer(client=client, impostor=impostor)


@pytest.mark.parametrize("gap", [-20, 0, 3, 20])
@pytest.mark.parametrize("kind", ["plain", "tied", "one client", "misleading sample"])
def test_large_classes_give_the_same_answer_without_a_full_sort(gap, kind):
    client, impostor = np.random.default_rng(1).normal([[gap], [0]], size=(2, 82_000))
    if kind == "tied":
        client, impostor = client.round(), impostor.round()
    elif kind == "one client":
        client = client[:1]
    elif kind == "misleading sample":
        client[::20] += 5
    found = equal_error(client=client, impostor=impostor)
    assert found == SortedScores.of(client=client, impostor=impostor).equal_error()
    assert found.rate == pytest.approx(reference_eer(client, impostor))


def test_memory_grows_with_the_trials_not_their_square():
    client, impostor = np.random.default_rng(2).normal([[2], [0]], size=(2, 200_000))
    tracemalloc.start()
    for measure in (eer, det_curve, detection_costs):
        measure(client=client, impostor=impostor)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12 * client.nbytes


@pytest.mark.parametrize("digits", [0, 8])
def test_thinning_keeps_true_points_and_does_not_move_the_curve(digits):
    client, impostor = np.random.default_rng(3).standard_t(4, size=(2, 20_000)).round(digits) + np.array(
        [[3], [0]]
    )
    curve = det_curve(client=client, impostor=impostor)
    assert len(curve.miss) < 700
    exact = error_rates(client=client, impostor=impostor, thresholds=curve.thresholds)
    assert np.array_equal([curve.miss, curve.false_accept], [exact.miss, exact.false_accept])
    drawn = normal_deviate([curve.false_accept, curve.miss]).T
    along = np.linspace(drawn[:-1], drawn[1:], 400).reshape(-1, 2)
    assert KDTree(along).query(normal_deviate(roc(client, impostor)[:2]).T)[0].max() < DET_STEP


@given(scores, scores)
def test_cllr_and_the_hull_agree_with_llreval(client, impostor):
    hull_eer, cllr, min_cllr = quick_eval.tarnon_2_eer_cllr_mincllr(np.array(client), np.array(impostor))
    costs = detection_costs(client=client, impostor=impostor)
    assert (costs.cllr, costs.min_cllr) == pytest.approx((cllr, min_cllr), abs=1e-7)
    assert costs.hull_eer == pytest.approx(hull_eer, abs=1e-4)


@given(scores, scores, st.floats(0.001, 0.999), st.floats(0.1, 10), st.sampled_from([0, 0.1, 0.25, 1]))
def test_costs_agree_with_a_search_of_every_threshold(client, impostor, prior, miss_cost, limit):
    settings = Settings(client_prior=prior, miss_cost=miss_cost)
    costs = detection_costs(client=client, impostor=impostor, settings=settings)
    weights = np.array([1 - prior, prior * miss_cost])
    false_accept, miss, _ = roc(client, impostor)
    assert costs.min_cost == pytest.approx((weights @ [false_accept, miss]).min() / weights.min())
    bayes = np.log(weights[0]) - np.log(weights[1])
    errors = [np.mean(np.array(impostor) >= bayes), np.mean(np.array(client) < bayes)]
    assert costs.actual_cost == pytest.approx(weights @ errors / weights.min())
    ordered = SortedScores.of(client=client, impostor=impostor)
    assert miss_at_false_accept(ordered, limit) == pytest.approx(miss[false_accept <= limit].min())


def test_true_likelihood_ratios_look_calibrated_and_scaled_ones_do_not():
    client, impostor = np.random.default_rng(4).normal([[2], [-2]], 2, size=(2, 5000))
    assert detection_costs(client=client, impostor=impostor).looks_calibrated
    assert not detection_costs(client=client / 20, impostor=impostor / 20).looks_calibrated


def test_a_prior_typed_as_a_percentage_is_refused():
    with pytest.raises(InputError, match=r"1% is 0\.01"):
        Settings(client_prior=5)
