"""What P1's experiment learns before any trial: the shared models, and each client's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.features import speech_features
from fusion_core.audio.handsets import HANDSETS, phone_line
from fusion_core.audio.samples import seconds
from fusion_core.errors import InputError
from fusion_core.experiments.corpus.pieces import Piece, cut_speech, first_pieces
from fusion_core.experiments.corpus.speakers import Speaker
from fusion_core.experiments.corpus.stretches import Use
from fusion_core.experiments.runner import Runner
from fusion_core.fusion.utterances import enrolment_prior
from fusion_core.models.gmm import Gmm, frame_log_likelihoods, train_gmm
from fusion_core.systems.supervector_system import Embedding, SupervectorSystem, train_supervector_system
from fusion_core.systems.transformation import HandsetModel, train_handset_model

CLIENT_CENTRES = 32
BACKGROUND_CENTRES = 64
# Plain EM on 20 s overfits. This much added variance gave equal weight its lowest development EER.
SMOOTHED_VARIANCE = 0.2
MIN_ENROLMENT_SECONDS = 5
MIN_BACKGROUND_SECONDS = 30

# These keep time and memory level on a corpus of any size.
_MAX_BACKGROUND_SPEAKERS = 200
_BACKGROUND_SECONDS, _SECONDS_A_SPEAKER = 6000, 60
_UBM_PIECES, _SAMPLE_PIECES = 800, 160


@dataclass(frozen=True, eq=False)
class Background:
    """The models that all clients share. `sample` is the features of utterances that set the priors."""

    ubm: Gmm
    sample: list[Floats]
    handsets: list[HandsetModel]
    best: SupervectorSystem

    def frame_scores(self, models: Sequence[Gmm], frames: Floats) -> Floats:
        """P1 eq. 2: (M, T) log-likelihood ratios of each model to the UBM."""
        return frame_log_likelihoods(models, frames) - self.ubm.log_likelihoods(frames)


@dataclass(frozen=True, eq=False)
class Voice:
    """A client's GMM, its prior, and the mean score that it gives to the client's own enrolment."""

    model: Gmm
    prior_score: float
    prior_variance: float
    client_mean: float


@dataclass(frozen=True, eq=False)
class Client:
    """An enrolled speaker: as P1 models them, the same with wider variances, and as our best system does."""

    speaker: Speaker
    paper: Voice
    smoothed: Voice
    embedding: Embedding
    has_other_chapter: bool
    uses: list[Use]


def train_background(speakers: list[Speaker], runner: Runner, seed: int) -> tuple[Background, list[Use]]:
    """Train on the background speakers, and say which of their speech was used."""
    chosen = sorted(np.random.default_rng(seed).permutation(len(speakers))[:_MAX_BACKGROUND_SPEAKERS])
    each = min(_SECONDS_A_SPEAKER, _BACKGROUND_SECONDS / max(len(chosen), 1))
    by_speaker = []
    for pieces, problems in runner.map(
        _first_pieces, [speakers[index] for index in chosen], each, description="Reading background speech"
    ):
        runner.skip(*problems)
        if pieces:
            by_speaker.append(pieces)
    # One piece from each speaker in turn, so that the first few hundred hold every voice.
    in_turn = [piece.samples for turn in zip_longest(*by_speaker) for piece in turn if piece]
    total = sum(map(seconds, in_turn))
    if len(by_speaker) < 2 or total < MIN_BACKGROUND_SECONDS:
        raise InputError(
            f"The corpus has {total:.0f} s of speech from {len(by_speaker)} background speakers. The shared "
            f"models need {MIN_BACKGROUND_SECONDS} s from at least 2. Add speakers, or give more that role."
        )
    sample = in_turn[:_SAMPLE_PIECES]
    (ubm,) = runner.map(
        _train_ubm, [in_turn[:_UBM_PIECES]], seed, description="Training the background model"
    )
    handsets = runner.map(_train_handset, list(HANDSETS), sample, ubm, seed, description="Learning handsets")
    recordings = [[piece.samples for piece in pieces] for pieces in by_speaker]
    (best,) = runner.map(_train_best, [recordings], seed, description="Training our best system")
    uses = [piece.used("background", "background") for pieces in by_speaker for piece in pieces]
    return Background(ubm, [speech_features(samples) for samples in sample], handsets, best), uses


def enrol_clients(speakers: list[Speaker], background: Background, runner: Runner, seed: int) -> list[Client]:
    """Those of the speakers who have speech enough to enrol and to test."""
    results = runner.map(_enrol, speakers, background, seed, description="Enrolling clients")
    runner.skip(*(problem for _, problems in results for problem in problems))
    return [client for client, _ in results if client]


def _first_pieces(speaker: Speaker, wanted_seconds: float) -> tuple[list[Piece], list[str]]:
    problems: list[str] = []
    return first_pieces(list(speaker.utterances), wanted_seconds, problems)[0], problems


def _train_ubm(recordings: list[Floats], seed: int) -> Gmm:
    return train_gmm(np.concatenate(list(map(speech_features, recordings))), BACKGROUND_CENTRES, seed=seed)


def _train_handset(handset: str, recordings: list[Floats], ubm: Gmm, seed: int) -> HandsetModel:
    generator = np.random.default_rng(seed)
    heard = [speech_features(phone_line(samples, handset, seed=generator)) for samples in recordings]
    return train_handset_model(np.concatenate(heard), ubm, seed=seed)


def _train_best(recordings: list[list[Floats]], seed: int) -> SupervectorSystem:
    return train_supervector_system(recordings, seed=seed)


def _enrol(speaker: Speaker, background: Background, seed: int) -> tuple[Client | None, list[str]]:
    speech = cut_speech(speaker, seed)
    recordings = [piece.samples for piece in speech.enrolment]
    if sum(map(seconds, recordings)) < MIN_ENROLMENT_SECONDS or not speech.tests:
        lack = f"Speaker {speaker.id} has too little speech to enrol and to test. A client needs about 30 s."
        return None, [*speech.problems, lack]
    utterances = [speech_features(samples) for samples in recordings]
    frames = np.concatenate(utterances)
    smoothed = train_gmm(frames, CLIENT_CENTRES, seed=seed, added_variance=SMOOTHED_VARIANCE)
    chapters = {piece.utterance.chapter for piece in speech.enrolment}
    client = Client(
        speaker,
        paper=_with_prior(train_gmm(frames, CLIENT_CENTRES, seed=seed), utterances, background),
        smoothed=_with_prior(smoothed, utterances, background),
        embedding=background.best.enrol(recordings),
        has_other_chapter=speech.tests[0][0].utterance.chapter not in chapters,
        uses=[piece.used(speaker.role, "enrolment") for piece in speech.enrolment],
    )
    return client, speech.problems


def _with_prior(model: Gmm, enrolment: list[Floats], background: Background) -> Voice:
    own, others = (
        [background.frame_scores([model], frames).mean() for frames in utterances]
        for utterances in (enrolment, background.sample)
    )
    return Voice(model, *enrolment_prior(own, others), client_mean=float(np.mean(own)))
