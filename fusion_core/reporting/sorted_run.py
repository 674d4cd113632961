"""P1's claims, and whether a run bears them out."""

import math

from fusion_core.experiments.sorted_results import ONE_THRESHOLD, PER_SPEAKER, SortedRun
from fusion_core.metrics.intervals import GAIN, outcome

# Resampling fewer clients than this gives intervals that are too narrow.
_ENOUGH_CLIENTS = 10
MEASURE_WORDS = {ONE_THRESHOLD: "one threshold", PER_SPEAKER: "a threshold for each speaker"}
# By the number of measures on which sorting gains.
_VERDICTS = ("does not beat averaging", "beats averaging on one measure", "beats averaging")


def conclusion(run: SortedRun, *, emphasis: str = "{}") -> str:
    """One sentence on whether sorting widens the gap and errs less. `emphasis` wraps the two answers."""
    is_wider = run.widening.low > 0
    before, after = (run.sweep.gap(method)[run.sweep.home] for method in ("equal", "sorted"))
    ratios = {words: run.ratio("sorted", "equal", measure=name) for name, words in MEASURE_WORDS.items()}
    gains = sum(outcome(ratio) == GAIN for ratio in ratios.values())
    figures = ", and ".join(
        f"{_change(ratio.value)} with {words} ({outcome(ratio)})" for words, ratio in ratios.items()
    )
    gap = "widens the gap" if is_wider else "does not clearly widen the gap"
    clients = run.protocol.clients
    caveat = f" With only {clients} clients, these are rough." if clients < _ENOUGH_CLIENTS else ""
    return (
        f"Over all handsets, sorting {emphasis.format(gap)} ({before:.1f} to {after:.1f}) "
        f"{'and' if is_wider == bool(gains) else 'but'} {emphasis.format(_VERDICTS[gains])}: "
        f"{figures}.{caveat}"
    )


def _change(ratio: float) -> str:
    if math.isinf(ratio):
        return "errors where there were none"
    return f"{abs(1 - ratio):.0%} {'fewer' if ratio <= 1 else 'more'} errors"
