"""Ratios of error rates with their intervals, a row each: gains to the left of 1, losses to the right."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from fusion_core.metrics.intervals import GAIN, LOSS, outcome
from fusion_core.reporting.figures.base import (
    FAINT,
    INK,
    LOOKS,
    Look,
    Trace,
    axis,
    chart_text,
    figure,
    line,
    points,
    rule,
    words,
)
from fusion_core.reporting.wording.ratios import RatioRow
from ui.figures.picture import Picture, saved_as
from ui.text import MEASURED, PAPER

_LOOKS = {
    GAIN: Look("Fewer errors", LOOKS["sorted"].colour, "triangle-left"),
    LOSS: Look("More errors", "#D1495B", "triangle-right"),
}
_LEVEL = Look("No significant difference", LOOKS["equal"].colour)
_TICKS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.2, 1.5, 2, 3, 5, 10)
# A ratio to no errors at all is infinite, and one from none is zero. Both are drawn at the edge.
_WIDEST = (0.1, 10.0)
_LINE_HEIGHT, _MARGINS = 19, 90


def ratios_picture(
    rows: Sequence[RatioRow], *, paper: float | None = None, title: str = "When does it pay?"
) -> Picture:
    """The rows in order, under their groups' names. `paper` is the paper's own ratio, drawn as a line."""
    labels, places = _lines(rows)
    drawn = np.clip([row.ratio for row in rows], *_WIDEST)
    ends = np.append(drawn, [0.8, 1.25, paper or 1])
    low, high = np.log10([ends.min(), ends.max()])
    span = (len(labels) - 0.4, -0.6)

    traces = [rule([1, 1], span, colour=FAINT)]
    if paper is not None:
        look = Look(f"The paper: {paper:.2f}", INK, dash="dash")
        traces.append(line([paper, paper], span, look, width=1.5, hoverinfo="skip"))
    looks = [_LOOKS.get(outcome(row.ratio), _LEVEL) for row in rows]
    for look in (_LOOKS[GAIN], _LEVEL, _LOOKS[LOSS]):
        if own := [index for index, each in enumerate(looks) if each is look]:
            traces.append(_intervals([rows[index] for index in own], drawn[own], places[own], look))
    values = [f"\N{EN SPACE}{row.ratio.value:.2f}" for row in rows]
    traces.append(words(drawn[:, 2], places, values, position="middle right"))

    limits = (low - 0.03 * (high - low), high + 0.14 * (high - low))
    x = axis("Errors, as a multiple of the rival's", limits, type="log", **_ticks(_TICKS, map(str, _TICKS)))
    y = {"range": span, "showgrid": False, "zeroline": False, "automargin": True}
    source = MEASURED if paper is None else f"{MEASURED}; the dashed line is {PAPER}"
    return Picture(figure(traces, x=x, y=y | _ticks(range(len(labels)), labels)), title, source)


def ratios_height(rows: Sequence[RatioRow]) -> int:
    """The height in pixels at which every row can be read."""
    return _MARGINS + _LINE_HEIGHT * len(_lines(rows)[0])


def _lines(rows: Sequence[RatioRow]) -> tuple[list[str], Any]:
    """The text of each line of the picture, with a line for each group's name, and each row's line."""
    labels, places = [], []
    for group, members in groupby(rows, lambda row: row.group):
        labels += [f"<b>{chart_text(group)}</b>"] if group else []
        for row in members:
            places.append(len(labels))
            labels.append(chart_text(row.label))
    return labels, np.array(places)


def _intervals(rows: Sequence[RatioRow], drawn: Any, places: Any, look: Look) -> Trace:
    value, low, high = drawn.T
    names = {
        "Group": [chart_text(row.group) for row in rows],
        "Row": [chart_text(row.label) for row in rows],
    }
    figures = zip(
        ("Ratio", "95% from", "95% to"), zip(*(row.ratio for row in rows), strict=True), strict=True
    )
    return points(
        value,
        places,
        look,
        size=11,
        error_x={"array": high - value, "arrayminus": value - low, "color": look.colour, "width": 0},
        hovertemplate="%{customdata[2]:.2f} (%{customdata[3]:.2f} to %{customdata[4]:.2f})<extra></extra>",
        **saved_as(names | dict(figures)),
    )


def _ticks(places: Any, texts: Any) -> dict[str, Any]:
    return {"tickvals": list(places), "ticktext": list(texts)}
