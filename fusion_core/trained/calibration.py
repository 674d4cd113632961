"""From a rule's scores to log-likelihood ratios, also for trials that lack some systems' scores."""

from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Self

import numpy as np

from fusion_core.arrays import Booleans, Floats
from fusion_core.evaluation.training.auto_training import fit_weights
from fusion_core.fusion.adapted import fit_global
from fusion_core.fusion.auto import predict_missing
from fusion_core.scores.trials import Trials

# Scores count in proportion up to about this size, and by their logarithm beyond it.
_LINEAR_REACH = 100.0
# Keeps the scores in order even where they show nothing.
_LEAST_SLOPE = 1e-6
# Of scaled scores: one wild score must not decide the moments, and near copies must leave them invertible.
_FARTHEST = 3.0
_RIDGE = 1e-6


@dataclass(frozen=True)
class CalibrationCurve:
    """A rising curve: a line, plus a `bend` that reins in the long tails of the Gaussian rules."""

    slope: float
    bend: float
    offset: float

    @classmethod
    def of(cls, scores: Floats, trials: Trials) -> Self:
        """The curve of least Cllr for (N,) scores that a rule gave to trials that it had not learned from."""
        evidence = 2.0 * np.bincount(trials.is_client, minlength=2).min()
        terms, start = np.column_stack([*_terms(scores), np.ones(len(scores))]), np.array(astuple(UNCHANGED))
        slope, bend, offset = fit_weights(
            terms, 0.0, trials.is_client, start, evidence, has_offset=True
        ).tolist()
        return cls(max(slope, _LEAST_SLOPE), bend, offset)

    def __call__(self, scores: Floats) -> Floats:
        line, curve = _terms(scores)
        return self.slope * line + self.bend * curve + self.offset


UNCHANGED = CalibrationCurve(1.0, 0.0, 0.0)


def _terms(scores: Floats) -> tuple[Floats, Floats]:
    return _LINEAR_REACH * np.arcsinh(scores / _LINEAR_REACH), np.arcsinh(scores)


@dataclass(frozen=True, eq=False)
class Moments:
    """Of both classes together: the (R,) `centre`, the `gap` between their means, and their `covariance`."""

    centre: Floats
    gap: Floats
    covariance: Floats

    @classmethod
    def of(cls, scores: Floats, is_client: Booleans) -> Self:
        scores = scores.clip(-_FARTHEST, _FARTHEST)
        model = fit_global(scores, is_client)
        weights = 1 / np.bincount(is_client)[is_client.astype(int)]
        covariance = np.cov(scores.T, aweights=weights, ddof=0) + _RIDGE * np.eye(scores.shape[1])
        client, impostor = model.client.mean, model.impostor.mean
        return cls((client + impostor) / 2, client - impostor, covariance)

    def filled(self, scores: Floats) -> Floats:
        """(N, R) scores, with each NaN replaced by what the trial's other scores predict."""
        is_missing, filled = np.isnan(scores), scores.clip(-_FARTHEST, _FARTHEST)
        predict_missing(filled, is_missing, self.centre, self.covariance)
        return np.where(is_missing, filled, scores)

    def separation(self, present: Booleans) -> float:
        """How far these systems together set the classes apart: a squared distance, from 0 to 4."""
        gap = self.gap[present]
        return float(gap @ np.linalg.solve(self.covariance[np.ix_(present, present)], gap))


@dataclass(frozen=True, eq=False)
class GapCalibrations:
    """Calibrations for some (P, R) `patterns`, which are true where a score is missing.

    Fewer systems are less evidence. Any other pattern takes the calibration of the nearest in separation.
    """

    moments: Moments
    patterns: Booleans
    calibrations: tuple[CalibrationCurve, ...]

    def calibration(self, lacking: Booleans) -> CalibrationCurve:
        if len(same := np.flatnonzero((self.patterns == lacking).all(axis=1))):
            return self.calibrations[same[0]]
        return self.calibrations[np.abs(self._separations - self.moments.separation(~lacking)).argmin()]

    @cached_property
    def _separations(self) -> Floats:
        return np.array([self.moments.separation(~pattern) for pattern in self.patterns])
