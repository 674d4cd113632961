"""A small deck with one of everything."""

from markupsafe import Markup

from fusion_core.examples import ENROLMENT, SAME_VOICE
from fusion_core.reporting.figures.base import CLIENT, axis, figure, line
from ui.deck.controls import Choice, Slider, Ticks, Typed
from ui.deck.step import Answer, Chart, Clip, Deck, Door, Download, Question, Row, Scene, Step, Text
from ui.figures.picture import Picture
from ui.text import SIMULATED


def slope(view):
    values, sign = view.sweep.values, -1 if view["way"] == "down" else 1
    picture = Picture(
        figure([], x=axis("Across", (0, 1)), y=axis("Up", (-10, 10))),
        "A line",
        SIMULATED,
        lambda index: [line([0, 1], [0, sign * values[index]], CLIENT)],
    )
    return Scene(
        [Text("sentence", lambda index: f"Slope {sign * values[index]:g} <b>"), Chart("line", picture)],
        maths=lambda index: [
            rf"y = a x = \frac{{{values[index]:g}}}{{1}} x \qquad \text{{(eq. 1)}}",
            Markup("A note."),
        ],
        actions=[Door("dispersion", "Play with it", {"prior": view.sweep.value})],
    )


def bill(view):
    return Scene(
        [Text("total", f"Total {view['cost']:g}")],
        actions=[
            Download("Save the bill", "bill.html", Markup("<p>{:g} &amp; “more”</p>").format(view["cost"]))
        ],
    )


def clips(view):
    row = Row([Clip("First", ENROLMENT[0].path, "One"), Clip("Second", SAME_VOICE[0].path, "Two")])
    return Scene([row, Text("picked", "+".join(view["on"]) or "none")])


def cost(shown):
    return lambda: [Typed("cost", "Cost", 5, 0, 1e6, (1, 3000), shown=shown)]


DECK = Deck(
    "sample",
    "A sample",
    "step",
    [
        Step(
            "A slope",
            "A [score] on a line.",
            slope,
            lambda: [
                Slider("slope", "Slope", range(11), 4, ("Flat", "Steep"), stops=(0, 2, 4), seconds=0.5),
                Choice("way", "Way", {"up": "Up", "down": "Down"}, shown="revealed"),
            ],
            Question("Does it rise?", {"yes": "It does", "no": "It falls"}, lambda: Answer("yes", "See.")),
            code=[axis],
        ),
        Step(
            "Two clips",
            "Listen.",
            clips,
            lambda: [Ticks("on", "On", {"a": "Ay", "b": "Bee"})],
            layout="above",
            name="1b",
        ),
        Step("A cost", "Type it.", bill, cost("always"), layout="above", name="2"),
        Step("The bill", "Take it.", bill, cost("never"), layout="above", name="3"),
    ],
    kept=["cost"],
)
