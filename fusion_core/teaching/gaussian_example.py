"""P1's Gaussian example (section 3.2, Fig. 3), by quadrature.

A pair of frame scores is its middle plus and minus half its difference. For Gaussian streams of one
variance the two are independent Gaussians. Sorting pairs the quantile z with -z, which fixes the middle
and widens the difference.
"""

import numpy as np
from numpy.typing import ArrayLike

from fusion_core.arrays import Floats
from fusion_core.errors import InputError
from fusion_core.fusion.utterances import (
    UtteranceMethod,
    check_method,
    check_prior,
    frame_weights,
    fuse_frames,
)

_LEGENDRE_NODES, _LEGENDRE_WEIGHTS = np.polynomial.legendre.leggauss(5)
_REACH = np.arange(-7, 8)
# Eq. 5 switches sides at zero, more sharply the smaller the prior variance, so panels shrink toward it.
_NEAR_ZERO = np.outer([-1, 1], 3.0 ** -np.arange(1, 7)).ravel()
_PRIORS_AT_ONCE = 256


def dispersion(
    prior_scores: ArrayLike,
    *,
    method: UtteranceMethod,
    client_means: tuple[float, float] = (1.2, 0.8),
    impostor_means: tuple[float, float] = (-1.3, -0.7),
    std: float = 1.0,
    prior_variance: float = 1.0,
    impostor_std: float | None = None,
) -> Floats:
    """The clients' mean fused score less the impostors', for each prior score (P1 Fig. 3b).

    `std` is the frame scores' standard deviation, which the paper does not state. The impostors share
    it unless `impostor_std` is given.

    >>> dispersion([0, 1], method="sorted").round(5).tolist()
    [3.26621, 2.7672]
    """
    client, impostor = (
        mean_fused_score(prior_scores, method=method, means=means, std=spread, prior_variance=prior_variance)
        for means, spread in (
            (client_means, std),
            (impostor_means, std if impostor_std is None else impostor_std),
        )
    )
    return client - impostor


def mean_fused_score(
    prior_scores: ArrayLike,
    *,
    method: UtteranceMethod,
    means: tuple[float, float],
    std: float,
    prior_variance: float,
) -> Floats:
    """The expected value of P1 eq. 4 for two endless Gaussian streams, for each prior score."""
    priors = np.asarray(prior_scores, dtype=np.float64)
    check_method(method)
    check_prior(priors, prior_variance)
    if not 0 < std < np.inf:
        raise InputError(f"The spread of the frame scores must be finite and above zero, not {std}.")
    if np.shape(means) != (2,) or not np.isfinite(means).all():
        raise InputError(f"Give two finite means for each class, one for each utterance, not {means}.")

    middle = (means[0] + means[1]) / 2
    fused = np.full(priors.size, middle, dtype=np.float64)
    if method != "equal":
        for start in range(0, priors.size, _PRIORS_AT_ONCE):
            block = slice(start, start + _PRIORS_AT_ONCE)
            offsets = middle - priors.ravel()[block]
            fused[block] += _mean_rise(offsets, np.array([means[0] - means[1]]), method, std, prior_variance)
    return fused.reshape(priors.shape)


def mean_fused_scores(
    means: Floats, *, method: UtteranceMethod, prior_score: float, std: float, prior_variance: float
) -> Floats:
    """The same at one prior, for each of (n, 2) pairs of means."""
    middles = means.mean(axis=1)
    if method == "equal":
        return middles
    return middles + _mean_rise(middles - prior_score, means[:, 0] - means[:, 1], method, std, prior_variance)


def gaussian_density(values: Floats, *, mean: float | Floats, std: float) -> Floats:
    """The curves of P1 Fig. 3a."""
    return np.exp(-0.5 * ((values - mean) / std) ** 2) / (std * np.sqrt(2 * np.pi))


def _mean_rise(
    offsets: Floats, differences: Floats, method: UtteranceMethod, std: float, variance: float
) -> Floats:
    """How far fusion lifts the mean above the plain average, which lies `offsets` above the prior.

    `differences` is that of the two means: one for all the offsets, or one for each.
    """
    nodes, weights = _quadrature(differences, 2 * std if method == "sorted" else std * np.sqrt(2))

    def rise(middles: Floats) -> Floats:
        pairs = middles[:, None, None] + np.array([0.5, -0.5])[:, None] * nodes
        frames = fuse_frames(
            pairs, frame_weights(pairs, method=method, prior_score=0, prior_variance=variance)
        )
        return frames - middles[:, None]

    if method == "sorted":
        return (rise(offsets) * weights).sum(axis=1)
    middles, middle_weights = _quadrature(offsets, std / np.sqrt(2))
    return (middle_weights @ rise(middles) * weights).sum(axis=1)


def _quadrature(means: Floats, std: float) -> tuple[Floats, Floats]:
    """Shared nodes (n,), and weights (len(means), n) that give an expectation under each Gaussian."""
    edges = std * np.union1d(np.round(means / std)[:, None] + _REACH, np.append(_NEAR_ZERO, 0))
    half_widths = np.diff(edges)[:, None] / 2
    nodes = (edges[:-1, None] + half_widths * (1 + _LEGENDRE_NODES)).ravel()
    weights = (half_widths * _LEGENDRE_WEIGHTS).ravel() * gaussian_density(
        nodes, mean=means[:, None], std=std
    )
    return nodes, weights / weights.sum(axis=1, keepdims=True)
