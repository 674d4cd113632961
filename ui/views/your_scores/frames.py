"""An upload of frame scores: P1's three fusions of its utterances, compared."""

import json
from collections.abc import Iterable

import streamlit as st

from fusion_core.errors import InputError
from fusion_core.evaluation.analyses.utterances import UtteranceStudy, compare_utterance_fusions
from fusion_core.reporting.report import (
    html_list,
    utterance_advice_html,
    utterance_det,
    utterance_figures_html,
    utterance_report,
)
from fusion_core.reporting.wording.utterances import utterance_summary
from fusion_core.scores.reading.description import ReadingError
from fusion_core.scores.reading.frames import FrameTables, names_frames, read_frame_tables
from fusion_core.scores.writer import write_scores
from fusion_core.settings import Settings
from ui.figures.picture import Picture
from ui.live.chart import chart
from ui.live.readout import readout
from ui.scores.uploads import GROUPS, Upload, Uploads
from ui.text import MEASURED
from ui.views.your_scores.publication import download
from ui.widgets.files import check_room, hold

_KEY = "score_frames"


def uploaded(
    uploads: Uploads, settings: Settings
) -> tuple[FrameTables, UtteranceStudy] | ReadingError | None:
    """The upload as frame scores, or why it cannot serve as such. `None` if it is another kind of table."""
    if st.session_state.get(_KEY, (None,))[0] != (uploads.version, settings):
        st.session_state.pop(_KEY, None)
        try:
            found: object = _measured(uploads, settings)
        except InputError as error:
            found = ReadingError(str(error), _files(uploads, "trials"), has_columns=False)
        st.session_state[_KEY] = (uploads.version, settings), found
    return st.session_state[_KEY][1]


def _files(uploads: Uploads, group: str) -> dict[str, Upload]:
    return {name: each for name, each in uploads.files.items() if each.group == group}


def _headings(uploads: Uploads) -> Iterable[tuple[str, ...]]:
    if scores := uploads.outcome().scores:
        return (file.headings for file in scores.reading.files)
    return (each.summary.headings for each in _files(uploads, "trials").values() if each.summary)


def _measured(uploads: Uploads, settings: Settings) -> tuple[FrameTables, UtteranceStudy] | None:
    if uploads.corrections.columns or not any(map(names_frames, _headings(uploads))):
        return None
    with st.spinner("Fusing the utterances"):
        tables = read_frame_tables(*([each.open() for each in _files(uploads, g).values()] for g in GROUPS))
        if tables is None:
            return None
        check_room(tables.nbytes)
        hold(tables, tables.nbytes)
        return tables, compare_utterance_fusions(tables, settings)


def answer(tables: FrameTables, study: UtteranceStudy) -> None:
    readout(utterance_advice_html(study, tables.frames.name), key="recommendation")


def picture(study: UtteranceStudy, *, height: int) -> None:
    chart(
        Picture(utterance_det(study), "DET curves: lower left is better", MEASURED), key="det", height=height
    )


def details(tables: FrameTables, study: UtteranceStudy) -> None:
    """Every figure, how the files were read, and the downloads."""
    name = tables.frames.name
    st.header("All the figures")
    readout(utterance_figures_html(study, name), key="figures")
    st.header("How your files were read")
    readout(html_list(tables.describe()), key="reading")
    st.header("Take it away")
    with st.container(horizontal=True):
        download(
            "Report (HTML)", lambda: utterance_report(study, tables.describe(), name=name), "report.html"
        )
        download("Figures (JSON)", lambda: json.dumps(utterance_summary(study), indent=2), "figures.json")
        download(
            "Fused scores (CSV)", lambda: write_scores(study.comparison.fused.trials), "fused-scores.csv"
        )
