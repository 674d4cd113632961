"""The third screen: checks are switched on one by one, and their scores add up."""

from collections.abc import Sequence

from markupsafe import Markup

from fusion_core.metrics.intervals import GAIN
from fusion_core.reporting.figures.base import IMPOSTOR
from fusion_core.teaching.call_centre import per_thousand
from fusion_core.teaching.tour_study import (
    QUIET,
    CallStudy,
    Change,
    tour_study,
)
from ui.deck.controls import Control, Slider
from ui.deck.step import Scene, Step, Text, View
from ui.figures.picture import Picture
from ui.text import signed
from ui.views.tour import findings
from ui.views.tour.bar_table import ALONE_COLOUR, FUSED_COLOUR, Bar, BarTable
from ui.views.tour.wording import CALLS, COUNTS, bold_if, from_to, on_calls

_CHECKS = {
    "WORD_NGM": "Favourite words",
    "PHONE_NGM": "Accent",
    "PHONE_SVM": "Accent, judged another way",
    "PROSODY_SLOPE": "Melody of speech",
    "PROSODY_GMM": "How high and how loud",
    "MFCC_SVM": "Sound of the voice, overall",
    "MFCC_GMM": "Sound of the voice, in detail",
}


def _switches() -> list[Control]:
    counts = range(1, len(tour_study()[QUIET].ladder) + 1)
    names = [f"{count} of {len(counts)}" for count in counts]
    slider = Slider("checks", "Checks switched on", counts, counts[-1], stops=counts, seconds=9, names=names)
    return [slider, CALLS]


def _fusion(view: View) -> Scene:
    study = tour_study()[view[CALLS.key]]

    def slide() -> Picture:
        title = f"Seven checks, alone and fused, {on_calls(view[CALLS.key])}"
        return _ladder(study, len(study.ladder)).slide(title, (ALONE_COLOUR, FUSED_COLOUR))

    return Scene(
        [
            Text("checks", lambda index: _ladder(study, index + 1).html(), slide),
            Text("sentence", lambda index: _ladder_sentence(list(study.ladder.values())[: index + 1])),
        ]
    )


def _ladder(study: CallStudy, count: int) -> BarTable:
    """With the `count` weakest checks switched on: their votes on one call, and their mistakes on all."""
    votes = study.votes[count - 1]
    rows: dict[str, list[Bar | str]] = {}
    for at, (system, rung) in enumerate(study.ladder.items()):
        rows[_CHECKS[system]] = [
            _points(votes[at]) if at < count else "",
            Bar(rung.before, ALONE_COLOUR),
            Bar.after(rung, FUSED_COLOUR) if 0 < at < count else "",
        ]
    off = list(rows)[count:]
    decision = "✓ let in" if sum(votes) >= 0 else "✕ locked out"
    rows["Fused: added up"] = [Markup("{} <b>{}</b>").format(_points(sum(votes)), decision), "", ""]
    columns = ("Score on one call", "Mistakes in 1,000, alone", "Mistakes when fused with those above")
    title = "The scores are for a genuine caller, picked to show a slip. Shorter bars are better."
    return BarTable(title, columns, rows, faded=off)


def _points(points: int) -> Markup:
    colour = ALONE_COLOUR if points >= 0 else IMPOSTOR.colour
    return Markup('<span class="points" style="--colour:{}">{}</span>').format(
        colour, signed(points, 0) if points else 0
    )


def _ladder_sentence(rungs: Sequence[Change]) -> Markup:
    if len(rungs) == 1:
        told = Markup("The weakest check alone makes {} mistakes in 1,000. Tossing a coin makes 500.")
        return told.format(per_thousand(rungs[0].before))
    *_, rung = weak = rungs[: findings.WEAK_CHECKS]
    pays = rung.outcome == GAIN
    told = Markup("{} The best of {} weak checks makes {} mistakes in 1,000, and fused they make {}.").format(
        bold_if(pays, "Fusion pays among weak checks." if pays else "No clear gain."),
        COUNTS[len(weak)],
        per_thousand(rung.before),
        bold_if(pays, str(per_thousand(rung.after))),
    )
    if len(rungs) > len(weak):
        adds = "still help" if rungs[-1].outcome == GAIN else "add little"
        told += Markup("<br>Once there is a good check, the weaker ones {}: {}.").format(
            adds, from_to(rungs[-1])
        )
    return told


FUSION = Step(
    "Fusion: several checks, one decision",
    "Seven checks each give the caller a score: plus for “the customer”, minus for “an impostor”. Better "
    "checks get more say. Fusion adds the scores up, so that one check's slip can be outvoted.",
    _fusion,
    _switches,
    layout="above",
)
