"""P1's three fusions of utterances on a user's own frame scores, beside the simple rivals."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Literal

import numpy as np
import pandas as pd

from fusion_core.arrays import Floats, Integers
from fusion_core.errors import InputError
from fusion_core.evaluation.comparison import compare
from fusion_core.evaluation.fused import FusedTrials
from fusion_core.evaluation.results import Comparison, Gain
from fusion_core.evaluation.tables import Tables
from fusion_core.fusion.utterances import (
    UTTERANCE_METHODS,
    arrange,
    even_streams,
    fused_scores,
)
from fusion_core.scores.reading.frames import FrameScores, FrameTables
from fusion_core.settings import Settings
from fusion_core.threads import one_thread

LABELS = {
    "equal": "Equal weight",
    "zero-sum": "Zero-sum fusion",
    "sorted": "Sorted fusion",
    "mean": "Plain averaging",
    "less_prior": "Equal weight less the prior",
    "normalised": "Equal weight, normalised by the prior",
}
# If making the utterances equally long drops this share of the scores, their plain mean competes too.
_NOTABLE_LOSS = 0.01
_FRAMES_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class Prior:
    """Each of N trials' prior score and variance. `lacking` trials have none of their own, and share one."""

    source: Literal["columns", "enrolment", "development", "trials"]
    score: Floats
    variance: Floats
    lacking: int = 0

    @property
    def is_personal(self) -> bool:
        """Whether it differs between trials, and so tells a method something about them."""
        return bool(np.ptp(self.score) or np.ptp(self.variance))


@dataclass(frozen=True, eq=False)
class UtteranceStudy:
    """The methods of `LABELS` that apply, measured on the same trials.

    `recut` trials had an odd number of utterances, and `dropped` frames were left over.
    """

    settings: Settings
    comparison: Comparison
    prior: Prior
    recut: int
    dropped: int

    @property
    def rivals(self) -> list[str]:
        """Equal weight, and each other average that is told as much as P1's methods are."""
        return [name for name in self.comparison.results if name not in ("zero-sum", "sorted")]

    @property
    def gains(self) -> list[Gain]:
        """Sorted and zero-sum fusion against each rival, and against each other."""
        pairs = [(name, rival) for name in ("sorted", "zero-sum") for rival in self.rivals]
        results = self.comparison.results
        return [Gain(results[name], results[rival]) for name, rival in (*pairs, ("sorted", "zero-sum"))]


@one_thread()
def compare_utterance_fusions(given: FrameTables, settings: Settings) -> UtteranceStudy:
    """Fuse each trial's utterances in each way, and measure them all. No label has a part in a prior."""
    frames, prior = given.frames, find_prior(given)
    scores = {method: np.empty(len(frames.utterances)) for method in map(str, UTTERANCE_METHODS)}
    used = 0
    for rows, places in _batches(frames):
        used += places.size - int((places[:, 0, 0] == places[:, 1, 0]).sum())
        for method in UTTERANCE_METHODS:
            scores[method][rows] = fused_scores(
                arrange(frames.scores[places], method=method),
                method=method,
                prior_score=prior.score[rows],
                prior_variance=prior.variance[rows],
            )
    dropped = len(frames.scores) - used
    if dropped >= _NOTABLE_LOSS * len(frames.scores):
        trial = np.repeat(np.repeat(np.arange(len(frames.utterances)), frames.utterances), frames.lengths)
        scores["mean"] = np.bincount(trial, frames.scores) / np.bincount(trial)
    if prior.is_personal:
        scores["less_prior"] = scores["equal"] - prior.score
    if np.ptp(prior.variance):
        scores["normalised"] = scores["less_prior"] / np.sqrt(prior.variance)

    tables = Tables.of(frames.as_trials(scores))
    comparison = compare("All trials", FusedTrials(tables.trials, tables.rows, {}, {}), settings)
    told = ("each user's prior",) if prior.is_personal else ()
    results = {
        name: replace(result, label=LABELS[name], knows=() if name in ("equal", "mean") else told)
        for name, result in comparison.results.items()
    }
    recut = int(np.count_nonzero(frames.utterances % 2))
    return UtteranceStudy(settings, replace(comparison, results=results), prior, recut, dropped)


def find_prior(given: FrameTables) -> Prior:
    """A trial's own columns, else its user's enrolment, else the utterances of all trials pooled."""
    frames, development, enrolment = given.frames, given.development, given.enrolment
    shared = _prior_of((development or frames).utterance_means)
    if not shared[1] > 0:
        raise InputError(
            f"Every utterance in {(development or frames).name} has the same mean score, so there is nothing "
            "to weigh. Check the column of scores."
        )
    own = frames.trials.reindex(columns=["prior", "prior_variance"]).reset_index(drop=True)
    if (own["prior_variance"] <= 0).any():
        raise InputError(
            f"A prior variance in {frames.name} is not above zero. Correct it, or empty the cell."
        )
    has_columns = bool(own.notna().any(axis=None))
    if enrolment:
        own = own.fillna(_enrolled(frames, enrolment))
    score, variance = own.fillna(dict(zip(own, shared, strict=True))).to_numpy(float).T
    if not (has_columns or enrolment):
        return Prior("development" if development else "trials", score, variance)
    return Prior("columns" if has_columns else "enrolment", score, variance, int(own["prior"].isna().sum()))


def _prior_of(utterance_means: Floats) -> tuple[float, float]:
    """The prior score and prior variance, for which P1 gives no formula."""
    return float(utterance_means.mean()), float(utterance_means.var())


def _enrolled(frames: FrameScores, enrolment: FrameScores) -> pd.DataFrame:
    """For each trial, the prior from the scores that its user's model gives to the enrolment utterances."""
    if "user" not in frames.trials:
        raise InputError(f"Enrolment scores are matched to trials by user. Give {frames.name} a user column.")
    users = np.repeat(enrolment.trials["user"].to_numpy(str), enrolment.utterances)
    priors = {
        user: _prior_of(means.to_numpy())
        for user, means in pd.Series(enrolment.utterance_means).groupby(users)
    }
    table = pd.DataFrame.from_dict(priors, "index", columns=["prior", "prior_variance"])
    found = table[table["prior_variance"] > 0].reindex(frames.trials["user"].to_numpy(str))
    if found["prior"].isna().all():
        raise InputError(
            f"No user of {frames.name} has two utterances in {enrolment.name}. Name the users alike in both, "
            "and score each user's enrolment utterances and some background utterances."
        )
    return found.reset_index(drop=True)


def _batches(frames: FrameScores) -> Iterator[tuple[Integers, Integers]]:
    """Some n trials whose streams have one shape, and the (n, K, T) places of their frames."""

    @lru_cache(maxsize=256)
    def layout(lengths: tuple[int, ...]) -> Integers:
        # A lone score cannot be cut in two. Paired with itself, it is its own fusion.
        places = np.split(np.arange(sum(lengths), dtype=float), np.cumsum(lengths[:-1], dtype=int))
        return np.zeros((2, 1), int) if lengths == (1,) else even_streams(places).astype(int)

    by_shape, start, waiting = defaultdict(list), 0, 0
    remaining = iter(frames.lengths.tolist())
    for row, count in enumerate(frames.utterances.tolist()):
        lengths = tuple(islice(remaining, count))
        places = layout(lengths)
        by_shape[places.shape].append((row, places + start))
        start, waiting = start + sum(lengths), waiting + places.size
        if waiting >= _FRAMES_AT_ONCE or start == len(frames.scores):
            for batch in by_shape.values():
                rows, each = zip(*batch, strict=True)
                yield np.array(rows), np.array(each)
            by_shape.clear()
            waiting = 0
