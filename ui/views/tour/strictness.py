"""The second screen: a thousand customers and a thousand impostors, and the figure to beat."""

from markupsafe import Markup

from fusion_core.reporting.figures.base import CLIENT, IMPOSTOR, Look
from fusion_core.teaching.call_centre import per_thousand
from fusion_core.teaching.tour_study import (
    QUIET,
    tour_study,
)
from ui.deck.controls import Slider
from ui.deck.step import Scene, Step, Text, View
from ui.figures.tour import crowds_picture
from ui.views.tour.wording import (
    template,
)


def _strictness(view: View) -> Scene:
    study = tour_study()[QUIET]

    def crowds(index: int) -> list[tuple[int, str, Look]]:
        locked_out, let_in = map(per_thousand, study.strictness[round(view.sweep.values[index])])
        return [(locked_out, "customers locked out", CLIENT), (let_in, "impostors let in", IMPOSTOR)]

    picture = Text(
        "crowds",
        lambda index: template("crowds", crowds=crowds(index)),
        lambda: crowds_picture(crowds(view.sweep.index)),
    )
    sentence = Markup(
        "Halfway, it makes <b>{} mistakes in 1,000</b> of each kind. That is the figure to beat: to shrink "
        "both at once takes a better check."
    ).format(per_thousand(study.baseline))
    return Scene([picture, Text("sentence", sentence)])


def _strictness_words() -> str:
    return (
        f"We tested one good check on quiet recordings of {tour_study()[QUIET].users} real people, and "
        "scaled its mistakes to 1,000 callers of each kind. Make it stricter, and one mistake turns into "
        "the other."
    )


STRICTNESS = Step(
    "Every check makes two kinds of mistake",
    _strictness_words,
    _strictness,
    lambda: [Slider("strictness", "Strictness", range(101), 50, ("Lenient", "Strict"))],
    layout="above",
)
