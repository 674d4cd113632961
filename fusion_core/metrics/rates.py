"""Miss and false-accept rates, and the point where they are equal.

Rates are fractions. A higher score means client, and a score equal to the threshold is accepted.
"""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from fusion_core.arrays import Booleans, Floats
from fusion_core.errors import InputError

# With over _SAMPLE_FROM times _SAMPLE_SIZE scores, the search keeps near the answer that a sample gives.
_SAMPLE_SIZE = 4096
_SAMPLE_FROM = 16


@dataclass(frozen=True)
class EqualError:
    """The equal error rate, and the threshold whose two rates come closest to it."""

    rate: float
    threshold: float


@dataclass(frozen=True)
class ErrorRates:
    """The share of clients rejected and of impostors accepted, each in the shape of the thresholds."""

    miss: Floats
    false_accept: Floats


@dataclass(frozen=True, eq=False)
class SortedScores:
    """Each class's scores in ascending order, from which any rate is a binary search away."""

    client: Floats
    impostor: Floats

    @classmethod
    def of(cls, *, client: ArrayLike, impostor: ArrayLike) -> Self:
        """Check and sort the two classes."""
        return cls(np.sort(checked_scores(client, "client")), np.sort(checked_scores(impostor, "impostor")))

    @classmethod
    def by_class(cls, scores: Floats, is_client: Booleans) -> Self:
        """The same, from (N,) scores of N labelled trials, or (draws, N) scores whose draws are pooled."""
        return cls.of(client=scores.compress(is_client, -1), impostor=scores.compress(~is_client, -1))

    def rates(self, thresholds: ArrayLike) -> ErrorRates:
        """The error rates at each threshold."""
        limits = np.asarray(thresholds, dtype=float)
        accepted = len(self.impostor) - self.impostor.searchsorted(limits)
        return ErrorRates(self.client.searchsorted(limits) / len(self.client), accepted / len(self.impostor))

    def equal_error(self) -> EqualError:
        """Where the two rates cross."""
        return _Window(self.client, self.impostor, 0, 0, len(self.client), len(self.impostor)).crossing()


def eer(*, client: ArrayLike, impostor: ArrayLike) -> float:
    """The equal error rate: where the empirical ROC crosses miss = false accept.

    The curve is interpolated linearly, and tied scores are one step, so the order of the scores never
    matters. Reversed scores give a rate over 0.5. An empty class or a NaN raises `InputError`.

    >>> eer(client=[1, 2, 2, 3], impostor=[0, 1, 1, 2])
    0.25
    """
    return equal_error(client=client, impostor=impostor).rate


def equal_error(*, client: ArrayLike, impostor: ArrayLike) -> EqualError:
    """The equal error rate, as in `eer`, with its threshold.

    >>> equal_error(client=[3, 4, 5], impostor=[0, 1, 2])
    EqualError(rate=0.0, threshold=2.5)
    """
    clients, impostors = checked_scores(client, "client"), checked_scores(impostor, "impostor")
    if len(clients) + len(impostors) > _SAMPLE_FROM * _SAMPLE_SIZE:
        window = _window_near_crossing(clients, impostors)
        if window.holds_crossing():
            return window.crossing()
    return SortedScores(np.sort(clients), np.sort(impostors)).equal_error()


def error_rates(*, client: ArrayLike, impostor: ArrayLike, thresholds: ArrayLike) -> ErrorRates:
    """The miss and false-accept rates at one threshold or at many.

    >>> error_rates(client=[1, 2, 2, 3], impostor=[0, 1, 1, 2], thresholds=[1, 2]).false_accept
    array([0.75, 0.25])
    """
    return SortedScores.of(client=client, impostor=impostor).rates(thresholds)


def system_eers(scores: Floats, is_client: Booleans) -> Floats:
    """The EER of each of R systems, from their (N, R) scores."""
    return np.array([eer(client=each[is_client], impostor=each[~is_client]) for each in scores.T])


def upright(scores: Floats, is_client: Booleans) -> Floats:
    """A system's (N,) scores as a fusion has to beat them: with the sign reversed if the EER is over 0.5."""
    return -scores if eer(client=scores[is_client], impostor=scores[~is_client]) > 0.5 else scores


def crossing_rate(before: tuple[Any, Any], after: tuple[Any, Any], *, whole: int = 1) -> Any:
    """Where the line between two (miss, false accept) points meets miss = false accept.

    Takes numbers or arrays. Counts out of `whole` stay exact until the one division.
    """
    short, over = before[1] - before[0], after[0] - after[1]
    return (before[0] * over + after[0] * short) / ((short + over) * whole)


def checked_scores(values: ArrayLike, name: str) -> Floats:
    """The scores of the class called `name`, flat. None, or a NaN, raises `InputError`."""
    try:
        scores = np.asarray(values, dtype=float).ravel()
    except (TypeError, ValueError) as error:
        raise InputError(f"The {name} scores must be a list or array of numbers: {error}.") from error
    if not scores.size:
        raise InputError(f"There are no {name} scores. An error rate needs both client and impostor trials.")
    if np.isnan(scores.min()):
        raise InputError(
            f"{np.isnan(scores).sum():,} of the {scores.size:,} {name} scores are NaN. "
            "Remove those trials, or score them again."
        )
    return scores


@dataclass(frozen=True, eq=False)
class _Window:
    """The sorted scores in one range, with how many of each class lie below it and how many in all."""

    client: Floats
    impostor: Floats
    clients_below: int
    impostors_below: int
    clients: int
    impostors: int

    def errors(self, threshold: float, *, accept_equal: bool = True) -> tuple[int, int]:
        """Misses and false accepts on a common denominator, as whole numbers that compare exactly."""
        misses, rejected = (
            int(scores.searchsorted(threshold, "left" if accept_equal else "right"))
            for scores in (self.client, self.impostor)
        )
        false_accepts = self.impostors - self.impostors_below - rejected
        return (self.clients_below + misses) * self.impostors, false_accepts * self.clients

    def has_crossed(self, threshold: float) -> bool:
        misses, false_accepts = self.errors(threshold)
        return misses >= false_accepts

    def holds_crossing(self) -> bool:
        filled = [scores for scores in (self.client, self.impostor) if len(scores)]
        starts_before = any(not self.has_crossed(scores[0]) for scores in filled)
        return starts_before and any(self.has_crossed(scores[-1]) for scores in filled)

    def crossing(self) -> EqualError:
        before, after = [], []
        for scores in (self.client, self.impostor):
            first_past = bisect_left(scores, True, key=self.has_crossed)
            before += scores[max(first_past - 1, 0) : first_past].tolist()
            after += scores[first_past : first_past + 1].tolist()
        # The rates cross in the step that rejects the scores equal to `last`.
        last = max(before)
        start, end = self.errors(last), self.errors(last, accept_equal=False)
        rate = crossing_rate(start, end, whole=self.clients * self.impostors)
        if start[1] - start[0] <= end[0] - end[1] or not after:
            return EqualError(rate, last)
        following = min(after)
        middle = last / 2 + following / 2
        return EqualError(rate, middle if last < middle < following else following)


def _window_near_crossing(client: Floats, impostor: Floats) -> _Window:
    """The scores where a sample puts the crossing, so that the rest are counted and never sorted."""
    sample = SortedScores(*(np.sort(s[:: max(len(s) // _SAMPLE_SIZE, 1)]) for s in (client, impostor)))
    rate = sample.equal_error().rate
    margin = 4 * np.sqrt(rate * (1 - rate) / _SAMPLE_SIZE) + 8 / _SAMPLE_SIZE
    candidates = np.sort(np.concatenate([sample.client, sample.impostor]))
    rates = sample.rates(candidates)
    start, stop = np.searchsorted(rates.miss - rates.false_accept, [-margin, margin])
    low, high = candidates[max(start - 1, 0)], candidates[min(stop, len(candidates) - 1)]

    def cut(scores: Floats) -> tuple[Floats, int]:
        inside = scores >= low
        below = len(scores) - int(np.count_nonzero(inside))
        inside &= scores <= high
        return np.sort(scores.compress(inside)), below

    (clients, clients_below), (impostors, impostors_below) = cut(client), cut(impostor)
    return _Window(clients, impostors, clients_below, impostors_below, len(client), len(impostor))
