"""PROSODY_GMM: how high and how loud the voice is, and how fast both move, as an adapted GMM."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from fusion_core.arrays import Floats
from fusion_core.audio.features import slopes
from fusion_core.systems.levels.speech import BackgroundSides, HeardSide
from fusion_core.systems.levels.subsystem import Subsystem, gmm_subsystem

# Changes of log pitch in a frame beyond this are compressed: most are the tracker's octave jumps.
_USUAL_PITCH_CHANGE = 0.01
# A Gaussian window with this standard deviation, in frames, spans about a syllable.
_TREND_FRAMES = 5


def train(background: BackgroundSides, *, seed: int) -> Subsystem:
    return gmm_subsystem(prosodic_frames, background, centres=256, seed=seed)


def prosodic_frames(speech: HeardSide) -> Floats:
    """(voiced frames, 8): log pitch and log energy, their slopes, curvatures and slower trends."""
    voiced = speech.pitch > 0
    contours = np.column_stack([speech.log_pitch, speech.log_energy - speech.log_energy[voiced].mean()])
    trends = gaussian_filter1d(contours, _TREND_FRAMES, axis=0, order=1)
    frames = np.hstack([contours, slopes(contours), slopes(slopes(contours)), trends])
    frames[:, 2::2] = np.arcsinh(frames[:, 2::2] / _USUAL_PITCH_CHANGE)
    return frames[voiced].astype(np.float32)
