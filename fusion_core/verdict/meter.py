"""How much speech a microphone has heard, and whether its level will do."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.samples import RATE
from fusion_core.verdict.recordings import Recording

Level = Literal["good", "quiet", "clipped"]

_BLOCK_SAMPLES = RATE // 50
_RECENT_SECONDS = 3
# Decibels under full scale that the loudest twentieth of the blocks must reach.
_QUIET_DB = -45
# Compression and resampling round off a clipped wave, so its top is not exactly 1.
_FULL_SCALE = 0.98
# A click or a plosive may touch full scale, and does no harm.
_CLIPPED_SHARE = 0.03


@dataclass(frozen=True)
class Reading:
    """`level` judges the whole recording, and `level_now` its last three seconds."""

    speech_seconds: float
    level: Level
    level_now: Level


def read_meter(samples: Floats) -> Reading:
    """Judge samples as the microphone gave them, with full scale at 1. Speech is what a verdict counts."""
    speech = Recording("", samples).speech_seconds
    return Reading(speech, _level(samples), _level(samples[-_RECENT_SECONDS * RATE :]))


def _level(samples: Floats) -> Level:
    blocks = samples[: len(samples) - len(samples) % _BLOCK_SAMPLES].reshape(-1, _BLOCK_SAMPLES)
    if not len(blocks) or np.percentile(blocks.std(axis=1), 95) < 10 ** (_QUIET_DB / 20):
        return "quiet"
    return "clipped" if (np.abs(blocks).max(axis=1) >= _FULL_SCALE).mean() > _CLIPPED_SHARE else "good"
