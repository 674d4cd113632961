"""Numbers and users' own words, made ready for the screen."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from fusion_core.reporting.templating import render

PAPER = "reported in the paper"
MEASURED = "measured here"
SIMULATED = "simulated"
_SYSTEM_LABELS = {
    "MFCC_GMM": "Spectrum (GMM)",
    "MFCC_SVM": "Spectrum (SVM)",
    "PHONE_SVM": "Phones (SVM)",
    "PHONE_NGM": "Phones (n-gram)",
    "PROSODY_SLOPE": "Prosody (slopes)",
    "PROSODY_GMM": "Prosody (GMM)",
    "WORD_NGM": "Words (n-gram)",
}
_TILES = Path(__file__).with_name("tiles.html")


def percent(rate: float, digits: int = 2) -> str:
    return f"{rate:.{digits}%}"


def signed(value: float, digits: int = 2) -> str:
    """A number with its sign, and a true minus."""
    return f"{round(value, digits) + 0.0:+.{digits}f}".replace("-", "−")


def change(ratio: float) -> str:
    """A ratio of error rates in plain words."""
    if math.isinf(ratio):
        return "more errors"
    amount = f"{abs(ratio - 1):.0%}" if abs(ratio - 1) >= 0.005 else "slightly"
    return f"{amount} {'fewer' if ratio < 1 else 'more'} errors"


def system_label(name: str) -> str:
    """One of P2's seven systems in plain words. Any other keeps its name."""
    return _SYSTEM_LABELS.get(name, name)


def with_system_labels(text: str) -> str:
    """The same for every such name in a text, unless it is that of a file."""
    return re.sub(r"\b[A-Z]+_[A-Z]+\b(?!\.\w)", lambda match: system_label(match[0]), text)


def plain(text: str) -> str:
    """Text that stays text in Streamlit's Markdown: labels, captions and messages."""
    # Streamlit finds its shortcodes and links after it has read the escapes; a word joiner breaks them.
    unlinked = re.sub(r"(:|@|www)(?=\S)", "\\1\u2060", text)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", unlinked)


@dataclass(frozen=True)
class Tile:
    """One number, with its name above it and a few words below."""

    label: str
    value: str
    note: str = ""
    colour: str = "transparent"


def tiles(items: Iterable[Tile]) -> Markup:
    """A row of numbers, for `readout`."""
    return render(_TILES, tiles=items)


def badge(source: str) -> Markup:
    """The mark that says where numbers come from: `PAPER`, `MEASURED` or `SIMULATED`."""
    return Markup('<span class="source">{}</span>').format(source)
