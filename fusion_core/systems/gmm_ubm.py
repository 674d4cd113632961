"""P1's speaker system: a GMM for each client, against a universal background model (UBM).

T frames, D features, C centres, M clients, S background speakers.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.features import speech_features
from fusion_core.models.gmm import Gmm, frame_log_likelihoods, train_gmm

UBM_CENTRES = 64
_PORTABLE_UBM_FRAMES = 60_000
_PORTABLE_SPEAKERS = 110
_DRAWN_FRAMES = 128
# Light smoothing keeps the background speakers' models as far apart as their speech is.
_BACKGROUND_RELEVANCE = 2.0


def frame_scores(clients: Sequence[Gmm], ubm: Gmm, frames: Floats) -> Floats:
    """P1 eq. 2: (M, T) log p(frame | client) − log p(frame | UBM), for (T, D) frames."""
    return frame_log_likelihoods(clients, frames) - ubm.log_likelihoods(frames)


@dataclass(frozen=True, eq=False)
class ClientModel:
    """A client's GMM, and the mean score that it gives to each enrolment and each background utterance.

    P1 gives no formula for the prior. Ours is the mean and the variance of those scores, pooled.
    """

    gmm: Gmm
    ubm: Gmm
    enrolment_scores: Floats
    background_scores: Floats

    @property
    def prior_score(self) -> float:
        return float(np.append(self.enrolment_scores, self.background_scores).mean())

    @property
    def prior_variance(self) -> float:
        return float(np.append(self.enrolment_scores, self.background_scores).var())

    def frame_scores(self, frames: Floats) -> Floats:
        """(T,) scores of one utterance."""
        return frame_scores([self.gmm], self.ubm, frames)[0]


@dataclass(frozen=True, eq=False)
class GmmUbm:
    """The UBM, and the (T, D) features of the background utterances that set each client's prior."""

    ubm: Gmm
    background: Sequence[Floats]

    def enrol(self, utterances: Sequence[Floats], gmm: Gmm | None = None) -> ClientModel:
        """A client, from their utterances' features. Without a `gmm`, theirs is adapted from the UBM."""
        gmm = gmm or self.ubm.adapted(self.ubm.statistics(np.concatenate(utterances)))
        return ClientModel(gmm, self.ubm, *(self._means(gmm, each) for each in (utterances, self.background)))

    def _means(self, gmm: Gmm, utterances: Sequence[Floats]) -> Floats:
        (scores,) = frame_scores([gmm], self.ubm, np.concatenate(utterances))
        lengths = np.array([len(frames) for frames in utterances])
        return np.add.reduceat(scores, lengths.cumsum() - lengths, dtype=float) / lengths


@dataclass(frozen=True, eq=False)
class PortableGmmUbm:
    """A system that holds nobody's speech, and so can ship.

    It keeps the UBM's weights (S, C) and means (S, C, D) when adapted to each background speaker. Frames
    drawn from those stand in for the background utterances.
    """

    ubm: Gmm
    weights: Floats
    means: Floats

    def enrol(self, utterances: Sequence[Floats]) -> ClientModel:
        """A client, from the `centred_features` of each enrolment utterance."""
        return self._system.enrol(utterances)

    @cached_property
    def _system(self) -> GmmUbm:
        generator = np.random.default_rng(0)
        counts = generator.multinomial(_DRAWN_FRAMES, self.weights / self.weights.sum(1, keepdims=True))
        speakers, centres = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), counts.shape[1])
        spread = self.ubm.variances - self.means.var(axis=0)
        frames = generator.normal(self.means[speakers, centres], np.sqrt(spread.clip(0))[centres])
        return GmmUbm(self.ubm, np.split(frames, len(self.means)))


def centred_features(samples: Floats) -> Floats:
    """P1's features less their mean, for speech from a microphone that has no feature transformation."""
    frames = speech_features(samples)
    return frames - frames.mean(axis=0) if len(frames) else frames


def train_portable(speakers: Sequence[Sequence[Floats]], *, seed: int) -> PortableGmmUbm:
    """Train on the samples of a few clean utterances of each background speaker."""
    speech = [np.concatenate([centred_features(samples) for samples in own]) for own in speakers]
    frames = np.concatenate(speech)
    ubm = train_gmm(frames[:: max(1, len(frames) // _PORTABLE_UBM_FRAMES)], UBM_CENTRES, seed=seed)
    chosen = np.random.default_rng(seed).permutation(len(speech))[:_PORTABLE_SPEAKERS]
    statistics = [ubm.statistics(speech[index]) for index in chosen]
    means = [ubm.adapted(each, relevance_factor=_BACKGROUND_RELEVANCE).means for each in statistics]
    return PortableGmmUbm(ubm, np.stack([each.counts for each in statistics]), np.stack(means))
