"""A plain figure of lines and bars as SVG inside the report, in the ink of the reader's light or dark theme.

Matplotlib, which draws the figures for papers, would take thirty times as long as the rest of the report.
The browser sets the legend, so no text has to be measured.
"""

import math
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from fusion_core.arrays import Floats
from fusion_core.reporting.figures.base import DASHES, Figure, Trace, bar_edges, plain_text, round_steps
from fusion_core.reporting.templating import render

_TEMPLATE = Path(__file__).with_name("templates") / "chart.html"
_PIXELS_PER_TICK, _PIXELS_PER_DIGIT = 40, 8


def inline_svg(figure: Figure, title: str, *, size: tuple[int, int] = (280, 280)) -> Markup:
    """A figure whose axes have limits, with its legend. `size` is the plot's, in pixels, without labels."""
    layout, (width, height) = figure["layout"], size
    x, y = layout["xaxis"], layout["yaxis"]

    def mark(trace: Trace) -> dict[str, Any]:
        across, up = trace["x"], trace["y"]
        if trace["type"] == "bar":
            across, up = bar_edges(trace).repeat(2), np.pad(np.repeat(up, 2), 1)
        places = np.column_stack([_pixels(across, x, width), height - _pixels(up, y, height)])
        return {
            "points": " ".join(map(str, places.round(1).ravel().tolist())),
            "style": _style(trace),
            "name": plain_text(trace["name"]) if trace.get("showlegend", True) else "",
        }

    return render(
        _TEMPLATE,
        title=title,
        width=width,
        height=height,
        x=_labels(x, width),
        y=_labels(y, height) if y.get("visible", True) else None,
        marks=list(map(mark, figure["data"])),
        has_legend=layout.get("showlegend", True),
    )


def _pixels(values: ArrayLike, axis: dict[str, Any], length: int) -> Floats:
    """In halves, since a difference can overflow. What lies far off the plot is drawn nearer."""
    low, high = np.divide(axis["range"], 2)
    return ((np.divide(values, 2) - low) / (high - low)).clip(-100, 100) * length


def _labels(axis: dict[str, Any], length: int) -> dict[str, Any]:
    ticks, texts = axis.get("tickvals"), axis.get("ticktext", [])
    if ticks is None:
        low, high = axis["range"]
        digits = 2 + math.ceil(math.log10(max(-low, high) / (high / 2 - low / 2)))
        room = max(_PIXELS_PER_TICK, _PIXELS_PER_DIGIT * (digits + 4) * (digits > 4))
        ticks = round_steps(low, high, most=max(length // room, 2))
        texts = [f"{tick:.{max(digits, 4)}g}".replace("-", "−") for tick in ticks]
    places = _pixels(ticks, axis, length).round(1).tolist()
    return {"title": plain_text(axis["title"]["text"]), "ticks": list(zip(places, texts, strict=True))}


def _style(trace: Trace) -> str:
    if trace["type"] == "bar":
        return "fill: {color}; opacity: {opacity}".format(**trace["marker"])
    colour, width = trace["line"]["color"], trace["line"]["width"]
    dashes = " ".join(f"{length * width:g}" for length in DASHES[trace["line"]["dash"]]) or "none"
    return f"stroke: {colour}; stroke-width: {width}; stroke-dasharray: {dashes}"
