"""The speech of P1's trials: each client enrols on clean speech, and each test goes down every phone line."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.features import speech_features
from fusion_core.audio.handsets import HANDSETS, phone_line
from fusion_core.audio.samples import seconds
from fusion_core.experiments.corpus.pieces import Piece, cut_speech, speaker_generator
from fusion_core.experiments.corpus.speakers import Speaker
from fusion_core.experiments.corpus.stretches import Use
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.sorted.models import SharedModels
from fusion_core.models.gmm import Gmm, train_gmm
from fusion_core.systems.supervector_system import Embedding
from fusion_core.systems.transformation import identify_handset

CLIENT_CENTRES = 32
MIN_ENROLMENT_SECONDS = 5


@dataclass(frozen=True, eq=False)
class ClientEnrolment:
    """The features of each clean utterance, the GMM that P1 fits to them, and their supervectors."""

    features: list[Floats]
    gmm: Gmm
    embedding: Embedding


@dataclass(frozen=True, eq=False)
class HandsetCall:
    """A test through one handset: both utterances' features, and the handset that it was taken for."""

    features: list[Floats]
    taken_for: int
    embedding: Embedding


@dataclass(frozen=True, eq=False)
class HeardTest:
    """Two utterances, as a call through each handset."""

    calls: list[HandsetCall]
    is_one_recording: bool
    is_other_chapter: bool


@dataclass(frozen=True, eq=False)
class HeardSpeaker:
    """An impostor has no enrolment."""

    id: str
    enrolment: ClientEnrolment | None
    tests: list[HeardTest]
    uses: list[Use]


def hear_speakers(
    speakers: list[Speaker], shared: SharedModels, runner: Runner, seed: int
) -> list[HeardSpeaker]:
    """Those of the speakers who have speech enough for their role."""
    results = runner.map(_hear, speakers, shared, seed, description="Calling through ten handsets")
    runner.skip(*(problem for _, problems in results for problem in problems))
    return [heard for heard, _ in results if heard]


def _hear(speaker: Speaker, shared: SharedModels, seed: int) -> tuple[HeardSpeaker | None, list[str]]:
    speech, is_client = cut_speech(speaker, seed, apart=True), speaker.role != "impostor"
    recordings = [piece.samples for piece in speech.enrolment]
    if not speech.tests or (is_client and sum(map(seconds, recordings)) < MIN_ENROLMENT_SECONDS):
        lack = f"Speaker {speaker.id} has too little speech. A client needs about 30 s, and an impostor 6 s."
        return None, [*speech.problems, lack]
    generator = speaker_generator(speaker, seed)
    enrolled_in = {piece.utterance.chapter for piece in speech.enrolment}
    tests = [
        HeardTest(
            [_call(pair, handset, shared, generator) for handset in HANDSETS],
            is_one_recording=pair[0].utterance == pair[1].utterance,
            is_other_chapter=enrolled_in.isdisjoint(piece.utterance.chapter for piece in pair),
        )
        for pair in speech.tests
    ]
    uses = [piece.used(speaker.role, "enrolment") for piece in speech.enrolment]
    for number, pair in enumerate(speech.tests, start=1):
        uses += [piece.used(speaker.role, f"test {number}") for piece in pair]
    enrolment = _enrolment(recordings, shared, seed) if is_client else None
    return HeardSpeaker(speaker.id, enrolment, tests, uses), speech.problems


def _enrolment(recordings: list[Floats], shared: SharedModels, seed: int) -> ClientEnrolment:
    features = list(map(speech_features, recordings))
    gmm = train_gmm(np.concatenate(features), CLIENT_CENTRES, seed=seed)
    return ClientEnrolment(features, gmm, shared.supervectors.enrol(recordings))


def _call(
    pair: Sequence[Piece], handset: str, shared: SharedModels, generator: np.random.Generator
) -> HandsetCall:
    recordings = [phone_line(piece.samples, handset, seed=generator) for piece in pair]
    features = list(map(speech_features, recordings))
    taken_for = identify_handset(shared.handsets, np.concatenate(features))
    return HandsetCall(features, taken_for, shared.supervectors.embed(recordings))
