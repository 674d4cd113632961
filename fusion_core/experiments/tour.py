"""The tour's study: one check, fusion and adapting, all on the same trials of the multilevel experiment."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, permutations
from typing import Self

import numpy as np

from fusion_core.arrays import Booleans, Floats
from fusion_core.evaluation.analyses.groups import KINDS, Breakdown
from fusion_core.evaluation.analyses.level_tables import ranked_systems
from fusion_core.evaluation.fused import FusedTrials, fuse_trials
from fusion_core.evaluation.protocol import user_count
from fusion_core.fusion.baselines import fit_logistic
from fusion_core.metrics.curves import landmark_thresholds
from fusion_core.metrics.intervals import Estimate, Interval, UserResampler, ratio
from fusion_core.metrics.rates import SortedScores
from fusion_core.scores.trials import Trials
from fusion_core.settings import Settings
from fusion_core.teaching.call_centre import NO_CHECK, ONE_CHECK, Band, strictness_thresholds
from fusion_core.teaching.tour_study import (
    FUSED,
    FUSED_ADAPTED,
    ONE_ADAPTED,
    PAPER_WAY,
    CallStudy,
    Change,
    Gap,
)

# A bank's known calls never come from the sitting of the call that it is checking.
SETTINGS = Settings(strict_samples=True)
# Ten bands for each tenfold rise in the cost of all fraud over the cost of locking everyone out.
_ODDS = np.logspace(-4, 4, 81)
_EDGE_ODDS = np.sqrt(_ODDS[:-1] * _ODDS[1:])
_SHARES, _EDGES = _ODDS / (1 + _ODDS), np.concatenate([[0], _EDGE_ODDS / (1 + _EDGE_ODDS), [1]])


def study_calls(trials: Trials, development: Trials) -> CallStudy:
    """Everything that the tour says about one kind of call."""
    # The single system cannot use a call's quality, so no way is told it.
    trials, development = replace(trials, quality={}), replace(development, quality={})
    tested = _fuse(trials, development, ["adapted"]).trials
    # As in P2, the best system is the best on the very trials that are tested: the harder rival.
    weakest_first = ranked_systems(trials.systems, tested)[::-1]
    ways = _ways(trials, development, best=weakest_first[-1])
    resampler = UserResampler.of(ways.trials)
    eers = {way: resampler.eer(scores) for way, scores in ways.scores.items()}

    rungs = [weakest_first[:count] for count in range(1, len(weakest_first) + 1)]
    votes = [weighted_votes(ways.trials.select(each), development.select(each)) for each in rungs]
    ladder = {
        each[-1]: _change(
            resampler.eer(ways.trials.select(each[-1:]).scores[:, 0]), resampler.eer(vote.sum(axis=1))
        )
        for each, vote in zip(rungs, votes, strict=True)
    }
    example = _outvoted(votes[-1], ways.trials.is_client)
    one_check = SortedScores.by_class(ways.scores[ONE_CHECK], ways.trials.is_client)
    rates = one_check.rates(strictness_thresholds(one_check, range(101)))
    return CallStudy(
        users=user_count(ways.trials),
        strictness=np.column_stack([rates.miss, rates.false_accept]).tolist(),
        ladder=ladder,
        votes=[(10 * each[example]).round().astype(int).tolist() for each in votes],
        ways={way: _change(eers[ONE_CHECK], eer) for way, eer in eers.items() if way != ONE_CHECK},
        fusing_once_adapted=_change(eers[ONE_ADAPTED], eers[FUSED_ADAPTED]),
        bands=list(cost_bands(ways, development=_ways(development, None, best=weakest_first[-1]))),
        sexes=_sexes(ways.trials, ways.scores[ONE_CHECK], one_check.equal_error().threshold),
    )


def weighted_votes(trials: Trials, development: Trials) -> Floats:
    """(N, R) terms of logistic fusion, which add up to the fused score less the threshold of its EER.

    Each system counts from the same share of the way between its impostors' mean score and its clients'.
    """
    weights = fit_logistic(development.scores, development.is_client).weights
    threshold = SortedScores.by_class(trials.scores @ weights, trials.is_client).equal_error().threshold
    impostor, client = (trials.scores[rows].mean(axis=0) for rows in (~trials.is_client, trials.is_client))
    share = (threshold - impostor @ weights) / ((client - impostor) @ weights)
    return weights * (trials.scores - impostor - share * (client - impostor))


def _outvoted(votes: Floats, is_client: Booleans) -> int:
    """The client's trial on which the last system is most plainly wrong, and the sum most plainly right."""
    return int(np.where(is_client, np.minimum(-votes[:, -1], votes.sum(axis=1)), -np.inf).argmax())


def cost_bands(tested: FusedTrials, *, development: FusedTrials) -> Iterator[Band]:
    """Each way's rates at the threshold that is cheapest for the development users, in every band of costs.

    A way is surely cheaper than another if the paired interval says so at both edges of the band.
    """
    everyone_in = np.array([0.0, 1.0])
    points = {NO_CHECK: [_Point(everyone_in, everyone_in[None], everyone_in)] * len(_SHARES)}
    for way in (way for way in tested.scores if way != PAPER_WAY):
        thresholds = _cheapest(development.scores[way], development.trials.is_client)
        points[way] = _points(tested.trials, tested.scores[way], thresholds)
    for band, edges in enumerate(pairwise(_EDGES)):
        here = {way: each[band] for way, each in points.items()}
        sure = [
            (way, rival)
            for way, rival in permutations(here, 2)
            if all(here[way].is_surely_cheaper(here[rival], share) for share in edges)
        ]
        yield Band(float(edges[1]), {way: point.rates.tolist() for way, point in here.items()}, sure)


@dataclass(frozen=True, eq=False)
class _Point:
    """The (2,) miss and false-accept rates at a threshold, and the same in each of the resamples.

    Resampling finds no doubt where there were no errors, so a way is never credited with under its `floor`.
    """

    rates: Floats
    resampled: Floats
    floor: Floats

    def is_surely_cheaper(self, rival: Self, fraud_share: float) -> bool:
        costs = np.array([1 - fraud_share, fraud_share])
        extra = (np.maximum(self.resampled, self.floor) - rival.resampled) @ costs
        return Estimate(float((self.rates - rival.rates) @ costs), extra).high < 0


def _points(trials: Trials, scores: Floats, thresholds: Floats) -> list[_Point]:
    rising = np.unique(np.append(thresholds, -np.inf))
    seen = SortedScores.by_class(scores, trials.is_client).rates(rising)
    again = UserResampler.of(trials).rates(scores, rising)
    # The rule of three: the upper end of a 95% interval for no errors in n trials is 3 / n.
    floor = 3 / np.array([trials.is_client.sum(), (~trials.is_client).sum()])
    return [
        _Point(
            np.array([seen.miss[at], seen.false_accept[at]]),
            np.column_stack([again.miss[:, at], again.false_accept[:, at]]),
            floor * np.isfinite(rising[at]),
        )
        for at in rising.searchsorted(thresholds)
    ]


def _cheapest(scores: Floats, is_client: Booleans) -> Floats:
    """A threshold for each of `_SHARES`. Letting everyone in and locking everyone out are candidates.

    Any other is charged one more error of each kind: to have made none on a few trials is no guarantee.
    """
    classes = SortedScores.by_class(scores, is_client)
    thresholds = np.concatenate([[-np.inf], landmark_thresholds(classes), [np.inf]])
    rates, extra = classes.rates(thresholds), np.isfinite(thresholds)
    miss, false_accept = rates.miss + extra / is_client.sum(), rates.false_accept + extra / (~is_client).sum()
    return thresholds[(np.outer(1 - _SHARES, miss) + np.outer(_SHARES, false_accept)).argmin(axis=1)]


def _ways(trials: Trials, development: Trials | None, *, best: str) -> FusedTrials:
    together = _fuse(trials, development, ["logistic", "auto", "adapted"])
    alone = _fuse(trials.select([best]), development, ["auto"])
    scores = {
        ONE_CHECK: alone.trials.scores[:, 0],
        FUSED: together.scores["logistic"],
        ONE_ADAPTED: alone.scores["auto"],
        FUSED_ADAPTED: together.scores["auto"],
        PAPER_WAY: together.scores["adapted"],
    }
    return replace(together, scores=scores)


def _fuse(trials: Trials, development: Trials | None, methods: Sequence[str]) -> FusedTrials:
    """A personal method keeps only the trials that can be given samples."""
    return fuse_trials(trials, development=development, methods=methods, settings=SETTINGS)


def _change(before: Estimate, after: Estimate) -> Change:
    times = ratio(after, before)
    return Change(before.value, after.value, Interval(times.value, times.low, times.high))


def _sexes(trials: Trials, scores: Floats, threshold: float) -> Mapping[str, Gap]:
    breakdown, gaps = Breakdown.of(trials, "sex", scores, threshold), {}
    for kind in KINDS:
        rates, gap = breakdown.rates(kind), breakdown.gap(kind)
        gaps[kind] = Gap(rates["women"].rate.value, rates["men"].rate.value, bool(gap and gap[2].low > 0))
    return gaps
