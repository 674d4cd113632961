"""Noise behind a caller: adding babble, and judging how much noise a call has."""

from collections.abc import Sequence

import numpy as np

from fusion_core.arrays import Floats

# Even a steady talker pauses in about this share of the frames.
_PAUSE_SHARE = 0.1


def with_babble(samples: Floats, voices: Sequence[Floats], *, signal_to_noise_db: float, seed: int) -> Floats:
    """Speech with these voices behind it, equally loud, each looped from a random point.

    The ratio is that of the speech's power to the whole babble's, pauses included in both.
    """
    generator = np.random.default_rng(seed)
    babble = np.zeros_like(samples)
    for voice in voices:
        babble += np.resize(np.roll(voice, generator.integers(len(voice))), len(samples)) / voice.std()
    return samples + babble * (samples.std() / (babble.std() or 1) * 10 ** (-signal_to_noise_db / 20))


def estimated_snr(frame_powers: Floats) -> float:
    """The signal-to-noise ratio in dB, as the mean of (T,) powers over their level in the pauses.

    Babble has lulls of its own, so the estimate is rough, and higher than the true ratio.
    """
    return float(10 * np.log10(frame_powers.mean() / np.quantile(frame_powers, _PAUSE_SHARE)))
