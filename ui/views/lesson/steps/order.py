"""To an average, the order of the frames means nothing."""

from math import isclose

import numpy as np
from markupsafe import Markup

from fusion_core.arrays import Floats
from fusion_core.fusion.utterances import arrange, equalise_lengths, fuse_utterances
from ui.deck.controls import Choice
from ui.deck.step import Answer, Chart, Door, Question, Scene, Step, View
from ui.figures.sorting.frames import strips_picture
from ui.glossary import explained
from ui.text import MEASURED, badge, signed
from ui.views.verify.examples import example_verdict

ORDERS = {"shuffled": "Shuffled", "sorted": "Sorted"}
CALLERS = {"same": "The client", "different": "An impostor"}


def _streams(caller: str, order: str) -> Floats:
    streams = example_verdict(caller).streams
    if order == "shuffled":
        return np.random.default_rng(0).permutation(streams.ravel()).reshape(streams.shape)
    return arrange(streams, method="sorted" if order == "sorted" else "equal")


def _average(streams: Floats) -> float:
    return fuse_utterances(streams, method="equal", prior_score=0, prior_variance=1).score


def _scene(view: View) -> Scene:
    def strips(order: str, label: str) -> Chart:
        streams = _streams(view["case"], order)
        title = f"{label}: {streams.size} frame scores average {signed(_average(streams), 3)}"
        return Chart(order, strips_picture(streams, title=title), 175 if view.revealed else 300)

    streams = _streams(view["case"], view["order"])
    count, length = streams.shape
    maths = [
        r"s = \frac{1}{T} \sum_{t=1}^{T} \sum_{k=1}^{K} \frac{1}{K} s_t^{(k)}"
        rf" = \frac{{{streams.sum():.1f}}}{{{length} \cdot {count}}} = {_average(streams):.3f}",
        Markup("Equations 3 and 4 of the paper on sorted fusion, with equal weights."),
    ]
    shown = {"spoken": "As spoken"} | ({view["order"]: ORDERS[view["order"]]} if view.revealed else {})
    return Scene(
        [strips(order, label) for order, label in shown.items()],
        lambda _: maths,
        [Door("verify", "Play with it on the full page", {"case": view["case"]})],
    )


def _answer() -> Answer:
    spoken, shuffled = (_average(_streams("same", order)) for order in ("spoken", "shuffled"))
    reason = explained(
        "The client's average is {} as spoken, and {} shuffled. With equal weights, two utterances are "
        "just one long one. [Fusion|fusion] can gain only if some frames count more than others. {}"
    ).format(signed(spoken, 3), signed(shuffled, 3), badge(MEASURED))
    return Answer("same" if isclose(spoken, shuffled, abs_tol=1e-9) else "changes", reason)


STEP = Step(
    name="2",
    title="Does order matter?",
    words="Where does a score come from? A caller says two [utterances|utterance], and each is cut into "
    "frames, about seventy a second. Each stripe is one [frame score]: blue sounds like the client, and "
    "orange does not. The usual score for the call is their average.",
    question=Question(
        "If we shuffle the frames, within and between the utterances, what happens to the score?",
        {"changes": "It changes", "same": "It stays the same"},
        _answer,
    ),
    controls=lambda: [
        Choice("case", "Who is calling (synthetic voices)", CALLERS),
        Choice("order", "New order of the frames", ORDERS, shown="revealed"),
    ],
    scene=_scene,
    code=[fuse_utterances, equalise_lengths],
)
