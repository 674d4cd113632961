"""Which system or method to use, judged by the detection cost at the user's prior and costs.

The lowest of a dozen costs is partly luck. So the choice starts at the best single system, and moves to
something more elaborate only when a paired interval shows that it costs less.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from fusion_core.evaluation.analyses.spoof_results import SpoofComparison, SpoofResult
from fusion_core.evaluation.results import ENOUGH_ERRORS, Comparison, Findings, Result
from fusion_core.metrics.costs import detection_cost
from fusion_core.metrics.curves import landmark_thresholds
from fusion_core.metrics.intervals import (
    CONFIDENCE,
    TOO_FEW_ERRORS,
    WITHIN_NOISE,
    Estimate,
    UserResampler,
    outcome,
    ratio,
)
from fusion_core.metrics.rates import SortedScores
from fusion_core.settings import Settings

# Named before any scores are seen, from the simplest up.
CANDIDATES = ("logistic", "auto_global", "auto")


@dataclass(frozen=True, eq=False)
class OperatingPoint:
    """A result at its threshold of least cost. `cost` is the minimum cost, found anew in each resample."""

    result: Result
    threshold: float
    miss: float
    false_accept: float
    misses: float
    false_accepts: float
    cost: Estimate

    @classmethod
    def of(cls, result: Result, comparison: Comparison, resampler: UserResampler, settings: Settings) -> Self:
        """The counts of errors are those of one draw of the personal samples, on average."""
        scores = comparison.scores_of(result)
        ordered = SortedScores.by_class(scores, comparison.fused.trials.is_client)
        threshold = cheapest_threshold(ordered, settings)
        rates = ordered.rates(threshold)
        resampled = resampler.rates(scores, np.union1d(landmark_thresholds(ordered), threshold))
        return cls(
            result,
            threshold,
            float(rates.miss),
            float(rates.false_accept),
            round(float(rates.miss) * comparison.client_trials, 6),
            round(float(rates.false_accept) * comparison.impostor_trials, 6),
            Estimate(result.costs.min_cost, detection_cost(resampled, settings).min(axis=1).astype(float)),
        )

    def figures(self) -> dict[str, Any]:
        """The numbers, flat."""
        return {
            "name": self.result.name,
            "threshold": self.threshold,
            "miss": self.miss,
            "false_accept": self.false_accept,
            **self.cost.figures("min_cost"),
        }


@dataclass(frozen=True, eq=False)
class Saving:
    """One operating point against a rival's, on the same trials and resamples."""

    point: OperatingPoint
    rival: OperatingPoint

    @property
    def ratio(self) -> Estimate:
        """The cost over the rival's: under 1 is a saving."""
        return ratio(self.point.cost, self.rival.cost)

    @property
    def outcome(self) -> str:
        """What the ratio's 95% interval shows, unless both sides rest on too few errors to trust it."""
        found = outcome(self.ratio)
        errors = max(each.misses + each.false_accepts for each in (self.point, self.rival))
        return TOO_FEW_ERRORS if found != WITHIN_NOISE and errors < ENOUGH_ERRORS else found

    def is_sure(self, *, tried: int = 1) -> bool:
        """Whether it is significant, as one of `tried` attempts (Bonferroni's correction)."""
        level = 1 - (1 - CONFIDENCE) / 2 / tried
        high = np.nanquantile(self.ratio.resampled, level, method="nearest")
        return bool(high < 1) and self.outcome != TOO_FEW_ERRORS

    def figures(self) -> dict[str, Any]:
        """The rival's numbers and the ratio, flat."""
        return self.rival.figures() | self.ratio.figures("ratio") | {"outcome": self.outcome}


@dataclass(frozen=True, eq=False)
class Recommendation:
    """The choice, on the trials of `comparison`, and how it fares against each simple rival.

    `against` is by the rival's role: `best_system`, `logistic` and, for a choice that takes personal
    samples, `best_adapted`, which gets the same ones. `lowest` sets the lowest cost of all against the
    choice, if another method has it.
    """

    comparison: Comparison
    choice: OperatingPoint
    against: dict[str, Saving]
    lowest: Saving | None

    def figures(self) -> dict[str, Any]:
        """The numbers, for JSON."""
        result = self.choice.result
        return self.choice.figures() | {
            "kind": "fusion" if result.is_fusion else "system",
            "sign_reversed": result is self.comparison.results[result.name].flipped,
            "measured_on": self.comparison.title,
            "needs": list(result.knows),
            "against": {role: saving.figures() for role, saving in self.against.items()},
            "lowest_cost": (self.lowest.point.result if self.lowest else result).name,
        }


def recommend(findings: Findings) -> Recommendation:
    """Start at the best single system, and take each of `CANDIDATES` that is significantly cheaper.

    Any other method has to beat that choice by a margin that allows for how many were tried.
    """
    everyone, comparison = findings.comparisons[0], findings.main
    if 2 * comparison.client_trials < everyone.client_trials:
        # A few well-sampled users should not decide for all the rest.
        comparison = everyone
    resampler = UserResampler.of(comparison.fused.trials, seed=findings.settings.seed)
    point = cache(lambda result: OperatingPoint.of(result, comparison, resampler, findings.settings))

    def cost(result: Result) -> float:
        return result.costs.min_cost

    def beats(result: Result, rival: Result, tried: int = 1) -> bool:
        return cost(result) < cost(rival) and Saving(point(result), point(rival)).is_sure(tried=tried)

    methods = {name: each for name, each in comparison.results.items() if each.is_fusion}
    choice = system = min((each for each in comparison.ranking if not each.is_fusion), key=cost)
    for name in CANDIDATES:
        if name in methods and beats(methods[name], choice):
            choice = methods[name]
    others = sorted((each for name, each in methods.items() if name not in CANDIDATES), key=cost)
    choice = next((each for each in others if beats(each, choice, len(others))), choice)

    rivals = {"best_system": system, "logistic": methods.get("logistic")}
    if "personal samples" in choice.knows:
        rivals["best_adapted"] = methods.get("best_adapted")
    lowest = min([choice, *methods.values()], key=cost)
    return Recommendation(
        comparison,
        point(choice),
        {
            role: Saving(point(choice), point(rival))
            for role, rival in rivals.items()
            if rival and rival is not choice
        },
        None if lowest is choice else Saving(point(lowest), point(choice)),
    )


def against_spoofs(found: SpoofComparison) -> SpoofResult:
    """Defended auto fusion if its SASV-EER is significantly below the best system's, or else that system."""
    best = found.best_system
    can_defend = found.is_defended and "auto_global" in found.results
    return (
        found.results["auto_global"]
        if can_defend and found.ratio("auto_global", best.name).high < 1
        else best
    )


def cheapest_threshold(scores: SortedScores, settings: Settings) -> float:
    """The threshold of the minimum cost, midway between the scores on either side of it."""
    highest = max(scores.client[-1], scores.impostor[-1])
    options = np.append(scores.client, np.nextafter(highest, np.inf))
    best = float(options[np.argmin(detection_cost(scores.rates(options), settings))])
    rejected = [each[: each.searchsorted(best)][-1:] for each in (scores.client, scores.impostor)]
    below = float(np.concatenate(rejected).max(initial=-np.inf))
    middle = below / 2 + best / 2
    return middle if below < middle else best
