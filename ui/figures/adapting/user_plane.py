"""One user's scores from two systems, and where each fusion rule draws its line."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from fusion_core.arrays import Booleans
from fusion_core.evaluation.protocol import evenly
from fusion_core.reporting.figures.base import (
    CLIENT,
    IMPOSTOR,
    INK,
    LOOKS,
    Look,
    Trace,
    axis,
    chart_text,
    figure,
    line,
    points,
    short_names,
)
from fusion_core.teaching.user_plane import UserPlane
from ui.figures.picture import Picture
from ui.text import system_label

_MAX_DOTS = 300


def plane_picture(plane: UserPlane, relevances: Sequence[float], *, source: str) -> Picture:
    """The global and local boundaries, and the adapted one at each r. No `relevances`, no boundaries."""

    def dots(rows: Booleans, look: Look, *, opacity: float, size: int, outline: int = 0) -> Trace:
        x, y = plane.scores[evenly(np.flatnonzero(rows), _MAX_DOTS)].T
        trace = points(x, y, look, size=size)
        trace["marker"] |= {"opacity": opacity, "line": {"color": INK, "width": outline}}
        name = f"{look.label}, personal samples" if outline else look.label
        return trace | {"name": name, "legendgroup": look.label, "showlegend": not outline}

    def boundary(factor: float, name: str, width: float = 2) -> Trace:
        x, y = plane.boundary(factor).T
        return line(x, y, LOOKS[name], width=width, hoverinfo="name")

    others, samples = partial(dots, opacity=0.6, size=6), partial(dots, opacity=1, size=11, outline=1)
    sides = ((~plane.is_client, IMPOSTOR), (plane.is_client, CLIENT))
    traces = [
        *(others(side & ~plane.is_sample, look) for side, look in sides),
        *(samples(side & plane.is_sample, look) for side, look in sides),
    ]
    if relevances:
        traces += [boundary(0, "local"), boundary(np.inf, "global")]
    x, y = (
        axis(chart_text(name), tuple(ends))
        for name, ends in zip(
            short_names([*map(system_label, plane.systems)], 36), plane.limits.T, strict=True
        )
    )
    return Picture(
        figure(traces, x=x, y=y),
        "One user, two systems",
        source,
        (lambda index: [boundary(relevances[index], "adapted", 3.5)]) if relevances else None,
    )
