"""What P1's experiment learns from the background speakers, before any client enrols."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import TypeVar

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.features import speech_features
from fusion_core.audio.handsets import HANDSETS, phone_line
from fusion_core.audio.samples import seconds
from fusion_core.errors import InputError
from fusion_core.experiments.corpus.pieces import Piece, first_pieces
from fusion_core.experiments.corpus.speakers import Speaker
from fusion_core.experiments.corpus.stretches import Use
from fusion_core.experiments.runner import Runner
from fusion_core.models.gmm import Gmm, train_gmm
from fusion_core.systems.gmm_ubm import UBM_CENTRES, GmmUbm
from fusion_core.systems.supervector_system import SupervectorSystem, train_supervector_system
from fusion_core.systems.transformation import HandsetModel, train_handset_model

Item = TypeVar("Item")

MIN_BACKGROUND_SECONDS = 30
# These keep time and memory level on a corpus of any size.
_MAX_BACKGROUND_SPEAKERS = 200
_BACKGROUND_SECONDS, _SECONDS_A_SPEAKER = 6000, 60
_UBM_PIECES, _SAMPLE_PIECES, _COHORT_TESTS = 800, 160, 80


@dataclass(frozen=True, eq=False)
class SharedModels:
    """What all clients share. `cohort` holds the features of background tests, two utterances each."""

    gmm_ubm: GmmUbm
    handsets: list[HandsetModel]
    supervectors: SupervectorSystem
    cohort: list[list[Floats]]


def read_background(speakers: list[Speaker], runner: Runner, seed: int) -> list[list[Piece]]:
    """The pieces to train on, by speaker."""
    chosen = sorted(np.random.default_rng(seed).permutation(len(speakers))[:_MAX_BACKGROUND_SPEAKERS])
    each = min(_SECONDS_A_SPEAKER, _BACKGROUND_SECONDS / max(len(chosen), 1))
    by_speaker = []
    for pieces, problems in runner.map(
        _first_pieces, [speakers[index] for index in chosen], each, description="Reading background speech"
    ):
        runner.skip(*problems)
        if pieces:
            by_speaker.append(pieces)
    total = sum(seconds(piece.samples) for pieces in by_speaker for piece in pieces)
    if len(by_speaker) < 2 or total < MIN_BACKGROUND_SECONDS:
        raise InputError(
            f"The corpus has {total:.0f} s of speech from {len(by_speaker)} background speakers. The shared "
            f"models need {MIN_BACKGROUND_SECONDS} s from at least 2. Add speakers, or give more that role."
        )
    return by_speaker


def train_shared(speakers: list[Speaker], runner: Runner, seed: int) -> tuple[SharedModels, list[Use]]:
    """Train on the background speakers, and say which of their speech was used."""
    pieces = read_background(speakers, runner, seed)
    recordings = [[piece.samples for piece in own] for own in pieces]
    features = [list(map(speech_features, own)) for own in recordings]
    (ubm,) = runner.map(train_ubm, [features], seed, description="Training the background model")
    handsets = runner.map(
        _train_handset, list(HANDSETS), sample(recordings), ubm, seed, description="Learning handsets"
    )
    (supervectors,) = runner.map(_train_supervectors, [recordings], seed, description="Training supervectors")
    pairs = [[own[first : first + 2] for first in range(0, len(own), 2)] for own in features]
    shared = SharedModels(
        GmmUbm(ubm, sample(features)), handsets, supervectors, _in_turn(pairs)[:_COHORT_TESTS]
    )
    return shared, [piece.used("background", "background") for own in pieces for piece in own]


def train_ubm(speakers: list[list[Floats]], seed: int) -> Gmm:
    """A UBM from the features of each speaker's utterances."""
    return train_gmm(np.concatenate(_in_turn(speakers)[:_UBM_PIECES]), UBM_CENTRES, seed=seed)


def sample(speakers: list[list[Floats]]) -> list[Floats]:
    """The background utterances that set the priors, and from which the handsets are learned."""
    return _in_turn(speakers)[:_SAMPLE_PIECES]


def _in_turn(speakers: list[list[Item]]) -> list[Item]:
    """One from each speaker in turn, so that the first few hundred hold every voice."""
    return [item for turn in zip_longest(*speakers) for item in turn if item is not None]


def _first_pieces(speaker: Speaker, wanted_seconds: float) -> tuple[list[Piece], list[str]]:
    problems: list[str] = []
    return first_pieces(list(speaker.utterances), wanted_seconds, problems)[0], problems


def _train_handset(handset: str, recordings: list[Floats], ubm: Gmm, seed: int) -> HandsetModel:
    generator = np.random.default_rng(seed)
    heard = [speech_features(phone_line(samples, handset, seed=generator)) for samples in recordings]
    return train_handset_model(np.concatenate(heard), ubm, seed=seed)


def _train_supervectors(recordings: list[list[Floats]], seed: int) -> SupervectorSystem:
    return train_supervector_system(recordings, seed=seed)
