"""A threshold among a few callers: one dot each, and the DET curve that it traces."""

from collections.abc import Sequence

import numpy as np

from fusion_core.metrics.rates import ErrorRates, SortedScores
from fusion_core.reporting.figures.base import (
    CLIENT,
    FAINT,
    IMPOSTOR,
    INK,
    Look,
    Trace,
    axis,
    figure,
    points,
    rule,
    words,
)
from fusion_core.reporting.figures.det import det_figure, det_points
from ui.figures.picture import Picture, saved_as
from ui.text import MEASURED


def callers_picture(callers: SortedScores, thresholds: Sequence[float], *, overlap: bool) -> Picture:
    """As many clients above as impostors below, with each threshold's mistakes ringed.

    With `overlap`, the scores that both classes reach are shaded.
    """
    # Neighbours in score go to different heights, so that no dot hides another.
    upper = 0.15 + (np.arange(len(callers.client)) * 0.618 % 1 * 0.7).round(2)
    scores, heights = np.append(callers.client, callers.impostor), np.append(upper, -upper)

    def moving(index: int) -> list[Trace]:
        at = thresholds[index]
        wrong = np.append(callers.client < at, callers.impostor >= at)
        ring = Look("Mistakes", INK, "circle-open")
        return [
            points(scores[wrong], heights[wrong], ring, size=14, hoverinfo="skip"),
            rule([at, at], [-0.92, 1.1], width=2.5),
            words([at, at], [1, 1], ["reject  ", "  accept"], textposition=["middle left", "middle right"]),
        ]

    dots = [
        points(some, side * upper, look, hovertemplate="%{x}", **saved_as({"Score": some}))
        for some, side, look in ((callers.client, 1, CLIENT), (callers.impostor, -1, IMPOSTOR))
    ]
    across = axis("Score", (thresholds[0], thresholds[-1]))
    plot = figure(dots, x=across, y=axis("", (-1.15, 1.1), visible=False), margin={"l": 8})
    low, high = callers.client[0], callers.impostor[-1]
    if overlap and low <= high:
        band = {"type": "rect", "x0": low, "x1": high, "y0": -1.15, "y1": 0.9, "layer": "below"}
        plot["layout"]["shapes"] = [band | {"fillcolor": FAINT, "opacity": 0.3, "line": {"width": 0}}]
        plot["data"].append(words([(low + high) / 2], [-1.05], ["The two groups overlap"]))
    return Picture(plot, "One dot a caller", MEASURED, moving)


def growing_det_picture(rates: ErrorRates) -> Picture:
    """The whole DET curve, faint, and inked in from the most lenient threshold up to each."""
    whole = det_points(rates.false_accept, rates.miss, Look("Every threshold", FAINT), size=4)
    x, y = whole["x"], whole["y"]

    def moving(index: int) -> list[Trace]:
        return [
            rule(x[: index + 1], y[: index + 1], width=2.5),
            points([x[index]], [y[index]], Look("This threshold", INK), size=13, hoverinfo="skip"),
        ]

    return Picture(
        det_figure([whole], limits=(0.005, 0.8), showlegend=False), "The DET curve", MEASURED, moving
    )
