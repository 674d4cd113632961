"""A verdict and its working, laid out beside the page's controls."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fusion_core.fusion.utterances import UtteranceMethod, scores_by_prior
from fusion_core.reporting.wording.verdict import rates_table
from fusion_core.verdict.result import Verdict
from fusion_core.verdict.store import MODELS_FOLDER, PRIOR_SCORES, load_json
from ui import navigation
from ui.figures.sorting.frames import streams_picture, weights_picture
from ui.figures.verdict import likeness_picture, scores_picture
from ui.live.chart import chart
from ui.live.readout import readout
from ui.live.slider import Sweep, main_slider
from ui.text import MEASURED, plain
from ui.views.verify.sentences import fusion_sentence, verdict_card
from ui.widgets import controls, equations, settings

_STREAM_CHARTS: dict[UtteranceMethod, str] = {"zero-sum": "spoken", "sorted": "sorted"}


def show_verdict(
    verdict: Verdict, *, side: DeltaGenerator, top: DeltaGenerator, main: DeltaGenerator
) -> None:
    """The controls go in `side`, the decision in `top` and the charts in `main`."""
    with top:
        readout(verdict_card(verdict), key="verdict")
    with side:
        default = round(verdict.prior_score, 3)
        prior = main_slider("Prior score", key="prior", positions=PRIOR_SCORES, default=default)
        scores = scores_by_prior(verdict.streams, prior.values, verdict.prior_variance)
        readout(
            lambda i: fusion_sentence(prior.values[i], scores["equal"][i], scores["sorted"][i]),
            key="sentence",
            sweep=prior,
        )
        controls.presets(
            {
                "The enrolment's prior": {**settings.current(), "prior": None},
                "Break it": {"phone": True, "handset": "cb3", "prior": 0.5},
            },
            keep=["case"],
        )
    with main:
        ours, papers = st.columns(2)
        with ours:
            chart(likeness_picture(verdict), key="likeness", height=190)
        with papers:
            chart(scores_picture(verdict, scores, prior.values), key="scores", height=190, sweep=prior)
        streams, variance = verdict.streams, verdict.prior_variance
        for column, (method, key) in zip(st.columns(2), _STREAM_CHARTS.items(), strict=True):
            frames = streams_picture(streams, prior.values, method=method, prior_variance=variance)
            weights = weights_picture(streams, prior.values, method=method, prior_variance=variance)
            with column:
                chart(frames, key=key, height=190, sweep=prior)
                chart(weights, key=f"weights-{method}", height=125, sweep=prior)
        controls.folded("Show the maths", lambda: _maths(verdict, prior), key="maths")
        controls.folded("How far can the verdict be trusted?", _error_tables, key="trust")
        st.caption(
            "Likeness is how close the caller comes to the enrolment, as a share of how close the "
            "enrolment's own parts come to each other. The two lines move apart when speech is short, or "
            "unlike the speech that the models learned from. A frame score is above zero where a moment "
            "sounds more like the client than like people in general. The bars hold the middle 80% of "
            "clients and of same-sex impostors from LibriSpeech and speechocean762, with six sentences to "
            "enrol and two to test. Those for likeness include simulated rooms."
        )
        navigation.door("handsets", "How do the three methods do over thousands of calls?")


def _maths(verdict: Verdict, prior: Sweep) -> None:
    st.markdown("The weights of the two frames halfway through the first and the last utterance:")
    first, second = verdict.streams[[0, -1], verdict.streams.shape[1] // 2].astype(float).round(2)
    variance = float(f"{verdict.prior_variance:.2g}")
    equations.pair_weights(first, second, prior_score=prior.value, prior_variance=variance)
    lines, likeness = verdict.lines, verdict.evidence.likeness
    st.markdown("The decision's score puts the two lines at −1 and +1:")
    st.latex(
        rf"2 \cdot \frac{{{likeness:.3f} {-lines.no_match:+.3f}}}{{{lines.match:.3f} {-lines.no_match:+.3f}}}"
        rf" - 1 = {lines.score(likeness):+.2f}"
    )


def _error_tables() -> None:
    st.markdown(
        f"Error rates {MEASURED}, with six sentences to enrol, two to test and impostors of the client's "
        "sex. Rooms and handsets are simulated. Nothing here detects a cloned voice."
    )
    for title, rows in load_json(MODELS_FOLDER / "measured.json")["tables"].items():
        st.markdown(f"**{plain(title)}**\n\n{rates_table(rows)}")
