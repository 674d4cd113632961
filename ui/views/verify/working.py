"""The working behind a verdict: two charts and their controls, and below them P1's fusion frame by frame."""

from dataclasses import dataclass, replace
from typing import Self

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fusion_core.fusion.utterances import UtteranceMethod, scores_by_prior
from fusion_core.reporting.wording.verdict import SHARE_NAMES, rates_table, systems_table
from fusion_core.verdict.result import Verdict
from fusion_core.verdict.store import MODELS_FOLDER, PRIOR_SCORES, load_json
from ui import navigation
from ui.figures.picture import Picture
from ui.figures.sorting.frames import streams_picture, weights_picture
from ui.figures.verdict import evidence_picture, scores_picture
from ui.glossary import explained
from ui.live.chart import chart
from ui.live.readout import readout
from ui.live.slider import Sweep, main_slider
from ui.text import MEASURED
from ui.views.verify.sentences import fusion_sentence
from ui.widgets import controls, equations, settings

_STREAM_CHARTS: dict[UtteranceMethod, str] = {"zero-sum": "spoken", "sorted": "sorted"}
_FRAMES = (
    "A [frame score] is above zero where a moment sounds more like the [client] than like people in general. "
    "Unsorted (zero-sum) fusion pairs the frames of each [utterance] as they were spoken, and sorted fusion "
    "pairs low with high. Both give more weight to the frame that is further from the [prior score]."
)
_SYSTEMS = (
    "**The systems behind the verdict.** The [i-vector] and the [supervector] each listen twice: to the "
    "sound as it is, and centred, which removes most of the microphone's colour. Sorted fusion is the "
    "paper's score. Each adds its [evidence], by a weight that was learned from other people's calls, and "
    "one that told nothing new there has no weight. Short speech, noise or an unfamiliar microphone shift "
    "everybody's scores, and the bar for length and quality allows for that."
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
        draw(evidence_picture(verdict), "evidence", 260, None)
    with papers:
        draw(scores_picture(verdict, scores, prior.values), "scores", 260)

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
    readout(explained(_SYSTEMS), key="systems")
    st.caption(
        "Beside the paper's three scores, the bars hold the middle 80% of clients and of same-sex impostors "
        "from LibriSpeech and speechocean762, with six sentences to enrol and two to test."
    )


def _maths(verdict: Verdict, prior: Sweep) -> None:
    st.markdown("The weights of the two frames halfway through the first and the last utterance:")
    first, second = verdict.streams[[0, -1], verdict.streams.shape[1] // 2].astype(float).round(2)
    variance = float(f"{verdict.prior_variance:.2g}")
    equations.pair_weights(first, second, prior_score=prior.value, prior_variance=variance)
    _verdict_maths(verdict)


def _verdict_maths(verdict: Verdict) -> None:
    st.markdown("The evidence adds up to a log-likelihood ratio, and its exponential is the odds:")
    terms = (
        rf"\underbrace{{{share:+z.2f}}}_\text{{{SHARE_NAMES[name]}}}"
        for name, share in verdict.shares.items()
        if share
    )
    st.markdown(" ".join(f"${term}$" for term in [*terms, f"= {verdict.fused_llr:+.2f}"]))


def _error_tables() -> None:
    rates = load_json(MODELS_FOLDER / "measured.json")["rates"]
    st.markdown(
        f"Error rates {MEASURED}, on speakers that it never learned from, with same-sex impostors. "
        "Unless a row says otherwise, six sentences enrol and two test. Rooms and handsets are simulated. "
        f"Nothing here detects a cloned voice.\n\n{rates_table(rates)}\n\n"
        "What fusing buys, as the equal error rate of one sentence against one:\n\n"
        f"{systems_table(rates, 'one sentence against one')}"
    )
