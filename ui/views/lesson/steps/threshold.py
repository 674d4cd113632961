"""A threshold only trades one mistake for the other."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from fusion_core.arrays import Integers
from fusion_core.metrics.rates import SortedScores
from fusion_core.teaching.call_centre import typical_callers
from ui.deck.controls import Slider
from ui.deck.step import Answer, Chart, Door, Question, Row, Scene, Step, Text, View
from ui.figures.lesson.callers import callers_picture, growing_det_picture
from ui.glossary import explained
from ui.live.slider import steps
from ui.scores.source import QUIET, default_scores
from ui.text import MEASURED, badge, percent

SYSTEM = "PHONE_SVM"
CALLERS = 100


def _callers() -> SortedScores:
    trials = default_scores(QUIET).trials.select([SYSTEM])
    return typical_callers(SortedScores.by_class(trials.scores[:, 0], trials.is_client), CALLERS)


def _slider() -> Slider:
    callers = _callers()
    low, high = np.floor(10 * callers.impostor[0]) / 10 - 0.1, np.ceil(10 * callers.client[-1]) / 10 + 0.1
    level = round(callers.equal_error().threshold, 3)
    positions = sorted({*steps(low, high, 0.01), level})
    return Slider("threshold", "Threshold", positions, level, ends=("Lenient", "Strict"))


def _mistakes(thresholds: Sequence[float]) -> Integers:
    """(2, thresholds): the clients locked out, and the impostors let in."""
    rates = _callers().rates(thresholds)
    return np.rint(CALLERS * np.array([rates.miss, rates.false_accept])).astype(int)


def _scene(view: View) -> Scene:
    callers, thresholds = _callers(), view.sweep.values
    missed, let_in = _mistakes(thresholds)
    told = partial(
        explained("This threshold locks out {} of {n} clients, and lets in {} of {n} impostors.").format,
        n=CALLERS,
    )
    dots = Chart("callers", callers_picture(callers, thresholds, overlap=view.revealed))
    curve = Chart("det", growing_det_picture(callers.rates(thresholds)))

    def maths(index: int) -> list[str]:
        return [
            rf"P_\text{{{name}}} = \frac{{\text{{{who} {thresholds[index]:g}}}}}{{{CALLERS}}}"
            rf" = \frac{{{count[index]}}}{{{CALLERS}}}"
            for name, who, count in (
                ("miss", "clients below", missed),
                ("false accept", "impostors from", let_in),
            )
        ]

    link = {"data": QUIET, "show": SYSTEM, "threshold": view.sweep.value}
    return Scene(
        [
            Text("sentence", lambda index: told(missed[index], let_in[index])),
            Row([dots, curve], (1.25, 1)) if view.revealed else dots,
        ],
        maths,
        [Door("your_scores", "Play with it on the full page", link)],
    )


def _answer() -> Answer:
    # From the slider's own positions, so that a drag finds the very figures that are quoted.
    missed, let_in = _mistakes(_slider().positions)
    reason = explained(
        "To accept every client you must let in {} impostors. A threshold only trades "
        "[misses|miss] for [false accepts|false accept]: drag it, and the [DET curve] records the trade. The "
        "two are level at {}, the [equal error rate]. To do better we need better scores. {}"
    ).format(let_in[missed == 0].min(), percent(_callers().equal_error().rate, 0), badge(MEASURED))
    return Answer("no" if (missed + let_in).all() else "yes", reason)


STEP = Step(
    name="1",
    title="What is a threshold?",
    words="Each caller claims to be a customer, and a machine gives the voice a [score]. Here are a weak "
    f"machine's real scores for {CALLERS} typical [clients|client] and {CALLERS} typical "
    "[impostors|impostor]. We accept everyone at or above a [threshold].",
    question=Question(
        "Is there a threshold that makes no mistakes?",
        {"yes": "Yes, there is one", "no": "No, there is none"},
        _answer,
    ),
    controls=lambda: [_slider()],
    scene=_scene,
    code=[SortedScores.rates],
)
