"""The traces of a plain figure, as Matplotlib's lines, markers, words, bars and strips."""

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.reporting.figures.base import BACKGROUND, DASHES, FAINT, INK, Trace, bar_edges, plain_text

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

_POINTS_PER_PIXEL = 0.6
_COLOURS = {INK: "#000000", BACKGROUND: "#ffffff", FAINT: "#8088968c"}
_MARKERS = {
    "x": "X",
    "cross": "P",
    "square": "s",
    "triangle-up": "^",
    "triangle-down": "v",
    "triangle-left": "<",
    "triangle-right": ">",
    "diamond": "D",
    "star": "*",
    "pentagon": "p",
    "hexagon": "h",
}
# Plotly says where the words lie from their point, and Matplotlib which of their sides is at the point.
_SIDES = {"top": ("bottom", 1), "bottom": ("top", -1), "left": ("right", -1), "right": ("left", 1)}
_EMPHASIS = re.compile(r"</?(b|i|sub|sup)>")


def add_trace(axes: "Axes", trace: Trace) -> list["Artist"]:
    """Draw a trace over those before it. The first of the artists can stand for it in a legend."""
    if trace["type"] == "heatmap":
        return _strips(axes, trace)
    x, y = np.asarray(trace["x"], dtype=float), np.asarray(trace["y"], dtype=float)
    if trace["type"] == "bar":
        return _bars(axes, trace, x, y)
    if trace["type"] != "scatter":
        raise NotImplementedError(f"Traces of type {trace['type']} are drawn only in the browser.")
    modes = trace["mode"].split("+")
    artists = _line(axes, trace, x, y) if "lines" in modes else []
    artists += _markers(axes, trace, x, y) if "markers" in modes else []
    if errors := trace.get("error_x"):
        axes.hlines(
            y, x - errors["arrayminus"], x + errors["array"], color=_colour(errors["color"]), linewidth=1.2
        )
    if "text" in modes:
        _words(axes, trace, x, y, trace.get("textposition", "middle center"))
    return artists


def add_shade(axes: "Axes", shape: dict[str, Any]) -> None:
    """One of the layout's shapes: a rectangle behind the traces."""
    across, up = (shape["x0"], shape["x1"]), (shape["y0"], shape["y1"])
    axes.fill_between(across, *up, facecolor=_colour(shape["fillcolor"]), alpha=shape.get("opacity"))


def unmarked(text: str) -> str:
    """A chart's words in their lines, without the tags for emphasis."""
    return "\n".join(plain_text(_EMPHASIS.sub("", line)) for line in text.split("<br>"))


def _line(axes: "Axes", trace: Trace, x: Floats, y: Floats) -> list["Artist"]:
    line = trace.get("line") or trace["marker"]
    colour, opacity = _colour(line["color"]), trace.get("opacity")
    if fill := trace.get("fill"):
        paint = (
            {"facecolor": _colour(trace["fillcolor"]), "alpha": opacity}
            if "fillcolor" in trace
            else {"facecolor": colour, "alpha": 0.5}
        )
        if fill == "tozeroy":
            axes.fill_between(x, y, zorder=2, **paint)
        else:
            for outline in np.ma.clump_unmasked(np.ma.masked_invalid(x + y)):
                axes.fill(x[outline], y[outline], zorder=2, **paint)
    width, dashes = _POINTS_PER_PIXEL * line.get("width", 2), DASHES[line.get("dash", "solid")]
    return [
        *axes.plot(
            x,
            y,
            color=colour,
            linewidth=width,
            dashes=dashes if width else (),
            alpha=opacity,
            solid_capstyle="butt",
        )
    ]


def _markers(axes: "Axes", trace: Trace, x: Floats, y: Floats) -> list["Artist"]:
    marker, outline = trace["marker"], trace["marker"].get("line", {})
    each = (
        marker["symbol"],
        marker["size"],
        marker["color"],
        marker.get("opacity", trace.get("opacity")),
        outline.get("color", INK),
        outline.get("width", 0),
    )
    looks = list(zip(*(_for_each(value, x) for value in each), strict=True))
    artists: list[Artist] = []
    for look in dict.fromkeys(looks):
        symbol, size, colour, opacity, edge, width = look
        style = {"color": _colour(colour), "markersize": _POINTS_PER_PIXEL * size, "alpha": opacity}
        if symbol.endswith("-open"):
            style |= {"markerfacecolor": "none", "markeredgewidth": 0.6}
        elif width:
            style |= {"markeredgecolor": _colour(edge), "markeredgewidth": _POINTS_PER_PIXEL * width}
        own = [other == look for other in looks]
        artists += axes.plot(x[own], y[own], _MARKERS.get(symbol.removesuffix("-open"), "o"), **style)
    return artists


def _words(axes: "Axes", trace: Trace, x: Floats, y: Floats, positions: Any) -> None:
    font = trace.get("textfont", {})
    is_bold = font.get("weight", 400) > 500
    each = (trace["text"], positions, font.get("color", INK), font.get("size", 13))
    for *point, text, position, colour, size in zip(
        x, y, *(_for_each(value, x) for value in each), strict=True
    ):
        (vertical, up), (horizontal, across) = (_SIDES.get(side, ("center", 0)) for side in position.split())
        axes.annotate(
            unmarked(text),
            (point[0], point[1]),
            (2 * across, 2 * up),
            textcoords="offset points",
            horizontalalignment=horizontal,
            verticalalignment=vertical,
            color=_colour(colour),
            fontsize=_POINTS_PER_PIXEL * size,
            fontweight="bold" if is_bold or re.fullmatch("<b>[^<]*</b>", text) else "normal",
            zorder=2,
        )


def _bars(axes: "Axes", trace: Trace, x: Floats, y: Floats) -> list["Artist"]:
    marker, is_lying = trace["marker"], trace.get("orientation") == "h"
    colours = [_colour(colour) for colour in _for_each(marker["color"], x)]
    width = trace.get("width", 0.8)
    if not is_lying and len(set(colours)) == 1 and "width" in trace and np.allclose(np.diff(x), width):
        # Bars that touch would show seams between them.
        return [axes.stairs(y, bar_edges(trace), fill=True, color=colours[0], alpha=marker.get("opacity"))]
    bars = axes.barh(y, x, width, color=colours) if is_lying else axes.bar(x, y, width, color=colours)
    if "text" in trace:
        _words(axes, trace, x, y, "middle right" if is_lying else "top center")
    return list(bars)


def _strips(axes: "Axes", trace: Trace) -> list["Artist"]:
    """A heat map, whose rows have names."""
    from matplotlib.colors import LinearSegmentedColormap

    scale = LinearSegmentedColormap.from_list(
        "", [(at, _colour(colour)) for at, colour in trace["colorscale"]]
    )
    rows = range(len(trace["y"]))
    mesh = axes.pcolormesh(trace["x"], rows, trace["z"], cmap=scale, vmin=trace["zmin"], vmax=trace["zmax"])
    axes.set_yticks(rows, list(map(unmarked, trace["y"])))
    axes.hlines(
        np.add(rows[1:], -0.5),
        *axes.get_xlim(),
        color="white",
        linewidth=_POINTS_PER_PIXEL * trace.get("ygap", 0),
    )
    key = axes.figure.colorbar(mesh, cax=axes.inset_axes((1.02, 0, 0.02, 1)))
    key.set_label(trace["colorbar"]["title"]["text"])
    return []


def _for_each(value: Any, points: Floats) -> Any:
    """Plotly takes one value for a whole trace, or one for each of its points."""
    return value if isinstance(value, list | tuple | np.ndarray) else [value] * len(points)


def _colour(colour: str) -> Any:
    if colour.startswith("rgb"):
        red, green, blue, *opacity = map(float, re.findall(r"[\d.]+", colour))
        return (red / 255, green / 255, blue / 255, *opacity)
    return _COLOURS.get(colour, colour)
