"""A verdict, and P1's three scores, in words."""

from markupsafe import Markup

from fusion_core.reporting.figures.base import CLIENT, IMPOSTOR, LOOKS
from fusion_core.verdict.result import Verdict
from ui.text import signed

_REMEDIES_SHOWN = 3
MARKS = {
    "match": ("✓", CLIENT.colour),
    "unsure": ("?", LOOKS["equal"].colour),
    "no match": ("✕", IMPOSTOR.colour),
}


def verdict_card(verdict: Verdict) -> Markup:
    """The decision, its odds, and what would settle it, for `readout`."""
    mark, colour = MARKS[verdict.decision]
    remedies = " ".join(verdict.advice[:_REMEDIES_SHOWN])
    advice = Markup("<br><b>To settle it:</b> {}").format(remedies) if remedies else ""
    return Markup(
        '<div class="answer" style="border-color:{colour};border-left-width:6px">'
        '<b style="font-size:1.35em"><span aria-hidden="true" style="color:{colour}">{mark}</span> '
        "{decision}.</b> {explanation}{advice}{notes}</div>"
    ).format(
        colour=colour,
        mark=mark,
        decision=verdict.decision.capitalize(),
        explanation=verdict.explanation,
        advice=advice,
        notes=Markup("<small>{}</small>").format(" ".join(verdict.notes)) if verdict.notes else "",
    )


def fusion_sentence(prior_score: float, equal: float, fused: float) -> Markup:
    """What sorting does to this test at this prior."""
    return Markup(
        "At a prior of {}, sorting {} this caller's score from <b>{}</b> to <b>{}</b>. The verdict keeps "
        "to the enrolment's own prior."
    ).format(signed(prior_score), "lifts" if fused >= equal else "lowers", signed(equal), signed(fused))
