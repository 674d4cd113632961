"""From the scores of P1's experiment to its error rates, intervals and prior sweep."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import ndtr
from scipy.stats import bootstrap

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.audio.handsets import HANDSETS
from fusion_core.experiments.sorted.scoring import PRIOR_SHIFTS, Scored
from fusion_core.experiments.sorted_results import (
    AVERAGE,
    BEST,
    LOW_PRIOR,
    ONE_THRESHOLD,
    OTHER_CHAPTER,
    PER_SPEAKER,
    PRIOR_ADAPTATION,
    SMOOTHED,
    SORTED_LOW_PRIOR,
    SYSTEMS,
    UNTRANSFORMED,
    WEIGHTED,
)
from fusion_core.fusion.utterances import UTTERANCE_METHODS
from fusion_core.metrics import intervals
from fusion_core.metrics.curves import normal_deviate
from fusion_core.metrics.intervals import Estimate
from fusion_core.metrics.rates import SortedScores

# Evenly spaced along a DET axis from 0.1% to 80%, with one at exactly 1%.
_DET_FALSE_ACCEPTS = ndtr(normal_deviate(0.01) + np.arange(-10, 41) * 0.08)


def error_rates(scored: Scored, other_chapter_users: list[str], seed: int) -> dict[str, Any]:
    """Each measure's EERs, their `intervals`, and the paired `ratios` between systems."""
    systems = scored.scores | scored.ladder
    summary: dict[str, Any] = {}
    ranges, ratios = {}, {}
    for name, measure in _measures(scored, other_chapter_users, seed).items():
        table = {system: _by_handset(measure, scores) for system, scores in systems.items()}
        summary[name] = {system: {c: each.value for c, each in row.items()} for system, row in table.items()}
        ranges[name] = {
            system: {c: _figures(each)[1:] for c, each in row.items()} for system, row in table.items()
        }
        ratios[name] = {
            f"{system} / {baseline}": {
                c: _figures(intervals.ratio(each, table[baseline][c])) for c, each in table[system].items()
            }
            for system, baseline in _comparisons(list(scored.ladder))
        }
    return summary | {"intervals": ranges, "ratios": ratios}


def identification_rates(scored: Scored) -> dict[str, float]:
    """The share of each handset's tests that were taken for that handset."""
    rates = (scored.identified == np.arange(len(HANDSETS))[:, None]).mean(axis=1)
    return dict(zip([*HANDSETS, AVERAGE], [*rates.tolist(), float(rates.mean())], strict=True))


def gap_widening(scored: Scored, seed: int) -> list[float]:
    """How much sorting adds to a client's gap, as the mean over clients and its 95% interval."""
    added = (scored.scores["sorted"] - scored.scores["equal"]).mean(axis=0, dtype=float)
    users, is_client = scored.users, scored.is_client
    each = [
        added[own & is_client].mean() - added[own & ~is_client].mean()
        for own in (users == user for user in np.unique(users))
    ]
    spread = bootstrap(
        [each], np.mean, n_resamples=intervals.RESAMPLES, method="percentile", random_state=seed
    )
    return [float(figure) for figure in (np.mean(each), *spread.confidence_interval)]


def prior_sweep(scored: Scored, mean_prior: float) -> dict[str, Any]:
    """The arrays of a `PriorSweep`. Systems that take no part in it are the same at every prior."""
    users = np.unique(scored.users, return_inverse=True)[1]
    is_client = scored.is_client
    by_system = []
    for system in SYSTEMS:
        sweep = scored.swept[WEIGHTED.index(system)] if system in WEIGHTED else [scored.scores[system]]
        by_system.append([[_quantities(row, is_client, users) for row in scores] for scores in sweep])
    arrays = {}
    for quantity in by_system[0][0][0]:
        values = [np.array([[cell[quantity] for cell in row] for row in sweep]) for sweep in by_system]
        stacked = np.stack(np.broadcast_arrays(*values), axis=1)
        arrays[quantity] = np.concatenate([stacked, stacked.mean(2, keepdims=True)], axis=2, dtype=np.float32)
    priors = (round(mean_prior, 1) + PRIOR_SHIFTS).round(1)
    return arrays | {"priors": priors + 0.0, "home": np.abs(PRIOR_SHIFTS).argmin()}


def _measures(
    scored: Scored, other_chapter_users: list[str], seed: int
) -> dict[str, Callable[[Floats], Estimate]]:
    is_client, users = scored.is_client, scored.users
    measures: dict[str, Callable[[Floats], Estimate]] = {
        ONE_THRESHOLD: intervals.UserResampler(is_client, users, seed=seed).eer,
        PER_SPEAKER: lambda scores: intervals.mean_user_eer(scores, is_client, users, seed=seed),
    }
    if len(other_chapter_users) > 1:
        rows = np.isin(users, other_chapter_users)
        resampler = intervals.UserResampler(is_client[rows], users[rows], seed=seed)
        measures[OTHER_CHAPTER] = lambda scores: resampler.eer(scores[rows])
    return measures


def _by_handset(measure: Callable[[Floats], Estimate], scores: Floats) -> dict[str, Estimate]:
    estimates = dict(zip(HANDSETS, map(measure, scores), strict=True))
    return estimates | {AVERAGE: intervals.average(estimates.values())}


def _comparisons(ladder: list[str]) -> Iterator[tuple[str, str]]:
    """Each (system, baseline) whose ratio is reported."""
    for suffix in ("", UNTRANSFORMED, SMOOTHED):
        yield from ((method + suffix, "equal" + suffix) for method in WEIGHTED)
        yield "sorted" + suffix, "zero-sum" + suffix
    yield from ((method, method + UNTRANSFORMED) for method in UTTERANCE_METHODS)
    yield from ((SORTED_LOW_PRIOR, baseline) for baseline in ("equal", "sorted", "zero-sum" + LOW_PRIOR))
    yield from ((PRIOR_ADAPTATION, "equal"), (PRIOR_ADAPTATION, "sorted"))
    yield from (("equal" + SMOOTHED, "equal"), (BEST, "equal" + SMOOTHED), (BEST, "sorted"), (BEST, "equal"))
    yield from ((step, "equal") for step in ladder)
    yield from ((step, before) for before, step in pairwise(ladder))


def _figures(estimate: Estimate) -> list[float | None]:
    """Value, low and high. JSON has no infinity, which a ratio to no errors at all can be."""
    figures = estimate.value, estimate.low, estimate.high
    return [round(figure, 5) if np.isfinite(figure) else None for figure in figures]


def _quantities(scores: Floats, is_client: Booleans, users: Integers) -> dict[str, Any]:
    classes = SortedScores.by_class(scores, is_client)
    thresholds = np.quantile(classes.impostor, 1 - _DET_FALSE_ACCEPTS[::-1], method="higher")
    det = classes.rates(thresholds)
    return {
        ONE_THRESHOLD: classes.equal_error().rate,
        PER_SPEAKER: intervals.eer_per_user(scores, is_client, users).mean(),
        "client_mean": classes.client.mean(),
        "impostor_mean": classes.impostor.mean(),
        "thresholds": thresholds,
        "miss": det.miss,
        "false_accept": det.false_accept,
    }
