"""From the scores of P1's experiment to its error rates, intervals and prior sweep."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import ndtr

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.audio.handsets import HANDSETS
from fusion_core.evaluation.analyses import sorted_run as names
from fusion_core.experiments.sorted.diagnostics import user_means
from fusion_core.experiments.sorted.scoring import PRIOR_SHIFTS, ScoredTrials
from fusion_core.fusion.utterances import UTTERANCE_METHODS
from fusion_core.metrics import intervals
from fusion_core.metrics.curves import normal_deviate
from fusion_core.metrics.intervals import Estimate
from fusion_core.metrics.rates import SortedScores

Measure = Callable[[Floats], Estimate]

# Evenly spaced along a DET axis from 0.1% to 80%, with one at exactly 1%.
_DET_FALSE_ACCEPTS = ndtr(normal_deviate(0.01) + np.arange(-10, 41) * 0.08)


def measured_eers(scored: ScoredTrials, seed: int) -> dict[str, Any]:
    """Each measure's EERs, their `intervals`, and the paired `ratios` between systems."""
    systems = scored.scores | scored.ladder
    summary: dict[str, Any] = {}
    ranges, ratios = {}, {}
    for name, measure in _measures(scored, seed).items():
        table = {system: _by_handset(measure, scores) for system, scores in systems.items()}
        summary[name] = {system: {c: each.value for c, each in row.items()} for system, row in table.items()}
        ranges[name] = {
            system: {c: _figures(each)[1:] for c, each in row.items()} for system, row in table.items()
        }
        ratios[name] = {
            f"{system} / {baseline}": {
                c: _figures(intervals.ratio(each, table[baseline][c])) for c, each in table[system].items()
            }
            for system, baseline in _comparisons(list(systems), list(scored.ladder))
            if system in table
        }
    return summary | {"intervals": ranges, "ratios": ratios}


def mean_eers(scored: ScoredTrials) -> dict[str, float]:
    """The EERs at one threshold, over the handsets, of those systems that learn nothing from these trials."""
    is_client = scored.is_client
    return {
        system: float(np.mean([SortedScores.by_class(row, is_client).equal_error().rate for row in scores.T]))
        for system, scores in scored.scores.items()
        if system != names.PRIOR_ADAPTATION
    }


def mean_prior(scored: ScoredTrials) -> dict[str, float]:
    """The mean over the clients of the prior score, and of the prior variance."""
    _, firsts = np.unique(scored.each("user"), return_index=True)
    return {part: float(scored.each(f"prior_{part}")[firsts].mean()) for part in ("score", "variance")}


def other_chapter_users(scored: ScoredTrials) -> set[str]:
    """The clients whose tests all come from other chapters than their enrolment."""
    own = [trial for trial in scored.trials if trial.user == trial.speaker]
    return {trial.user for trial in own} - {trial.user for trial in own if not trial.is_other_chapter}


def identification_rates(scored: ScoredTrials) -> dict[str, float]:
    """The share of each handset's tests that were taken for that handset."""
    rows = list({(trial.speaker, trial.test): row for row, trial in enumerate(scored.trials)}.values())
    rates = (scored.working["taken_for"][rows] == np.arange(len(HANDSETS))).mean(axis=0)
    return dict(zip([*HANDSETS, names.AVERAGE], [*rates.tolist(), float(rates.mean())], strict=True))


def gap_widening(scored: ScoredTrials, seed: int) -> list[float]:
    """How much sorting adds to a client's gap, as the mean over clients and its 95% interval."""
    client, impostor = user_means(scored, scored.scores["sorted"] - scored.scores["equal"])
    added = intervals.mean_over_users(client - impostor, seed=seed)
    return [added.value, added.low, added.high]


def prior_sweep(scored: ScoredTrials, prior_score: float) -> dict[str, Any]:
    """The arrays of a `PriorSweep`. Systems that take no part in it are the same at every prior."""
    users = np.unique(scored.each("user"), return_inverse=True)[1]
    is_client = scored.is_client
    swept = dict(zip(map(str, names.WEIGHTED), scored.working["swept"].transpose(2, 3, 1, 0), strict=True))
    sweeps = (swept.get(system, [scored.scores[system].T]) for system in names.SYSTEMS)
    cells = [[[_quantities(row, is_client, users) for row in scores] for scores in sweep] for sweep in sweeps]
    arrays = {}
    for quantity in cells[0][0][0]:
        values = [np.array([[cell[quantity] for cell in row] for row in sweep]) for sweep in cells]
        stacked = np.stack(np.broadcast_arrays(*values), axis=1)
        arrays[quantity] = np.concatenate([stacked, stacked.mean(2, keepdims=True)], axis=2, dtype=np.float32)
    priors = (round(prior_score, 1) + PRIOR_SHIFTS).round(1)
    return arrays | {"priors": priors + 0.0, "home": np.abs(PRIOR_SHIFTS).argmin()}


def _measures(scored: ScoredTrials, seed: int) -> dict[str, Measure]:
    is_client, users, speakers = scored.is_client, scored.each("user"), scored.each("speaker")

    def one_threshold(rows: Booleans) -> Measure:
        resampler = intervals.UserResampler(is_client[rows], users[rows], speakers=speakers[rows], seed=seed)
        return lambda scores: resampler.eer(scores[rows])

    numbers = np.unique(users, return_inverse=True)[1]
    measures: dict[str, Measure] = {
        names.ONE_THRESHOLD: one_threshold(np.ones_like(is_client)),
        names.PER_SPEAKER: partial(intervals.mean_user_eer, is_client=is_client, users=numbers, seed=seed),
    }
    elsewhere = np.isin(users, list(other_chapter_users(scored)))
    if len(set(users[elsewhere])) > 1:
        measures[names.OTHER_CHAPTER] = one_threshold(elsewhere)
        if len(set(users[~elsewhere])) > 1:
            measures[names.SAME_CHAPTER] = one_threshold(~elsewhere)
    return measures


def _by_handset(measure: Measure, scores: Floats) -> dict[str, Estimate]:
    estimates = dict(zip(HANDSETS, map(measure, scores.T), strict=True))
    return estimates | {names.AVERAGE: intervals.average(estimates.values())}


def _comparisons(systems: list[str], ladder: list[str]) -> Iterator[tuple[str, str]]:
    """Each (system, baseline) whose ratio is reported."""
    yield from ((system, "equal") for system in systems if system != "equal")
    for suffix in (names.UNTRANSFORMED, names.CLIENT_UBM):
        yield from ((method + suffix, "equal" + suffix) for method in names.WEIGHTED)
    yield from (("sorted" + suffix, "equal" + suffix) for suffix in (names.LESS_PRIOR, names.Z_NORM))
    yield from (("sorted" + end, "zero-sum" + end) for end in ("", names.UNTRANSFORMED, names.LOW_PRIOR))
    yield from ((method, method + names.UNTRANSFORMED) for method in UTTERANCE_METHODS)
    for system in (
        names.SORTED_MAP,
        names.SORTED_MAP + names.LOW_PRIOR,
        names.LEARNED + names.ON_MAP,
        names.BEST,
    ):
        yield system, names.MAP
    for system in (names.SORTED_LOW_PRIOR, names.PRIOR_ADAPTATION, names.LEARNED, names.BEST):
        yield system, "sorted"
    yield from (
        ("sorted", rival) for rival in ("equal" + names.LESS_PRIOR, "equal" + names.Z_NORM, names.MAP)
    )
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
        names.ONE_THRESHOLD: classes.equal_error().rate,
        names.PER_SPEAKER: intervals.eer_per_user(scores, is_client, users).mean(),
        "client_mean": classes.client.mean(),
        "impostor_mean": classes.impostor.mean(),
        "thresholds": thresholds,
        "miss": det.miss,
        "false_accept": det.false_accept,
    }
