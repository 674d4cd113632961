"""Step 1: a threshold only trades one mistake for the other."""

from functools import lru_cache

import numpy as np
import streamlit as st

from fusion_core.metrics.rates import SortedScores
from fusion_core.teaching.call_centre import typical_callers
from ui.figures.callers import callers_picture, growing_det_picture
from ui.glossary import explained
from ui.live.chart import chart
from ui.live.readout import readout
from ui.live.slider import main_slider, steps
from ui.scores.source import QUIET, default_scores
from ui.text import MEASURED, badge, percent
from ui.views.lesson.step import HEIGHT, Answer, Stage, Step, Working

SYSTEM = "PHONE_SVM"
CALLERS = 100


@lru_cache(maxsize=1)
def _callers() -> SortedScores:
    trials = default_scores(QUIET).trials.select([SYSTEM])
    return typical_callers(SortedScores.by_class(trials.scores[:, 0], trials.is_client), CALLERS)


def _picture(stage: Stage) -> Working:
    callers = _callers()
    low, high = np.floor(10 * callers.impostor[0]) / 10 - 0.1, np.ceil(10 * callers.client[-1]) / 10 + 0.1
    with stage.first:
        threshold = main_slider(
            "Threshold",
            key="threshold",
            positions=steps(low, high, 0.01),
            default=round(callers.equal_error().threshold, 2),
            ends=("Lenient", "Strict"),
        )
    rates = callers.rates(threshold.values)
    missed, let_in = (np.rint(rate * CALLERS).astype(int) for rate in (rates.miss, rates.false_accept))
    with stage.second:
        template = explained("This threshold locks out {} of {} clients, and lets in {} of {} impostors.")
        readout(
            lambda i: template.format(missed[i], CALLERS, let_in[i], CALLERS), key="sentence", sweep=threshold
        )

    dots, curve = st.columns([1.25, 1]) if stage.revealed else (st.container(), None)
    with dots:
        chart(callers_picture(callers, threshold.values), key="callers", height=HEIGHT, sweep=threshold)
    if curve is not None:
        with curve:
            chart(growing_det_picture(rates), key="det", height=HEIGHT, sweep=threshold)

    def maths() -> None:
        at, now = f"{threshold.value:g}", threshold.index
        for name, test, count in (
            ("miss", f"clients}} < {at}", missed),
            ("false accept", rf"impostors}} \ge {at}", let_in),
        ):
            st.latex(
                rf"P_\text{{{name}}} = \frac{{\#\{{\text{{{test}\}}}}{{{CALLERS}}} = "
                rf"\frac{{{count[now]}}}{{{CALLERS}}}"
            )

    return Working(maths, "your_scores", {"data": QUIET, "show": SYSTEM, "threshold": threshold.value})


def _answer() -> Answer:
    callers = _callers()
    rate = callers.equal_error().rate
    let_in = round(float(callers.rates(callers.client[0]).false_accept) * CALLERS)
    reason = explained(
        "To accept every client you must let in {} impostors. A threshold only trades [misses|miss] for "
        "[false accepts|false accept]: drag it, and the [DET curve] records the trade. The two are level at "
        "{}, the [equal error rate]. To do better we need better scores. {}"
    )
    return Answer("no" if rate else "yes", reason.format(let_in, percent(rate, 0), badge(MEASURED)))


STEP = Step(
    title="What is a threshold?",
    setting="Each caller claims to be a customer, and a machine gives the voice a [score]. Here are a weak "
    f"machine's real scores for {CALLERS} typical [clients|client] and {CALLERS} typical "
    "[impostors|impostor]. We accept everyone at or above a [threshold].",
    question="Is there a threshold that makes no mistakes?",
    options={"yes": "Yes, there is one", "no": "No, there is none"},
    picture=_picture,
    answer=_answer,
    code=[SortedScores.rates],
)
