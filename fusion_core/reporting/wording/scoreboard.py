"""A comparison's figures as text, the same in the terminal, on the page and in the report."""

from fusion_core.evaluation.results import Comparison, Histogram, Result
from fusion_core.settings import Settings


def scoreboard(comparison: Comparison) -> tuple[list[str], list[list[str]]]:
    """The headings, and a row of cells for each result. Names are users' text: escape them."""
    rows = [_cells(result) for result in comparison.results.values()]
    return list(rows[0]), [list(row.values()) for row in rows]


def describe_trials(comparison: Comparison) -> str:
    """Which trials a comparison covers."""
    users = f", {comparison.users:,} user{'s' * (comparison.users > 1)}" if comparison.users else ""
    counts = f"{comparison.client_trials:,} client, {comparison.impostor_trials:,} impostor"
    return f"{comparison.title}: {counts}{users}"


def describe_settings(settings: Settings) -> str:
    """What the table's headings mean, and the settings behind its figures."""
    source = ", none from the trial's own chapter or impostor" if settings.strict_samples else ""
    return (
        f"Personal samples: {settings.client_samples} client and {settings.impostor_samples} impostor scores"
        f"{source}, drawn {settings.draws} times with seed {settings.seed}. Costs: client prior "
        f"{settings.client_prior:g}, miss {settings.miss_cost:g}, false accept "
        f"{settings.false_accept_cost:g}. FA: false accepts. Hull EER: on the ROC's convex hull, so "
        "never over 50%."
    )


def _cells(result: Result) -> dict[str, str]:
    costs = result.costs
    return {
        "System or method": result.label,
        "EER": f"{result.eer.value:.2%}",
        "95% interval": f"{result.eer.low:.2%} to {result.eer.high:.2%}",
        "Threshold": score_text(result.threshold, result.histogram),
        "Min cost": cost_text(costs.min_cost),
        "Actual cost": cost_text(costs.actual_cost),
        "Min Cllr": cost_text(costs.min_cllr),
        "Cllr": cost_text(costs.cllr),
        **{
            f"Miss at {100 * rate:g}% FA": "too few" if miss is None else f"{miss:.2%}"
            for rate, miss in result.miss_at.items()
        },
        "Hull EER": f"{costs.hull_eer:.2%}",
    }


def cost_text(value: float) -> str:
    """A cost or a Cllr, which for uncalibrated scores can be huge."""
    return f"{value:.3f}" if value < 1000 else f"{value:.2e}"


def score_text(score: float, histogram: Histogram) -> str:
    """A score with digits enough to place it among the others, even if they all lie far from zero."""
    tolerance = (histogram.edges[1] - histogram.edges[0]) / 100
    texts = (f"{score:.{digits}g}" for digits in range(4, 18))
    return next(text for text in texts if abs(float(text) - score) <= tolerance)
