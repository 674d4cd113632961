"""PROSODY_SLOPE: intonation and rhythm, as n-grams of rises and falls in pitch and energy."""

from bisect import bisect_left
from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d

from fusion_core.models.ngram import ngrams
from fusion_core.systems.levels.speech import BackgroundSides, HeardSide
from fusion_core.systems.levels.subsystem import Subsystem, ngram_subsystem

# Edges between classes: of length in frames, and of steepness in log units a frame.
_LENGTHS = (2, 4, 8, 20)
_PITCH_STEEPNESS = (0.003, 0.008)
_ENERGY_STEEPNESS = (0.1, 0.3)


def train(background: BackgroundSides, *, seed: int) -> Subsystem:
    return ngram_subsystem(lambda speech: ngrams(slope_tokens(speech), longest=2), background, smoothing=2.0)


def slope_tokens(speech: HeardSide) -> list[str]:
    """One token for each stretch in which neither contour turns (P2's reference 23).

    "+2-0:1" is steeply rising pitch with gently falling energy, in the second class of length, and
    "unvoiced:4" is a long pause.
    """
    pitch, energy = gaussian_filter1d([speech.log_pitch, speech.log_energy], 1, order=1)
    states = np.where(speech.pitch > 0, 1 + 2 * (pitch > 0) + (energy > 0), 0)
    edges = [0, *np.flatnonzero(np.diff(states)) + 1, len(states)]
    tokens = []
    for start, end in pairwise(edges):
        shape = "unvoiced"
        if states[start]:
            shape = _slope_class(pitch[start:end].mean(), _PITCH_STEEPNESS)
            shape += _slope_class(energy[start:end].mean(), _ENERGY_STEEPNESS)
        tokens.append(f"{shape}:{bisect_left(_LENGTHS, end - start)}")
    return tokens


def _slope_class(slope: float, edges: tuple[float, ...]) -> str:
    return f"{'+' if slope > 0 else '-'}{bisect_left(edges, abs(slope))}"
