"""The fourth screen: what learning each customer adds, and what it needs."""

from markupsafe import Markup

from fusion_core.metrics.intervals import GAIN, WITHIN_NOISE
from fusion_core.reporting.figures.base import OTHER_COLOURS, OURS
from fusion_core.teaching.call_centre import ONE_CHECK
from fusion_core.teaching.tour_study import (
    FUSED,
    FUSED_ADAPTED,
    ONE_ADAPTED,
    tour_study,
)
from ui.deck.step import Scene, Step, Text, View
from ui.views.tour import findings
from ui.views.tour.bar_table import ALONE_COLOUR, FUSED_COLOUR, Bar, BarTable
from ui.views.tour.wording import KNOWN_CALLS, WAYS, from_to, on_calls

_COLOURS = {FUSED: FUSED_COLOUR, ONE_ADAPTED: OURS, FUSED_ADAPTED: OURS}


def learning_bars() -> BarTable:
    """One check against fusing, learning and both, on each kind of call."""
    studies = tour_study().values()
    rows = {WAYS[ONE_CHECK]: [Bar(study.baseline, ALONE_COLOUR) for study in studies]}
    for way, colour in _COLOURS.items():
        changes = (study.ways[way] for study in studies)
        rows[WAYS[way]] = [Bar.after(each, colour) for each in changes]
    columns = ("Quiet calls", "Noisy calls: the same, amid chatter")
    return BarTable("Mistakes of each kind in 1,000 callers. Shorter is better.", columns, rows)


def _sorting_note() -> str:
    results = []
    for speech, change in findings.sorting().items():
        moved = f"took mistakes {from_to(change).striptags()}"
        results.append(f"{'made no clear change' if change.outcome == WITHIN_NOISE else moved} on {speech}")
    return (
        "A related idea, sorted fusion, combines two sentences from one caller and gives their most "
        f"distinctive sounds more say. In other tests it {', and '.join(results)}."
    )


def _learning(_: View) -> Scene:
    studies, sentences = tour_study(), []
    for calls, study in sorted(studies.items(), key=lambda pair: pair[1].ways[ONE_ADAPTED].ratio.value):
        learning = study.ways[ONE_ADAPTED]
        told = (
            "<b>Learning pays {}</b>, {}." if learning.outcome == GAIN else "It brings no clear gain {}, {}."
        )
        sentences.append(Markup(told).format(on_calls(calls), from_to(learning)))
    if all(study.fusing_once_adapted.outcome != GAIN for study in studies.values()):
        sentences.append(Markup("<br>One check that learns does about as well as seven."))
    sentence = Markup(" ").join(sentences)
    bars = learning_bars()
    picture = Text("ways", bars.html(), lambda: bars.slide("Mistakes in 1,000", OTHER_COLOURS[:2]))
    return Scene([picture, Text("sentence", sentence), Text("note", _sorting_note())])


LEARNING = Step(
    "Learning each customer",
    "Some customers always score low, and some are easy to imitate. One check can learn that for each "
    f"customer, and so can a fusion (“adapted fusion”). It needs {KNOWN_CALLS}.",
    _learning,
    layout="above",
)
