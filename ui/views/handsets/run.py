"""Which runs of P1's experiment are shown."""

from functools import lru_cache
from pathlib import Path

from fusion_core.evaluation.analyses.sorted_run import SortedRun
from fusion_core.experiments import sorted_results
from fusion_core.experiments.sorted_results import LIBRISPEECH_RUN, SHIPPED_RUNS, SUMMARY_FILE, SWEEP_FILE
from ui.results import results_folder

paper_table = lru_cache(maxsize=1)(sorted_results.paper_table)


def is_own_run() -> bool:
    return _folder() != LIBRISPEECH_RUN


def shown_runs() -> list[SortedRun]:
    """The run given by `--results`, or else the shipped ones, with the replication first."""
    return [current_run()] if is_own_run() else [_read(folder) for folder in SHIPPED_RUNS]


def current_run() -> SortedRun:
    """The run given by `--results`, or else the shipped one on LibriSpeech."""
    return _read(_folder())


def _folder() -> Path:
    return results_folder("sorted", holding=SWEEP_FILE)


def _read(folder: Path) -> SortedRun:
    """A run made again is read again."""
    summary = folder / SUMMARY_FILE
    return _load(folder, summary.stat().st_mtime_ns if summary.exists() else 0)


@lru_cache(maxsize=4)
def _load(folder: Path, changed: int) -> SortedRun:
    return sorted_results.load_run(folder)
