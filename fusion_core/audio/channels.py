"""A recording's channels: mixing them into one, and noticing when they hold different speakers."""

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.samples import with_peak

# Long enough that neither the delay between two microphones nor an echo changes a stretch's level much.
_STRETCH_SECONDS = 0.05
# A channel's peak is the level that this many stretches reach, so that a click does not set it.
_PEAK_STRETCHES = 4
# Speech rises at least this far above its pauses. Hiss and hum do not.
_LEAST_SWING_DB = 15.0
# A channel this far under the loudest holds only leakage and the codec's noise.
_UNUSED_DB = 40.0
# Two microphones that hear one voice give about 0.95, and two people who talk at once about 0.25.
_ONE_VOICE_CORRELATION = 0.6


def mixed(samples: Floats) -> Floats:
    """The mean of (samples, channels). A channel wired in reverse is turned over, or it would cancel."""
    scaled = with_peak(samples)
    # Without their means: opposite offsets would pass for opposite wiring.
    scaled = scaled - scaled.mean(axis=0, dtype=float).astype(np.float32)
    products = scaled.T @ scaled
    with_loudest = products[products.diagonal().argmax()]
    return samples @ (np.where(with_loudest < 0, -1, 1) / len(products)).astype(np.float32)


def channel_levels(samples: Floats, rate: int) -> Floats:
    """(stretches, channels) the power of (samples, channels) in dB, twenty times a second."""
    length = round(_STRETCH_SECONDS * rate)
    count = len(samples) // length
    stretches = samples[: count * length].T.astype(float, order="C").reshape(samples.shape[1], count, length)
    return 10 * np.log10(stretches.var(axis=2).T + 1e-100)


def hold_different_speech(levels: Floats) -> bool:
    """Whether some two channels both hold speech, and do not rise and fall together."""
    if len(levels) < _PEAK_STRETCHES:
        return False
    peaks, pauses = np.sort(levels, axis=0)[-_PEAK_STRETCHES], np.percentile(levels, 10, axis=0)
    speaks = (peaks - pauses > _LEAST_SWING_DB) & (peaks > peaks.max() - _UNUSED_DB)
    amplitudes = 10 ** ((levels - peaks)[:, speaks].T / 20)
    return len(amplitudes) > 1 and bool(np.corrcoef(amplitudes).min() < _ONE_VOICE_CORRELATION)
