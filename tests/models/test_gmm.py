import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp, softmax

from fusion_core.errors import InputError
from fusion_core.models.gmm import Gmm, frame_log_likelihoods, train_gmm


def random_model(rng, centres=8, features=5):
    shape = (centres, features)
    return Gmm(rng.dirichlet(np.ones(centres)), rng.normal(0, 2, shape), rng.uniform(0.2, 3, shape))


def log_densities(model, frames):
    return np.array(
        [
            np.log(weight) - 0.5 * (np.log(2 * np.pi * variance) + (frames - mean) ** 2 / variance).sum(1)
            for weight, mean, variance in zip(model.weights, model.means, model.variances, strict=True)
        ]
    )


@given(st.integers(0, 99), st.integers(1, 40), st.sampled_from([1, 7, 512, 513, 1100]))
def test_frame_scores_match_the_definition_across_block_edges(seed, models, length):
    rng = np.random.default_rng(seed)
    mixtures, frames = [random_model(rng) for _ in range(models)], rng.normal(0, 3, (length, 5))
    expected = [logsumexp(log_densities(model, frames), axis=0) for model in mixtures]
    np.testing.assert_allclose(frame_log_likelihoods(mixtures, frames), expected, atol=1e-3)


def test_a_frame_far_from_every_centre_stays_finite():
    model, frames = random_model(np.random.default_rng(0)), np.full((1, 5), 1e3)
    assert model.log_likelihoods(frames) == pytest.approx(logsumexp(log_densities(model, frames)), rel=1e-5)


def test_adaptation_matches_the_definition():
    rng = np.random.default_rng(1)
    model, frames = random_model(rng), rng.normal(0, 2, (1200, 5))
    shares = softmax(log_densities(model, frames), axis=0)
    statistics = model.statistics(frames[:700]) + model.statistics(frames[700:])
    np.testing.assert_allclose(statistics.squares, shares @ frames**2, rtol=1e-3)
    counts = shares.sum(axis=1, keepdims=True)
    coefficient = counts / (counts + 4)
    expected = coefficient * (shares @ frames) / counts + (1 - coefficient) * model.means
    np.testing.assert_allclose(model.adapted(statistics, relevance_factor=4).means, expected, atol=1e-3)


def test_training_finds_the_centres_in_the_features_own_units():
    rng = np.random.default_rng(2)
    frames = np.concatenate([rng.normal(100, 10, (3000, 1)), rng.normal(200, 5, (1000, 1))])
    model = train_gmm(frames, 2, added_variance=1e-6)
    order = model.means.ravel().argsort()
    assert model.weights[order] == pytest.approx([0.75, 0.25], abs=0.01)
    assert model.means.ravel()[order] == pytest.approx([100, 200], abs=1)
    assert model.variances.ravel()[order] == pytest.approx([100, 25], rel=0.15)


def test_too_few_frames():
    with pytest.raises(InputError, match="too few"):
        train_gmm(np.zeros((10, 3)), 32)


def test_a_model_comes_back_from_its_arrays():
    model = random_model(np.random.default_rng(3))
    again = Gmm.from_arrays(model.to_arrays("ubm."), "ubm.")
    np.testing.assert_allclose(
        again.log_likelihoods(model.means), model.log_likelihoods(model.means), atol=1e-4
    )


def test_training_goes_past_k_means_to_centres_that_overlap():
    rng = np.random.default_rng(4)
    frames = np.concatenate([rng.normal(0, 0.3, (2000, 1)), rng.normal(4, 3, (2000, 1))])
    assert np.sort(np.sqrt(train_gmm(frames, 2).variances.ravel())) == pytest.approx([0.3, 3], rel=0.15)


def test_a_centre_on_identical_frames_keeps_the_added_variance():
    frames = np.repeat([[-10.0], [10.0]], 50, axis=0)
    assert train_gmm(frames, 2, added_variance=0.2).variances.ravel() == pytest.approx([20, 20], rel=0.01)


def test_the_seed_alone_decides_the_model():
    frames = np.random.default_rng(5).normal(size=(300, 3))
    first, again, other = (train_gmm(frames, 8, seed=seed).means.tolist() for seed in (0, 0, 1))
    assert first == again != other
