"""What each idea gives, with its interval: the paper's claims, the transformation, and our own steps."""

from collections.abc import Sequence
from textwrap import wrap
from typing import Any

import numpy as np

from fusion_core.experiments.sorted_results import (
    AVERAGE,
    LOW_PRIOR,
    ONE_THRESHOLD,
    PRIOR_ADAPTATION,
    SMOOTHED,
    SORTED_LOW_PRIOR,
    UNTRANSFORMED,
    Interval,
    SortedRun,
)
from fusion_core.reporting.figures.base import (
    FAINT,
    INK,
    OURS,
    Figure,
    Look,
    Trace,
    axis,
    chart_text,
    figure,
    points,
    words,
)
from ui.live.chart import chart
from ui.text import MEASURED, PAPER, percent
from ui.views.handsets.run import look, paper_table, where

_GAINS = {
    "Zero-sum / equal": ("zero-sum", "equal"),
    "Sorted / zero-sum": ("sorted", "zero-sum"),
    "Sorted / equal": ("sorted", "equal"),
    "Adapted prior / sorted": (PRIOR_ADAPTATION, "sorted"),
    "Low prior: sorted / equal": (SORTED_LOW_PRIOR, "equal"),
    "Low prior: sorted / zero-sum": (SORTED_LOW_PRIOR, "zero-sum" + LOW_PRIOR),
    "Smoothed / plain, equal": ("equal" + SMOOTHED, "equal"),
    "Smoothed: sorted / equal": ("sorted" + SMOOTHED, "equal" + SMOOTHED),
}
# A ratio to no errors at all is infinite; it is drawn as running off the chart.
_LARGEST = 99.0


def gains_chart(run: SortedRun, *, column: str = AVERAGE, measure: str = ONE_THRESHOLD, height: int) -> None:
    """Paired ratios of EERs, with the paper's where it gives them."""
    ratios = [run.ratio(*pair, column, measure=measure) for pair in _GAINS.values()]
    table = paper_table()
    reported = {
        label: table[system][column] / table[baseline][column]
        for label, (system, baseline) in _GAINS.items()
        if system in table and baseline in table
    }
    labels = list(_GAINS)
    least, most = min(ratio.low for ratio in ratios), max(ratio.value for ratio in ratios)
    traces = [
        _with_intervals(ratios, labels, Look(MEASURED.capitalize(), INK), ".2f"),
        points(
            list(reported.values()), list(reported), Look(PAPER.capitalize(), INK, "diamond-open"), size=12
        ),
    ]
    no_change = {
        "type": "line",
        "x0": 1,
        "x1": 1,
        "y0": 0,
        "y1": 1,
        "yref": "paper",
        "line": {"color": FAINT},
    }
    chart(
        _rows(
            traces,
            axis(
                "Ratio of EERs: under 1 is a gain", (0.4 if least > 0.5 else 0, max(1.4, 1.1 * min(most, 5)))
            ),
            shapes=[no_change],
        ),
        key="gains",
        title=f"Each gain and its 95% interval, {where(column)}",
        source=f"{MEASURED}, and {PAPER}",
        height=height,
    )


def ladder_chart(run: SortedRun, *, column: str = AVERAGE, measure: str = ONE_THRESHOLD, height: int) -> None:
    """The paper's baseline and best method, then each step that builds our own system."""
    ours = ["<br>".join(map(chart_text, wrap(step, 22))) for step in run.ladder]
    groups = [
        (["equal"], ["P1, equal weight"], look("equal")),
        (["sorted"], ["P1, sorted"], look("sorted")),
        ([SORTED_LOW_PRIOR], [look(SORTED_LOW_PRIOR).label], look(SORTED_LOW_PRIOR)),
        (list(run.ladder), ours, Look("Our steps", OURS, "star")),
    ]
    traces, top = [], 0.01
    for systems, labels, each in groups:
        rates = [run.eer(system, column, measure=measure) for system in systems]
        top = max(top, *(rate.high for rate in rates))
        texts = [f"\N{EN SPACE}{percent(rate.value, 1)}" for rate in rates]
        traces += [
            _with_intervals(rates, labels, each, ".2%"),
            words([rate.high for rate in rates], labels, texts, position="middle right"),
        ]
    chart(
        _rows(traces, axis("Equal error rate", (0, 1.25 * top), tickformat=".1~%"), showlegend=False),
        key="ladder",
        title=f"Beyond the paper, step by step, {where(column)}",
        source=MEASURED,
        height=height,
    )


def transformation_chart(run: SortedRun, *, measure: str = ONE_THRESHOLD, height: int) -> None:
    """Sorted fusion with and without the feature transformation, and each handset's identification rate."""
    columns = run.sweep.columns
    labels = [f"{'mean' if c == AVERAGE else c}<br>{percent(run.identification[c], 0)}" for c in columns]
    looks = {"sorted" + UNTRANSFORMED: Look("Without", FAINT), "sorted": look("sorted", "With")}
    bars = [
        {
            "type": "bar",
            "x": columns,
            "y": [run.eer(system, column, measure=measure).value for column in columns],
            "name": each.label,
            "marker": {"color": each.colour},
        }
        for system, each in looks.items()
    ]
    chart(
        figure(
            bars,
            x=axis("Simulated handset, and how often it was identified", tickvals=columns, ticktext=labels)
            | {"tickangle": 0},
            y=axis("EER, sorted fusion", tickformat=".1~%", hoverformat=".2%"),
        ),
        key="transformation",
        title="Undoing the handset by feature transformation",
        source=MEASURED,
        height=height,
    )


def _with_intervals(figures: Sequence[Interval], labels: Sequence[str], each: Look, style: str) -> Trace:
    value, low, high = np.minimum(figures, _LARGEST).T
    shown = [f"%{{customdata[{place}]:{style}}}" for place in (1, 2, 3)]
    return points(
        value,
        list(labels),
        each,
        size=10,
        error_x={"array": high - value, "arrayminus": value - low, "color": each.colour, "width": 3},
        customdata=[[label, *row] for label, *row in zip(labels, value, low, high, strict=True)],
        meta={"columns": ["What", "Value", "95% from", "95% to"]},
        hovertemplate="{} ({} to {})<extra></extra>".format(*shown),
    )


def _rows(traces: Sequence[Trace], x: dict[str, Any], **layout: Any) -> Figure:
    return figure(traces, x=x, y={"type": "category", "autorange": "reversed", "automargin": True}, **layout)
