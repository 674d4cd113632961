"""Which run of P1's experiment is shown, and the names and looks of its parts."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from fusion_core.experiments import sorted_results
from fusion_core.experiments.sorted_results import (
    AVERAGE,
    PRIOR_ADAPTATION,
    SORTED_LOW_PRIOR,
    SUMMARY_FILE,
    SWEEP_FILE,
    SortedRun,
)
from fusion_core.reporting.figures.base import LOOKS, OTHER_COLOURS, Look
from ui.results import results_folder

_LOOKS = LOOKS | {
    PRIOR_ADAPTATION: Look("Sorted, prior adapted", OTHER_COLOURS[0], "pentagon"),
    SORTED_LOW_PRIOR: Look("Sorted, low prior", OTHER_COLOURS[2], "hexagon"),
}

paper_table = lru_cache(maxsize=1)(sorted_results.paper_table)


def run_folder() -> Path:
    return results_folder("sorted", holding=SWEEP_FILE)


def current_run() -> SortedRun:
    """The run given by `--results`, or else the shipped one. A run made again is read again."""
    summary = run_folder() / SUMMARY_FILE
    return _load(summary.parent, summary.stat().st_mtime_ns if summary.exists() else 0)


def look(system: str, label: str | None = None) -> Look:
    """A system's one look, under its own name or another."""
    return _LOOKS[system] if label is None else replace(_LOOKS[system], label=label)


def where(column: str) -> str:
    """A handset, or their mean, as the end of a title."""
    return "over ten handsets" if column == AVERAGE else f"on {column}"


@lru_cache(maxsize=4)
def _load(folder: Path, changed: int) -> SortedRun:
    return sorted_results.load_run(folder)
