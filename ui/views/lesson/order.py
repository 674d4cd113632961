"""Step 2: to an average, the order of the frames means nothing."""

from math import isclose

import numpy as np
import streamlit as st
from markupsafe import Markup

from fusion_core.arrays import Floats
from fusion_core.fusion.utterances import arrange, equalise_lengths, fuse_utterances
from ui.figures.sorting.frames import strips_picture
from ui.glossary import explained
from ui.live.chart import chart
from ui.live.readout import readout
from ui.text import MEASURED, badge, signed
from ui.views.lesson.step import HEIGHT, Answer, Stage, Step, Working
from ui.views.verify.examples import example_verdict
from ui.widgets import controls

ORDERS = {"spoken": "As spoken", "shuffled": "Shuffled", "sorted": "Sorted"}
CALLERS = {"same": "The client", "different": "An impostor"}


def _streams(caller: str, order: str) -> Floats:
    streams = example_verdict(caller).streams
    if order == "shuffled":
        return np.random.default_rng(0).permutation(streams.ravel()).reshape(streams.shape)
    return arrange(streams, method="sorted" if order == "sorted" else "equal")


def _average(streams: Floats) -> float:
    return fuse_utterances(streams, method="equal", prior_score=0, prior_variance=1).score


def _picture(stage: Stage) -> Working:
    with stage.first:
        caller = controls.choice("Who is calling (synthetic voices)", CALLERS, key="case")
    order = "spoken"
    if stage.revealed:
        with stage.second:
            order = controls.choice("Order of the frames", ORDERS, key="order", default="shuffled")
    streams = _streams(caller, order)
    sentence = Markup("{}, these {} frame scores average <b>{}</b>.")
    readout(sentence.format(ORDERS[order], streams.size, signed(_average(streams), 3)), key="sentence")
    strips = strips_picture(streams, title="Blue sounds like the client, orange does not")
    chart(strips, key="strips", height=HEIGHT - 80)

    def maths() -> None:
        count, length = streams.shape
        st.latex(
            r"s = \frac{1}{T} \sum_{t=1}^{T} \sum_{k=1}^{K} \frac{1}{K} s_t^{(k)}"
            rf" = \frac{{{streams.sum():.1f}}}{{{length} \cdot {count}}} = {_average(streams):.3f}"
            r"\qquad \text{(P1 eq. 3 and 4)}"
        )

    return Working(maths, "verify", {"case": caller})


def _answer() -> Answer:
    spoken, shuffled = (_average(_streams("same", order)) for order in ("spoken", "shuffled"))
    reason = explained(
        "The client's average is {} as spoken, and {} shuffled. With equal weights, two utterances are "
        "just one long one. [Fusion|fusion] can gain only if some frames count more than others. {}"
    ).format(signed(spoken, 3), signed(shuffled, 3), badge(MEASURED))
    return Answer("same" if isclose(spoken, shuffled, abs_tol=1e-9) else "changes", reason)


STEP = Step(
    title="Does order matter?",
    setting="Where does a score come from? A caller says two [utterances|utterance], and each is cut into "
    "frames, about seventy a second. Each stripe is one [frame score]. The usual score for the call is "
    "their average.",
    question="If we shuffle the frames, within and between the utterances, what happens to the score?",
    options={"changes": "It changes", "same": "It stays the same"},
    picture=_picture,
    answer=_answer,
    code=[fuse_utterances, equalise_lengths],
)
