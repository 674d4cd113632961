"""The table of subsystems. A row added here reaches the experiment, its tables and the pages.

Each has a module of its name in lower case, with `train(background, *, seed) -> Subsystem`. The modules are
imported only when trained, so that a page can list them without loading any signal processing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from fusion_core.systems.levels.speech import BackgroundSides
    from fusion_core.systems.levels.subsystem import Subsystem

LEVELS = {1: "Spectrum", 2: "Phones", 3: "Prosody", 4: "Words"}

Norm = Literal["none", "T", "ZT"]


class Entry(NamedTuple):
    """`paper_norm` is the score normalisation that P2 names. The rival gives ZT-norm to likelihood ratios."""

    level: int
    listens_to: str
    paper_norm: Norm = "none"
    rival_norm: Norm = "ZT"


SUBSYSTEMS = {
    "MFCC_GMM": Entry(1, "the timbre of each instant", paper_norm="T"),
    "MFCC_SVM": Entry(1, "the timbre of the whole call", rival_norm="none"),
    "PHONE_SVM": Entry(2, "the mix of speech sounds, against other people's", rival_norm="none"),
    "PHONE_NGM": Entry(2, "how likely each sound is from this user"),
    "PROSODY_SLOPE": Entry(3, "patterns of rises and falls"),
    "PROSODY_GMM": Entry(3, "pitch, loudness and how they move"),
    "WORD_NGM": Entry(4, "favourite words and word pairs"),
}


def train_subsystem(name: str, background: "BackgroundSides", *, seed: int) -> "Subsystem":
    """Train one of `SUBSYSTEMS` on the background speakers."""
    return import_module(f"{__package__}.{name.lower()}").train(background, seed=seed)
