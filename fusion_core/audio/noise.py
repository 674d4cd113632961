"""Babble: other people talking near the caller."""

from collections.abc import Sequence

import numpy as np

from fusion_core.arrays import Floats


def with_babble(samples: Floats, voices: Sequence[Floats], *, signal_to_noise_db: float, seed: int) -> Floats:
    """Speech with these voices behind it, equally loud, each looped from a random point.

    The ratio is that of the speech's power to the whole babble's, pauses included in both.
    """
    generator = np.random.default_rng(seed)
    babble = np.zeros_like(samples)
    for voice in voices:
        babble += np.resize(np.roll(voice, generator.integers(len(voice))), len(samples)) / voice.std()
    return samples + babble * (samples.std() / (babble.std() or 1) * 10 ** (-signal_to_noise_db / 20))
