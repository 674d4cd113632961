"""An upload of frame scores: P1's three fusions of its utterances, compared."""

import json

import streamlit as st

from fusion_core.evaluation.analyses.utterances import UtteranceStudy, compare_utterance_fusions
from fusion_core.reporting.report import (
    html_list,
    utterance_advice_html,
    utterance_det,
    utterance_figures_html,
    utterance_report,
)
from fusion_core.reporting.wording.utterances import utterance_summary
from fusion_core.scores.reading.frames import FrameTables
from fusion_core.scores.writer import write_scores
from fusion_core.settings import Settings
from ui.figures.picture import Picture
from ui.live.chart import chart
from ui.live.readout import readout
from ui.scores.sizes import added_bytes
from ui.scores.uploads import Uploads
from ui.text import MEASURED
from ui.views.your_scores.publication import download
from ui.widgets.files import hold

_KEY = "score_frames"


def studied(uploads: Uploads, tables: FrameTables, settings: Settings) -> UtteranceStudy:
    """The comparison, which is kept for the latest files and settings only."""
    if st.session_state.get(_KEY, (None,))[0] != (uploads.version, settings):
        forget()
        with st.spinner("Fusing the utterances"):
            study = compare_utterance_fusions(tables, settings)
        hold(study, added_bytes(study, beside=tables))
        st.session_state[_KEY] = (uploads.version, settings), study
    return st.session_state[_KEY][1]


def forget() -> None:
    st.session_state.pop(_KEY, None)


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
