"""The folds under the first screen that set sorting beside its rivals, and work its equation."""

import streamlit as st

from fusion_core.evaluation.analyses.sorted_run import SortedRun
from fusion_core.experiments.sorted_results import paper_ratio
from fusion_core.reporting.wording.sorted_run import MEASURE_WORDS, idea_rows, sorting_rows
from ui.figures.ratios import ratios_height, ratios_picture
from ui.figures.sorting.handsets import ladder_picture, where
from ui.live.chart import chart
from ui.text import plain
from ui.views.handsets import sentences
from ui.views.handsets.run import is_own_run, shown_runs
from ui.widgets import equations


def rivals() -> None:
    """Which of the paper's claims held on each corpus, and under which conditions."""
    runs = shown_runs()
    side, picture = st.columns([1, 1.7], gap="medium")
    with side:
        sentences.headlines(runs, is_own=is_own_run())
    with picture:
        rows = sorting_rows(runs)
        pays = ratios_picture(rows, paper=paper_ratio(), title="Sorted fusion against each rival")
        chart(pays, key="pays", height=ratios_height(rows))
    st.caption(sentences.RIVALS)


def ideas(run: SortedRun, column: str, measure: str) -> None:
    st.caption(f"On {plain(run.corpus)}, with {MEASURE_WORDS[measure]}, at the priors from enrolment.")
    rows = idea_rows(run, column, measure=measure)
    left, right = st.columns(2, gap="medium")
    with left:
        picture = ratios_picture(rows, title=f"Each idea and its 95% interval, {where(column)}")
        chart(picture, key="gains", height=ratios_height(rows))
        st.caption(sentences.ideas_caption(run, column, measure))
    with right:
        chart(ladder_picture(run, column, measure), key="ladder", height=ratios_height(rows))
        st.caption(sentences.supervector_caption(run, column, measure))


def maths(run: SortedRun, column: str, prior: float) -> None:
    client, impostor = (
        round(float(run.sweep.curve(mean, "equal", column)[0]), 1)
        for mean in ("client_mean", "impostor_mean")
    )
    st.markdown(f"One pair of frames, scoring the clients' mean and the impostors' mean {where(column)}:")
    equations.pair_weights(client, impostor, prior_score=prior, prior_variance=round(run.prior_variance, 1))
