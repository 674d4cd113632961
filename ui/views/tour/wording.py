"""The tour's plain names, and the one way in which it prints a figure and a change."""

from decimal import Decimal
from pathlib import Path

from markupsafe import Markup

from fusion_core.metrics.intervals import GAIN
from fusion_core.reporting.templating import render
from fusion_core.settings import PAPER_SETTINGS
from fusion_core.teaching.call_centre import NO_CHECK, ONE_CHECK, per_thousand
from fusion_core.teaching.tour_study import FUSED, FUSED_ADAPTED, NOISY, ONE_ADAPTED, QUIET, Change
from ui.deck.controls import Choice
from ui.text import MEASURED, badge

CALLS = Choice("data", "Calls are mostly", {QUIET: "Quiet", NOISY: "Noisy"})
WAYS = {
    NO_CHECK: "No check at all",
    ONE_CHECK: "One good check",
    FUSED: "Seven checks fused",
    ONE_ADAPTED: "One check, learning the customer",
    FUSED_ADAPTED: "Seven fused, learning the customer",
}
COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven")
KNOWN_CALLS = (
    f"{PAPER_SETTINGS.client_samples} calls known to be theirs, and "
    f"{PAPER_SETTINGS.impostor_samples} recordings of other people"
)
_TEMPLATES = Path(__file__).with_name("templates")


def template(name: str, **values: object) -> Markup:
    return render(_TEMPLATES / f"{name}.html", measured=badge(MEASURED), **values)


def figure(amount: Decimal) -> str:
    """Every digit that the amount has, and no others."""
    return f"{amount.normalize():,f}"


def bold_if(is_sure: bool, text: str) -> Markup:
    return Markup("<b>{}</b>" if is_sure else "{}").format(text)


def from_to(change: Change) -> Markup:
    """In mistakes of a thousand. Only a significant gain is bold."""
    before, after = per_thousand(change.before), per_thousand(change.after)
    return bold_if(change.outcome == GAIN, f"from\xa0{before}\xa0to\xa0{after}")


def on_calls(*kinds: str) -> str:
    """Such as "on quiet and noisy calls"."""
    return f"on {' and '.join(kinds)} calls"
