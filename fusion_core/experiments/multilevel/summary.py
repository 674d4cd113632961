"""The figures of P2's experiment. They come from the saved score tables alone, so they are quick to redo."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fusion_core.assessment import evaluate
from fusion_core.errors import InputError
from fusion_core.evaluation.analyses.level_tables import measure_table, ranked_systems, table_rows
from fusion_core.evaluation.conditions import CONDITIONS, Condition, Variant
from fusion_core.evaluation.subsets import SystemShares
from fusion_core.experiments.multilevel_results import SUMMARY_FILE, TABLES, table_path
from fusion_core.metrics.intervals import difference
from fusion_core.reporting.evaluation import Evaluation
from fusion_core.reporting.wording.multilevel_run import results_text
from fusion_core.scores.reading.reader import read_scores
from fusion_core.scores.trials import Trials
from fusion_core.settings import Settings

# The paper's claim, and whether learning r improves on it.
_PAIRS = (("adapted", "global"), ("adapted", "local"), ("learned", "adapted"))


def summarise(folder: Path, variant: Variant, facts: Mapping[str, Any]) -> str:
    """Measure a variant's tables, write the figures beside the run's `facts`, and return the main ones."""
    development, trials, enrolment = (read_scores(table_path(folder, name)).trials for name in TABLES)
    evaluations, refusals = {}, {}
    for name, condition in CONDITIONS.items():
        try:
            evaluations[name] = _evaluate(condition, trials, development, enrolment, facts["seed"])
        except InputError as error:
            refusals[name] = str(error)
    shares = SystemShares.of(trials, development=development, settings=Settings(seed=facts["seed"]))
    rows = table_rows(shares.trials.systems, ranking=ranked_systems(shares.trials.systems, development))
    rates = measure_table(shares, rows)
    summary = {
        **facts,
        "variant": vars(variant),
        "conditions": {name: _figures(evaluation) for name, evaluation in evaluations.items()},
        "not_measured": refusals,
        "tables": [{**vars(row), "eer": rates[row.kind, row.name]} for row in rows],
    }
    (folder / SUMMARY_FILE).write_text(json.dumps(summary, indent=1, allow_nan=False) + "\n", "utf-8")
    return results_text(variant, evaluations, refusals)


def _evaluate(
    condition: Condition, trials: Trials, development: Trials, enrolment: Trials, seed: int
) -> Evaluation:
    evaluation = evaluate(
        condition.narrowed(trials, enrolment),
        development=development,
        enrolment=enrolment,
        settings=Settings(strict_samples=condition.strict_samples, seed=seed),
    )
    if condition.strict_samples and "adapted" not in evaluation.main.results:
        raise InputError("No user has enough tests from several chapters and impostors.")
    return evaluation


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
