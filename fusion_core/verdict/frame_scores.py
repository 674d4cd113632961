"""P1's frame scores and prior for a live client, who may have only seconds of enrolment."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.features import speech_features
from fusion_core.fusion.utterances import (
    UTTERANCE_METHODS,
    UtteranceMethod,
    arrange,
    enrolment_prior,
    equalise_lengths,
    fused_scores,
)
from fusion_core.models.gmm import Gmm, train_gmm

PRIOR_SCORES = tuple(step / 20 for step in range(-40, 41))
_CENTRES = 64
_UBM_FRAMES = 60_000
_BACKGROUND_SPEAKERS = 110
_BACKGROUND_FRAMES = 128
# Light smoothing keeps the background speakers' models as far apart as their speech is.
_BACKGROUND_RELEVANCE = 2.0


@dataclass(frozen=True, eq=False)
class ClientModel:
    """A client's GMM, the UBM that it was adapted from, and its prior."""

    gmm: Gmm
    ubm: Gmm
    prior_score: float
    prior_variance: float

    def streams(self, utterances: Sequence[Floats]) -> Floats:
        """(K, T) frame scores of `paper_features`. An odd number of utterances is cut again, into two."""
        scores = [_frame_scores(self.gmm, self.ubm, frames) for frames in utterances]
        return equalise_lengths(np.array_split(np.concatenate(scores), 2) if len(scores) % 2 else scores)


@dataclass(frozen=True, eq=False)
class Background:
    """The UBM, and its weights (S, C) and means (S, C, D) when adapted to each of S background speakers."""

    ubm: Gmm
    weights: Floats
    means: Floats

    def enrol(self, utterances: Sequence[Floats]) -> ClientModel:
        """Adapt the UBM to a client's `paper_features`, and find the prior."""
        gmm = self.ubm.adapted(self.ubm.statistics(np.concatenate(utterances)))
        own = [_frame_scores(gmm, self.ubm, frames).mean() for frames in utterances]
        others = _frame_scores(gmm, self.ubm, self._frames).reshape(len(self.means), -1).mean(axis=1)
        return ClientModel(gmm, self.ubm, *enrolment_prior(own, others))

    @cached_property
    def _frames(self) -> Floats:
        """Frames drawn from each speaker's model, in place of an utterance: their speech does not ship."""
        generator = np.random.default_rng(0)
        counts = generator.multinomial(_BACKGROUND_FRAMES, self.weights / self.weights.sum(1, keepdims=True))
        speakers, centres = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), counts.shape[1])
        spread = self.ubm.variances - self.means.var(axis=0)
        return generator.normal(self.means[speakers, centres], np.sqrt(spread.clip(0))[centres])


def paper_features(samples: Floats) -> Floats:
    """P1's features less their mean: a live test comes through a microphone that has no transformation."""
    frames = speech_features(samples)
    return frames - frames.mean(axis=0) if len(frames) else frames


def train_background(speakers: Sequence[Sequence[Floats]], *, seed: int) -> Background:
    """Train on a list of clean pieces for each background speaker."""
    speech = [np.concatenate([paper_features(piece) for piece in pieces]) for pieces in speakers]
    frames = np.concatenate(speech)
    ubm = train_gmm(frames[:: max(1, len(frames) // _UBM_FRAMES)], _CENTRES, seed=seed)
    chosen = np.random.default_rng(seed).permutation(len(speech))[:_BACKGROUND_SPEAKERS]
    statistics = [ubm.statistics(speech[index]) for index in chosen]
    means = [ubm.adapted(each, relevance_factor=_BACKGROUND_RELEVANCE).means for each in statistics]
    return Background(ubm, np.stack([each.counts for each in statistics]), np.stack(means))


def scores_by_prior(
    streams: Floats, prior_scores: Sequence[float], prior_variance: float
) -> dict[UtteranceMethod, Floats]:
    """Each method's fused score at each prior score."""
    scores = {}
    for method in UTTERANCE_METHODS:
        paired = arrange(streams, method=method)
        # A few priors at a time, so that half an hour of frames needs little memory.
        batches = np.array_split(prior_scores, min(len(prior_scores), 1 + streams.size // 4000))
        scores[method] = np.concatenate(
            [
                fused_scores(paired, method=method, prior_score=batch, prior_variance=prior_variance)
                for batch in batches
            ]
        )
    return scores


def _frame_scores(gmm: Gmm, ubm: Gmm, frames: Floats) -> Floats:
    """P1 eq. 2."""
    return gmm.log_likelihoods(frames) - ubm.log_likelihoods(frames)
