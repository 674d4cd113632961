"""What to use, and who bears its errors."""

import streamlit as st
from markupsafe import Markup

from fusion_core.evaluation.analyses.groups import breakdowns, group_columns
from fusion_core.evaluation.results import Comparison
from fusion_core.reporting.evaluation import Evaluation
from fusion_core.reporting.report import TABLE_STYLE, advice_html, groups_html
from fusion_core.reporting.wording.scoreboard import score_text
from ui.live.readout import readout
from ui.text import MEASURED, badge, system_label, with_system_labels
from ui.views.your_scores.threshold import Threshold

_PAGE_STYLE = """
.live-readout ul { margin: 0; padding-left: 1.1rem; }
.live-readout li { font-size: 0.92rem; }
.st-key-score_files [data-testid="stFileUploaderDropzone"] {
  flex-direction: row; align-items: center; padding: 0.4rem;
}
"""


def styles() -> None:
    """Those of the report's tables and lists, and drop zones low enough to leave the slider in view."""
    st.html(Markup("<style>{}{}</style>").format(TABLE_STYLE, Markup(_PAGE_STYLE)))


def recommendation(evaluation: Evaluation, name: str) -> None:
    """The answer on the data called `name`."""
    advice = advice_html(evaluation, name)
    readout(Markup(with_system_labels(str(advice))), key="recommendation")


def groups(threshold: Threshold, comparison: Comparison, *, seed: int) -> None:
    """Each group's rates for the result and the threshold that the charts show."""
    trials, result, value = comparison.fused.trials, threshold.result, threshold.sweep.value
    found = breakdowns(trials, comparison.scores_of(result), value, seed=seed)
    if not found:
        st.caption(
            "All these trials are in one group."
            if group_columns(trials)
            else "Add a column named sex or group to see each group's error rates at the shared threshold."
        )
        return
    label = system_label(result.label)
    caption = f"{label}, with one threshold of {score_text(value, result.histogram)} for everyone"
    footnote = Markup("<small>{} Choose another system or threshold above, and this follows.</small>")
    readout(groups_html(found, caption) + footnote.format(badge(MEASURED)), key="groups")
