"""The trials of P1's experiment: every system scores each test, as it came through each handset.

N trials, H handsets, M claimed clients, T frames.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from fusion_core.arrays import Booleans, Floats
from fusion_core.evaluation.analyses import sorted_run as names
from fusion_core.experiments.corpus.pieces import TESTS_PER_IMPOSTOR
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.sorted.hearing import ClientEnrolment, HandsetCall, HeardSpeaker, HeardTest
from fusion_core.experiments.sorted.models import SharedModels, train_ubm
from fusion_core.fusion.order_statistics import band_means, band_weights
from fusion_core.fusion.prior_adaptation import PriorAdaptation
from fusion_core.fusion.utterances import (
    UTTERANCE_METHODS,
    UtteranceMethod,
    arrange,
    equalise_lengths,
    frame_weights,
    fused_scores,
)
from fusion_core.models.gmm import Gmm
from fusion_core.systems.gmm_ubm import ClientModel, frame_scores
from fusion_core.systems.supervector_system import Embedding

# Added to every client's own prior score, for the page's slider.
PRIOR_SHIFTS = np.append(names.LOW_PRIOR_SHIFT, np.arange(-35, 19) * 0.4)
_RIVALLED: tuple[UtteranceMethod, ...] = ("equal", "sorted")


class HandsetTrial(NamedTuple):
    """The `speaker`'s test of this number, claiming to be `user`, who has this prior."""

    user: str
    speaker: str
    test: int
    is_one_recording: bool
    is_other_chapter: bool
    prior_score: float
    prior_variance: float


@dataclass(frozen=True, eq=False)
class ScoredTrials:
    """Each array is (N, H, ...). `scores` is by system, and `ladder` by step of the supervector system.

    `working` holds `swept` (zero-sum and sorted scores at each shift of the prior), the `bands` of both
    kinds of client model, sorted fusion's `weights` on those bands, and the handset `taken_for`.
    """

    trials: list[HandsetTrial]
    scores: dict[str, Floats]
    ladder: dict[str, Floats]
    working: dict[str, Floats]

    def each(self, field: str) -> Floats:
        """(N,) one field of the trials."""
        return np.array([getattr(trial, field) for trial in self.trials])

    @property
    def is_client(self) -> Booleans:
        return np.array([trial.user == trial.speaker for trial in self.trials])

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The trials of all the parts, with the arrays that they all have."""

        def join(field: str) -> dict[str, Floats]:
            tables = [getattr(part, field) for part in parts]
            shared = [name for name in tables[0] if all(name in table for table in tables)]
            return {name: np.concatenate([table[name] for table in tables]) for name in shared}

        trials = [trial for part in parts for trial in part.trials]
        return cls(trials, join("scores"), join("ladder"), join("working"))


@dataclass(frozen=True, eq=False)
class _Client:
    """A speaker's model by variant's suffix, and the fused scores of background tests by method."""

    id: str
    models: Mapping[str, ClientModel]
    cohort: Mapping[str, Floats]
    embedding: Embedding


@dataclass(frozen=True, eq=False)
class _Streams:
    """(M, 2, T) frame scores of one test against M clients' models, and their (M,) priors."""

    scores: Floats
    prior_score: Floats
    prior_variance: Floats

    @classmethod
    def of(cls, models: Sequence[ClientModel], utterances: Sequence[Floats]) -> Self:
        gmms = [model.gmm for model in models]
        scores = equalise_lengths([frame_scores(gmms, models[0].ubm, frames) for frames in utterances])
        return cls(scores, *np.array([(model.prior_score, model.prior_variance) for model in models]).T)

    def fused(self, method: UtteranceMethod, shift: Floats | float = 0.0) -> Floats:
        paired, prior = arrange(self.scores, method=method), self.prior_score + shift
        return fused_scores(paired, method=method, prior_score=prior, prior_variance=self.prior_variance)

    def sorted_band_weights(self) -> Floats:
        paired = arrange(self.scores, method="sorted")
        weights = frame_weights(
            paired, method="sorted", prior_score=self.prior_score, prior_variance=self.prior_variance
        )
        return band_weights(paired, weights)


def score_trials(
    clients: list[HeardSpeaker],
    impostors: list[HeardSpeaker],
    shared: SharedModels,
    adaptation: PriorAdaptation,
    runner: Runner,
    seed: int,
) -> ScoredTrials:
    """Each client against their own model, and each impostor against every client's.

    Where there are no impostors, the clients pose as one another.
    """
    enrolments = {client.id: client.enrolment for client in clients if client.enrolment}
    speech = [enrolment.features for enrolment in enrolments.values()]
    (client_ubm,) = runner.map(train_ubm, [speech], seed, description="Training a UBM on the clients")
    enrolled = runner.map(_enrol, list(enrolments.items()), shared, client_ubm, description="Enrolling")
    common = (enrolled, shared, adaptation, not impostors)
    return ScoredTrials.joined(
        runner.map(_score_speaker, clients + impostors, *common, description="Scoring")
    )


def _enrol(named: tuple[str, ClientEnrolment], shared: SharedModels, client_ubm: Gmm) -> _Client:
    name, enrolment = named
    models = {
        "": shared.gmm_ubm.enrol(enrolment.features, enrolment.gmm),
        names.ON_MAP: shared.gmm_ubm.enrol(enrolment.features),
        names.CLIENT_UBM: replace(shared.gmm_ubm, ubm=client_ubm).enrol(enrolment.features, enrolment.gmm),
    }
    pairs = (test if len(test) == 2 else np.array_split(test[0], 2) for test in shared.cohort)
    tests = [_Streams.of([models[""]], pair) for pair in pairs]
    cohort: dict[str, Floats] = {
        method: np.array([streams.fused(method) for streams in tests]) for method in _RIVALLED
    }
    return _Client(name, models, cohort, enrolment.embedding)


def _score_speaker(
    speaker: HeardSpeaker,
    clients: list[_Client],
    shared: SharedModels,
    adaptation: PriorAdaptation,
    clients_pose: bool,
) -> ScoredTrials:
    mean_prior = np.mean(
        [(each.models[""].prior_score, each.models[""].prior_variance) for each in clients], 0
    )
    own = [client for client in clients if client.id == speaker.id]
    parts = []
    for number, test in enumerate(speaker.tests, start=1):
        claimed = clients if not own or (clients_pose and number <= TESTS_PER_IMPOSTOR) else own
        calls = [_score_call(call, claimed, shared, adaptation, mean_prior) for call in test.calls]
        scores, working = (
            {name: np.stack([table[name] for table in tables], axis=1) for name in tables[0]}
            for tables in zip(*calls, strict=True)
        )
        embeddings = [call.embedding for call in test.calls]
        ladder = shared.supervectors.score([client.embedding for client in claimed], embeddings)
        scores[names.BEST] = list(ladder.values())[-1]
        trials = [_trial(client, speaker, number, test) for client in claimed]
        parts.append(ScoredTrials(trials, scores, ladder, working))
    return ScoredTrials.joined(parts)


def _trial(client: _Client, speaker: HeardSpeaker, number: int, test: HeardTest) -> HandsetTrial:
    prior = client.models[""].prior_score, client.models[""].prior_variance
    return HandsetTrial(client.id, speaker.id, number, test.is_one_recording, test.is_other_chapter, *prior)


def _score_call(
    call: HandsetCall,
    claimed: list[_Client],
    shared: SharedModels,
    adaptation: PriorAdaptation,
    mean_prior: Floats,
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """One call's scores by system, and their working, each (M, ...)."""
    models = {suffix: [client.models[suffix] for client in claimed] for suffix in claimed[0].models}
    restored = list(map(shared.handsets[call.taken_for].transformation, call.features))
    variants = {suffix: _Streams.of(each, restored) for suffix, each in models.items()}
    variants[names.UNTRANSFORMED] = _Streams.of(models[""], call.features)
    paper, adapted = variants[""], variants[names.ON_MAP]

    scores = {
        method + suffix: streams.fused(method)
        for suffix, streams in variants.items()
        for method in UTTERANCE_METHODS
    }
    scores[names.MAP] = scores.pop("equal" + names.ON_MAP)
    scores[names.SORTED_MAP + names.LOW_PRIOR] = adapted.fused("sorted", names.LOW_PRIOR_SHIFT)
    scores["sorted" + names.SHARED_PRIOR] = _Streams(paper.scores, *mean_prior).fused("sorted")
    for method in _RIVALLED:
        cohort = np.hstack([client.cohort[method] for client in claimed])
        scores[method + names.LESS_PRIOR] = scores[method] - paper.prior_score
        scores[method + names.Z_NORM] = (scores[method] - cohort.mean(axis=0)) / cohort.std(axis=0)
    raised = adaptation.prior_score(
        prior_score=paper.prior_score,
        client_mean=np.array([model.enrolment_scores.mean() for model in models[""]]),
        equal_score=scores["equal"],
    )
    scores[names.PRIOR_ADAPTATION] = replace(paper, prior_score=raised).fused("sorted")
    swept = {method: paper.fused(method, PRIOR_SHIFTS[:, None]).T for method in names.WEIGHTED}
    scores |= {method + names.LOW_PRIOR: each[:, 0] for method, each in swept.items()}
    return scores, {
        "swept": np.stack(list(swept.values()), axis=1),
        "bands": band_means(paper.scores),
        "bands" + names.ON_MAP: band_means(adapted.scores),
        "weights": paper.sorted_band_weights(),
        "taken_for": np.full(len(claimed), call.taken_for),
    }
