"""Who bears the errors: each group's rates at one threshold that all share."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from math import comb, hypot
from typing import Any, Self

import numpy as np
import pandas as pd

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.metrics.intervals import CONFIDENCE, MIN_RESAMPLED_USERS, Estimate, Interval, UserResampler
from fusion_core.scores.reading.layouts import PREFIXES
from fusion_core.scores.reading.text.values import MISSING
from fusion_core.scores.trials import Trials

KINDS = ("miss", "false_accept")
MAX_GROUPS = 20
NOT_GIVEN, OTHERS = "not given", "all smaller groups"
_SEXES = {
    **dict.fromkeys(["f", "w", "female", "woman", "women"], "women"),
    **dict.fromkeys(["m", "male", "man", "men"], "men"),
}
# With fewer errors than this, it is no news that two people made most of them.
_ERRORS_TO_SHARE = 5


@dataclass(frozen=True, eq=False)
class GroupRate:
    """One kind of error in one group. With several draws of samples, errors are counted for the mean draw.

    `by_person` is each person's count of errors, from the most down, and is empty if nobody is named.
    `trials_by_person` is in the same order.
    """

    trials: int
    errors: float
    rate: Estimate
    by_person: "pd.Series[float]"
    trials_by_person: Integers

    @property
    def people(self) -> int:
        return len(self.by_person)

    @property
    def has_interval(self) -> bool:
        """Whether the people are enough to resample. If none is named, trials stand in for them."""
        return not 0 < self.people < MIN_RESAMPLED_USERS

    def interval(self, confidence: float = CONFIDENCE) -> Interval:
        """The rate with its interval from resampling people.

        It is never narrower than the exact binomial interval, since resampling no errors finds no doubt.
        """
        from scipy.special import betaincinv  # Slow to import, and most pages never need it.

        tail, right = (1 - confidence) / 2, self.trials - self.errors
        low, high = np.nanquantile(self.rate.resampled, [tail, 1 - tail], method="nearest")
        return Interval(
            self.rate.value,
            float(min(low, betaincinv(self.errors, right + 1, tail))) if self.errors else 0.0,
            float(min(max(high, betaincinv(self.errors + 1, right, 1 - tail)), 1)) if right else 1.0,
        )

    @property
    def main_sources(self) -> "pd.Series[float]":
        """The one or two people who make most of the errors, on at most half that share of the trials."""
        for count in (1, 2) if self.errors >= _ERRORS_TO_SHARE else ():
            share = self.by_person.iloc[:count].sum() / self.errors
            if share > 0.5 and self.trials_by_person[:count].sum() <= share * self.trials / 2:
                return self.by_person.iloc[:count]
        return self.by_person.iloc[:0]

    @property
    def rate_of_the_rest(self) -> float:
        """The rate without the `main_sources`."""
        sources = self.main_sources
        trials = self.trials - self.trials_by_person[: len(sources)].sum()
        return float(self.by_person.iloc[len(sources) :].sum() / trials)

    def figures(self) -> dict[str, Any]:
        """The numbers, for JSON."""
        low, high = self.interval()[1:] if self.has_interval else (None, None)
        return {
            "rate": self.rate.value,
            "low": low,
            "high": high,
            "errors": self.errors,
            "trials": self.trials,
            "people": self.people,
            "most_errors_from": {str(name): float(count) for name, count in self.main_sources.items()},
        }


@dataclass(frozen=True, eq=False)
class Breakdown:
    """The rates by one column, by group and then by each of `KINDS` for which the group has trials."""

    column: str
    groups: dict[str, dict[str, GroupRate]]

    @classmethod
    def of(cls, trials: Trials, column: str, scores: Floats, threshold: float, *, seed: int = 0) -> Self:
        """`column` is one of `group_columns`, and `scores` is (N,), or (draws, N)."""
        groups, found = _groups(trials.ids[column], is_sex=column == "sex"), {}
        people = {role: trials.ids[role] for role in ("user", "speaker") if role in trials.ids}
        bare = Trials((), trials.scores[:, :0], trials.is_client, people)
        for place, name in enumerate(groups.categories):
            rows = np.flatnonzero(groups.codes == place)
            # Groups may hold different people, so each gets resamples of its own.
            found[name] = dict(_rates(bare.take(rows), scores[..., rows], threshold, seed + place))
        return cls(column.removeprefix(PREFIXES["group"]), found)

    def rates(self, kind: str) -> dict[str, GroupRate]:
        """The groups that have trials for this kind of error."""
        return {name: rates[kind] for name, rates in self.groups.items() if kind in rates}

    def gap(self, kind: str) -> tuple[str, str, Interval] | None:
        """The two groups that differ most surely, the worse first, and their difference.

        Its interval combines the groups' own (Newcombe's method), and allows for the number of pairs.
        Without two groups that have intervals, there is none.
        """
        rates = {name: each for name, each in self.rates(kind).items() if each.has_interval}
        confidence = 1 - (1 - CONFIDENCE) / max(comb(len(rates), 2), 1)
        ends = {name: each.interval(confidence) for name, each in rates.items()}

        def difference(first: Interval, second: Interval) -> Interval:
            value = first.value - second.value
            down = hypot(first.value - first.low, second.high - second.value)
            return Interval(
                value, value - down, value + hypot(first.high - first.value, second.value - second.low)
            )

        gaps = ((one, other, difference(ends[one], ends[other])) for one, other in permutations(ends, 2))
        return max((gap for gap in gaps if gap[2].value >= 0), key=lambda gap: gap[2].low, default=None)

    def figures(self) -> dict[str, Any]:
        """The numbers, for JSON."""
        return {
            name: {kind: rate.figures() for kind, rate in rates.items()}
            for name, rates in self.groups.items()
        }


def group_columns(trials: Trials) -> list[str]:
    """The ids that put the trials in groups."""
    return [name for name in trials.ids if name == "sex" or name.startswith(PREFIXES["group"])]


def breakdowns(trials: Trials, scores: Floats, threshold: float, *, seed: int = 0) -> list[Breakdown]:
    """One for each column that has at least two groups."""
    found = (Breakdown.of(trials, column, scores, threshold, seed=seed) for column in group_columns(trials))
    return [each for each in found if len(each.groups) > 1]


def _groups(column: pd.Categorical, *, is_sex: bool) -> pd.Categorical:
    """Spellings that differ in letter case are one group, and so are all past the `MAX_GROUPS` largest."""
    spellings = dict.fromkeys(MISSING, NOT_GIVEN) | (_SEXES if is_sex else {})
    names = [spellings.setdefault(text.casefold(), text) for text in column.categories.astype(str)]
    named = pd.Series([*names, NOT_GIVEN])
    sizes = pd.Series(np.bincount(column.codes.astype(int) % len(named), minlength=len(named)))
    sizes = sizes.groupby(named).sum()
    if np.count_nonzero(sizes) > MAX_GROUPS:
        named = named.where(named.isin(sizes.nlargest(MAX_GROUPS - 1).index), OTHERS)
    return pd.Categorical(named).take(column.codes).remove_unused_categories()


def _rates(trials: Trials, scores: Floats, threshold: float, seed: int) -> Iterator[tuple[str, GroupRate]]:
    resampled = UserResampler.of(trials, seed=seed).rates(scores, np.array([-np.inf, threshold]))
    is_wrong: Booleans = (np.atleast_2d(scores) >= threshold) != trials.is_client
    wrong = is_wrong.mean(axis=0)
    user = trials.ids.get("user")
    for kind, rows, person, rates in (
        ("miss", trials.is_client, user, resampled.miss),
        ("false_accept", ~trials.is_client, trials.ids.get("speaker", user), resampled.false_accept),
    ):
        if not rows.any():
            continue
        names = np.full(rows.sum(), np.nan) if person is None else person[rows]
        each = pd.Series(wrong[rows]).groupby(names, observed=True).agg(["sum", "size"])
        each = each.sort_values("sum", ascending=False, kind="stable").round(6)
        count, errors = int(rows.sum()), round(float(wrong[rows].sum()), 6)
        rate = Estimate(errors / count, rates[:, 1].astype(float))
        yield kind, GroupRate(count, errors, rate, each["sum"], each["size"].to_numpy())
