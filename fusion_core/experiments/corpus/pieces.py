"""Sentence-sized pieces of speech: which of them enrol a speaker and which test them (P1 section 4).

P1's sentences last about 3 s, so longer recordings are cut into pieces of about that length.
"""

import math
import zlib
from collections import deque
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.features import speech_features
from fusion_core.audio.samples import seconds
from fusion_core.experiments.corpus.speakers import Speaker, Utterance, decoded
from fusion_core.experiments.corpus.stretches import Stretch, cut

PIECE_SECONDS = 3.0
ENROLMENT_SECONDS = 20.0
TESTS_PER_CLIENT = 8
TESTS_PER_IMPOSTOR = 2
_MOST_FOR_ENROLMENT = 2 / 3
_MIN_SPEECH_FRAMES = 50


@dataclass(frozen=True, eq=False)
class Piece(Stretch):
    """A stretch of about a sentence, with its clean samples."""

    samples: Floats = field(kw_only=True)


Pair = tuple[Piece, Piece]


@dataclass(frozen=True, eq=False)
class SpeakerPieces:
    """A speaker's enrolment pieces, their tests of two pieces, and the recordings that could not be read."""

    enrolment: list[Piece]
    tests: list[Pair]
    problems: list[str]


def speaker_generator(speaker: Speaker, seed: int) -> np.random.Generator:
    """Random numbers of the speaker's own, so that no result depends on who else is in the corpus."""
    return np.random.default_rng([seed, zlib.crc32(speaker.id.encode(errors="replace"))])


def cut_speech(speaker: Speaker, seed: int, *, apart: bool = False) -> SpeakerPieces:
    """A speaker's part in the trials. An impostor has tests only.

    A client's tests come from another chapter than the enrolment's if there is one, else from other
    recordings, and only as a last resort from the rest of the recording that enrolled them. A test is two
    consecutive pieces or, with `apart`, pieces of two different recordings wherever the speaker has them.
    """
    problems: list[str] = []
    generator = speaker_generator(speaker, seed)

    def tests(count: int, *sources: list[Utterance]) -> list[Pair]:
        pairings = (_pairs_apart, _consecutive_pairs) if apart else (_consecutive_pairs,)
        attempts = (pair(source, count, generator, problems) for pair in pairings for source in sources)
        return next(filter(None, attempts), [])

    if speaker.role == "impostor":
        return SpeakerPieces([], tests(TESTS_PER_IMPOSTOR, list(speaker.utterances)), problems)

    wanted = min(ENROLMENT_SECONDS, _MOST_FOR_ENROLMENT * speaker.seconds)
    long_enough = (
        chapter
        for chapter in speaker.chapters.values()
        if sum(utterance.seconds for utterance in chapter) >= wanted
    )
    enrolment, rest = first_pieces(next(long_enough, list(speaker.utterances)), wanted, problems)
    used = {piece.utterance for piece in enrolment}
    chapters = {utterance.chapter for utterance in used}
    unused = [utterance for utterance in speaker.utterances if utterance not in used]
    elsewhere = [utterance for utterance in unused if utterance.chapter not in chapters]
    pairs = tests(TESTS_PER_CLIENT, elsewhere, unused) or _pairs(rest, TESTS_PER_CLIENT)
    return SpeakerPieces(enrolment, pairs, problems)


def first_pieces(
    utterances: list[Utterance], wanted_seconds: float, problems: list[str]
) -> tuple[list[Piece], list[Piece]]:
    """Pieces in order until they last `wanted_seconds`, and what is left of the last recording."""
    taken: list[Piece] = []
    for utterance, samples in decoded(utterances, problems):
        pieces = _pieces(utterance, samples, problems)
        while pieces:
            taken.append(pieces.pop(0))
            if sum(seconds(piece.samples) for piece in taken) >= wanted_seconds:
                return taken, pieces
    return taken, []


def _pairs_apart(
    utterances: list[Utterance], count: int, generator: np.random.Generator, problems: list[str]
) -> list[Pair]:
    """Up to `count` tests of two different recordings each, spread over as many recordings as possible."""
    shuffled = [utterances[index] for index in generator.permutation(len(utterances))]
    usable = filter(None, (_pieces(*recording, problems) for recording in decoded(shuffled, problems)))
    # One call is one sitting, so recordings of the same chapter are paired first.
    recordings = deque(sorted(islice(usable, 2 * count), key=lambda pieces: pieces[0].utterance.chapter))
    pairs: list[Pair] = []
    while len(recordings) > 1 and len(pairs) < count:
        first, second = recordings.popleft(), recordings.popleft()
        pairs.append((first.pop(0), second.pop(0)))
        recordings += filter(None, (first, second))
    return pairs


def _consecutive_pairs(
    utterances: list[Utterance], count: int, generator: np.random.Generator, problems: list[str]
) -> list[Pair]:
    """Up to `count` tests, spread over as many of the recordings as possible."""
    pieces: list[Piece] = []
    shuffled = [utterances[index] for index in generator.permutation(len(utterances))]
    for utterance, samples in decoded(shuffled, problems):
        pieces += _pieces(utterance, samples, problems)[: 2 * math.ceil(count / len(utterances))]
        if len(pieces) >= 2 * count:
            break
    return _pairs(pieces, count)


def _pairs(pieces: list[Piece], count: int) -> list[Pair]:
    if len(pieces) == 1:
        # P1's footnote allows one utterance to be cut in two.
        (whole,) = pieces
        pieces = [
            Piece(whole.utterance, 2 * whole.part + half, 2 * whole.parts, samples=samples)
            for half, samples in enumerate(np.array_split(whole.samples, 2))
        ]
    return list(zip(pieces[::2], pieces[1::2], strict=False))[:count]


def _pieces(utterance: Utterance, samples: Floats, problems: list[str]) -> list[Piece]:
    """Equal parts of about `PIECE_SECONDS`, without those that are mostly pause."""
    count = max(1, round(seconds(samples) / PIECE_SECONDS))
    parts = (
        Piece(utterance, each.part, count, samples=each.within(samples)) for each in cut(utterance, count)
    )
    pieces = [piece for piece in parts if len(speech_features(piece.samples)) >= _MIN_SPEECH_FRAMES]
    if not pieces:
        problems.append(f"{utterance.name} holds too little speech. Replace it with a whole sentence.")
    return pieces
