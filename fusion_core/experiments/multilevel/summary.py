"""The figures of a run of P2's experiment, for `summary.json` and for the terminal."""

from collections.abc import Mapping
from typing import Any

from fusion_core.errors import InputError
from fusion_core.evaluation.comparison import evaluate
from fusion_core.evaluation.conditions import CONDITIONS
from fusion_core.evaluation.level_tables import measure_table, ranked_systems, table_rows
from fusion_core.evaluation.results import Evaluation, Gain
from fusion_core.evaluation.subsets import SystemShares
from fusion_core.experiments.corpus.speakers import Corpus
from fusion_core.experiments.multilevel.protocol import Protocol, Side
from fusion_core.metrics.intervals import difference
from fusion_core.reporting.scoreboard import describe_trials
from fusion_core.scores.trials import Trials
from fusion_core.settings import Settings

FORMAT_VERSION = 1
# The paper's claim, and whether learning r improves on it.
_PAIRS = (("adapted", "global"), ("adapted", "local"), ("learned", "adapted"))


def evaluate_conditions(
    tables: Mapping[str, Trials], *, seed: int
) -> tuple[dict[str, Evaluation], dict[str, str]]:
    """Every system and method under each condition, and why any condition could not be measured."""
    evaluations, refusals = {}, {}
    for name, condition in CONDITIONS.items():
        try:
            evaluation = evaluate(
                condition.narrowed(tables["eval"], tables["enrol"]),
                development=tables["dev"],
                enrolment=tables["enrol"],
                settings=Settings(strict_samples=condition.strict_samples, seed=seed),
            )
        except InputError as error:
            refusals[name] = str(error)
            continue
        if condition.strict_samples and "adapted" not in evaluation.main.results:
            refusals[name] = "No user has enough tests from several chapters and impostors."
        else:
            evaluations[name] = evaluation
    return evaluations, refusals


def summarise(
    corpus: Corpus,
    protocol: Protocol,
    tables: Mapping[str, Trials],
    evaluations: Mapping[str, Evaluation],
    *,
    seed: int,
) -> dict[str, Any]:
    """Plain values for JSON. Rates are fractions."""
    shares = SystemShares.of(tables["eval"], development=tables["dev"], settings=Settings(seed=seed))
    systems = shares.trials.systems
    rows = table_rows(systems, ranking=ranked_systems(systems, tables["dev"]))
    rates = measure_table(shares, rows)
    return {
        "format_version": FORMAT_VERSION,
        "experiment": "multilevel",
        "corpus": corpus.name,
        "seed": seed,
        "handsets": "simulated, followed by the real GSM 06.10 codec",
        "roles_given": corpus.roles_given,
        "shortest_side_seconds": protocol.side_seconds,
        "speech": _amounts(protocol),
        "conditions": {name: _figures(evaluation) for name, evaluation in evaluations.items()},
        "tables": [{**vars(row), "eer": rates[row.kind, row.name]} for row in rows],
    }


def results_text(evaluations: Mapping[str, Evaluation], refusals: Mapping[str, str]) -> str:
    """A table of EERs for each condition."""
    blocks = []
    for name, evaluation in evaluations.items():
        comparison = evaluation.main
        lines = [
            f"{CONDITIONS[name].label}. {describe_trials(comparison)}",
            f"{'':36}{'EER':>7}{'95% interval':>20}   times the best system's",
        ]
        for result in comparison.results.values():
            eer, ratio = result.eer, Gain(result, comparison.best_system).ratio
            interval = f"{eer.low:.2%} to {eer.high:.2%}"
            times = f"   {ratio.value:.2f} ({ratio.low:.2f} to {ratio.high:.2f})" if result.is_fusion else ""
            lines.append(f"{result.label:36}{eer.value:7.2%}{interval:>20}{times}")
        blocks.append("\n".join(lines))
    blocks += [f"{CONDITIONS[name].label}: not measured. {why}" for name, why in refusals.items()]
    return "\n\n".join(blocks)


def _figures(evaluation: Evaluation) -> dict[str, Any]:
    results = evaluation.main.results
    changes = {
        f"{one} - {other}": difference(results[one].eer, results[other].eer)
        for one, other in _PAIRS
        if {one, other} <= set(results)
    }
    return evaluation.to_dict() | {
        "eer_differences": {
            pair: {"value": change.value, "low": change.low, "high": change.high}
            for pair, change in changes.items()
        }
    }


def _amounts(protocol: Protocol) -> list[dict[str, Any]]:
    groups: dict[tuple[str, str], list[Side]] = {}
    for side, role, use in protocol.uses():
        groups.setdefault((role, use), []).append(side)
    return [
        {
            "role": role,
            "use": use,
            "speakers": len({side.speaker for side in sides}),
            "sides": len(sides),
            "seconds": round(sum(side.seconds for side in sides)),
        }
        for (role, use), sides in groups.items()
    ]
