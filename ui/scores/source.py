"""Which scores a viewer sees: their upload, or the calls of the multilevel experiment."""

import io
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import streamlit as st

from fusion_core.scores.reading.description import Reading
from fusion_core.scores.reading.reader import read_scores
from ui.live.later import ahead
from ui.results import is_shipped, results_folder
from ui.scores.score_set import ScoreSet
from ui.scores.uploads import viewer_uploads
from ui.widgets import controls, settings

# The values of the setting `data`.
UPLOAD, NOISY, QUIET, SIMULATION = "upload", "noisy", "quiet", "simulated"
_LABELS = {UPLOAD: "Your upload", NOISY: "Noisy calls", QUIET: "Quiet calls", SIMULATION: "Simulated"}
_TABLES = ("eval.csv.gz", "dev.csv.gz", "enrol.csv.gz")


def run_folder() -> Path:
    """The multilevel experiment's results: the run given by `--results`, or the shipped one."""
    return results_folder("multilevel", holding=_TABLES[0])


def calls_folder(calls: str) -> Path:
    return run_folder() / NOISY if calls == NOISY else run_folder()


def calls_name(calls: str) -> str:
    """What a headline calls them."""
    folder = run_folder()
    return (
        f"{calls} LibriSpeech calls" if is_shipped(folder) else f"the {calls} calls of your run {folder.name}"
    )


def kinds_of_call() -> list[str]:
    """Those that the run has, the default first."""
    return [calls for calls in (NOISY, QUIET) if calls_folder(calls).is_dir()]


def default_scores(calls: str | None = None) -> ScoreSet:
    """The run's scores for one kind of call."""
    calls = calls or kinds_of_call()[0]
    names = [f"{NOISY}/{name}" if calls == NOISY else name for name in _TABLES]
    (folder,) = {results_folder("multilevel", holding=name) for name in names}
    return _run_scores(folder, calls_name(calls), *names)


def prepare_calls(work: Callable[[ScoreSet], object]) -> None:
    """Once the page is sent, do its first work on each kind of call, so that a change of kind is quick."""
    ahead(lambda: [work(default_scores(calls)) for calls in kinds_of_call()])


def current_data() -> str:
    """Which real scores this page shows: the link's choice, or else the upload, or else the default calls."""
    options, chosen = _options(), settings.text("data")
    return chosen if chosen in options else options[0]


def current_scores() -> ScoreSet:
    data, upload = current_data(), viewer_uploads().outcome().scores
    return upload if upload and data == UPLOAD else default_scores(data)


def data_choice(*, simulation: bool = False) -> str:
    """The control that sets `current_data`. With `simulation` it can also give `SIMULATION`."""
    return _choice("Scores", [*_options(), *[SIMULATION] * simulation])


def calls_choice() -> str:
    """The same control for a page that never shows an upload."""
    return _choice("With or without people talking nearby", kinds_of_call())


def upload_notice() -> None:
    """Tell a viewer who expects their upload why the page shows other scores.

    A reload or a restart of the server forgets everything but the link, so the link notes an upload.
    """
    uploads = viewer_uploads()
    if uploads.version:
        settings.mark(UPLOAD, bool(uploads.files))
    if uploads.outcome().problem:
        st.warning("Your upload could not be read, so these are not your scores.")
    elif uploads.outcome().frames:
        st.info(
            "Your upload holds frame scores, which the page Your scores compares. This page needs one score "
            "from each system for each trial, so these are not your scores."
        )
    elif settings.is_marked(UPLOAD) and not uploads.files:
        words, button = st.columns([8, 1.2], vertical_alignment="center")
        words.warning(
            "These are not your scores. An upload lasts only until the page is reloaded or the server "
            "restarts, and a link does not carry it. Upload the files again to see them."
        )
        button.button("Dismiss", on_click=settings.mark, args=(UPLOAD, False))


def _choice(label: str, options: list[str]) -> str:
    labels = {name: _LABELS[name] for name in options}
    return controls.choice(label, labels, key="data") if len(options) > 1 else options[0]


def _options() -> list[str]:
    uploads = viewer_uploads()
    if st.session_state.setdefault("uploads_seen", uploads.version) != uploads.version:
        # A new upload is what the viewer wants to see, whatever they chose before.
        st.session_state.uploads_seen = uploads.version
        settings.forget_everywhere("data")
    return [UPLOAD] * bool(uploads.outcome().scores) + kinds_of_call()


@lru_cache(maxsize=4)
def _run_scores(folder: Path, name: str, *files: str) -> ScoreSet:
    trials, development, enrolment = (_read(folder, file) for file in files)
    return ScoreSet(name, "shipped" if is_shipped(folder) else "results", trials, development, enrolment)


def _read(folder: Path, name: str) -> Reading:
    """Viewers, their reports and any error see the file's name, not where this machine keeps it."""
    file = io.BytesIO((folder / name).read_bytes())
    file.name = name
    return read_scores(file)
