"""Which band to listen in. The wide one tells voices apart better, but only if every recording has it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.features import is_speech, mel_energies
from fusion_core.audio.handsets import through_gsm
from fusion_core.audio.samples import RATE
from fusion_core.models.svm import unit_length
from fusion_core.systems.supervector_system import TELEPHONE_BAND, WIDE_BAND, SupervectorSystem
from fusion_core.verdict.likeness import Evidence, Profile, Sample, hear_profile, hear_sample, weigh

WIDE, TELEPHONE = "wide", "telephone"
BANDS = {WIDE: WIDE_BAND, TELEPHONE: TELEPHONE_BAND}

# The top six mel bands span 5.2 to 7 kHz. Speech sampled at 11 kHz leaks at most -34 dB into the last.
_TOP_BANDS = 6
_FAINTEST_DB = 32.0
_STEEPEST_FALL_DB = 15.0
_LEAST_SWING_DB = 6.0
_LOOK_SECONDS = 30
# A rough format (8 bits, ADPCM) or hiss spoils the high frequencies first. It shows as a likeness this
# much lower in the wide band than in the telephone band, where it is still plausibly a client's.
_SPOILED_BY = 0.12
_PLAUSIBLE = 0.4


def has_wide_band(samples: Floats) -> bool:
    """Whether there is sound up to 7 kHz, and it comes and goes as speech does and hiss does not."""
    middle = max(0, len(samples) - _LOOK_SECONDS * RATE) // 2
    energies = mel_energies(samples[middle:][: _LOOK_SECONDS * RATE], WIDE_BAND.features)
    top = energies[:, -_TOP_BANDS:]
    levels = 10 * np.log10(np.column_stack([energies.mean(axis=1), top.mean(axis=1), top[:, -1]]))
    (_, quiet_top, _), (loud, loud_top, loud_last) = np.percentile(levels, [5, 98], axis=0)
    is_cut_off = loud_last < max(loud - _FAINTEST_DB, loud_top - _STEEPEST_FALL_DB)
    return bool(not is_cut_off and loud_top - quiet_top > _LEAST_SWING_DB and is_speech(energies).any())


@dataclass(frozen=True, eq=False)
class BandViews:
    """One recording, with its `Band.views` in each band that it has."""

    samples: Floats
    views: Mapping[str, Floats]


def band_views(samples: Floats) -> BandViews:
    bands = BANDS if has_wide_band(samples) else [TELEPHONE]
    return BandViews(samples, {band: BANDS[band].views([samples]) for band in bands})


def hear(systems: Mapping[str, SupervectorSystem], recordings: Sequence[BandViews]) -> dict[str, Sample]:
    """One speaker's recordings in each band that they all have."""
    return {band: hear_sample(systems[band], views) for band, views in _pooled(recordings)}


def profiles(
    systems: Mapping[str, SupervectorSystem], settling: Mapping[str, Floats], recordings: Sequence[BandViews]
) -> dict[str, Profile]:
    """An enrolment in each band that it has. `settling` is each band's `usual_settling`."""
    heard = {band: hear_profile(systems[band], views, settling[band]) for band, views in _pooled(recordings)}
    return heard | {TELEPHONE: _also_coded(heard[TELEPHONE], systems[TELEPHONE], recordings)}


def compare(
    enrolled: Mapping[str, Profile], test: Mapping[str, Sample], others: Sequence[Mapping[str, Sample]] = ()
) -> tuple[str, Evidence]:
    """The band to decide in, and the evidence there."""
    band = TELEPHONE
    if all(WIDE in heard for heard in (enrolled, test, *others)):
        wide, narrow = (weigh(enrolled[name], test[name]).likeness for name in (WIDE, TELEPHONE))
        band = TELEPHONE if narrow >= max(wide + _SPOILED_BY, _PLAUSIBLE) else WIDE
    return band, weigh(enrolled[band], test[band], [other[band] for other in others])


def _pooled(recordings: Sequence[BandViews]) -> Iterator[tuple[str, Floats]]:
    for band in BANDS:
        if all(band in recording.views for recording in recordings):
            yield band, np.concatenate([recording.views[band] for recording in recordings], axis=1)


def _also_coded(profile: Profile, system: SupervectorSystem, recordings: Sequence[BandViews]) -> Profile:
    """Narrow tests have often been through a codec, so the enrolment is heard through one as well."""
    share = max(_LOOK_SECONDS * RATE // len(recordings), 5 * RATE)
    coded = system.band.views([through_gsm(recording.samples[:share]) for recording in recordings])
    if not coded.size:
        return profile
    vectors = unit_length(profile.sample.vectors + system.vectors([coded])[:, 0])
    return replace(profile, sample=replace(profile.sample, vectors=vectors))
