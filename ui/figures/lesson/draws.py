"""One user's plane, draw after draw: the line from their samples alone jumps about."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.reporting.figures.base import (
    CLIENT,
    IMPOSTOR,
    INK,
    Look,
    Trace,
    axis,
    figure,
    line,
    points,
    words,
)
from fusion_core.settings import PAPER_SETTINGS
from fusion_core.teaching.user_plane import UserPlane
from ui.figures.picture import Picture
from ui.text import MEASURED


def draws_picture(draws: Sequence[UserPlane], rules: Mapping[str, Look], *, names: Sequence[str]) -> Picture:
    """The user's calls, and at each draw its samples and the lines of the `rules`. `names` are the axes'."""
    calls = draws[0]
    sides = ((~calls.is_client, IMPOSTOR), (calls.is_client, CLIENT))
    relevances = {"global": math.inf, "local": 0, "adapted": PAPER_SETTINGS.relevance}

    def moving(index: int) -> list[Trace]:
        plane = draws[index]
        traces = [
            _dots(plane.scores[side & plane.is_sample], look, size=13, showlegend=False)
            for side, look in sides
        ]
        for samples in traces:
            samples["marker"]["line"] = {"color": INK, "width": 1.5}
        for name, look in rules.items():
            x, y = plane.boundary(relevances[name]).T.round(4)
            traces.append(line(x, y, look, width=4 if name == "adapted" else 2.5, hoverinfo="name"))
        return traces

    dots = [_dots(calls.scores[side], look, size=6, opacity=0.45) for side, look in sides]
    low, high = calls.scores.min(axis=0), calls.scores.max(axis=0)
    limits = np.array([low - 0.04 * (high - low), high + 0.04 * (high - low)]).T
    x, y = (axis(name, tuple(ends)) for name, ends in zip(names, limits, strict=True))
    if rules:
        dots.append(words([high[0]], [(low[1] + high[1]) / 2], ["Accept this side"], position="bottom left"))
    return Picture(figure(dots, x=x, y=y), "Calls to one account", MEASURED, moving)


def _dots(scores: Floats, look: Look, **options: Any) -> Trace:
    return points(scores[:, 0], scores[:, 1], look, **options)
