"""The parts that every figure is made of, and the one look of each class and method.

Figures are plain dictionaries: building Plotly's objects would take longer than a frame of a drag lasts.
"""

import html
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fusion_core.arrays import Floats

Trace = dict[str, Any]
Figure = dict[str, Any]

# The browser puts in the colours of the viewer's theme.
INK = "var(--ink)"
FAINT = "var(--faint)"
BACKGROUND = "var(--background)"
# Plotly's dashes, as lengths on and off in widths of the line.
DASHES = {
    "solid": (),
    "dash": (4, 2),
    "dot": (1, 1.5),
    "dashdot": (4, 1.5, 1, 1.5),
    "longdash": (8, 2),
    "longdashdot": (8, 2, 1, 2),
}
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Look:
    """A name on screen, with a colour, marker and dash that tell it apart without colour vision too."""

    label: str
    colour: str
    symbol: str = "circle"
    dash: str = "solid"


CLIENT = Look("Clients", "#2B83D6", "circle")
IMPOSTOR = Look("Impostors", "#E0602B", "x")

# In both papers the baseline is grey, the half-way method amber, the paper's own green, and ours purple.
LOOKS = {
    "equal": Look("Equal weight", "#858C98", "square", "dash"),
    "zero-sum": Look("Zero-sum", "#C49400", "triangle-up", "dot"),
    "sorted": Look("Sorted", "#0E9F76", "diamond"),
    "best": Look("Our best", "#B25FC9", "star", "dashdot"),
    "global": Look("Global", "#858C98", "square", "dash"),
    "local": Look("Local", "#C49400", "triangle-up", "dot"),
    "adapted": Look("Adapted", "#0E9F76", "diamond"),
}
OURS = "#B25FC9"
# For series that are neither a class nor a method above, such as single systems.
OTHER_COLOURS = ("#3AA7B8", "#D16A9A", "#8A9A2B", "#A9764F", "#7C7FE0", "#5E8CA0", "#C77F7F", "#5FA87A")


def chart_text(text: str) -> str:
    """Text that stays text in a chart, where Plotly reads tags and `%{...}` templates."""
    return html.escape(text, quote=False).replace("%{", "%&#123;")


def plain_text(text: str) -> str:
    """A chart's text as the reader sees it: the reverse of `chart_text`."""
    return _UNWRITABLE.sub(" ", html.unescape(text.replace("<br>", " ")))


def round_steps(low: float, high: float, *, most: int) -> list[float]:
    """Round numbers for an axis, at most `most` steps of 1, 2 or 5 times a power of ten apart.

    >>> round_steps(-1.5, 7, most=5)
    [0.0, 2.0, 4.0, 6.0]
    """
    least = high / most - low / most
    step = next(s for times in (1, 2, 5, 10) if (s := times * 10.0 ** math.floor(math.log10(least))) >= least)
    return [n * step for n in range(math.ceil(round(low / step, 6)), math.floor(round(high / step, 6)) + 1)]


def bar_edges(bars: Trace) -> Floats:
    """Where a trace's touching bars start and end."""
    return np.append(np.subtract(bars["x"], bars["width"] / 2), bars["x"][-1] + bars["width"] / 2)


def short_names(names: Sequence[str], most: int = 24) -> list[str]:
    """Names cut to about `most` letters, so that they leave a chart its room, and still told apart.

    >>> short_names(["gmm", "exp/voxceleb/ecapa/scores.txt", "exp/voxceleb/resnet/scores.txt"], 14)
    ['gmm', '…ecapa/…es.txt', '…resnet…es.txt']
    """

    def cut(name: str) -> str:
        return name if len(name) <= most else f"{name[: most // 2]}…{name[most // 2 + 1 - most :]}"

    shown: list[str] = []
    for place, name in enumerate(names, 1):
        # Names that would be cut alike start again where they first differ.
        alike = zip(*(other for other in names if cut(other) == cut(name)), strict=False)
        start = next((at for at, letters in enumerate(alike) if len(set(letters)) > 1), 0)
        short = cut("…" + name[start:] if start else name)
        shown.append(f"{short} ({place})" if short in shown else short)
    return shown


def figure(traces: Sequence[Trace], *, x: dict[str, Any], y: dict[str, Any], **layout: Any) -> Figure:
    """Traces on two axes. The legend sits above the plot unless `showlegend=False`."""
    return {"data": list(traces), "layout": {"xaxis": x, "yaxis": y, **layout}}


def axis(title: str, limits: tuple[float, float] | None = None, **options: Any) -> dict[str, Any]:
    """An axis. Give `limits` wherever a control moves the data, so that the axis stays still."""
    return {"title": {"text": title}, **({} if limits is None else {"range": list(limits)}), **options}


def line(x: Any, y: Any, look: Look, *, width: float = 2.5, **options: Any) -> Trace:
    style = {"color": look.colour, "dash": look.dash, "width": width}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": look.label, "line": style, **options}


def points(x: Any, y: Any, look: Look, *, size: float = 8, **options: Any) -> Trace:
    style = {"color": look.colour, "symbol": look.symbol, "size": size}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "name": look.label,
        "marker": style,
        **options,
    }


def words(
    x: Any, y: Any, text: Any, *, colour: str = INK, position: str = "middle center", **options: Any
) -> Trace:
    """Labels on the plot. As a trace, unlike an annotation, they can follow a main slider."""
    style = {
        "textfont": {"color": colour},
        "textposition": position,
        "showlegend": False,
        "hoverinfo": "skip",
    }
    return {"type": "scatter", "mode": "text", "x": x, "y": y, "text": text, **style, **options}


def rule(x: Any, y: Any, *, colour: str = INK, dash: str = "solid", width: float = 1.5) -> Trace:
    """A guide line, such as a threshold. It stays out of the legend, the hover and the saved data."""
    return line(x, y, Look("", colour, dash=dash), width=width, showlegend=False, hoverinfo="skip")


def cursor(at: float, heights: Mapping[str, float], limits: tuple[float, float]) -> list[Trace]:
    """Where a slider stands on a chart of methods: an upright line, and a dot on each method's curve."""
    dots = [
        points([at], [height], LOOKS[method], size=10, showlegend=False, hoverinfo="skip", legendgroup=method)
        for method, height in heights.items()
    ]
    return [rule([at, at], limits, dash="dash"), *dots]
