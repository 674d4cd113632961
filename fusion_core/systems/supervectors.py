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
_WHITENING_FLOOR = 0.1
_TRAINING_FRAMES = 600 * CENTRES


@dataclass(frozen=True)
class SpaceSettings:
    """`variance_floor` is what every direction is assumed to vary within a speaker, over the average one."""

    relevance_factor: float = 12.0
    nuisance_directions: int = 160
    variance_floor: float = 1.5


STANDARD_SPACE = SpaceSettings()


@dataclass(frozen=True, eq=False)
class Pulls:
    """Of N stretches: each centre's share of the frames (N, C), and their summed offsets from it (N, C, D).

    The offsets are whitened, centre by centre.
    """

    counts: Floats
    residuals: Floats

    def __getitem__(self, rows: slice | Integers) -> "Pulls":
        return Pulls(self.counts[rows], self.residuals[rows])

    def pooled(self) -> "Pulls":
        """Those of all the stretches as one."""
        return Pulls(self.counts.sum(axis=0, keepdims=True), self.residuals.sum(axis=0, keepdims=True))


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
    relevance_factor: float

    def coarse(self, frames: Floats) -> Floats:
        """The features that `ubm` models."""
        return frames[:, : self.ubm.means.shape[1]]

    def pulls(self, stretches: Sequence[Floats]) -> Pulls:
        """The sufficient statistics of N stretches of frames."""
        counts = np.empty((len(stretches), len(self.means)), np.float32)
        sums = np.empty((len(stretches), *self.means.shape), np.float32)
        for place, frames in enumerate(stretches):
            shares = self.ubm.posteriors(self.coarse(frames))
            counts[place], sums[place] = shares.sum(axis=0), shares.T @ frames
        sums -= counts[..., None] * self.means
        return Pulls(counts, np.matmul(sums.swapaxes(0, 1), self.whitening).swapaxes(0, 1))

    def supervectors(self, pulls: Pulls) -> Floats:
        """(N, C·D) the MAP-adapted means' offsets, with the commoner sounds counting for more."""
        offsets = map_shifts(pulls.counts, pulls.residuals, relevance_factor=self.relevance_factor)
        offsets *= np.sqrt(self.ubm.weights)[:, None]
        return offsets.reshape(len(offsets), -1) - self.origin

    def compensated(self, supervectors: Floats) -> Floats:
        """(..., C·D) unit vectors with the nuisance directions shrunk."""
        return unit_length(supervectors - (supervectors @ self.nuisance.T) @ self.nuisance)


def train_space(
    segments: Sequence[Floats],
    speakers: Integers,
    *,
    coarse_features: int,
    seed: int,
    settings: SpaceSettings = STANDARD_SPACE,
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
    origin = np.zeros(means.size, np.float32)
    space = SupervectorSpace(ubm, means, whitening, origin, np.empty(0), settings.relevance_factor)

    supervectors = space.supervectors(space.pulls(segments))
    origin = supervectors.mean(axis=0)
    nuisance = nuisance_directions(unit_length(supervectors - origin), speakers, seed=seed, settings=settings)
    return replace(space, origin=origin, nuisance=nuisance)


def nuisance_directions(
    vectors: Floats, speakers: Integers, *, seed: int, settings: SpaceSettings = STANDARD_SPACE
) -> Floats:
    """Rows B such that x − BᵀBx evens out the variance within speakers.

    Nuisance attribute projection removes such directions outright. They carry some of the voice too, so
    each is only shrunk, as within-class covariance normalisation would.
    """
    from sklearn.utils.extmath import randomized_svd

    deviations = vectors.copy()
    for speaker in np.unique(speakers):
        deviations[speakers == speaker] -= vectors[speakers == speaker].mean(axis=0)
    _, sizes, directions = randomized_svd(deviations, settings.nuisance_directions, random_state=seed)
    floor = settings.variance_floor * np.square(deviations).sum() / deviations.shape[1]
    kept = np.sqrt(floor / (floor + sizes**2))
    return np.sqrt(1 - kept)[:, None] * directions


def _whitening(deviations: Floats, shares: Floats) -> Floats:
    """(D, D) decorrelates the frames of one centre."""
    near = shares >= 0.02 * shares.max()
    covariance = (deviations[near].T * shares[near]) @ deviations[near] / shares[near].sum()
    std = np.sqrt(covariance.diagonal() + 1e-4)
    variances, axes = np.linalg.eigh(covariance / np.outer(std, std))
    return axes / np.sqrt(variances + _WHITENING_FLOOR) / std[:, None]
