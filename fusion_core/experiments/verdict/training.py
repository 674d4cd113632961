"""Training the verdict's systems on few speakers, each of whom is made to stand for several."""

from collections.abc import Iterator, Sequence

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.samples import RATE, resample
from fusion_core.experiments.corpus.pieces import ENROLMENT_SECONDS, first_pieces, speaker_generator
from fusion_core.experiments.corpus.speakers import Speaker, Utterance
from fusion_core.experiments.runner import Runner
from fusion_core.systems.gmm_ubm import train_portable
from fusion_core.systems.prosody import PitchSystem, train_pitch_system, voiced_frames
from fusion_core.verdict.bands import BANDS, TELEPHONE
from fusion_core.verdict.hearing import usual_settling
from fusion_core.verdict.systems import BandSystems, VerdictSystems, train_band

# Speech played faster or slower has the pitch and the resonances of someone else, and counts as theirs.
SPEEDS = (0.88, 0.94, 1.0, 1.06, 1.12)
_SECONDS_A_SPEAKER = 60

Voices = Sequence[Sequence[Floats]]


def train_systems(speakers: Sequence[Speaker], runner: Runner, *, seed: int) -> VerdictSystems:
    """Their `settling` is left empty, since it must be measured on other speakers."""
    speech = runner.map(_some_speech, speakers, seed, description="Reading")
    trained = runner.map(_band_systems, list(BANDS), speech, seed, description="Training")
    bands = dict(zip(BANDS, trained, strict=True))
    return VerdictSystems(bands, {}, train_portable(speech, seed=seed), _pitch_system(speech, seed))


def measure_settling(systems: VerdictSystems, unheard: Sequence[Speaker]) -> dict[str, Floats]:
    """Each band's `usual_settling`, from the speech that these speakers would enrol with."""
    speech = [_first_speech(list(each.utterances), ENROLMENT_SECONDS) for each in unheard]
    return {name: usual_settling(band.supervectors, speech) for name, band in systems.bands.items()}


def _some_speech(speaker: Speaker, seed: int) -> list[Floats]:
    """From recordings in random order, so that it spans the speaker's sittings."""
    order = speaker_generator(speaker, seed).permutation(len(speaker.utterances))
    return _first_speech([speaker.utterances[place] for place in order], _SECONDS_A_SPEAKER)


def _first_speech(utterances: list[Utterance], seconds: float) -> list[Floats]:
    return [piece.samples for piece in first_pieces(utterances, seconds, [])[0]]


def _copies(speech: Voices, band: str, speeds: Sequence[float], seed: int) -> Iterator[tuple[int, Floats]]:
    """Each piece at each speed and in each of the band's conditions, with the number of its voice."""
    generator = np.random.default_rng(seed)
    for voice, (speaker, speed) in enumerate(np.ndindex(len(speech), len(speeds))):
        for piece in speech[speaker]:
            played = resample([piece], rate=round(RATE * speeds[speed]))
            yield from ((voice, copy) for copy in BANDS[band].copies(played, generator))


def _band_systems(name: str, speech: Voices, seed: int) -> BandSystems:
    band = BANDS[name]
    heard = ((voice, band.views([copy])) for voice, copy in _copies(speech, name, SPEEDS, seed))
    voices, segments = zip(*((voice, views) for voice, views in heard if views.size), strict=True)
    return train_band(band, segments, np.array(voices), usual=[band.views(own) for own in speech], seed=seed)


def _pitch_system(speech: Voices, seed: int) -> PitchSystem:
    heard = ((voice, voiced_frames(copy)) for voice, copy in _copies(speech, TELEPHONE, [1.0], seed))
    voices, stretches = zip(*heard, strict=True)
    return train_pitch_system(stretches, np.array(voices))
