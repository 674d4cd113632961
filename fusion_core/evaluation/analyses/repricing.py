"""An evaluation at another prior and other costs. Without spoofs, no fusion depends on them."""

from dataclasses import replace
from typing import TypeVar

from fusion_core.evaluation.results import Comparison, Findings, Result
from fusion_core.metrics.costs import sorted_costs
from fusion_core.metrics.rates import SortedScores
from fusion_core.settings import Settings

F = TypeVar("F", bound=Findings)
_PRICES = ("client_prior", "miss_cost", "false_accept_cost", "spoof_share")


def with_prices(settings: Settings, priced: Settings) -> Settings:
    """The settings, with the prior and the costs of `priced`."""
    return replace(settings, **{name: getattr(priced, name) for name in _PRICES})


def repriced(findings: F, priced: Settings) -> F:
    """What evaluating the same trials, which have no spoofs, would give at the prices of `priced`."""
    settings = with_prices(findings.settings, priced)

    def again(result: Result, comparison: Comparison) -> Result:
        ordered = SortedScores.by_class(comparison.scores_of(result), comparison.fused.trials.is_client)
        flipped = result.flipped and again(result.flipped, comparison)
        return replace(result, costs=sorted_costs(ordered, settings), flipped=flipped)

    comparisons = (
        replace(each, results={name: again(result, each) for name, result in each.results.items()})
        for each in findings.comparisons
    )
    return replace(findings, settings=settings, comparisons=tuple(comparisons))
