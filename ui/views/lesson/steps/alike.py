"""Adapting pays only where users differ."""

from dataclasses import replace
from functools import lru_cache

from markupsafe import Markup

from fusion_core.arrays import Floats
from fusion_core.evaluation.sweep import sweep_relevance
from fusion_core.fusion.adapted import adapt
from fusion_core.reporting.figures.base import LOOKS, OTHER_COLOURS, Look
from fusion_core.scores.simulated import simulate_population, simulate_study
from ui.deck.step import Answer, Chart, Door, Question, Scene, Step, Text, View
from ui.figures.adapting.relevance import relevance_text
from ui.figures.lesson.results import harm_picture
from ui.glossary import explained
from ui.text import SIMULATED, badge, change, percent
from ui.views.lesson.steps.bells import RELEVANCE

# Each population's look, by the share of the scores' variance that lies between its users.
_DIFFER, _ALIKE = 0.5, 0.0
_LOOKS = {
    _DIFFER: replace(LOOKS["adapted"], label="Users who differ"),
    _ALIKE: Look("Users all alike", OTHER_COLOURS[1]),
}


@lru_cache(maxsize=8)
def _eers(difference: float, relevances: tuple[float, ...]) -> Floats:
    trials, development = simulate_study(difference=difference)
    return sweep_relevance(trials, development=development, relevances=relevances).eers


def _scene(view: View) -> Scene:
    relevances = view.sweep.values if view.revealed else tuple(RELEVANCE.positions)
    shown = [_ALIKE, _DIFFER] if view.revealed else [_DIFFER]
    eers = {_LOOKS[difference]: _eers(difference, relevances) for difference in shown}
    picture = harm_picture({look: rates / rates[-1] for look, rates in eers.items()}, relevances)
    if not view.revealed:
        return Scene([Chart("harm", replace(picture, figure=picture.at(relevances.index(1)), moving=None))])
    alike = eers[_LOOKS[_ALIKE]]

    def sentence(index: int) -> Markup:
        told = "no difference" if alike[index] == alike[-1] else change(alike[index] / alike[-1])
        template = Markup("With users all alike, adapting at r = {} makes <b>{}</b>.")
        return template.format(relevance_text(relevances[index]), told)

    def maths(index: int) -> list[str]:
        return [
            rf"\frac{{\text{{EER at this }} r}}{{\text{{EER at }} r = \infty}} - 1"
            rf" = \frac{{{100 * alike[index]:.2f}\%}}{{{100 * alike[-1]:.2f}\%}} - 1"
            rf" = {100 * (alike[index] / alike[-1] - 1):+.0f}\%"
        ]

    link = {"r": view.sweep.value, "data": "simulated", "difference": _ALIKE}
    return Scene(
        [Text("sentence", sentence), Chart("harm", picture)],
        maths,
        [Door("relevance", "Play with it on the full page", link)],
    )


def _answer() -> Answer:
    eers = _eers(_ALIKE, tuple(RELEVANCE.positions))
    adapted, crowd = eers[RELEVANCE.positions.index(RELEVANCE.default)], eers[-1]
    reason = explained(
        "With nothing to adapt to, a few samples add only noise: the [equal error rate] goes from {} to {}. "
        "{} So how far to trust the samples should be learned from other users, as our [auto] method does."
    ).format(percent(crowd, 1), percent(adapted, 1), badge(SIMULATED))
    return Answer("helps" if adapted < crowd else "harms" if adapted > crowd else "same", reason)


STEP = Step(
    name="8",
    title="What if all users are alike?",
    words="The [relevance factor] r runs from trusting only the user's samples to trusting only the crowd. "
    "The green curve is for simulated users who differ: under the dashed line, adapting helps. The paper "
    "chose r\u00a0=\u00a01.",
    question=Question(
        "If all users were alike, what would adapting at r\u00a0=\u00a01 do?",
        {"helps": "It would still help", "same": "It would change nothing", "harms": "It would do harm"},
        _answer,
    ),
    controls=lambda: [replace(RELEVANCE, stops=())],
    scene=_scene,
    code=[simulate_population, adapt],
)
