"""One class's scores as the sum of a user's habit, a sitting's luck and a trial's noise.

A sitting is whatever makes some of a user's trials alike: a recording session for client trials, and one
impostor for impostor trials. Samples from one sitting share its luck, so they count for less than their
number. The systems are first turned into uncorrelated directions, in which each level is one variance.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy  # Its parts load when first used, which applying a model never does.

from fusion_core.arrays import Floats, Integers

# Of the Student's t that stands in for a Gaussian, so that one wild score cannot decide a trial.
DEGREES_OF_FREEDOM = 8
# Where the data cannot tell a user's habit from a sitting's luck, each is given half.
_UNKNOWN_USER_SHARE = 0.5
# Sittings are told apart if they hold this share of a user's further trials.
_LEAST_REPEATS = 0.2
# Variances, for scores near unit variance: added to every system's, and the least share left to a trial.
_VARIANCE_FLOOR = 1e-3
_LEAST_TRIAL_SHARE = 0.02
# Correlations are shrunk toward 0, as if this many more users, and one for each system, had shown none.
_CORRELATION_USERS = 10
# In trials: the ridge on the effect of quality.
_QUALITY_PENALTY = 10.0


@dataclass(frozen=True, eq=False)
class SampleSummary:
    """All that is kept of a user's `count` personal samples of one class.

    `mean` is their (..., R) mean deviation, and `same_sitting` the (..., 1) share of pairs from one sitting.
    """

    count: int
    mean: Floats
    same_sitting: Floats

    @classmethod
    def of(cls, deviations: Floats, sittings: Integers) -> Self:
        """From (count, ..., R) deviations, as `LevelModel.deviations` gives, and (count, ...) sittings."""
        count = len(deviations)
        pairs = np.zeros(sittings.shape[1:])
        for at in range(1, count):
            pairs += (sittings[:at] == sittings[at]).sum(axis=0, dtype=np.int32)
        share = 2 * pairs[..., None] / max(count * (count - 1), 1)
        return cls(count, deviations.sum(axis=0) / max(count, 1), share)


@dataclass(frozen=True, eq=False)
class LevelModel:
    """One class's (R,) `mean`, and the (Q, R) `slopes` by which a call's quality moves it.

    The (R, R) `directions` turn what remains into uncorrelated deviations of unit variance. Of that variance,
    `user` (R,) lies between users, `sitting` (R,) between a user's sittings, and the rest between trials.
    """

    mean: Floats
    slopes: Floats
    directions: Floats
    user: Floats
    sitting: Floats

    @property
    def covariance(self) -> Floats:
        """(R, R), of the scores of the whole crowd."""
        return np.linalg.inv(self.directions @ self.directions.T)

    def deviations(self, scores: Floats, quality: Floats) -> Floats:
        """How far (..., R) scores of calls of (..., Q) quality lie from the crowd's, in each direction."""
        return (scores - self.mean - quality @ self.slopes) @ self.directions

    def predict(self, samples: SampleSummary, *, new_sitting: bool) -> tuple[Floats, Floats]:
        """The mean and variance of the user's next deviation: the best linear prediction from the samples.

        Unless it is from a new sitting, it shares a sample's sitting as often as the samples share theirs.
        Its own sitting is never asked for, because the name of a sitting gives away who spoke.
        """
        between_samples = self.user + self.sitting * samples.same_sitting
        with_next = self.user if new_sitting else between_samples
        trust = samples.count * with_next / (1 + (samples.count - 1) * between_samples)
        return trust * samples.mean, 1 - trust * with_next

    def log_density(
        self, deviations: Floats, mean: Floats | float = 0.0, variance: Floats | None = None
    ) -> Floats:
        """Of (..., R) deviations, less a constant: for the crowd, or for a user as `predict` says."""
        systems = len(self.mean)
        variance = np.ones(systems) if variance is None else variance
        distance = ((deviations - mean) ** 2 / variance) @ np.ones(systems)
        tail = (DEGREES_OF_FREEDOM + systems) * np.log1p(distance / (DEGREES_OF_FREEDOM - 2))
        return np.linalg.slogdet(self.directions)[1] - (np.log(variance) @ np.ones(systems) + tail) / 2


def fit_levels(scores: Floats, quality: Floats, users: Integers, sittings: Integers) -> LevelModel:
    """A nested analysis of variance of one class's (N, R) scores, with (N, Q) quality and (N,) ids."""
    count, systems = scores.shape
    centred = quality - quality.mean(axis=0)
    slopes = np.linalg.solve(
        centred.T @ centred + _QUALITY_PENALTY * np.eye(quality.shape[1]), centred.T @ scores
    )
    mean = (scores - quality @ slopes).mean(axis=0)
    rest = scores - quality @ slopes - mean

    user = np.unique(users, return_inverse=True)[1]
    cell = np.unique(user * (np.ptp(sittings) + 1) + sittings, return_inverse=True)[1]
    has_sittings = count - cell.max() - 1 > _LEAST_REPEATS * (count - user.max() - 1)
    cell = cell if has_sittings else user
    cell_means = _means(rest, cell)

    # With few repeated trials, the variance within a sitting leans toward the whole: nothing lasts.
    total, noise = rest.T @ rest / count, rest - cell_means[cell]
    within = (noise.T @ noise + systems * total) / (count - len(cell_means) + systems)
    doubt = (_CORRELATION_USERS + systems) / (
        _CORRELATION_USERS + systems + (user.max() + 1 if user.any() else count)
    )
    between = _toward_diagonal(total - within, doubt)
    within = _toward_diagonal(within, doubt) + _VARIANCE_FLOOR * np.eye(systems)
    ratios, directions = scipy.linalg.eigh(between, within)
    ratios = ratios.clip(0, 1 / _LEAST_TRIAL_SHARE)
    directions /= np.sqrt(1 + ratios)
    lasting = ratios / (1 + ratios)

    share = 1.0
    if has_sittings:
        user_of_cell = np.empty(len(cell_means), dtype=int)
        user_of_cell[cell] = user
        share = _user_share(cell_means @ directions, user_of_cell, lasting)
    return LevelModel(mean, slopes, directions, share * lasting, (1 - share) * lasting)


def _user_share(sitting_means: Floats, user: Integers, lasting: Floats) -> float:
    """How much of the variance that lasts through a sitting is found again in the user's other sittings."""
    sittings = np.bincount(user)
    if np.count_nonzero(sittings > 1) < 2 or not lasting.any():
        return _UNKNOWN_USER_SHARE
    products = sittings[:, None] * _means(sitting_means, user) ** 2 - _means(sitting_means**2, user)
    return float(np.clip(products.sum() / (sittings - 1).sum() / lasting.sum(), 0, 1))


def _means(values: Floats, group: Integers) -> Floats:
    return np.column_stack([np.bincount(group, column) for column in values.T]) / np.bincount(group)[:, None]


def _toward_diagonal(covariance: Floats, share: float) -> Floats:
    return (1 - share) * covariance + share * np.diag(np.diag(covariance))
