"""PHONE_NGM: pronunciation, as n-grams of the phones that a recogniser hears."""

import numpy as np

from fusion_core.models.ngram import ngrams
from fusion_core.systems.levels.speech import BackgroundSides, HeardSide
from fusion_core.systems.levels.subsystem import Subsystem, ngram_subsystem

# Edges between classes of length, in frames.
_LENGTHS = (6, 9, 13)


def train(background: BackgroundSides, *, seed: int) -> Subsystem:
    return ngram_subsystem(phone_bag, background, smoothing=2.0)


def phone_bag(speech: HeardSide) -> list[str]:
    """Phones, pairs of phones, and each phone again with its class of length ("AH:2")."""
    labels, spans = speech.phones.labels, speech.phones.spans
    lengths = np.searchsorted(_LENGTHS, spans[:, 1] - spans[:, 0])
    return ngrams(labels, longest=2) + [f"{label}:{n}" for label, n in zip(labels, lengths, strict=True)]
