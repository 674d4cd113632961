"""WORD_NGM: idiolect, as n-grams of the words that a recogniser hears, mistakes and all."""

from fusion_core.models.ngram import ngrams
from fusion_core.systems.levels.speech import BackgroundSides
from fusion_core.systems.levels.subsystem import Subsystem, ngram_subsystem


def train(background: BackgroundSides, *, seed: int) -> Subsystem:
    return ngram_subsystem(lambda speech: ngrams(speech.words.labels, longest=2), background, smoothing=0.5)
