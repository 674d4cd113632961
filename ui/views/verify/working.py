"""The working behind a verdict: two charts and their controls, and below them P1's fusion frame by frame."""

from dataclasses import dataclass, replace
from typing import Self

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fusion_core.fusion.utterances import UtteranceMethod, scores_by_prior
from fusion_core.reporting.wording.verdict import rates_table
from fusion_core.verdict.result import Verdict
from fusion_core.verdict.store import MODELS_FOLDER, PRIOR_SCORES, load_json
from ui import navigation
from ui.figures.picture import Picture
from ui.figures.sorting.frames import streams_picture, weights_picture
from ui.figures.verdict import likeness_picture, scores_picture
from ui.glossary import explained
from ui.live.chart import chart
from ui.live.readout import readout
from ui.live.slider import Sweep, main_slider
from ui.text import MEASURED, plain
from ui.views.verify.sentences import fusion_sentence
from ui.widgets import controls, equations, settings

_STREAM_CHARTS: dict[UtteranceMethod, str] = {"zero-sum": "spoken", "sorted": "sorted"}
_FRAMES = (
    "A [frame score] is above zero where a moment sounds more like the [client] than like people in general. "
    "Unsorted (zero-sum) fusion pairs the frames of each [utterance] as they were spoken, and sorted fusion "
    "pairs low with high. Both give more weight to the frame that is further from the [prior score]."
)


@dataclass(frozen=True)
class Places:
    """Where things go, from the top down. They never move, since that would drop an upload on its way."""

    card: DeltaGenerator
    charts: DeltaGenerator
    prior: DeltaGenerator
    phone: DeltaGenerator
    presets: DeltaGenerator
    more: DeltaGenerator

    @classmethod
    def lay_out(cls) -> Self:
        card, charts = st.container(gap=None), st.container()
        # On a phone the columns stack, so the sentence that reads the chart comes before the other controls.
        with st.container(key="working_controls"):
            prior, others = st.columns(2, gap="medium")
        phone = others.container(horizontal=True, vertical_alignment="bottom")
        return cls(card, charts, prior.container(gap="xsmall"), phone, others.container(), st.container())


def show_working(verdict: Verdict, places: Places, *, is_stand_in: bool = False) -> None:
    """`is_stand_in` marks an example that only holds the place of the viewer's own verdict."""
    with places.prior:
        default = round(verdict.prior_score, 3)
        prior = main_slider("Prior score", key="prior", positions=PRIOR_SCORES, default=default)
        scores = scores_by_prior(verdict.streams, prior.values, verdict.prior_variance)
        readout(
            lambda i: fusion_sentence(prior.values[i], scores["equal"][i], scores["sorted"][i]),
            key="sentence",
            sweep=prior,
        )
    with places.presets:
        controls.presets(
            {
                "The enrolment's prior": {**settings.current(), "prior": None},
                "Worst phone, high prior": {"phone": True, "handset": "cb3", "prior": 0.5},
            },
            keep=["case"],
        )

    def draw(picture: Picture, key: str, height: int, sweep: Sweep | None = prior) -> None:
        title = f"Example: {picture.title}" if is_stand_in else picture.title
        chart(replace(picture, title=title), key=key, height=height, sweep=sweep)

    with places.charts.container(key="stand_in" if is_stand_in else None):
        ours, papers = st.columns(2, gap="medium")
    with ours:
        draw(likeness_picture(verdict), "likeness", 240, None)
    with papers:
        draw(scores_picture(verdict, scores, prior.values), "scores", 240)

    st.subheader("Unsorted and sorted fusion, frame by frame")
    readout(explained(_FRAMES), key="frames")
    streams, variance = verdict.streams, verdict.prior_variance
    for column, (method, key) in zip(st.columns(2, gap="medium"), _STREAM_CHARTS.items(), strict=True):
        with column:
            draw(streams_picture(streams, prior.values, method=method, prior_variance=variance), key, 220)
            weights = weights_picture(streams, prior.values, method=method, prior_variance=variance)
            draw(weights, f"weights-{method}", 140)
    controls.folded("Show the maths", lambda: _maths(verdict, prior), key="maths")
    controls.folded("How far can the verdict be trusted?", _error_tables, key="trust")
    _chart_notes()
    navigation.door("handsets", "How do the three methods do over thousands of calls?")


def _chart_notes() -> None:
    st.caption(
        "Likeness is how close the caller comes to the enrolment, as a share of how close the "
        "enrolment's own parts come to each other. The two lines move apart when speech is short, or "
        "unlike the speech that the models learned from. The bars hold the middle 80% of "
        "clients and of same-sex impostors from LibriSpeech and speechocean762, with six sentences to "
        "enrol and two to test. Those for likeness include simulated rooms."
    )


def _maths(verdict: Verdict, prior: Sweep) -> None:
    st.markdown("The weights of the two frames halfway through the first and the last utterance:")
    first, second = verdict.streams[[0, -1], verdict.streams.shape[1] // 2].astype(float).round(2)
    variance = float(f"{verdict.prior_variance:.2g}")
    equations.pair_weights(first, second, prior_score=prior.value, prior_variance=variance)
    _verdict_maths(verdict)


def _verdict_maths(verdict: Verdict) -> None:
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
