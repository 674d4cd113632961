"""The two bands that the verdict listens in. The wide one tells voices apart better, if it is there."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.degradation import in_random_room, through_random_phone
from fusion_core.audio.features import is_speech, mel_energies
from fusion_core.audio.samples import RATE
from fusion_core.systems.gmm_ubm import centred_features
from fusion_core.systems.prosody import voiced_frames
from fusion_core.systems.supervector_system import TELEPHONE_BAND, Band, band_features
from fusion_core.systems.supervectors import SpaceSettings

WIDE, TELEPHONE = "wide", "telephone"
# A single sentence is served better by lighter smoothing and gentler compensation than a long call is.
_SHORT_SPEECH = SpaceSettings(relevance_factor=4, nuisance_directions=120, variance_floor=4)
BANDS = {
    WIDE: Band(band_features(33, 56, 7000), 18, ((in_random_room,),) * 2, _SHORT_SPEECH),
    TELEPHONE: replace(
        TELEPHONE_BAND,
        degradations=((through_random_phone,), (in_random_room, through_random_phone)),
        space=_SHORT_SPEECH,
    ),
}

# Of the wide band's mel bands, the top six span 5.2 to 7 kHz, and the first 40 end near 3.5 kHz.
_TELLING_BANDS = {WIDE: slice(-6, None), TELEPHONE: slice(40)}
# Speech sampled at 11 kHz leaks at most -34 dB into the last mel band.
_FAINTEST_DB = 32.0
_STEEPEST_FALL_DB = 15.0
_LEAST_SWING_DB = 6.0
_LOOK_SECONDS = 30


@dataclass(frozen=True, eq=False)
class Sound:
    """One recording, and what each system takes from it. Each part is worked out when it is first needed."""

    samples: Floats
    _views: dict[str, Floats] = field(default_factory=dict, init=False)

    def views(self, band: str) -> Floats:
        """Its `Band.views`."""
        if band not in self._views:
            self._views[band] = BANDS[band].views([self.samples])
        return self._views[band]

    @cached_property
    def paper_features(self) -> Floats:
        return centred_features(self.samples)

    @cached_property
    def voiced(self) -> Floats:
        return voiced_frames(self.samples)

    @cached_property
    def clarity_db(self) -> dict[str, float]:
        """How far the loud frames stand above the quiet ones in each band. Noise and echo lower it."""
        levels = {band: _quiet_and_loud(self._energies[:, some]) for band, some in _TELLING_BANDS.items()}
        return {band: loud - quiet for band, (quiet, loud) in levels.items()}

    @cached_property
    def is_wide(self) -> bool:
        """Whether there is sound up to 7 kHz, and it comes and goes as speech does and hiss does not."""
        parts = (slice(None), _TELLING_BANDS[WIDE], slice(-1, None))
        whole, top, last = (_quiet_and_loud(self._energies[:, some])[1] for some in parts)
        is_cut_off = last < max(whole - _FAINTEST_DB, top - _STEEPEST_FALL_DB)
        swings = self.clarity_db[WIDE] > _LEAST_SWING_DB
        return bool(not is_cut_off and swings and is_speech(self._energies).any())

    @cached_property
    def _energies(self) -> Floats:
        middle = max(0, len(self.samples) - _LOOK_SECONDS * RATE) // 2
        return mel_energies(self.samples[middle:][: _LOOK_SECONDS * RATE], BANDS[WIDE].features)


def _quiet_and_loud(energies: Floats) -> list[float]:
    return np.percentile(10 * np.log10(energies.mean(axis=1)), [5, 98]).tolist()
