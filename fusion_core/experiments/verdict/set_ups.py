"""The conditions of the verdict's trials, and the groups of speakers who share them. All are simulated."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.degradation import in_random_room
from fusion_core.audio.handsets import HANDSETS, phone_line, through_gsm
from fusion_core.audio.samples import RATE, resample, with_peak
from fusion_core.experiments.corpus.pieces import Piece, SpeakerPieces, cut_speech
from fusion_core.experiments.corpus.speakers import Speaker
from fusion_core.verdict.bands import Sound

AS_RECORDED, ONE_ROOM, OTHER_ROOM, PHONE_LINE = (
    "as recorded",
    "all in one room",
    "test in another room",
    "test by phone line",
)
_GROUP_SIZE = 16
# A quiet 8-bit file uses about this many steps either side of zero, and a clipped one ends at this level.
_COARSE_STEPS, _CLIPPED_AT = 40, 0.15

Channel = Callable[[Floats, int, int], Floats]


def _unchanged(samples: Floats, room: int, speaker: int) -> Floats:
    return samples


def _one_room(samples: Floats, room: int, speaker: int) -> Floats:
    return in_random_room(samples, np.random.default_rng(room))


def _own_room(samples: Floats, room: int, speaker: int) -> Floats:
    return in_random_room(samples, np.random.default_rng([room, speaker]))


def _narrow_room(samples: Floats, room: int, speaker: int) -> Floats:
    narrow = resample([_one_room(samples, room + 1, speaker)], rate=RATE, new_rate=8000)
    return resample([narrow], rate=8000)


def _gsm(samples: Floats, room: int, speaker: int) -> Floats:
    return through_gsm(samples)


def _phone(samples: Floats, room: int, speaker: int) -> Floats:
    return phone_line(samples, list(HANDSETS)[(room + speaker) % len(HANDSETS)])


def _rough(samples: Floats, room: int, speaker: int) -> Floats:
    if speaker % 2:
        return (with_peak(samples) * _COARSE_STEPS).round() / _COARSE_STEPS
    return with_peak(samples).clip(-_CLIPPED_AT, _CLIPPED_AT)


# What the enrolment goes through, and what the tests do.
SET_UPS: dict[str, tuple[Channel, Channel]] = {
    AS_RECORDED: (_unchanged, _unchanged),
    ONE_ROOM: (_one_room, _one_room),
    "all in one room, 8 kHz": (_narrow_room, _narrow_room),
    OTHER_ROOM: (_unchanged, _own_room),
    "test clipped or in 8 bits": (_unchanged, _rough),
    "test as a GSM file": (_unchanged, _gsm),
    PHONE_LINE: (_unchanged, _phone),
}


def groups(speakers: Sequence[Speaker]) -> list[list[Speaker]]:
    """Groups that each share a simulated room, level in sex. Whatever their role, all enrol and test."""
    ordered = sorted((replace(each, role="development") for each in speakers), key=lambda each: each.sex)
    count = -(-len(ordered) // _GROUP_SIZE)
    return [ordered[first::count] for first in range(count)]


def usable_speech(group: Sequence[Speaker], seed: int) -> dict[Speaker, SpeakerPieces]:
    cut = {speaker: cut_speech(speaker, seed) for speaker in group}
    return {speaker: speech for speaker, speech in cut.items() if speech.enrolment and speech.tests}


def group_generator(group: Sequence[Speaker], seed: int) -> tuple[np.random.Generator, int]:
    """A group's own random numbers, and its room."""
    generator = np.random.default_rng([seed, *(ord(letter) for letter in group[0].id)])
    return generator, int(generator.integers(1 << 30))


def through(channel: Channel, pieces: Sequence[Piece], room: int, place: int) -> list[Sound]:
    """Pieces as they sound in the set-up of the speaker at this place in the group."""
    return [Sound(channel(piece.samples, room, place)) for piece in pieces]
