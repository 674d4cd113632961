"""Which scores a viewer sees."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from fusion_core.scores.reading.description import Reading
from fusion_core.scores.reading.reader import read_scores
from ui.results import is_shipped, results_folder
from ui.scores.score_set import ScoreSet
from ui.scores.uploads import viewer_uploads


def current_scores() -> ScoreSet:
    """The viewer's upload if it could be read, and otherwise the default scores."""
    return viewer_uploads().outcome().scores or default_scores()


def default_scores() -> ScoreSet:
    """The multilevel experiment's scores: the run given by `--results`, or the shipped one."""
    return _run_scores(results_folder("multilevel", holding="eval.csv.gz"))


@lru_cache(maxsize=2)
def _run_scores(folder: Path) -> ScoreSet:
    trials = _read(folder / "eval.csv.gz")
    development, enrolment = (
        _read(path) if path.exists() else None for path in (folder / "dev.csv.gz", folder / "enrol.csv.gz")
    )
    if is_shipped(folder):
        return ScoreSet("our seven systems on LibriSpeech", "shipped", trials, development, enrolment)
    return ScoreSet(f"your run in {folder.name}", "results", trials, development, enrolment)


def _read(path: Path) -> Reading:
    """Viewers and their reports see the file's name, not where this machine keeps it."""
    reading = read_scores(path)
    return replace(reading, files=tuple(replace(file, name=path.name) for file in reading.files))
