"""P2's equations and the rules beside them, against literal transcriptions and scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from fusion_core.fusion.adapted import (
    VARIANCE_FLOOR,
    Gaussian,
    ScoreModel,
    adapt,
    fit_gaussian,
    fit_global,
    fit_users,
    fused_score,
)
from fusion_core.fusion.baselines import fit_logistic, fit_normalised_sum
from fusion_core.fusion.learned import adapt_learned, learn_variation
from fusion_core.scores.simulated import simulate_population
from fusion_core.teaching.decision_boundary import decision_boundary

CROWD = simulate_population(systems=3)
GLOBAL = fit_global(CROWD.scores, CROWD.is_client)
seeds = st.integers(0, 10_000)


def literal_log_density(test, samples, crowd, r):
    alpha = len(samples) / (len(samples) + r)
    mean = alpha * samples.mean(0) + (1 - alpha) * crowd.mean(0)
    variance = (
        alpha * (samples.var(0) + samples.mean(0) ** 2)
        + (1 - alpha) * (crowd.var(0) + crowd.mean(0) ** 2)
        - mean**2
    )
    return norm.logpdf(test, mean, np.sqrt(np.maximum(variance, VARIANCE_FLOOR * crowd.var(0)))).sum()


def personal(seed, clients=4, impostors=9):
    rng = np.random.default_rng(seed)
    return rng.normal(2, 1, (clients, 3)), rng.normal(0, 1, (impostors, 3)), rng.normal(1, 2, 3)


def local_model(client, impostor):
    return ScoreModel(fit_gaussian(client), fit_gaussian(impostor))


@given(seeds, st.integers(1, 6), st.integers(1, 12), st.floats(0, 100) | st.just(np.inf))
def test_equations_1_to_3(seed, clients, impostors, r):
    client, impostor, test = personal(seed, clients, impostors)
    expected = literal_log_density(test, client, CROWD.scores[CROWD.is_client], r)
    expected -= literal_log_density(test, impostor, CROWD.scores[~CROWD.is_client], r)
    assert fused_score(test, adapt(local_model(client, impostor), GLOBAL, relevance=r)) == pytest.approx(
        expected
    )


def test_zero_is_local_infinity_is_global_and_no_samples_are_global():
    client, impostor, test = personal(0)
    local, nothing = local_model(client, impostor), local_model(client[:0], impostor[:0])
    assert fused_score(test, adapt(local, GLOBAL, relevance=0)) == pytest.approx(fused_score(test, local))
    assert fused_score(test, adapt(local, GLOBAL, relevance=np.inf)) == fused_score(test, GLOBAL)
    assert fused_score(test, adapt(nothing, GLOBAL, relevance=0)) == fused_score(test, GLOBAL)


def test_scores_far_from_zero_do_not_cancel():
    client, impostor, test = personal(1)
    near = adapt(local_model(client, impostor), GLOBAL, relevance=1)
    crowd = fit_global(CROWD.scores + 1e9, CROWD.is_client)
    far = adapt(local_model(client + 1e9, impostor + 1e9), crowd, relevance=1)
    assert fused_score(test + 1e9, far) == pytest.approx(fused_score(test, near), abs=1e-3)


@pytest.mark.parametrize("difference", [0.2, 0.5, 0.8])
def test_the_learned_factor_is_the_within_over_the_between_variance(difference):
    trials = simulate_population(difference=difference, users=3000, client_trials=4, impostor_trials=1)
    users = fit_users(trials.scores, trials.is_client, trials.ids["user"].codes, 3001)
    variation = learn_variation(users.client, fit_global(trials.scores, trials.is_client).client)
    assert variation.relevance == pytest.approx((1 - difference) / difference, rel=0.15)

    # A new score of the user's is as surprising as the adapted Gaussian expects.
    own = trials.scores[trials.is_client].reshape(3000, 4, 2).swapaxes(0, 1)
    model = adapt_learned(fit_gaussian(own[:3]), variation)
    assert np.mean((own[3] - model.mean) ** 2) == pytest.approx(model.variance.mean(), rel=0.06)


def test_the_analysis_of_variance_on_paper():
    """Three users with 2, 2 and 4 scores: sums of squares of 8 within them, and 72 between."""
    users, noise = np.repeat([0, 1, 2], [2, 2, 4]), np.tile([-1.0, 1.0], 4)
    scores, is_client = np.column_stack([noise + 6 * (users == 2), 10 * noise]), np.ones(8, bool)
    variation = learn_variation(fit_users(scores, is_client, users, 3).client, fit_gaussian(scores))
    assert variation.within == pytest.approx([8 / 5, 800 / 5])
    typical_count = (8 - (4 + 4 + 16) / 8) / 2
    # Where the users are all alike, the floor holds: 1% of the crowd's variance.
    assert variation.between == pytest.approx([(72 / 2 - 8 / 5) / typical_count, 1])


@pytest.mark.parametrize("gap", [0, 30])
def test_logistic_fusion_agrees_with_scikit_learn_even_on_separable_classes(gap):
    scores = (CROWD.scores + gap * CROWD.is_client[:, None]) * [1, 100, -0.01] + 7
    reference = LogisticRegression(class_weight="balanced", tol=1e-10, solver="newton-cholesky")
    expected = reference.fit(scale(scores), CROWD.is_client).decision_function(scale(scores))
    assert fit_logistic(scores, CROWD.is_client)(scores) == pytest.approx(expected, abs=0.01)


def test_the_normalised_sum():
    scores = CROWD.scores * [1, 100, 0] + 7
    assert fit_normalised_sum(scores)(scores) == pytest.approx(scale(scores).sum(axis=1))


@given(seeds, st.sampled_from([0, 1]))
def test_the_boundary_is_where_the_score_is_zero_and_all_of_it_is_drawn(seed, curvature):
    rng = np.random.default_rng(seed)
    variances = np.exp(curvature * rng.normal(size=(2, 2)))
    model = ScoreModel(*(Gaussian(rng.normal(size=2), variance, 1) for variance in variances))
    points = decision_boundary(model, np.array([[-4.0, -4], [4, 4]]))
    drawn = points[~np.isnan(points[:, 0])]
    assert fused_score(drawn, model) == pytest.approx(0, abs=1e-4)
    # The pen never strides across the box, and wherever the decision changes, the line is near.
    assert not (np.abs(np.diff(points, axis=0)) > 0.21).any()
    grid = np.stack(np.meshgrid(*[np.linspace(-4, 4, 30)] * 2), axis=-1)
    changes = grid[1:][np.diff(fused_score(grid, model) > 0, axis=0)]
    assert all(np.linalg.norm(drawn - change, axis=1).min() < 0.45 for change in changes)
