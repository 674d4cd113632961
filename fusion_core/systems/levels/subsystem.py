"""The one interface of a subsystem, and its three kinds: adapted GMM, n-gram model and SVM.

A subsystem's module says what to listen to, and hands that to one of the three.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.models.gmm import map_shifts, train_gmm
from fusion_core.models.ngram import frequencies, train_ngrams
from fusion_core.models.normalisation import t_norm, z_norm
from fusion_core.models.svm import svm_scores, unit_length
from fusion_core.systems.levels.catalogue import Norm
from fusion_core.systems.levels.speech import BackgroundSides, HeardSide

_MAP_RELEVANCE_FACTOR = 16.0
_FRAMES_PER_CENTRE = 100
_MOST_TRAINING_FRAMES = 120_000
_EM_ITERATIONS = 12
_SVM_COST = 10.0


@dataclass(frozen=True)
class Subsystem:
    """`describe` turns speech into a (D,) vector. `score` takes M enrolments, each the (n, D) vectors of one
    speaker, and (T, D) tests, and gives (M, T) scores. Each score depends on its enrolment and test alone.
    """

    describe: Callable[[HeardSide], Floats]
    score: Callable[[Sequence[Floats], Floats], Floats]

    def describe_all(self, speech: Sequence[HeardSide]) -> Floats:
        """(len(speech), D)."""
        return np.array([self.describe(each) for each in speech], np.float32)


def gmm_subsystem(
    frames_of: Callable[[HeardSide], Floats], background: BackgroundSides, *, centres: int, seed: int
) -> Subsystem:
    """A likelihood ratio between a background GMM and its means adapted to the speaker.

    The ratio is taken to first order in the shift of the means. It then needs only each centre's share of the
    test, not its frames, and all trials are one matrix product.
    """
    frames = np.concatenate([frames_of(speech) for speech in background.speech])
    frames = frames[:: 1 + len(frames) // _MOST_TRAINING_FRAMES]
    centres = min(centres, 1 + len(frames) // _FRAMES_PER_CENTRE)
    universal = train_gmm(frames, centres, seed=seed, iterations=_EM_ITERATIONS)

    def describe(speech: HeardSide) -> Floats:
        """Each centre's count of frames, then their summed distances from it in standard deviations."""
        statistics = universal.statistics(frames_of(speech))
        distances = statistics.sums - statistics.counts[:, None] * universal.means
        return np.append(statistics.counts, distances / np.sqrt(universal.variances))

    def score(enrolments: Sequence[Floats], tests: Floats) -> Floats:
        counts, distances = np.hsplit(_totals(enrolments), [centres])
        distances = distances.reshape(len(enrolments), centres, -1)
        shifts = map_shifts(counts, distances, relevance_factor=_MAP_RELEVANCE_FACTOR)
        return shifts.reshape(len(enrolments), -1) @ tests[:, centres:].T / tests[:, :centres].sum(axis=1)

    return Subsystem(describe, score)


def ngram_subsystem(
    bag_of: Callable[[HeardSide], Sequence[str]], background: BackgroundSides, *, smoothing: float
) -> Subsystem:
    """The mean log-likelihood ratio of a test's n-grams (P2's reference 22)."""
    model = train_ngrams([bag_of(speech) for speech in background.speech])

    def score(enrolments: Sequence[Floats], tests: Floats) -> Floats:
        return model.log_ratios(_totals(enrolments), smoothing=smoothing) @ frequencies(tests).T

    return Subsystem(lambda speech: model.counts(bag_of(speech)), score)


def svm_subsystem(vector_of: Callable[[HeardSide], Floats], background: BackgroundSides) -> Subsystem:
    """An SVM of the speaker's vectors against the background's, all centred and of unit length."""
    vectors = np.array([vector_of(speech) for speech in background.speech], np.float32)
    mean = vectors.mean(axis=0)
    others = unit_length(vectors - mean)
    return Subsystem(
        describe=lambda speech: unit_length(vector_of(speech) - mean),
        score=lambda enrolments, tests: svm_scores(enrolments, others, tests, cost=_SVM_COST),
    )


def normalised(subsystem: Subsystem, background: BackgroundSides, norm: Norm) -> Subsystem:
    """T-norm takes the background speakers' models as its cohort. ZT-norm first takes their speech as
    impostors for Z-norm, in which no background speaker is scored against themselves.
    """
    if norm == "none":
        return subsystem
    vectors = subsystem.describe_all(background.speech)
    is_own = np.unique(background.speakers)[:, None] == np.array(background.speakers)
    cohort = [vectors[rows] for rows in is_own]

    def score(enrolments: Sequence[Floats], tests: Floats) -> Floats:
        models = [*cohort, *enrolments]
        scores = subsystem.score(models, tests).astype(float)
        if norm == "ZT":
            impostor_scores = subsystem.score(models, vectors).astype(float)
            impostor_scores[: len(cohort)][is_own] = np.nan
            scores = z_norm(scores, impostor_scores=impostor_scores)
        return t_norm(scores[len(cohort) :], cohort_scores=scores[: len(cohort)])

    return Subsystem(subsystem.describe, score)


def _totals(enrolments: Sequence[Floats]) -> Floats:
    return np.array([vectors.sum(axis=0) for vectors in enrolments])
