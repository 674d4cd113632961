"""The pitch of a voice, by autocorrelation. It needs no library, and is good enough for averages."""

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from fusion_core.arrays import Floats
from fusion_core.audio.samples import RATE, with_peak

# Frames last 40 ms and start every 10 ms. They are heard up to 1.2 kHz, where the harmonics are plainest.
_FRAME, _HOP, _SIZE = 640, 160, 1024
_LOWEST_BIN, _HIGHEST_BIN = 4, 77
# The autocorrelation is taken at 4 kHz, so these lags span 62 to 444 Hz.
_LAG_RATE = 4000
_LAGS = np.arange(8, 67)
# A sound that repeats after one period also repeats after two, so each octave down must correlate better.
_OCTAVE_COST = 0.06
_BLOCK_FRAMES = 512


def pitch_track(samples: Floats) -> Floats:
    """(T, 3) for each frame: its pitch in octaves above 1 Hz, how periodic it is (up to 1), and its power."""
    frames = sliding_window_view(np.pad(with_peak(samples), (0, _FRAME)), _FRAME)[::_HOP]
    starts = range(0, len(frames), _BLOCK_FRAMES)
    return np.concatenate([_peaks(frames[start : start + _BLOCK_FRAMES]) for start in starts])


def _peaks(frames: Floats) -> Floats:
    window = np.hanning(_FRAME).astype(np.float32)
    products, taper = _autocorrelation(frames * window, _LOWEST_BIN), _autocorrelation(window, 0)
    power = products[:, 0] + 1e-12
    correlations = products[:, _LAGS] / power[:, None] * (taper[0] / taper[_LAGS])
    before, middle, after = correlations[:, :-2], correlations[:, 1:-1], correlations[:, 2:]
    is_peak = (middle > before) & (middle >= after)
    # A parabola through three lags places each peak between them.
    shifts = is_peak * (before - after) / (2 * np.minimum(before - 2 * middle + after, -1e-9))
    heights = is_peak * (middle - (before - after) * shifts / 4)
    rows, best = np.arange(len(frames)), (heights - _OCTAVE_COST * np.log2(_LAGS[1:-1])).argmax(axis=1)
    octaves = np.log2(_LAG_RATE / (_LAGS[1:-1][best] + shifts[rows, best]))
    return np.column_stack([octaves, heights[rows, best], power])


def _autocorrelation(frames: Floats, lowest_bin: int) -> Floats:
    spectra = np.abs(scipy.fft.rfft(frames, _SIZE)[..., :_HIGHEST_BIN]) ** 2
    spectra[..., :lowest_bin] = 0
    return scipy.fft.irfft(spectra, _SIZE * _LAG_RATE // RATE)
