"""Ten simulated telephone handsets, and the real GSM 06.10 codec.

The handsets take their names and kinds from P1's Table 1. Their curves are invented, not measured: a band,
a tilt and a few resonances each, with the uneven saturation of a carbon button and the hiss of a radio link.
"""

import io
from dataclasses import dataclass

import numpy as np
import scipy.fft
import soundfile

from fusion_core.arrays import Floats
from fusion_core.audio.samples import RATE, resample, uninterrupted, with_peak
from fusion_core.errors import InputError

_GSM_RATE = 8000
_FILTER_TAIL = RATE // 20
# The filter holds a dozen copies of what it is given, so a long call goes through a minute at a time.
_MOST_AT_ONCE = 60 * RATE


@dataclass(frozen=True)
class Handset:
    """A filter, then saturation, then noise.

    Each resonance is (centre in Hz, gain in dB, width in octaves). `drive` is how hard speech at its
    usual level pushes into saturation: 0 is linear.
    """

    kind: str
    band_hz: tuple[float, float] | None = None
    tilt_db_per_octave: float = 0.0
    resonances: tuple[tuple[float, float, float], ...] = ()
    drive: float = 0.0
    signal_to_noise_db: float = np.inf

    def response_db(self, frequencies: Floats) -> Floats:
        """The filter's gain at these frequencies in Hz."""
        hz = np.maximum(frequencies, 20)
        gain = self.tilt_db_per_octave * np.log2(hz / 1000)
        if self.band_hz:
            low, high = self.band_hz
            gain -= 10 * np.log10((1 + (low / hz) ** 6) * (1 + (hz / high) ** 16))
        for centre, height, width in self.resonances:
            gain += height * np.exp(-0.5 * (np.log2(hz / centre) / width) ** 2)
        return gain


HANDSETS = {
    "cb1": Handset("carbon button", (260, 3500), 1.5, ((1700, 4, 0.40),), 0.15, 38),
    "cb2": Handset("carbon button", (240, 3400), 2.0, ((2300, 5, 0.30),), 0.20, 38),
    "cb3": Handset("carbon button", (420, 3000), 3.0, ((1300, 9, 0.22), (2500, 7, 0.15)), 0.70, 26),
    "cb4": Handset("carbon button", (360, 3200), 2.5, ((900, -4, 0.25), (1900, 8, 0.22)), 0.50, 30),
    "el1": Handset("electret", (180, 3700), 0.5, ((2800, 3, 0.35),), 0, 45),
    "el2": Handset("electret", (300, 3400), 2.5, ((2100, 5, 0.30),), 0, 40),
    "el3": Handset("electret", (340, 3100), -1.5, ((750, 6, 0.30), (2400, -5, 0.20)), 0, 36),
    "el4": Handset("electret", (230, 3600), 1.5, ((1200, -3, 0.35), (3000, 4, 0.20)), 0, 42),
    "pt1": Handset("cordless", (320, 3200), 1.0, ((1500, 4, 0.45),), 0.10, 25),
    "senh": Handset("enrolment microphone"),
}


def phone_line(samples: Floats, handset: str, *, seed: int | np.random.Generator = 0) -> Floats:
    """Speech through a simulated handset and then GSM, at the same rate and length. `seed` draws the hiss."""
    if handset not in HANDSETS:
        raise InputError(f"There is no handset named {handset!r}. Choose from: {', '.join(HANDSETS)}.")
    generator = np.random.default_rng(seed)
    parts = np.array_split(samples, 1 + len(samples) // _MOST_AT_ONCE)
    return np.concatenate(
        [through_gsm(through_handset(part, HANDSETS[handset], seed=generator)) for part in parts]
    )


def through_handset(samples: Floats, handset: Handset, *, seed: int | np.random.Generator = 0) -> Floats:
    """Speech through a handset alone. The result does not depend on the input's level."""
    size = scipy.fft.next_fast_len(len(samples) + _FILTER_TAIL, real=True)
    gain = 10 ** (handset.response_db(scipy.fft.rfftfreq(size, 1 / RATE).astype(np.float32)) / 20)
    sound = scipy.fft.irfft(scipy.fft.rfft(with_peak(samples), size) * gain, size)[: len(samples)]
    sound /= sound.std() or 1
    if handset.drive:
        # Carbon granules resist being packed more than being loosened, so the two half-waves differ.
        sound = np.tanh(handset.drive * (sound + 0.5))
        sound = (sound - sound.mean()) / (sound.std() or 1)
    noise = np.random.default_rng(seed).standard_normal(len(sound), np.float32)
    return with_peak(sound + 10 ** (-handset.signal_to_noise_db / 20) * noise)


@uninterrupted()
def through_gsm(samples: Floats) -> Floats:
    """Speech encoded and decoded by the GSM 06.10 full-rate codec, at the same rate and length."""
    narrow = with_peak(resample([samples], rate=RATE, new_rate=_GSM_RATE))
    file = io.BytesIO()
    soundfile.write(file, narrow, _GSM_RATE, format="WAV", subtype="GSM610")
    file.seek(0)
    decoded = soundfile.read(file, dtype="float32")[0]
    # The codec pads to whole frames; the extra sample covers an odd length.
    return resample([np.append(decoded, np.float32(0))], rate=_GSM_RATE)[: len(samples)]
