"""Gaussian mixture models (GMMs) with diagonal covariances: T frames, D features, C centres, M models."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.errors import InputError

# Densities worked on at a time, so that they stay in the processor's cache between passes.
_BLOCK_VALUES = 1 << 17
_BLOCK_FRAMES = 512
# exp() of less than this adds nothing to a float32 sum that holds 1, and would be slow to underflow.
_NEGLIGIBLE = -40.0


@dataclass(frozen=True, eq=False)
class Statistics:
    """Each centre's share of some frames: `counts` (C,), and the features' `sums` and `squares` (C, D)."""

    counts: Floats
    sums: Floats
    squares: Floats

    def __add__(self, other: "Statistics") -> "Statistics":
        return Statistics(self.counts + other.counts, self.sums + other.sums, self.squares + other.squares)


@dataclass(frozen=True, eq=False)
class Gmm:
    """`weights` (C,), `means` (C, D) and `variances` (C, D)."""

    weights: Floats
    means: Floats
    variances: Floats

    def log_likelihoods(self, frames: Floats) -> Floats:
        """(T,) log p(frame | model)."""
        return frame_log_likelihoods([self], frames)[0]

    def posteriors(self, frames: Floats) -> Floats:
        """(T, C) each centre's share of each frame."""
        densities = self._coefficients @ _powers(frames)
        _exponentiate(densities)
        densities /= densities.sum(axis=0)
        return densities.T

    def statistics(self, frames: Floats) -> Statistics:
        """The sufficient statistics of (T, D) frames."""
        centres, features = self.means.shape
        totals = np.zeros((centres, 2 * features + 1))
        for start in range(0, len(frames), _BLOCK_FRAMES):
            block = frames[start : start + _BLOCK_FRAMES]
            totals += self.posteriors(block).T @ _powers(block).T
        return Statistics(counts=totals[:, -1], sums=totals[:, features:-1], squares=totals[:, :features])

    def adapted(self, statistics: Statistics, *, relevance_factor: float = 16.0) -> Self:
        """This model with its means moved toward a speaker's frames (maximum a posteriori adaptation)."""
        residuals = statistics.sums - statistics.counts[:, None] * self.means
        shifts = map_shifts(statistics.counts, residuals, relevance_factor=relevance_factor)
        return replace(self, means=self.means + shifts)

    def to_arrays(self, prefix: str = "") -> dict[str, Floats]:
        """Named float32 arrays, for keeping the model in a file beside others."""
        return {prefix + name: getattr(self, name).astype(np.float32) for name in self.__dataclass_fields__}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats], prefix: str = "") -> Self:
        """The inverse of `to_arrays`."""
        return cls(*(arrays[prefix + name] for name in cls.__dataclass_fields__))

    def __getstate__(self) -> dict[str, Floats]:
        """No coefficients, so that a model's key in a run's cache is the same before and after use."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @cached_property
    def _coefficients(self) -> Floats:
        """(C, 2D + 1): a centre's weighted log density is its row times a frame's (x², x, 1)."""
        means, variances = self.means.astype(float), self.variances.astype(float)
        constants = np.log(self.weights) - 0.5 * (np.log(2 * np.pi * variances) + means**2 / variances).sum(1)
        return np.column_stack([-0.5 / variances, means / variances, constants]).astype(np.float32)


def map_shifts(counts: Floats, residuals: Floats, *, relevance_factor: float) -> Floats:
    """How far maximum a posteriori (MAP) adaptation moves each mean: (..., C, D).

    `counts` (..., C) is each centre's share of the frames, and `residuals` (..., C, D) their summed distances
    from its mean.
    """
    return residuals / (counts[..., None] + relevance_factor)


def train_gmm(
    frames: Floats, centres: int, *, seed: int = 0, iterations: int = 30, added_variance: float = 1e-3
) -> Gmm:
    """Fit by expectation-maximisation from k-means.

    `added_variance`, a fraction of each feature's overall variance, keeps a centre from collapsing.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    if len(frames) < 2 * centres:
        raise InputError(
            f"{len(frames)} frames of speech are too few for a model of {centres} centres. Give more speech."
        )
    mean, std = frames.mean(axis=0, dtype=float), frames.std(axis=0, dtype=float) + 1e-9
    mixture = GaussianMixture(
        centres, covariance_type="diag", reg_covar=added_variance, max_iter=iterations, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mixture.fit(((frames - mean) / std).astype(np.float32))
    return Gmm(mixture.weights_.astype(float), mixture.means_ * std + mean, mixture.covariances_ * std**2)


def frame_log_likelihoods(models: Sequence[Gmm], frames: Floats) -> Floats:
    """(M, T) log p(frame | model), for models with the same number of centres."""
    centres = len(models[0].weights)
    coefficients = np.concatenate([model._coefficients for model in models])
    result = np.empty((len(models), len(frames)), np.float32)
    for start in range(0, len(frames), _BLOCK_FRAMES):
        powers = _powers(frames[start : start + _BLOCK_FRAMES])
        width = powers.shape[1]
        step = max(1, _BLOCK_VALUES // (centres * width))
        for first in range(0, len(models), step):
            densities = coefficients[first * centres : (first + step) * centres] @ powers
            densities = densities.reshape(-1, centres, width)
            peaks = _exponentiate(densities)
            result[first : first + step, start : start + width] = peaks + np.log(densities.sum(axis=1))
    return result


def _powers(frames: Floats) -> Floats:
    """(2D + 1, T): each frame's x², x and 1."""
    return np.concatenate([frames.T**2, frames.T, np.ones((1, len(frames)))], dtype=np.float32)


def _exponentiate(log_densities: Floats) -> Floats:
    """Turn (..., C, T) log densities, in place, into ratios to each frame's peak. Returns the log peaks."""
    peaks = log_densities.max(axis=-2, keepdims=True)
    log_densities -= peaks
    log_densities.clip(_NEGLIGIBLE, 0, out=log_densities)
    np.exp(log_densities, out=log_densities)
    return peaks[..., 0, :]
