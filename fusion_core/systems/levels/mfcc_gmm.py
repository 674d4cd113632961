"""MFCC_GMM: the sound of the voice, as a GMM adapted from a universal background model."""

from fusion_core.systems.levels.speech import BackgroundSides
from fusion_core.systems.levels.subsystem import Subsystem, gmm_subsystem


def train(background: BackgroundSides, *, seed: int) -> Subsystem:
    mapped = background.feature_mapping
    return gmm_subsystem(lambda speech: mapped(speech.cepstra), background, centres=256, seed=seed)
