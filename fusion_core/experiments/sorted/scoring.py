"""The trials of P1's experiment: each test goes down each phone line, and every system scores it.

Arrays of scores are (H, N): handsets by trials.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fusion_core.arrays import Booleans, Floats
from fusion_core.audio.features import speech_features
from fusion_core.audio.handsets import HANDSETS, phone_line
from fusion_core.experiments.corpus.pieces import (
    TESTS_PER_IMPOSTOR,
    Piece,
    cut_speech,
    speaker_generator,
)
from fusion_core.experiments.corpus.speakers import Speaker
from fusion_core.experiments.corpus.stretches import Use
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.sorted.models import Background, Client, Voice
from fusion_core.experiments.sorted_results import (
    BEST,
    LOW_PRIOR,
    PRIOR_ADAPTATION,
    SMOOTHED,
    SORTED_LOW_PRIOR,
    UNTRANSFORMED,
    WEIGHTED,
)
from fusion_core.fusion.prior_adaptation import PriorAdaptation, fit_impostor_odds
from fusion_core.fusion.utterances import (
    UTTERANCE_METHODS,
    UtteranceMethod,
    arrange,
    equalise_lengths,
    fused_scores,
)
from fusion_core.metrics.rates import eer
from fusion_core.systems.transformation import identify_handset

# Added to every client's own prior score, for the page's slider.
PRIOR_SHIFTS = np.arange(-35, 19) * 0.4
# The development EER falls with the prior until it lies under nearly every frame score, and then is level.
_LOW_PRIOR_DROP = 50
STRENGTHS = (0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1.0)


class Trial(NamedTuple):
    """The `speaker`'s test of this number, claiming to be `user`."""

    user: str
    speaker: str
    test: int


@dataclass(frozen=True, eq=False)
class Scored:
    """`scores` is by system, and `ladder` by step of our best system.

    `swept` is (2, shifts, H, N), for zero-sum and sorted fusion. `identified` is (H, tests): the handset
    that each test was taken for.
    """

    trials: list[Trial]
    scores: dict[str, Floats]
    ladder: dict[str, Floats]
    swept: Floats
    identified: Floats
    uses: list[Use]

    @property
    def users(self) -> NDArray[np.str_]:
        return np.array([trial.user for trial in self.trials])

    @property
    def is_client(self) -> Booleans:
        return np.array([trial.user == trial.speaker for trial in self.trials])


@dataclass(frozen=True, eq=False)
class _Streams:
    """(M, 2, T) frame scores of one test against M voices."""

    scores: Floats
    voices: Sequence[Voice]

    def each(self, field: str) -> Floats:
        return np.array([getattr(voice, field) for voice in self.voices])

    def fused(self, method: UtteranceMethod, prior_score: Floats | None = None) -> Floats:
        return fused_scores(
            arrange(self.scores, method=method),
            method=method,
            prior_score=self.each("prior_score") if prior_score is None else prior_score,
            prior_variance=self.each("prior_variance"),
        )

    def with_low_prior(self, method: UtteranceMethod) -> Floats:
        return self.fused(method, self.each("prior_score") - _LOW_PRIOR_DROP)

    def adapted(self, adaptation: PriorAdaptation) -> Floats:
        prior = adaptation.prior_score(
            prior_score=self.each("prior_score"),
            client_mean=self.each("client_mean"),
            equal_score=self.fused("equal"),
        )
        return self.fused("sorted", prior)


@dataclass(frozen=True, eq=False)
class _Call:
    """One test as it arrives through one handset."""

    recordings: list[Floats]
    features: list[Floats]
    taken_for: int

    def streams(self, voices: Sequence[Voice], background: Background, *, transform: bool = True) -> _Streams:
        undo = background.handsets[self.taken_for].transformation
        utterances = map(undo, self.features) if transform else self.features
        models = [voice.model for voice in voices]
        return _Streams(equalise_lengths([background.frame_scores(models, u) for u in utterances]), voices)


def choose_adaptation(
    clients: list[Client], background: Background, runner: Runner, seed: int
) -> tuple[PriorAdaptation, dict[str, float], list[Use]]:
    """The strength with the lowest mean EER among development clients, who pose as one another.

    Also returns their EER under each method and strength, and the speech used. With under two clients the
    prior is not adapted.
    """
    if len(clients) < 2:
        return PriorAdaptation(), {}, []
    speakers = [client.speaker for client in clients]
    heard = runner.map(_development_streams, speakers, clients, background, seed, description="Choosing λ")
    tests = [test for own, _ in heard for test in own]
    is_client = np.concatenate([labels for labels, _ in tests])

    def scores(fuse: Callable[[_Streams], Floats]) -> Floats:
        return np.hstack([[fuse(streams) for streams in lines] for _, lines in tests])

    def mean_eer(fuse: Callable[[_Streams], Floats]) -> float:
        return float(np.mean([eer(client=row[is_client], impostor=row[~is_client]) for row in scores(fuse)]))

    equal = scores(partial(_Streams.fused, method="equal"))
    odds = fit_impostor_odds(equal.ravel(), np.tile(is_client, len(equal)))
    candidates = [replace(odds, strength=strength) for strength in STRENGTHS]
    adapted = {each: mean_eer(partial(_Streams.adapted, adaptation=each)) for each in candidates}
    rates: dict[str, float] = {
        method: mean_eer(partial(_Streams.fused, method=method)) for method in UTTERANCE_METHODS
    }
    rates[SORTED_LOW_PRIOR] = mean_eer(partial(_Streams.with_low_prior, method="sorted"))
    rates |= {f"strength {each.strength:g}": rate for each, rate in adapted.items()}
    return min(adapted, key=adapted.__getitem__), rates, [use for _, own in heard for use in own]


def score_trials(
    clients: list[Client],
    impostors: list[Speaker],
    background: Background,
    adaptation: PriorAdaptation,
    runner: Runner,
    seed: int,
) -> Scored:
    """Each client against their own model, and each impostor against every client's.

    Where there are no impostors, the clients pose as one another.
    """
    speakers = [client.speaker for client in clients] + impostors
    shared = (clients, background, adaptation, not impostors, seed)
    results = runner.map(_score_speaker, speakers, *shared, description="Scoring trials")
    runner.skip(*(problem for _, problems in results for problem in problems))
    tests = [test for scored, _ in results for test in scored]
    return Scored(
        trials=[trial for test in tests for trial in test.trials],
        scores={name: np.hstack([test.scores[name] for test in tests]) for name in tests[0].scores},
        ladder={name: np.hstack([test.ladder[name] for test in tests]) for name in tests[0].ladder},
        swept=np.concatenate([test.swept for test in tests], axis=-1),
        identified=np.hstack([test.identified for test in tests]),
        uses=[use for test in tests for use in test.uses],
    )


def _development_streams(
    speaker: Speaker, clients: list[Client], background: Background, seed: int
) -> tuple[list[tuple[Booleans, list[_Streams]]], list[Use]]:
    generator = speaker_generator(speaker, seed)
    tests, uses = [], []
    for number, pieces in enumerate(cut_speech(speaker, seed).tests):
        claimed = _claimed(speaker, number, clients, clients_pose=True)
        voices = [client.paper for client in claimed]
        lines = [call.streams(voices, background) for call in _calls(pieces, background, generator)]
        tests.append((np.array([client.speaker.id == speaker.id for client in claimed]), lines))
        uses += _uses(speaker, pieces, number)
    return tests, uses


def _score_speaker(
    speaker: Speaker,
    clients: list[Client],
    background: Background,
    adaptation: PriorAdaptation,
    clients_pose: bool,
    seed: int,
) -> tuple[list[Scored], list[str]]:
    speech, generator = cut_speech(speaker, seed), speaker_generator(speaker, seed)
    tests = []
    for number, pieces in enumerate(speech.tests):
        claimed = _claimed(speaker, number, clients, clients_pose=clients_pose)
        calls = list(_calls(pieces, background, generator))
        scores, swept = _score_as_paper(calls, claimed, background, adaptation)
        embeddings = [background.best.embed(call.recordings) for call in calls]
        ladder = background.best.score([client.embedding for client in claimed], embeddings)
        tests.append(
            Scored(
                trials=[Trial(client.speaker.id, speaker.id, number + 1) for client in claimed],
                scores=scores | {BEST: list(ladder.values())[-1].T},
                ladder={step: values.T for step, values in ladder.items()},
                swept=swept,
                identified=np.array([[call.taken_for] for call in calls]),
                uses=_uses(speaker, pieces, number),
            )
        )
    return tests, speech.problems


def _score_as_paper(
    calls: list[_Call], claimed: list[Client], background: Background, adaptation: PriorAdaptation
) -> tuple[dict[str, Floats], Floats]:
    paper, smoothed = [client.paper for client in claimed], [client.smoothed for client in claimed]
    scores, swept = defaultdict(list), []
    for call in calls:
        streams = call.streams(paper, background)
        variants = {
            "": streams,
            UNTRANSFORMED: call.streams(paper, background, transform=False),
            SMOOTHED: call.streams(smoothed, background),
        }
        for suffix, variant in variants.items():
            for method in UTTERANCE_METHODS:
                scores[method + suffix].append(variant.fused(method))
        for method in WEIGHTED:
            scores[method + LOW_PRIOR].append(streams.with_low_prior(method))
        scores[PRIOR_ADAPTATION].append(streams.adapted(adaptation))
        priors = streams.each("prior_score") + PRIOR_SHIFTS[:, None]
        swept.append([streams.fused(method, priors) for method in WEIGHTED])
    return {name: np.array(rows) for name, rows in scores.items()}, np.stack(swept, axis=2)


def _claimed(speaker: Speaker, number: int, clients: list[Client], *, clients_pose: bool) -> list[Client]:
    """Whom the speaker claims to be in their test of this number."""
    if speaker.role == "impostor" or (clients_pose and number < TESTS_PER_IMPOSTOR):
        return clients
    return [client for client in clients if client.speaker.id == speaker.id]


def _uses(speaker: Speaker, pieces: Sequence[Piece], number: int) -> list[Use]:
    return [piece.used(speaker.role, f"test {number + 1}") for piece in pieces]


def _calls(
    pieces: Sequence[Piece], background: Background, generator: np.random.Generator
) -> Iterator[_Call]:
    for handset in HANDSETS:
        recordings = [phone_line(piece.samples, handset, seed=generator) for piece in pieces]
        features = [speech_features(samples) for samples in recordings]
        yield _Call(recordings, features, identify_handset(background.handsets, np.concatenate(features)))
