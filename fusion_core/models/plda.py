"""Probabilistic linear discriminant analysis (PLDA): are two vectors of one speaker, or of two?

A vector is the speaker's own point plus noise, and both are Gaussian. Along R suitable axes the noise has
unit variance and the axes are independent, so the likelihood ratio is a sum over them.
"""

from dataclasses import dataclass

import numpy as np
import scipy.linalg

from fusion_core.arrays import Floats, Integers

# Shares of the average variance that are added to each, since few speakers show too few ways to vary.
_NOISE_FLOOR, _SPEAKER_FLOOR = 0.2, 0.1


@dataclass(frozen=True, eq=False)
class Plda:
    """`centre` (R,), the `axes` (R, R) as columns, and the variance of speakers along each (R,)."""

    centre: Floats
    axes: Floats
    speaker_variances: Floats

    def points(self, vectors: Floats) -> Floats:
        """(..., R) vectors on the axes."""
        return (vectors - self.centre) @ self.axes

    def llr(self, first: Floats, second: Floats, *, noise: tuple[float, float]) -> float:
        """Of two `points`, whose `noise` variances are these multiples of a training vector's."""
        shared = self.speaker_variances
        trust, alone = shared / (shared + noise[0]), shared + noise[1]
        given_first = alone - trust * shared
        gains = second**2 / alone - (second - trust * first) ** 2 / given_first + np.log(alone / given_first)
        return float(gains.sum() / 2)


def train_plda(vectors: Floats, speakers: Integers) -> Plda:
    """Learn from (N, R) vectors, several for each speaker. Speakers are numbered from 0."""
    centre, size = vectors.mean(axis=0), vectors.shape[1]
    means = np.stack([vectors[speakers == speaker].mean(axis=0) for speaker in range(speakers.max() + 1)])
    noise = np.cov(vectors - means[speakers], rowvar=False)
    noise += _NOISE_FLOOR * noise.trace() / size * np.eye(size)
    variances, axes = scipy.linalg.eigh(np.cov(means, rowvar=False), noise)
    return Plda(centre, axes, variances + _SPEAKER_FLOOR * variances.mean())
