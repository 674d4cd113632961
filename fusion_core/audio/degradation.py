"""Random telephones and rooms, which show a model how one voice can vary.

The telephones are drawn afresh, so no model is trained on the ten handsets that it is tested through.
"""

import numpy as np
import scipy.fft

from fusion_core.arrays import Floats
from fusion_core.audio.handsets import Handset, through_gsm, through_handset
from fusion_core.audio.samples import RATE

_ECHO_SAMPLES = RATE // 2


def through_random_phone(samples: Floats, generator: np.random.Generator) -> Floats:
    """Speech through a handset of random band, colour, saturation and hiss, and then GSM."""
    handset = Handset(
        kind="random",
        band_hz=(generator.uniform(100, 450), generator.uniform(2900, 3900)),
        tilt_db_per_octave=generator.uniform(-3, 4),
        resonances=_resonances(generator, 500, 3300),
        drive=max(0.0, generator.uniform(-0.8, 0.8)),
        signal_to_noise_db=generator.uniform(22, 45),
    )
    return through_gsm(through_handset(samples, handset, seed=generator))


def in_random_room(samples: Floats, generator: np.random.Generator) -> Floats:
    """Speech with a random echo (half the time), background noise and microphone.

    Generators in the same state give the same set-up, whatever the speech.
    """
    microphone = Handset(
        kind="random",
        tilt_db_per_octave=generator.normal(0, 1),
        resonances=_resonances(generator, 100, 7000),
        signal_to_noise_db=generator.uniform(30, 70),
    )
    response = _echo(generator) * (generator.random() < 0.5)
    response[0] = 1
    noise_db, noise_tilt = generator.uniform(12, 45), generator.uniform(-6, 0)

    size = scipy.fft.next_fast_len(len(samples) + _ECHO_SAMPLES, real=True)
    sound = scipy.fft.irfft(scipy.fft.rfft(samples, size) * scipy.fft.rfft(response, size), size)
    hiss = generator.standard_normal(len(samples), np.float32)
    noise = through_handset(hiss, Handset("noise", tilt_db_per_octave=noise_tilt))
    sound = sound[: len(samples)] + noise * (sound.std() / noise.std() * 10 ** (-noise_db / 20))
    return through_handset(sound.astype(np.float32), microphone, seed=generator)


def _resonances(
    generator: np.random.Generator, low_hz: float, high_hz: float
) -> tuple[tuple[float, float, float], ...]:
    return tuple(
        (
            low_hz * (high_hz / low_hz) ** generator.random(),
            generator.normal(0, 5),
            generator.uniform(0.15, 0.5),
        )
        for _ in range(3)
    )


def _echo(generator: np.random.Generator) -> Floats:
    """Noise that dies by 60 dB in 0.1 to 0.6 s, with up to as much energy as the direct sound."""
    decay = 10 ** (-3 * np.arange(_ECHO_SAMPLES) / RATE / generator.uniform(0.1, 0.6))
    echo = generator.standard_normal(_ECHO_SAMPLES) * decay
    return (echo / np.linalg.norm(echo) * 10 ** (-generator.uniform(0, 15) / 20)).astype(np.float32)
