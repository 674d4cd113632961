"""The i-vector system: a stretch of speech as R numbers, compared by PLDA.

The centres of a background model move together from voice to voice, mostly in a few directions. An i-vector
is the likeliest position along R of them, so the sounds that a short recording holds stand in for those it
lacks. It starts from the `Pulls` of a supervector space, with C centres and D features.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fusion_core.arrays import Floats, Integers
from fusion_core.models.plda import Plda, train_plda
from fusion_core.models.svm import unit_length
from fusion_core.systems.supervectors import Pulls

DIRECTIONS = 150
_BATCH = 256
_TRAINING_STRETCHES = 5000
# Keeps the sounds that a stretch hardly holds from swamping the first guess at the directions.
_SMOOTHING_FRAMES = 4.0


@dataclass(frozen=True, eq=False)
class IvectorExtractor:
    """`loadings` (C, D, R) say how far each centre moves along each direction."""

    loadings: Floats

    def ivectors(self, pulls: Pulls) -> Floats:
        """(N, R) posterior means."""
        batches = (pulls[start : start + _BATCH] for start in range(0, len(pulls.counts), _BATCH))
        return np.concatenate([np.linalg.solve(*self._posterior(batch))[..., 0] for batch in batches])

    def refined(self, pulls: Pulls) -> "IvectorExtractor":
        """One step of expectation-maximisation, rescaled so that the i-vectors' prior stays standard."""
        precisions, projections = self._posterior(pulls)
        moments = np.linalg.inv(precisions)
        means = moments @ projections
        moments += means * means.mT
        spread, shift = (
            np.tensordot(weights, values, (0, 0))
            for weights, values in ((pulls.counts, moments), (pulls.residuals, means[..., 0]))
        )
        loadings = np.linalg.solve(spread, shift.mT).mT
        return IvectorExtractor(loadings @ np.linalg.cholesky(moments.mean(axis=0)))

    def _posterior(self, pulls: Pulls) -> tuple[Floats, Floats]:
        """Its precisions (N, R, R), and those times its means (N, R, 1)."""
        precisions = np.tensordot(pulls.counts, self._products, 1)
        precisions += np.eye(self.loadings.shape[2], dtype=precisions.dtype)
        return precisions, np.tensordot(pulls.residuals, self.loadings, 2)[..., None]

    @cached_property
    def _products(self) -> Floats:
        return self.loadings.mT @ self.loadings


@dataclass(frozen=True, eq=False)
class IvectorSystem:
    """`origin` (R,) is the average i-vector. Only the direction from there counts."""

    extractor: IvectorExtractor
    origin: Floats
    plda: Plda

    def points(self, pulls: Pulls) -> Floats:
        """(N, R), for `plda.llr`."""
        return self.plda.points(unit_length(self.extractor.ivectors(pulls) - self.origin))


def train_ivector_system(
    pulls: Pulls, speakers: Integers, *, seed: int, directions: int = DIRECTIONS
) -> IvectorSystem:
    """Learn from short stretches, several a speaker. The directions start as their principal components."""
    from sklearn.utils.extmath import randomized_svd

    count, centres, features = pulls.residuals.shape
    scales = np.sqrt(pulls.counts + _SMOOTHING_FRAMES)[..., None]
    _, sizes, axes = randomized_svd(
        (pulls.residuals / scales).reshape(count, -1), directions, n_iter=2, random_state=seed
    )
    loadings = (axes.T * sizes).reshape(centres, features, -1) / (count**0.5 * scales.mean(axis=0)[..., None])
    some = np.random.default_rng(seed).permutation(count)[:_TRAINING_STRETCHES]
    extractor = IvectorExtractor(loadings).refined(pulls[some])
    ivectors = extractor.ivectors(pulls)
    origin = ivectors.mean(axis=0)
    return IvectorSystem(extractor, origin, train_plda(unit_length(ivectors - origin), speakers))
