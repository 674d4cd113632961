"""The tour's pictures, for slides."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fusion_core.reporting.figures.base import FAINT, Look, axis, figure, points, words
from ui.figures.picture import Picture
from ui.text import MEASURED

_ACROSS, _CROWD = 40, 1000


class SlideBar(NamedTuple):
    row: str
    length: float
    label: str


def bars_picture(title: str, series: Mapping[Look, Sequence[SlideBar]], source: str = MEASURED) -> Picture:
    """Named rows, each with at most one bar of every series."""
    rows = list(dict.fromkeys(bar.row for bars in series.values() for bar in bars))
    width = 0.84 / len(series)
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": look.label,
            "x": [bar.length for bar in bars],
            "y": [rows.index(bar.row) + (at + 0.5) * width - 0.42 for bar in bars],
            "width": width,
            "text": [bar.label for bar in bars],
            "marker": {"color": look.colour},
        }
        for at, (look, bars) in enumerate(series.items())
    ]
    longest = max(bar.length for bars in series.values() for bar in bars)
    down = axis("", (len(rows) - 0.5, -0.5), tickvals=list(range(len(rows))), ticktext=rows, showgrid=False)
    across = axis("", (0, 1.25 * longest), tickvals=[], ticktext=[])
    return Picture(figure(traces, x=across, y=down, showlegend=len(series) > 1), title, source)


def crowds_picture(crowds: Sequence[tuple[int, str, Look]]) -> Picture:
    """Crowds of a thousand side by side. Each has a count of mistakes, and the words for them."""
    down, across = np.divmod(np.arange(_CROWD), _ACROSS)
    traces = []
    for at, (count, mistake, look) in enumerate(crowds):
        x = across + at * (_ACROSS + 4)
        traces += [
            points(x[:count], down[:count], look),
            points(x[count:], down[count:], Look("", FAINT), size=6),
            words(x[:1], [-2], [f"{count} of {_CROWD:,} {mistake}"], position="middle right"),
        ]
    plot = figure(
        traces, x=axis("", visible=False), y=axis("", (down[-1] + 1, -3), visible=False), showlegend=False
    )
    return Picture(plot, "Every check makes two kinds of mistake", MEASURED)
