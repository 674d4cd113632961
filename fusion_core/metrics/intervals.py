"""95% intervals for error rates, by resampling people: one person's trials are not independent.

Estimates made on the same people with the same seed share their resamples, so their mean, difference or
ratio is paired, whether or not they share their trials.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.metrics.curves import landmark_thresholds
from fusion_core.metrics.rates import ErrorRates, SortedScores, crossing_rate, eer
from fusion_core.scores.trials import Trials

RESAMPLES = 1000
CONFIDENCE = 0.95
# More people than this are dealt at random into this many groups, which are resampled whole.
MAX_RESAMPLED_GROUPS = 400
# Resampling fewer users or impostors than this says nothing.
MIN_RESAMPLED_USERS = 5
GAIN, LOSS, WITHIN_NOISE = "significantly better", "significantly worse", "no significant difference"
TOO_FEW_ERRORS = "too few errors to tell"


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

    def figures(self, name: str) -> dict[str, float]:
        """The figure under this name, and the ends of its interval beside it: part of a row of a table."""
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}

    def _quantile(self, level: float) -> float:
        return float(np.nanquantile(self.resampled, level, method="nearest"))


class UserResampler:
    """One set of resamples of the people, for any number of systems that scored the same N trials.

    `users` is (N,), names or whole numbers. With `None`, the trials themselves are resampled. `speakers`
    is (N,), who really spoke, named as the users are. With it the impostors are resampled too, and a
    person who is both a user and an impostor is drawn once for both parts.
    """

    def __init__(
        self,
        is_client: Booleans,
        users: ArrayLike | None,
        *,
        speakers: ArrayLike | None = None,
        seed: int = 0,
    ) -> None:
        rng = np.random.default_rng(seed)
        names, user = (
            (pd.RangeIndex(len(is_client)), np.arange(len(is_client))) if users is None else _named(users)
        )
        group, times_drawn = _draw_people(len(names), rng)
        clients, impostors = np.flatnonzero(is_client), np.flatnonzero(~is_client)
        self._clients = _Groups.of(clients, group[user[clients]], times_drawn)
        self._claimed = _Groups.of(impostors, group[user[impostors]], times_drawn)
        self._speaking = None
        if users is None or speakers is None:
            return
        voices, voice = _named(pd.Categorical(speakers)[impostors])
        if len(voices) >= MIN_RESAMPLED_USERS:
            as_user = names.get_indexer(voices)
            outsiders, more_times = _draw_people(int((as_user < 0).sum()), rng)
            # Trials that name no impostor fall in a last group, which every resample holds once.
            times_drawn = np.hstack([times_drawn, more_times, np.ones((RESAMPLES, 1), np.float32)])
            voice_group = np.concatenate([group[as_user], [times_drawn.shape[1] - 1]])
            voice_group[:-1][as_user < 0] = outsiders + group.max() + 1
            self._speaking = _Groups.of(impostors, voice_group[voice], times_drawn)

    @classmethod
    def of(cls, trials: Trials, *, seed: int = 0) -> Self:
        """For a table: of its users and impostors where it names enough of them, or else of its trials."""
        users = trials.ids.get("user")
        if users is not None and len(users.unique()) < MIN_RESAMPLED_USERS:
            users = None
        return cls(trials.is_client, users, speakers=trials.ids.get("speaker"), seed=seed)

    def eer(self, scores: Floats) -> Estimate:
        """The EER of (N,) scores, or of (D, N) scores whose D draws are pooled as trials."""
        return self.eer_with_scores(scores)[0]

    def eer_with_scores(self, scores: Floats) -> tuple[Estimate, SortedScores]:
        """The same, with the sorted scores that it took, from which other figures follow cheaply."""
        client, impostor = self._clients.take(scores), self._claimed.take(scores)
        pooled = SortedScores.of(client=client, impostor=impostor)
        rates = self._rates(scores, client, impostor, pooled.impostor, landmark_thresholds(pooled))
        miss, false_accept = rates.miss, rates.false_accept
        rows, after = np.arange(RESAMPLES), np.argmax(miss >= false_accept, axis=1)
        ends = ((miss[rows, at], false_accept[rows, at]) for at in (after - 1, after))
        return Estimate(pooled.equal_error().rate, crossing_rate(*ends).astype(float)), pooled

    def rates(self, scores: Floats, thresholds: Floats) -> ErrorRates:
        """Each resample's (RESAMPLES, T + 1) rates at T rising thresholds, and then at one that accepts none.

        The first threshold must accept every score. A class with no trials has rates of NaN.
        """
        client, impostor = self._clients.take(scores), self._claimed.take(scores)
        return self._rates(scores, client, impostor, np.sort(impostor, axis=None), thresholds)

    def _rates(
        self, scores: Floats, client: Floats, impostor: Floats, ascending: Floats, thresholds: Floats
    ) -> ErrorRates:
        miss = 1 - self._clients.accepted(client, thresholds)
        false_accept = self._claimed.accepted(impostor, thresholds)
        if self._speaking:
            # Resampling the users and resampling the impostors each change the rate by a factor. Both apply.
            observed = (len(ascending) - ascending.searchsorted(thresholds)) / len(ascending)
            false_accept *= self._speaking.accepted(self._speaking.take(scores), thresholds)
            false_accept[:, :-1] /= np.where(observed > 0, observed, 1)
        return ErrorRates(miss, false_accept)


@dataclass(frozen=True, eq=False)
class _Groups:
    """One class's rows in the order of G groups, where the groups start, and (RESAMPLES, G) times drawn."""

    rows: Integers
    edges: Integers
    times_drawn: Floats

    @classmethod
    def of(cls, rows: Integers, group: Integers, times_drawn: Floats) -> Self:
        order, edges = _sort_into_cells(group.astype(np.int16), times_drawn.shape[1])
        return cls(rows[order], edges, times_drawn)

    def take(self, scores: Floats) -> Floats:
        return np.atleast_2d(scores).take(self.rows, axis=1)

    def accepted(self, taken: Floats, thresholds: Floats) -> Floats:
        """Each resample's share of the scores that each threshold accepts.

        A last threshold that accepts none is added. It ensures a crossing, even among infinite scores.
        """
        sizes = np.diff(self.edges) * len(taken)
        counts = np.zeros((len(sizes), len(thresholds) + 1), np.float32)
        for count, size, (start, stop) in zip(counts, sizes, pairwise(self.edges), strict=True):
            count[:-1] = size - np.sort(taken[:, start:stop], axis=None).searchsorted(thresholds)
        accepted = self.times_drawn @ counts
        with np.errstate(invalid="ignore"):
            # The lowest threshold accepts every score.
            accepted /= accepted[:, :1].copy()
        return accepted


def eer_estimate(
    scores: Floats,
    is_client: Booleans,
    users: ArrayLike | None,
    *,
    speakers: ArrayLike | None = None,
    seed: int = 0,
) -> Estimate:
    """The EER at one threshold for all users, with its interval. The arrays are as for `UserResampler`."""
    return UserResampler(is_client, users, speakers=speakers, seed=seed).eer(scores)


def eer_per_user(scores: Floats, is_client: Booleans, users: ArrayLike) -> Floats:
    """Each user's EER at a threshold of their own, in the order of `np.unique(users)`.

    `scores` is (N,), or (D, N) for pooled draws. A user who lacks a class gets NaN.
    """
    names, numbers = _named(users)
    order, edges = _sort_into_cells(2 * numbers + is_client, 2 * len(names))
    cells = np.split(np.atleast_2d(scores)[:, order], edges[1:-1], axis=1)
    return np.array(
        [
            eer(client=client, impostor=impostor) if client.size and impostor.size else np.nan
            for impostor, client in zip(cells[::2], cells[1::2], strict=True)
        ]
    )


def mean_user_eer(scores: Floats, is_client: Booleans, users: ArrayLike, *, seed: int = 0) -> Estimate:
    """The mean of `eer_per_user` over the users who have both classes, with its interval."""
    return mean_over_users(eer_per_user(scores, is_client, users), seed=seed)


def mean_over_users(figures: ArrayLike, *, seed: int = 0) -> Estimate:
    """The mean of one figure for each user, with its interval. A user whose figure is NaN is left out."""
    values = np.asarray(figures, dtype=float)
    group, times_drawn = _draw_people(len(values), np.random.default_rng(seed))
    totals, counts = (
        times_drawn @ np.bincount(group, each) for each in (np.nan_to_num(values), ~np.isnan(values))
    )
    with np.errstate(invalid="ignore"):
        return Estimate(float(np.nanmean(values)), totals / counts)


def average(estimates: Iterable[Estimate]) -> Estimate:
    """The mean over conditions, such as handsets, that share their users."""
    values, resampled = zip(*((each.value, each.resampled) for each in estimates), strict=True)
    return Estimate(float(np.mean(values)), np.mean(resampled, axis=0))


def difference(first: Estimate, second: Estimate) -> Estimate:
    """`first − second`, paired. It is significant when its interval leaves out 0."""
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


def _draw_people(count: int, rng: np.random.Generator) -> tuple[Integers, Floats]:
    """The bootstrap: each person's group, and (RESAMPLES, groups) times that each group is drawn."""
    groups = int(np.clip(count, 1, MAX_RESAMPLED_GROUPS))
    group = rng.permutation(count) % groups
    return group, rng.multinomial(groups, np.full(groups, 1 / groups), size=RESAMPLES).astype(np.float32)


def _named(people: ArrayLike) -> tuple[pd.Index, Integers]:
    """The names that occur, sorted, and each row's place among them. A missing name is −1."""
    numbers, names = pd.factorize(pd.Series(people))
    names = pd.Index(np.asarray(names))
    order = names.argsort()
    return names[order], np.append(np.argsort(order), -1)[numbers]


def _sort_into_cells(cell: Integers, cell_count: int) -> tuple[Integers, Integers]:
    """The order that brings each cell's rows together, and where the cells then start and end."""
    return np.argsort(cell, kind="stable"), np.append(0, np.cumsum(np.bincount(cell, minlength=cell_count)))
