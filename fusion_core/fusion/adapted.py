"""P2's adapted fusion, equations 1 to 3: start from the crowd, then learn the person.

The last axis of every array runs over the R systems. The other axes broadcast, so one call serves
one trial, or many trials that each have their own personal samples.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from fusion_core.arrays import Booleans, Floats, Integers

# No adapted variance falls below this fraction of the global one: a few samples can agree by chance.
VARIANCE_FLOOR = 0.01
# A class that is constant for the whole crowd gets this fraction of the variance of both classes together.
_CONSTANT_CLASS_FLOOR = 1e-12


@dataclass(frozen=True, eq=False)
class Gaussian:
    """One class's scores as a diagonal Gaussian: (..., R) means and variances, from `count` scores."""

    mean: Floats
    variance: Floats
    count: int | Integers

    def __getitem__(self, index: Any) -> Self:
        """Some of the systems, trials or users, indexed as the means are."""
        count = np.broadcast_to(self.count, self.mean.shape)[index] if np.ndim(self.count) else self.count
        return type(self)(self.mean[index], self.variance[index], count)

    def log_density(self, scores: Floats) -> Floats:
        """The log density of (..., R) scores, less the constant that cancels in equation 1."""
        terms = scores - self.mean
        terms *= terms
        terms /= self.variance
        terms += np.log(self.variance)
        return -0.5 * terms.sum(axis=-1)


@dataclass(frozen=True, eq=False)
class ScoreModel:
    """A fusion rule: what client scores and impostor scores look like."""

    client: Gaussian
    impostor: Gaussian

    def __getitem__(self, index: Any) -> Self:
        return type(self)(self.client[index], self.impostor[index])


def fused_score(scores: Floats, model: ScoreModel) -> Floats:
    """P2 eq. 1: the log-likelihood ratio of (..., R) scores, client against impostor.

    >>> model = ScoreModel(fit_gaussian(np.array([[1.0], [3.0]])), fit_gaussian(np.array([[-1.0], [1.0]])))
    >>> fused_score(np.array([[0.0], [2.0]]), model)
    array([-2.,  2.])
    """
    return model.client.log_density(scores) - model.impostor.log_density(scores)


def adapt_gaussian(local: Gaussian, crowd: Gaussian, coefficient: float | Floats) -> Gaussian:
    """P2 eq. 2: one class's local Gaussian, blended with the global one by the adaptation coefficient.

    The paper subtracts squared means, which cancels badly for scores far from zero. The variance here
    is the same value, written as a sum of positive terms, and floored at `VARIANCE_FLOOR`.
    """
    shift = local.mean - crowd.mean
    mean = coefficient * shift
    # In place, because a page waits for this at dozens of coefficients.
    variance = mean * shift
    variance += crowd.variance
    variance *= 1 - coefficient
    variance += coefficient * local.variance
    mean += crowd.mean
    return Gaussian(mean, variance.clip(VARIANCE_FLOOR * crowd.variance, np.inf, out=variance), local.count)


def adaptation_coefficient(count: int | Integers, relevance: float | Floats) -> float | Floats:
    """P2 eq. 3: the share of trust that `count` personal samples earn. None earn none, even at r = 0.

    >>> adaptation_coefficient(4, relevance=1.0)
    0.8
    """
    return count / (count + relevance + (count == 0))


def adapt(local: ScoreModel, crowd: ScoreModel, *, relevance: float | Floats) -> ScoreModel:
    """P2's adapted rule. A relevance factor of 0 gives local fusion, and infinity gives global fusion."""
    return ScoreModel(
        *(
            adapt_gaussian(own, shared, adaptation_coefficient(own.count, relevance))
            for own, shared in ((local.client, crowd.client), (local.impostor, crowd.impostor))
        )
    )


def fit_gaussian(samples: Floats) -> Gaussian:
    """The maximum-likelihood Gaussian of (N, ..., R) samples. With no samples, it is all zeros."""
    count = len(samples)
    mean = samples.sum(axis=0) / max(count, 1)
    deviations = samples - mean
    return Gaussian(mean, np.einsum("i...,i...->...", deviations, deviations) / max(count, 1), count)


def fit_global(scores: Floats, is_client: Booleans) -> ScoreModel:
    """P2's global rule, from the (N, R) scores of a pool of users."""
    client, impostor = (fit_gaussian(scores.compress(rows, axis=0)) for rows in (is_client, ~is_client))
    spread = client.variance + impostor.variance + (client.mean - impostor.mean) ** 2
    floor = _CONSTANT_CLASS_FLOOR * np.where(spread > 0, spread, 1)
    return ScoreModel(*(Gaussian(g.mean, np.maximum(g.variance, floor), g.count) for g in (client, impostor)))


def fit_users(scores: Floats, is_client: Booleans, users: Integers, user_count: int) -> ScoreModel:
    """Every user's local rule from all of their (N, R) scores: (U, R) Gaussians with (U, 1) counts."""
    cells = 2 * users.astype(np.intp) + is_client
    count = np.bincount(cells, minlength=2 * user_count)[:, None]
    mean, variance = np.zeros((2, 2 * user_count, scores.shape[1]))
    divisor = np.maximum(count[:, 0], 1)
    for system, column in enumerate(scores.T):
        mean[:, system] = np.bincount(cells, column, len(count)) / divisor
        variance[:, system] = np.bincount(cells, (column - mean[:, system][cells]) ** 2, len(count)) / divisor
    return ScoreModel(*(Gaussian(mean[side::2], variance[side::2], count[side::2]) for side in (1, 0)))
