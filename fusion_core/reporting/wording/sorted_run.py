"""A run of P1's experiment in words, as rows of ratios, and as a table for the terminal."""

import math
from collections.abc import Iterable

from fusion_core.evaluation.analyses.sorted_run import (
    AVERAGE,
    BEST,
    CLIENT_UBM,
    LEARNED,
    LESS_PRIOR,
    LOW_PRIOR,
    MAP,
    ON_MAP,
    ONE_THRESHOLD,
    OTHER_CHAPTER,
    PER_SPEAKER,
    PRIOR_ADAPTATION,
    SAME_CHAPTER,
    SORTED_LOW_PRIOR,
    SORTED_MAP,
    SYSTEMS,
    Z_NORM,
    SortedRun,
)
from fusion_core.metrics.intervals import GAIN, outcome
from fusion_core.reporting.wording.ratios import RatioRow, ratio_text

# Resampling fewer clients than this gives intervals that are too narrow.
_ENOUGH_CLIENTS = 10
MEASURE_WORDS = {ONE_THRESHOLD: "one threshold", PER_SPEAKER: "a threshold for each speaker"}
# By the number of measures on which sorting gains.
_VERDICTS = ("does not beat averaging", "beats averaging on one measure", "beats averaging")

# Each row's system, baseline and measure.
_SORTING = {
    "Against averaging": ("sorted", "equal", ONE_THRESHOLD),
    "with the UBM trained on the clients": ("sorted" + CLIENT_UBM, "equal" + CLIENT_UBM, ONE_THRESHOLD),
    "with tests from the enrolment's sitting": ("sorted", "equal", SAME_CHAPTER),
    "with tests from another sitting": ("sorted", "equal", OTHER_CHAPTER),
    "with a threshold for each speaker": ("sorted", "equal", PER_SPEAKER),
    "with the prior subtracted from both": ("sorted" + LESS_PRIOR, "equal" + LESS_PRIOR, ONE_THRESHOLD),
    "with Z-norm on both": ("sorted" + Z_NORM, "equal" + Z_NORM, ONE_THRESHOLD),
    "with MAP client models for both": (SORTED_MAP, MAP, ONE_THRESHOLD),
    "Against the average less the prior": ("sorted", "equal" + LESS_PRIOR, ONE_THRESHOLD),
    "Against the average with Z-norm": ("sorted", "equal" + Z_NORM, ONE_THRESHOLD),
    "Against the average on MAP models": ("sorted", MAP, ONE_THRESHOLD),
}
# By group, each row's system and baseline.
_IDEAS = {
    "Against averaging": {
        "Zero-sum": ("zero-sum", "equal"),
        "Sorted": ("sorted", "equal"),
        "Sorted, low prior": (SORTED_LOW_PRIOR, "equal"),
        "Learned weights": (LEARNED, "equal"),
        "Average less the prior": ("equal" + LESS_PRIOR, "equal"),
        "Average with Z-norm": ("equal" + Z_NORM, "equal"),
        "Average on MAP models": (MAP, "equal"),
        "Average on smoothed models": ("equal-smoothed", "equal"),
        "Supervector system": (BEST, "equal"),
    },
    "Against averaging on MAP models": {
        "Sorted": (SORTED_MAP, MAP),
        "Sorted, low prior": (SORTED_MAP + LOW_PRIOR, MAP),
        "Learned weights": (LEARNED + ON_MAP, MAP),
        "Supervector system": (BEST, MAP),
    },
    "One step at a time": {
        "Sorting, after zero-sum": ("sorted", "zero-sum"),
        "Sorting, after a low prior": (SORTED_LOW_PRIOR, "zero-sum" + LOW_PRIOR),
        "Sorting, after smoothing": ("sorted-smoothed", "equal-smoothed"),
        "Prior adaptation, after sorting": (PRIOR_ADAPTATION, "sorted"),
    },
}


def sorting_rows(runs: Iterable[SortedRun]) -> list[RatioRow]:
    """When does sorting pay? Its errors over a rival's, for each corpus and each condition measured."""
    return [
        RatioRow(run.corpus, label, run.ratio(system, baseline, measure=measure))
        for run in runs
        for label, (system, baseline, measure) in _SORTING.items()
        if run.compares(system, baseline, measure=measure)
    ]


def idea_rows(run: SortedRun, column: str = AVERAGE, *, measure: str = ONE_THRESHOLD) -> list[RatioRow]:
    """What each idea gives in one run: the paper's, the simple rivals, and this project's."""
    return [
        RatioRow(group, label, run.ratio(*pair, column, measure=measure))
        for group, rows in _IDEAS.items()
        for label, pair in rows.items()
        if run.compares(*pair)
    ]


def conclusion(run: SortedRun, *, emphasis: str = "{}") -> str:
    """One sentence on whether sorting widens the gap and errs less. `emphasis` wraps the two answers."""
    is_wider = run.widening.low > 0
    before, after = (run.sweep.gap(method)[run.sweep.home] for method in ("equal", "sorted"))
    ratios = {words: run.ratio("sorted", "equal", measure=name) for name, words in MEASURE_WORDS.items()}
    gains = sum(outcome(ratio) == GAIN for ratio in ratios.values())
    figures = ", and ".join(
        f"{change(ratio.value)} with {words} ({outcome(ratio)})" for words, ratio in ratios.items()
    )
    gap = "widens the gap" if is_wider else "does not clearly widen the gap"
    clients = run.protocol.clients
    caveat = f" With only {clients} clients, these are rough." if clients < _ENOUGH_CLIENTS else ""
    return (
        f"With the priors from enrolment, sorting {emphasis.format(gap)} ({before:.1f} to {after:.1f}) "
        f"{'and' if is_wider == bool(gains) else 'but'} {emphasis.format(_VERDICTS[gains])}: "
        f"{figures}.{caveat}"
    )


def change(ratio: float) -> str:
    """A ratio of error rates in plain words."""
    if math.isinf(ratio):
        return "errors where there were none"
    return f"{abs(1 - ratio):.0%} {'fewer' if ratio <= 1 else 'more'} errors"


def table_systems(run: SortedRun) -> list[str]:
    """The rows of our Table 1."""
    return [*SYSTEMS[:-1], *(system for system in (LEARNED, MAP) if run.compares(system, "equal")), BEST]


def results_text(run: SortedRun) -> str:
    """The run's size, our Table 1 under both measures, the rivals, and the conclusion."""
    columns, size = run.sweep.columns, run.protocol
    lines = [
        f"Clients: {size.clients}. Impostors: {size.impostors}. On each simulated handset, "
        f"{size.client_trials:,} client and {size.impostor_trials:,} impostor trials.",
        f"The handset was identified in {run.identification[AVERAGE]:.1%} of tests.",
    ]
    for measure, title in MEASURE_WORDS.items():
        heading = "".join(f"{column:>8}" for column in columns)
        lines += ["", f"EER %, {title}", f"{'':17}{heading}   times equal weight's (95% interval)"]
        for system in table_systems(run):
            rates = "".join(f"{100 * run.eer(system, c, measure=measure).value:8.2f}" for c in columns)
            gain = "" if system == "equal" else ratio_text(run.ratio(system, "equal", measure=measure))
            lines.append(f"{system:17}{rates}   {gain}".rstrip())
    lines += ["", "Sorted fusion's errors, as a multiple of a rival's (95% interval)"]
    lines += [f"{row.label:42}{ratio_text(row.ratio)}" for row in sorting_rows([run])]
    return "\n".join([*lines, "", conclusion(run)])
