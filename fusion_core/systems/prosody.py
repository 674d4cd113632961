"""The pitch system: how high a voice is, how far and how fast it moves, and how clear it is.

It tells voices apart poorly, but a microphone or a phone line hardly changes it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fusion_core.arrays import Floats, Integers
from fusion_core.audio.pitch import pitch_track
from fusion_core.models.plda import Plda, train_plda

_LEAST_PERIODIC = 0.7
# Quieter frames, as a share of the loud ones' power, are more likely a hum than a voice.
_LEAST_POWER = 0.01
_FEWEST_FRAMES = 5


def voiced_frames(samples: Floats) -> Floats:
    """(T, 2) the pitch and periodicity of the voiced frames or, in a whisper, of the likeliest few."""
    track = pitch_track(samples)
    periodicity = track[:, 1] * (track[:, 2] >= _LEAST_POWER * np.percentile(track[:, 2], 97))
    return track[periodicity >= min(_LEAST_PERIODIC, np.sort(periodicity)[-_FEWEST_FRAMES]), :2]


@dataclass(frozen=True, eq=False)
class PitchSystem:
    """`scales` bring the measures of a voice to one size."""

    scales: Floats
    plda: Plda

    def point(self, voiced: Floats) -> Floats:
        """For `plda.llr`, from `voiced_frames`."""
        return self.plda.points(_measures(voiced) / self.scales)


def train_pitch_system(stretches: Sequence[Floats], speakers: Integers) -> PitchSystem:
    """Learn from the `voiced_frames` of short stretches, several a speaker."""
    measures = np.stack([_measures(voiced) for voiced in stretches])
    scales = measures.std(axis=0)
    return PitchSystem(scales, train_plda(measures / scales, speakers))


def _measures(voiced: Floats) -> Floats:
    octaves, periodicity = voiced.T
    step = np.log(np.median(np.abs(np.diff(octaves))) + 1e-3)
    return np.array([*np.percentile(octaves, [15, 50, 85]), step, periodicity.mean()])
