"""The measuring behind `evaluate`: each system, and each fusion method that the trials can support."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.errors import InputError
from fusion_core.evaluation.fused import FusedTrials
from fusion_core.evaluation.methods import METHODS, learned_variation, suitable_fits
from fusion_core.evaluation.protocol import (
    Progress,
    Protocol,
    Training,
    shared_users,
    unenrolled_users,
    user_count,
)
from fusion_core.evaluation.results import Comparison, Findings, Histogram, Result
from fusion_core.evaluation.tables import Tables
from fusion_core.metrics.costs import miss_at_false_accept, sorted_costs
from fusion_core.metrics.curves import thinned_curve
from fusion_core.metrics.intervals import UserResampler
from fusion_core.metrics.rates import SortedScores
from fusion_core.settings import Settings

FALSE_ACCEPT_RATES = (0.1, 0.01, 0.001)
HISTOGRAM_BINS = 60
# The share of each class that may lie beyond the histogram's ends: fused scores have long tails.
_HISTOGRAM_TAIL = 0.005


def compare_methods(tables: Tables, settings: Settings, progress: Progress | None = None) -> Findings:
    """Measure each system and each method. A method that the data cannot support is left out."""
    tell = progress or (lambda fraction: None)
    refusals: dict[str, str] = {}
    runs: list[FusedTrials] = []
    methods = list(suitable_fits(METHODS, tables))
    for_everyone = [name for name in methods if not METHODS[name].personal]
    try:
        protocol = Protocol.with_samples(tables, settings)
        fits = suitable_fits(methods, protocol.tables)
        runs.append(FusedTrials.of(tables, protocol, fits, lambda done: tell(0.1 + 0.6 * done)))
        refusals |= runs[0].refusals
        learned = _learned_relevance(protocol) if "learned" in runs[0].scores else {}
    except InputError as error:
        # With no samples to be had, `auto` is its own rule for everyone.
        for_everyone[for_everyone.index("auto_global")] = "auto"
        refusals |= {name: str(error) for name in methods if METHODS[name].personal and name != "auto"}
        learned = {}
    if not runs or len(runs[0].trials) < len(tables.trials):
        runs.insert(0, _fuse_everyone(tables, settings, for_everyone))
        refusals |= runs[0].refusals

    comparisons = []
    for title, fused in zip(("All trials", "Trials with personal samples"), runs, strict=False):
        comparisons.append(compare(title, fused, settings))
        tell(0.7 + 0.3 * len(comparisons) / len(runs))
    return Findings(
        settings=settings,
        comparisons=tuple(comparisons),
        learned_relevance=learned,
        left_out=tables.redundant_systems(),
        refusals=refusals,
        has_development=tables.development is not None,
        shared_users=shared_users(tables),
        unenrolled_users=unenrolled_users(tables),
    )


def _fuse_everyone(tables: Tables, settings: Settings, methods: list[str]) -> FusedTrials:
    try:
        protocol = Protocol.for_everyone(tables, settings)
        return FusedTrials.of(tables, protocol, suitable_fits(methods, protocol.tables))
    except InputError as error:
        return FusedTrials(tables.trials, tables.rows, {}, dict.fromkeys(methods, str(error)))


def _learned_relevance(protocol: Protocol) -> Mapping[str, Mapping[str, float]]:
    """The factors to use on new users: under cross-validation, those of all the users together."""
    tables = protocol.tables
    source = tables.trials if tables.development is None else tables.development
    client, impostor = learned_variation(Training(source, None, protocol.settings))
    return {
        name: {"client": float(client.relevance[at]), "impostor": float(impostor.relevance[at])}
        for at, name in enumerate(source.systems)
    }


def compare(title: str, fused: FusedTrials, settings: Settings) -> Comparison:
    """Measure the trials' systems and their fused scores, all on the same resamples."""
    trials, users = fused.trials, user_count(fused.trials)
    clients = int(np.count_nonzero(trials.is_client))
    impostors = len(trials) - clients
    resampler = UserResampler.of(trials, seed=settings.seed)

    def measure(name: str, label: str, scores: Floats) -> Result:
        estimate, ordered = resampler.eer_with_scores(scores)
        return Result(
            name=name,
            label=label,
            is_fusion=name in METHODS,
            eer=estimate,
            threshold=ordered.equal_error().threshold,
            errors=round(estimate.value * min(clients, impostors)),
            costs=sorted_costs(ordered, settings),
            miss_at={
                rate: miss_at_false_accept(ordered, rate) if rate * impostors >= 1 else None
                for rate in FALSE_ACCEPT_RATES
            },
            curve=thinned_curve(ordered),
            histogram=_histogram(ordered),
        )

    results = {}
    for name, scores in zip(system_names(trials.systems), trials.scores.T, strict=True):
        results[name] = measure(name, name, scores)
        if results[name].is_reversed:
            results[name] = replace(results[name], flipped=measure(name, f"{name} (sign reversed)", -scores))
    for name, scores in fused.scores.items():
        method = METHODS[name]
        told = {
            "personal samples": scores.ndim > 1,
            "enrolment scores": method.needs_enrolment,
            "call quality": method.uses_quality and bool(trials.quality),
        }
        knows = tuple(what for what, is_told in told.items() if is_told)
        results[name] = replace(measure(name, method.label_at(settings.relevance), scores), knows=knows)
    return Comparison(title, clients, impostors, users, results, fused)


def system_names(systems: Sequence[str]) -> Iterator[str]:
    """The systems' names among the results, where none may be a method's."""
    for system in systems:
        name = system
        while name in METHODS or (name != system and name in systems):
            name += " (system)"
        yield name


def _histogram(scores: SortedScores) -> Histogram:
    classes = (scores.client, scores.impostor)
    low = min(each[int(_HISTOGRAM_TAIL * len(each))] for each in classes)
    high = max(each[-1 - int(_HISTOGRAM_TAIL * len(each))] for each in classes)
    margin = 0 if high > low else max(abs(low) / 100, 0.5)
    along = np.linspace(0, 1, HISTOGRAM_BINS + 1)
    edges = np.sort((low - margin) * (1 - along) + (high + margin) * along)
    shares = (
        np.diff(each.searchsorted(edges[1:-1]), prepend=0, append=len(each)) / len(each) for each in classes
    )
    return Histogram(edges, *shares)
