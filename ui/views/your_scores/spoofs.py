"""The three-class figures of scores that have spoofs."""

import streamlit as st

from fusion_core.reporting.evaluation import Evaluation
from fusion_core.reporting.report import spoofs_html
from ui.live.readout import readout
from ui.text import MEASURED, badge


def spoof_section(evaluation: Evaluation) -> None:
    """The tables and their notes, under a heading. Without spoofs, nothing."""
    if evaluation.spoofs:
        st.header("Against spoofs")
        readout(badge(MEASURED) + spoofs_html(evaluation), key="spoofs")
