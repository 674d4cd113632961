from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ndtri

from fusion_core import InputError, dispersion, fuse_utterances
from fusion_core.teaching.gaussian_example import mean_fused_score
from fusion_core.teaching.gaussian_study import GaussianExample, exact_gaps, gaps_at_means

PRIORS = [-2, -1, 0, 0.5, 1, 3]


@pytest.mark.parametrize(
    ("method", "gaps"),
    [
        ("equal", [2] * 6),
        ("zero-sum", [2.19082, 2.48309, 2.67207, 2.63012, 2.51192, 2.10453]),
        ("sorted", [2.13736, 2.74632, 3.26621, 3.15451, 2.76720, 2.06850]),
    ],
)
def test_reference_dispersions(method, gaps):
    np.testing.assert_allclose(dispersion(PRIORS, method=method), gaps, atol=1e-5)


@pytest.mark.parametrize("method", ["zero-sum", "sorted"])
@pytest.mark.parametrize(("std", "variance"), [(0.01, 1), (0.4, 5), (3, 0.02)])
def test_quadrature_agrees_with_fusing_long_streams(method, std, variance):
    count = 1000 if method == "zero-sum" else 200_000
    quantiles = std * ndtri((np.arange(count) + 0.5) / count)
    first, second = (
        (np.repeat(quantiles, count), np.tile(quantiles, count)) if count == 1000 else [quantiles] * 2
    )
    long = fuse_utterances(
        [first + 1.5, second - 0.3], method=method, prior_score=0.2, prior_variance=variance
    )
    exact = mean_fused_score(0.2, method=method, means=(1.5, -0.3), std=std, prior_variance=variance)
    assert exact == pytest.approx(long.score, abs=2e-3)


def test_a_value_does_not_depend_on_the_other_priors_asked_for():
    many = dispersion(np.linspace(-50, 50, 1001), method="zero-sum")
    assert many[500] == pytest.approx(dispersion(0, method="zero-sum"), abs=1e-8)


@pytest.mark.parametrize("options", [{"std": 0}, {"prior_variance": 0}, {"client_means": (1, 2, 3)}])
def test_degenerate_settings_are_refused(options):
    with pytest.raises(InputError):
        dispersion([0], method="sorted", **options)


def test_many_means_at_one_prior_agree_with_one_example_at_a_time():
    means = np.random.default_rng(0).uniform(-3, 3, (6, 2, 2))
    example = GaussianExample(client_std=0.4, impostor_std=1.7, prior_variance=0.3)
    together = gaps_at_means(example, means, 0.6)
    for place, (client, impostor) in enumerate(means):
        alone = exact_gaps(replace(example, client_means=client, impostor_means=impostor), [0.6])
        for method, gaps in alone.gap.items():
            assert together.gap[method][place] == pytest.approx(gaps[0], abs=1e-6)
