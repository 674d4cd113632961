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
from ui.text import change
from ui.views.tour import findings
from ui.views.tour.bar_table import ALONE_COLOUR, FUSED_COLOUR, Bar, BarTable
from ui.views.tour.wording import KNOWN_CALLS, WAYS, from_to, rooms

_COLOURS = {FUSED: FUSED_COLOUR, ONE_ADAPTED: OURS, FUSED_ADAPTED: OURS}


def learning_bars() -> BarTable:
    """One check against fusing, learning and both, on each kind of call."""
    studies = tour_study().values()
    rows = {WAYS[ONE_CHECK]: [Bar(study.baseline, ALONE_COLOUR) for study in studies]}
    for way, colour in _COLOURS.items():
        changes = (study.ways[way] for study in studies)
        rows[WAYS[way]] = [Bar(each.after, colour, outcome=each.outcome) for each in changes]
    columns = ("Quiet rooms", "Noisy rooms: the same calls, amid chatter")
    return BarTable("Mistakes of each kind in 1,000 callers. Shorter is better.", columns, rows)


def _learning(_: View) -> Scene:
    studies, sentences = tour_study(), []
    for calls, study in sorted(studies.items(), key=lambda pair: pair[1].ways[ONE_ADAPTED].ratio.value):
        learning = study.ways[ONE_ADAPTED]
        told = (
            "<b>Learning pays {}</b>, {}." if learning.outcome == GAIN else "It brings no clear gain {}, {}."
        )
        sentences.append(Markup(told).format(rooms(calls), from_to(learning)))
    if all(study.fusing_once_adapted.outcome != GAIN for study in studies.values()):
        sentences.append(Markup("<br>One check that learns does about as well as seven."))
    sorting = " and ".join(
        f"{'no clear difference' if each.outcome == WITHIN_NOISE else change(each.ratio.value)} on {speech}"
        for speech, each in findings.sorting().items()
    )
    note = (
        "Sorted fusion, another idea, gives the most telling moments of a call more say. In a separate test "
        f"it made {sorting}."
    )
    sentence = Markup(" ").join(sentences)
    bars = learning_bars()
    picture = Text("ways", bars.html(), lambda: bars.slide("Mistakes in 1,000", OTHER_COLOURS[:2]))
    return Scene([picture, Text("sentence", sentence), Text("note", note)])


LEARNING = Step(
    "Learning each customer",
    "Some customers always score low, and some are easy to imitate. Adapted fusion learns that for each one. "
    f"It needs {KNOWN_CALLS}.",
    _learning,
    layout="above",
)
