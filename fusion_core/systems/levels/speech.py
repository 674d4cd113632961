"""What the subsystems are given: one stretch of telephone speech, heard at four levels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.features import RICH_FEATURES, cepstra, is_speech, mel_energies
from fusion_core.audio.noise import estimated_snr
from fusion_core.errors import InputError
from fusion_core.systems.levels.recognisers import Tokens, recognise_phones, recognise_words, track_pitch

FEATURES = replace(RICH_FEATURES, with_energy=True)
_SPEECH_RANGE_DB = 40.0
_FEWEST_FRAMES = 10


@dataclass(frozen=True, eq=False)
class HeardSide:
    """`cepstra` (S, D) covers the speech frames. `pitch` (Hz, 0 if unvoiced) and `log_energy` cover all T."""

    cepstra: Floats
    pitch: Floats
    log_energy: Floats
    phones: Tokens
    words: Tokens

    @property
    def log_pitch(self) -> Floats:
        """(T,) with straight lines across the unvoiced stretches, so that it has a slope everywhere."""
        voiced = np.flatnonzero(self.pitch)
        return np.interp(np.arange(len(self.pitch)), voiced, np.log(self.pitch[voiced]))

    @property
    def quality(self) -> dict[str, float]:
        """What the audio alone says of how far to trust its scores. The ratio is in dB."""
        return {
            "speech_seconds": len(self.cepstra) * FEATURES.hop_seconds,
            "estimated_snr": estimated_snr(np.exp(self.log_energy)),
        }


@dataclass(frozen=True, eq=False)
class BackgroundSides:
    """All that a subsystem may learn from: other people's `speech`, and which of the `speakers` said each.

    `feature_mapping`, learned from the same speech, takes the handset out of any cepstra.
    """

    speech: Sequence[HeardSide]
    speakers: Sequence[str]
    feature_mapping: Callable[[Floats], Floats]


def listen(samples: Floats, *, name: str) -> HeardSide:
    """Run every front end on the same samples. Raises `InputError`, using `name`, if nobody speaks."""
    energies = mel_energies(samples, FEATURES)
    features = centred_cepstra(energies)
    # RAPT's frames are centred one step earlier than the filter bank's.
    pitch = track_pitch(samples)[1 : len(energies) + 1]
    if min(len(features), int(np.count_nonzero(pitch))) < _FEWEST_FRAMES:
        raise InputError(f"{name} holds no voiced speech. Replace or remove it.")
    log_energy = np.log(energies.sum(axis=1))[: len(pitch)]
    return HeardSide(features, pitch, log_energy, recognise_phones(samples), recognise_words(samples))


def centred_cepstra(energies: Floats) -> Floats:
    """(S, D) MFCCs of the speech frames less their mean, in half precision: a corpus has millions."""
    frames = cepstra(energies, FEATURES)[is_speech(energies, range_db=_SPEECH_RANGE_DB)]
    return (frames - frames.sum(axis=0) / max(len(frames), 1)).astype(np.float16)
