"""Error rates as people and as money, for those who have never met an error rate.

Money and people are decimals, rounded once and never again, so that what is printed multiplies out by hand.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from fusion_core.arrays import Floats
from fusion_core.metrics.rates import SortedScores

NO_CHECK, ONE_CHECK = "no_check", "one_check"


@dataclass(frozen=True)
class Business:
    """A month of calls, and what one mistake of each kind costs."""

    calls: Decimal
    impostors_per_thousand: Decimal
    lockout_cost: Decimal
    fraud_cost: Decimal

    @classmethod
    def of(cls, **figures: float) -> Self:
        """From figures as they were typed, to four decimals."""
        return cls(**{name: Decimal(f"{figure + 0.0:.4f}") for name, figure in figures.items()})

    @property
    def impostors(self) -> Decimal:
        return self.calls * self.impostors_per_thousand / 1000

    @property
    def customers(self) -> Decimal:
        return self.calls - self.impostors

    @property
    def fraud_share(self) -> float:
        """The cost of letting everyone in, as a share of that and the cost of locking everyone out."""
        fraud, lockouts = self.impostors * self.fraud_cost, self.customers * self.lockout_cost
        return float(fraud / (fraud + lockouts)) if fraud else 0.0

    def month(self, miss: float, false_accept: float) -> "Month":
        """An average month at these error rates."""
        locked_out, let_in = _people(self.customers, miss), _people(self.impostors, false_accept)
        return Month(locked_out, let_in, locked_out * self.lockout_cost, let_in * self.fraud_cost)


@dataclass(frozen=True)
class Month:
    """The customers locked out and the impostors let in, and what all of each cost."""

    locked_out: Decimal
    let_in: Decimal
    lockout_cost: Decimal
    fraud_cost: Decimal

    @property
    def cost(self) -> Decimal:
        return self.lockout_cost + self.fraud_cost


@dataclass(frozen=True)
class Band:
    """How the ways of checking fare for any business whose `fraud_share` is at most `up_to`.

    `rates` has each way's miss and false-accept rates, from the simplest way to the most elaborate. `sure`
    has each (way, rival) of which the way is significantly cheaper.
    """

    up_to: float
    rates: Mapping[str, Sequence[float]]
    sure: Collection[tuple[str, str]]


@dataclass(frozen=True)
class Saving:
    """What a way costs less than its `rival`. It is negative for a loss, and sure if it is not chance."""

    rival: str
    amount: Decimal
    is_sure: bool

    @property
    def is_gain(self) -> bool:
        return self.is_sure and self.amount > 0


@dataclass(frozen=True)
class Budget:
    """One business's month under each way of checking its callers."""

    business: Business
    band: Band

    @classmethod
    def of(cls, business: Business, bands: Sequence[Band]) -> Self:
        return cls(business, next(band for band in bands if business.fraud_share <= band.up_to))

    @property
    def months(self) -> dict[str, Month]:
        return {way: self.business.month(*rates) for way, rates in self.band.rates.items()}

    def saving(self, way: str) -> Saving:
        """Against one check if that beats no check, and else against none.

        So no saving is larger than all the fraud that there was to stop.
        """
        is_worthwhile = self.against(ONE_CHECK, NO_CHECK).amount > 0
        return self.against(way, ONE_CHECK if is_worthwhile and way != ONE_CHECK else NO_CHECK)

    @property
    def choice(self) -> str:
        """The simplest way, given up for a more elaborate one only where that is surely cheaper."""
        chosen = NO_CHECK
        for way in self.band.rates:
            if self.against(way, chosen).is_gain:
                chosen = way
        return chosen

    def against(self, way: str, rival: str) -> Saving:
        months = self.months
        amount = months[rival].cost - months[way].cost
        cheaper_first = (way, rival) if amount > 0 else (rival, way)
        return Saving(rival, amount, bool(amount) and cheaper_first in self.band.sure)


def _people(callers: Decimal, rate: float) -> Decimal:
    """Whole people out of 100 callers or more, and a decimal more for each tenfold fewer."""
    if rate == 1:
        return callers
    decimals = min(max(2 - callers.adjusted(), 0), 4)
    count = (callers * Decimal(str(rate))).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)
    return min(count, callers)


def per_thousand(rate: float) -> int:
    return round(1000 * rate)


def strictness_thresholds(scores: SortedScores, strictness: ArrayLike) -> Floats:
    """0 lets in half of the impostors, 100 locks out half of the clients, and at 50 the two are level."""
    marks = np.array([np.median(scores.impostor), scores.equal_error().threshold, np.median(scores.client)])
    return np.interp(np.asarray(strictness, dtype=float), [0, 50, 100], marks)


def typical_callers(scores: SortedScores, count: int) -> SortedScores:
    """`count` scores of each class at evenly spaced ranks, so that they err as often as the whole does."""
    levels = (np.arange(count) + 0.5) / count
    return SortedScores(*(one[(levels * len(one)).astype(int)] for one in (scores.client, scores.impostor)))
