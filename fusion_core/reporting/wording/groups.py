"""Who bears the errors, as a table and in words: the same in the terminal, on the page and in the report."""

from collections.abc import Iterator

from fusion_core.evaluation.analyses.groups import KINDS, Breakdown, GroupRate
from fusion_core.metrics.intervals import MIN_RESAMPLED_USERS

_ERRORS = {"miss": "misses", "false_accept": "false accepts"}
_PEOPLE = {"miss": "Users", "false_accept": "People"}
_FEW_PEOPLE = 30
_MOST_SOURCES = 4


def group_table(breakdown: Breakdown) -> tuple[list[str], list[list[str]]]:
    """The headings, and a row for each group. Names are users' text: escape them."""
    headings = [breakdown.column[:1].upper() + breakdown.column[1:]]
    for kind in KINDS:
        headings += [_ERRORS[kind].capitalize(), "95% interval", "Count", _PEOPLE[kind]]
    rows = [
        [name, *(cell for kind in KINDS for cell in _cells(rates.get(kind)))]
        for name, rates in breakdown.groups.items()
    ]
    return headings, rows


def group_findings(breakdown: Breakdown) -> list[str]:
    """Whether the groups differ, who makes the errors, and what this many people can show."""
    sources = [sentence for kind in KINDS for sentence in _sources(breakdown, kind)]
    gaps = [sentence for kind in KINDS for sentence in _gap(breakdown, kind)]
    return [*gaps, *sources[:_MOST_SOURCES], *_limits(breakdown)]


def _cells(rate: GroupRate | None) -> list[str]:
    if rate is None:
        return ["no trials", "", "", ""]
    return [
        f"{rate.rate.value:.2%}",
        "{0.low:.2%} to {0.high:.2%}".format(rate.interval()) if rate.has_interval else "too few people",
        f"{_count(rate.errors)} of {rate.trials:,}",
        f"{rate.people:,}" if rate.people else "not named",
    ]


def _count(errors: float) -> str:
    return f"{errors:,.1f}".removesuffix(".0")


def _gap(breakdown: Breakdown, kind: str) -> Iterator[str]:
    rates = {name: each.rate.value for name, each in breakdown.rates(kind).items()}
    if len(set(rates.values())) < 2:
        return
    worse, better = max(rates, key=rates.__getitem__), min(rates, key=rates.__getitem__)
    verdict = f"A group of under {MIN_RESAMPLED_USERS} people cannot show whether that is chance"
    if gap := breakdown.gap(kind):
        worse, better, (_, low, high) = gap
        allowing = ", allowing for the number of groups" if len(rates) > 2 else ""
        verdict = (
            f"The gap is {'significant' if low > 0 else 'not significant'} "
            f"(95% interval {100 * low:.2f} to {100 * high:.2f} points{allowing})"
        )
    errors = _ERRORS[kind].capitalize()
    yield f"{errors} are {rates[worse]:.2%} for {worse} and {rates[better]:.2%} for {better}. {verdict}."


def _sources(breakdown: Breakdown, kind: str) -> Iterator[str]:
    for name, rate in sorted(breakdown.rates(kind).items(), key=lambda pair: -pair[1].rate.value):
        if len(sources := rate.main_sources):
            who, verb, others = (
                ("One", "accounts", "that person") if len(sources) == 1 else ("Two", "account", "them")
            )
            yield (
                f"{who} of the {rate.people:,} people ({' and '.join(map(str, sources.index))}) {verb} for "
                f"{_count(sources.sum())} of the {_count(rate.errors)} {_ERRORS[kind]} for {name}. "
                f"Without {others} the rate is {rate.rate_of_the_rest:.2%}."
            )


def _limits(breakdown: Breakdown) -> Iterator[str]:
    rates = breakdown.rates("miss") or breakdown.rates("false_accept")
    fewest = min(each.people for each in rates.values())
    if not fewest:
        yield "With no users named, intervals resample trials, and are too narrow if trials share a speaker."
    elif fewest < _FEW_PEOPLE:
        yield (
            f"The smallest group has {fewest} {'user' if fewest == 1 else 'users'}. So few can reveal a "
            "large gap. They cannot show that the groups are treated alike, or tell a group from the "
            "individuals in it."
        )
    if breakdown.column == "sex":
        yield "The sex is the caller's: the client's for a miss, and the impostor's for a false accept."
