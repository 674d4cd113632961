"""The fifth screen: a voice check and a clone detector, alone and fused."""

from markupsafe import Markup

from fusion_core.reporting.figures.base import IMPOSTOR
from fusion_core.teaching.call_centre import per_thousand
from fusion_core.teaching.cloned_voices import DETECTOR, OUR_FUSION, SIMPLE_FUSION, VOICE_CHECK
from ui.deck.controls import Control, Slider
from ui.deck.step import Scene, Step, Text, View
from ui.figures.clones import CLONE
from ui.views import cloned_voices
from ui.views.tour.bar_table import Bar, BarTable

_CLONE_WAYS = {
    VOICE_CHECK: "Voice check alone",
    DETECTOR: "Clone detector alone",
    SIMPLE_FUSION: "Fused by adding, as before",
    OUR_FUSION: "Fused better: both must pass",
}


def _clones(view: View) -> Scene:
    let_in = cloned_voices.let_in(view.sweep)

    def bars(index: int) -> BarTable:
        rows = {
            label: [
                Bar(let_in[way][index].impostor, IMPOSTOR.colour),
                Bar(let_in[way][index].spoof, CLONE.colour),
            ]
            for way, label in _CLONE_WAYS.items()
        }
        columns = ("Strangers, in their own voices", "Clones of the customer's voice")
        return BarTable(
            "Impostors let in, of 1,000 of each kind. Shorter is better.", columns, rows, longest=1
        )

    def told(index: int) -> Markup:
        voice, detector, fused = (let_in[way][index] for way in (VOICE_CHECK, DETECTOR, OUR_FUSION))
        return Markup(
            "Each has a blind spot: the voice check lets in {} clones, and the detector {} strangers. "
            "<b>Fused, those fall to {} and {}.</b><br>Every row locks out as many customers. The price of "
            "stopping the clones can be a few more strangers than the voice check alone lets in."
        ).format(*map(per_thousand, (voice.spoof, detector.impostor, fused.spoof, fused.impostor)))

    sentence = Text("sentence", told)
    note = Text("note", "These are clean recordings, and clones made in 2019. Expect worse from today's.")
    picture = Text(
        "clones",
        lambda index: bars(index).html(),
        lambda: bars(view.sweep.index).slide(
            f"Impostors let in of 1,000, with {view.sweep.value:g} customers in 1,000 locked out",
            (IMPOSTOR.colour, CLONE.colour),
        ),
    )
    return Scene([picture, sentence, note])


def _lockouts() -> list[Control]:
    return [
        Slider(
            cloned_voices.LOCKOUTS_KEY,
            cloned_voices.LOCKOUTS_LABEL,
            cloned_voices.lockout_counts(),
            cloned_voices.USUAL_LOCKOUTS,
            cloned_voices.LOCKOUTS_ENDS,
        )
    ]


CLONES = Step(
    "Cloned voices: where fusion pays most",
    "Software can now clone a voice. This screen is from a different test: other people, a newer and better "
    "voice check, and a detector that listens only for signs of cloning.",
    _clones,
    _lockouts,
    layout="above",
)
