"""95% intervals for error rates, by resampling users: one user's trials are not independent.

Estimates made on the same set of users with the same seed share their resamples, so their mean,
difference or ratio is paired, whether or not they share their trials.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.metrics.curves import landmark_thresholds
from fusion_core.metrics.rates import SortedScores, eer

RESAMPLES = 1000
CONFIDENCE = 0.95
# More users than this are dealt at random into this many groups, which are resampled whole.
MAX_GROUPS = 400
GAIN, LOSS, WITHIN_NOISE = "a real gain", "a real loss", "within noise"


class Interval(NamedTuple):
    """A figure and its 95% interval, without the resamples."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Estimate:
    """A figure, and what it came to in each resample (NaN where a resample lacked a class)."""

    value: float
    resampled: Floats = field(repr=False)

    @property
    def low(self) -> float:
        """The lower end of the 95% interval."""
        return self._quantile((1 - CONFIDENCE) / 2)

    @property
    def high(self) -> float:
        """The upper end of the 95% interval."""
        return self._quantile((1 + CONFIDENCE) / 2)

    def _quantile(self, level: float) -> float:
        return float(np.nanquantile(self.resampled, level, method="nearest"))


class UserResampler:
    """One set of resamples of the users, for any number of systems that scored the same N trials.

    `users` is (N,), names or whole numbers. With `None`, the trials themselves are resampled.
    """

    def __init__(self, is_client: Booleans, users: ArrayLike | None, *, seed: int = 0) -> None:
        rng = np.random.default_rng(seed)
        units = np.arange(len(is_client)) if users is None else _user_numbers(users)
        unit_count = int(units.max(initial=0)) + 1
        self._groups = min(unit_count, MAX_GROUPS)
        group = (rng.permutation(unit_count) % self._groups).astype(np.int16)[units]
        self._order, self._edges = _sort_into_cells(
            group + np.int16(self._groups) * is_client, 2 * self._groups
        )
        chances = np.full(self._groups, 1 / self._groups)
        self._times_drawn = rng.multinomial(self._groups, chances, size=RESAMPLES).astype(np.float32)

    def eer(self, scores: Floats) -> Estimate:
        """The EER of (N,) scores, or of (D, N) scores whose D draws are pooled as trials."""
        return self.eer_with_scores(scores)[0]

    def eer_with_scores(self, scores: Floats) -> tuple[Estimate, SortedScores]:
        """The same, with the sorted scores that it took, from which other figures follow cheaply."""
        grouped = np.atleast_2d(scores).take(self._order, axis=1)
        first_client = self._edges[self._groups]
        pooled = SortedScores.of(client=grouped[:, first_client:], impostor=grouped[:, :first_client])
        thresholds = landmark_thresholds(pooled)
        below = np.array(
            [np.sort(grouped[:, a:b], axis=None).searchsorted(thresholds) for a, b in pairwise(self._edges)],
            dtype=np.float32,
        )
        sizes = (np.diff(self._edges) * len(grouped)).astype(np.float32)[:, None]
        # A last threshold that rejects everything ensures a crossing, even among infinite scores.
        rejected = self._times_drawn @ np.hstack([below, sizes]).reshape(2, self._groups, -1)
        with np.errstate(invalid="ignore"):
            rejected /= rejected[..., -1:].copy()
        resampled = _crossings(miss=rejected[1], false_accept=1 - rejected[0])
        return Estimate(pooled.equal_error().rate, resampled), pooled


def eer_estimate(scores: Floats, is_client: Booleans, users: ArrayLike | None, *, seed: int = 0) -> Estimate:
    """The EER at one threshold for all users, with its interval. Each array is (N,)."""
    return UserResampler(is_client, users, seed=seed).eer(scores)


def eer_per_user(scores: Floats, is_client: Booleans, users: ArrayLike) -> Floats:
    """Each user's EER at a threshold of their own, in the order of `np.unique(users)`.

    `scores` is (N,), or (D, N) for pooled draws. A user who lacks a class gets NaN.
    """
    numbers = _user_numbers(users)
    order, edges = _sort_into_cells(2 * numbers + is_client, 2 * (int(numbers.max()) + 1))
    cells = np.split(np.atleast_2d(scores)[:, order], edges[1:-1], axis=1)
    return np.array(
        [
            eer(client=client, impostor=impostor) if client.size and impostor.size else np.nan
            for impostor, client in zip(cells[::2], cells[1::2], strict=True)
        ]
    )


def mean_user_eer(scores: Floats, is_client: Booleans, users: ArrayLike, *, seed: int = 0) -> Estimate:
    """The mean of `eer_per_user` over the users who have both classes, with its interval."""
    rates = eer_per_user(scores, is_client, users)
    rates = rates[~np.isnan(rates)]
    rng = np.random.default_rng(seed)
    return Estimate(
        float(rates.mean()), np.array([rng.choice(rates, len(rates)).mean() for _ in range(RESAMPLES)])
    )


def average(estimates: Iterable[Estimate]) -> Estimate:
    """The mean over conditions, such as handsets, that share their users."""
    values, resampled = zip(*((each.value, each.resampled) for each in estimates), strict=True)
    return Estimate(float(np.mean(values)), np.mean(resampled, axis=0))


def difference(first: Estimate, second: Estimate) -> Estimate:
    """`first − second`, paired. It is beyond noise when its interval leaves out 0."""
    return Estimate(first.value - second.value, first.resampled - second.resampled)


def ratio(first: Estimate, second: Estimate) -> Estimate:
    """`first / second`, paired. No errors against no errors is a ratio of 1."""
    above, below = (np.append(each.resampled, each.value) for each in (first, second))
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.where(above == below, 1.0, above / below)
    return Estimate(float(ratios[-1]), ratios[:-1])


def outcome(times: Estimate | Interval) -> str:
    """What a paired ratio of error rates shows: `GAIN`, `LOSS`, or `WITHIN_NOISE` if its interval holds 1."""
    return GAIN if times.high < 1 else LOSS if times.low > 1 else WITHIN_NOISE


def _user_numbers(users: ArrayLike) -> Integers:
    """Users numbered from 0 in sorted order. Whole-number codes need no sorting."""
    ids = np.asarray(users)
    if ids.dtype.kind == "i" and ids.size and ids.min() >= 0 and ids.max() < ids.size:
        return (np.cumsum(np.bincount(ids) > 0) - 1)[ids]
    return np.unique(ids.astype(str) if ids.dtype == object else ids, return_inverse=True)[1]


def _sort_into_cells(cell: Integers, cell_count: int) -> tuple[Integers, Integers]:
    """The order that brings each cell's rows together, and where the cells then start and end."""
    return np.argsort(cell, kind="stable"), np.append(0, np.cumsum(np.bincount(cell, minlength=cell_count)))


def _crossings(*, miss: Floats, false_accept: Floats) -> Floats:
    """Where each row's rising miss rate meets its falling false-accept rate."""
    rows, after = np.arange(len(miss)), np.argmax(miss >= false_accept, axis=1)
    short, over = (np.abs(miss[rows, at] - false_accept[rows, at]) for at in (after - 1, after))
    return ((miss[rows, after - 1] * over + miss[rows, after] * short) / (short + over)).astype(float)
