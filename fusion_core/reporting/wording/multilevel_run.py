"""A run of P2's experiment, as text for the terminal."""

from collections.abc import Mapping

from fusion_core.evaluation.conditions import CONDITIONS, Variant
from fusion_core.evaluation.results import Comparison, Findings, Gain
from fusion_core.reporting.wording.ratios import ratio_text
from fusion_core.reporting.wording.scoreboard import describe_trials


def results_text(variant: Variant, evaluations: Mapping[str, Findings], refusals: Mapping[str, str]) -> str:
    """A table of EERs for each condition, and why any was not measured."""
    blocks = [
        f"{variant.label}. {CONDITIONS[name].label}. {_table(evaluation.main)}"
        for name, evaluation in evaluations.items()
    ]
    blocks += [
        f"{variant.label}. {CONDITIONS[name].label}: not measured. {why}" for name, why in refusals.items()
    ]
    return "\n\n".join(blocks)


def _table(comparison: Comparison) -> str:
    lines = [describe_trials(comparison), f"{'':36}{'EER':>7}{'95% interval':>20}   times the best system's"]
    for result in comparison.results.values():
        eer, ratio = result.eer, Gain(result, comparison.best_system).ratio
        interval = f"{eer.low:.2%} to {eer.high:.2%}"
        times = f"   {ratio_text(ratio)}" if result.is_fusion else ""
        lines.append(f"{result.label:36}{eer.value:7.2%}{interval:>20}{times}")
    return "\n".join(lines)
