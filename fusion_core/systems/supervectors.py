"""A stretch of speech as one long vector: how far it pulls each centre of a universal background model.

T frames of D features meet C centres, so a supervector has C·D entries. Two are compared by their cosine.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fusion_core.arrays import Floats, Integers
from fusion_core.models.gmm import Gmm, map_shifts, train_gmm
from fusion_core.models.svm import unit_length

CENTRES = 64
RELEVANCE_FACTOR = 12.0
NUISANCE_DIRECTIONS = 160
# Within-speaker variance that every direction is assumed to have, in units of the average one.
_VARIANCE_FLOOR = 1.5
_WHITENING_FLOOR = 0.1
_TRAINING_FRAMES = 600 * CENTRES


@dataclass(frozen=True, eq=False)
class SupervectorSpace:
    """What turns frames into comparable vectors.

    `ubm` sees only a frame's first features, which say what sound it is more than who made it. `means`
    (C, D) and `whitening` (C, D, D) cover them all. `origin` (C·D,) is the average supervector, and the rows
    of `nuisance` are the directions in which one speaker's supervectors vary most.
    """

    ubm: Gmm
    means: Floats
    whitening: Floats
    origin: Floats
    nuisance: Floats

    def coarse(self, frames: Floats) -> Floats:
        """The features that `ubm` models."""
        return frames[:, : self.ubm.means.shape[1]]

    def supervectors(self, stretches: Sequence[Floats]) -> Floats:
        """(N, C·D) for N stretches of frames: the MAP-adapted means' offsets, whitened centre by centre."""
        ends = np.cumsum([len(frames) for frames in stretches])
        posteriors = np.split(self.ubm.posteriors(self.coarse(np.concatenate(stretches))), ends[:-1])
        counts = np.stack([shares.sum(axis=0) for shares in posteriors])
        sums = np.stack([shares.T @ frames for shares, frames in zip(posteriors, stretches, strict=True)])
        offsets = map_shifts(counts, sums - counts[..., None] * self.means, relevance_factor=RELEVANCE_FACTOR)
        return (offsets.swapaxes(0, 1) @ self.whitening).swapaxes(0, 1).reshape(len(ends), -1) - self.origin

    def compensated(self, supervectors: Floats) -> Floats:
        """(..., C·D) unit vectors with the nuisance directions shrunk."""
        return unit_length(supervectors - (supervectors @ self.nuisance.T) @ self.nuisance)


def train_space(
    segments: Sequence[Floats], speakers: Integers, *, coarse_features: int, seed: int
) -> SupervectorSpace:
    """Learn from short (T, D) segments, several a speaker, in as many conditions as can be had."""
    step = max(1, sum(map(len, segments)) // (3 * _TRAINING_FRAMES))
    frames = np.concatenate([segment[::step] for segment in segments])
    ubm = train_gmm(frames[::3, :coarse_features], CENTRES, seed=seed, iterations=15)
    posteriors = ubm.posteriors(frames[:, :coarse_features]).T
    means = posteriors @ frames / posteriors.sum(axis=1, keepdims=True)
    whitening = np.stack(
        [_whitening(frames - mean, shares) for mean, shares in zip(means, posteriors, strict=True)]
    )
    whitening *= np.sqrt(ubm.weights)[:, None, None]
    space = SupervectorSpace(ubm, means, whitening, np.zeros(means.size, np.float32), np.empty(0))

    supervectors = np.concatenate([space.supervectors([segment]) for segment in segments])
    origin = supervectors.mean(axis=0)
    nuisance = nuisance_directions(unit_length(supervectors - origin), speakers, seed=seed)
    return replace(space, origin=origin, nuisance=nuisance)


def nuisance_directions(vectors: Floats, speakers: Integers, *, seed: int) -> Floats:
    """Rows B such that x − BᵀBx evens out the variance within speakers.

    Nuisance attribute projection removes such directions outright. They carry some of the voice too, so
    each is only shrunk, as within-class covariance normalisation would.
    """
    from sklearn.utils.extmath import randomized_svd

    deviations = vectors.copy()
    for speaker in np.unique(speakers):
        deviations[speakers == speaker] -= vectors[speakers == speaker].mean(axis=0)
    _, sizes, directions = randomized_svd(deviations, NUISANCE_DIRECTIONS, random_state=seed)
    floor = _VARIANCE_FLOOR * np.square(deviations).sum() / deviations.shape[1]
    kept = np.sqrt(floor / (floor + sizes**2))
    return np.sqrt(1 - kept)[:, None] * directions


def _whitening(deviations: Floats, shares: Floats) -> Floats:
    """(D, D) decorrelates the frames of one centre."""
    near = shares >= 0.02 * shares.max()
    covariance = (deviations[near].T * shares[near]) @ deviations[near] / shares[near].sum()
    std = np.sqrt(covariance.diagonal() + 1e-4)
    variances, axes = np.linalg.eigh(covariance / np.outer(std, std))
    return axes / np.sqrt(variances + _WHITENING_FLOOR) / std[:, None]
