"""Step 1: a threshold only trades one mistake for the other."""

from functools import lru_cache

import numpy as np
import streamlit as st

from fusion_core.arrays import Floats
from fusion_core.metrics.rates import SortedScores
from fusion_core.reporting.figures.base import (
    CLIENT,
    IMPOSTOR,
    INK,
    Look,
    Trace,
    axis,
    figure,
    points,
    rule,
    words,
)
from fusion_core.reporting.figures.det import det_figure, det_points
from fusion_core.teaching.call_centre import typical_callers
from ui.glossary import explained
from ui.live.chart import chart
from ui.live.readout import readout
from ui.live.slider import Sweep, main_slider, steps
from ui.scores.source import default_scores
from ui.text import MEASURED, badge, percent
from ui.views.lesson.step import HEIGHT, Answer, Stage, Step, Working

SYSTEM = "PHONE_SVM"
CALLERS = 100
_OPERATING_POINT = Look("This threshold", INK)


@lru_cache(maxsize=1)
def _callers() -> SortedScores:
    trials = default_scores().trials.select([SYSTEM])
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
        _dots_chart(callers, threshold, limits=(low, high))
    if curve is not None:
        with curve:
            _growing_curve(callers, threshold)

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

    return Working(maths, "your_scores", {"show": SYSTEM, "threshold": threshold.value})


def _dots_chart(callers: SortedScores, threshold: Sweep, *, limits: tuple[float, float]) -> None:
    # Neighbours in score go to different heights, so that no dot hides another.
    spread = (np.arange(CALLERS) * 0.618 % 1 * 0.7).round(2)
    upper, lower = 0.15 + spread, -0.15 - spread

    def ringed(scores: Floats, heights: Floats, name: str) -> Trace:
        return points(scores, heights, Look(name, INK, "circle-open"), size=14, hoverinfo="skip")

    def moving(index: int) -> list[Trace]:
        at = threshold.values[index]
        wrong = np.append(callers.client < at, callers.impostor >= at)
        return [
            ringed(
                np.append(callers.client, callers.impostor)[wrong], np.append(upper, lower)[wrong], "Mistakes"
            ),
            rule([at, at], [-1, 1.1], width=2.5),
            words([at, at], [1, 1], ["reject  ", "  accept"], textposition=["middle left", "middle right"]),
        ]

    traces = [points(callers.client, upper, CLIENT), points(callers.impostor, lower, IMPOSTOR)]
    chart(
        figure(
            traces,
            x=axis("Score", limits),
            y=axis("Place in the picture", (-1, 1.1), visible=False),
            margin={"l": 8},
        ),
        key="callers",
        title="One dot a caller",
        source=MEASURED,
        height=HEIGHT,
        sweep=threshold,
        moving=moving,
    )


def _growing_curve(callers: SortedScores, threshold: Sweep) -> None:
    rates = callers.rates(threshold.values)

    def moving(index: int) -> list[Trace]:
        so_far, now = slice(index + 1), slice(index, index + 1)
        return [
            det_points(
                rates.false_accept[so_far],
                rates.miss[so_far],
                Look("So far", INK),
                size=5,
                mode="lines+markers",
            ),
            det_points(rates.false_accept[now], rates.miss[now], _OPERATING_POINT, size=13, hoverinfo="skip"),
        ]

    chart(
        det_figure([], limits=(0.005, 0.8), showlegend=False),
        key="det",
        title="The DET curve so far",
        source=MEASURED,
        height=HEIGHT,
        sweep=threshold,
        moving=moving,
    )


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
