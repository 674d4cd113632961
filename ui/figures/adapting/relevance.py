"""P2's Figs. 2 and 3, following the relevance factor's slider."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.evaluation.sweep import RelevanceSweep
from fusion_core.reporting.figures.base import (
    FAINT,
    LOOKS,
    Look,
    Trace,
    axis,
    figure,
    line,
    points,
    rule,
    words,
)
from fusion_core.reporting.figures.det import (
    det_figure,
    det_limits,
    det_line,
    det_points,
    method_look,
    system_look,
)
from ui.figures.picture import Picture, saved_as

# The axis counts doublings of r. Its two ends stand for 0 and infinity. The lines' names are in the margin.
_LOCAL_AT, _GLOBAL_AT, _NAMES_AT = -8.5, 11.5, 12.8
_TICKS = {_LOCAL_AT: "0", -4: "1/16", 0: "1", 4: "16", _GLOBAL_AT: "∞"}
_TOPS = (0.01, 0.02, 0.035, 0.06, 0.09, 0.14, 0.2, 0.3, 0.55, 1.0)
_NAME_HEIGHT = 17
_NAMES_WIDTH = 205
_MARGINS_HEIGHT = 55
_BEST_SINGLE = Look("Best single system", FAINT)


def relevance_text(relevance: float) -> str:
    """A relevance factor as it is written on screen and in a link."""
    return "∞" if math.isinf(relevance) else f"{relevance:.3g}" if relevance < 100 else f"{relevance:.0f}"


def eer_picture(result: RelevanceSweep, *, source: str, height: int, named: bool = False) -> Picture:
    """P2 Fig. 2, with the best single system and each other method as a level line.

    A few lines go in the legend. Many are `named` in the margin, spaced for a plot of this `height`.
    """
    places, eers = _places(result.relevances), result.eers
    levels = [(_BEST_SINGLE, result.system_eers[result.best_system])]
    levels += [(method_look(name), rate) for name, rate in result.method_eers.items()]
    top = next(top for top in _TOPS if top >= min(1.1 * max(eers.max(), *(rate for _, rate in levels)), 1))
    curve = line(
        places,
        eers,
        LOOKS["adapted"],
        width=3.5,
        showlegend=False,
        **saved_as({"Relevance factor": [f"{r:g}" for r in result.relevances], "Equal error rate": eers}),
        hovertemplate="r = %{customdata[0]}: %{y:.2%}",
    )

    ends = [
        points([places[at]], [eers[at]], LOOKS[name], size=13, showlegend=False, hoverinfo="skip")
        | {"mode": "markers+text", "text": [LOOKS[name].label], "textposition": position}
        for name, at, position in (("local", 0, "top right"), ("global", -1, "top left"))
    ]
    lines = _named_levels(levels, top=top, height=height) if named else [_level(*each) for each in levels]

    def moving(index: int) -> list[Trace]:
        return [
            rule([places[index]] * 2, [0, top], dash="dash"),
            points(
                [places[index]], [eers[index]], LOOKS["adapted"], size=14, showlegend=False, hoverinfo="skip"
            ),
        ]

    return Picture(
        figure(
            [*lines, *ends, curve],
            x=axis(
                "Relevance factor r",
                (_LOCAL_AT - 0.6, _NAMES_AT if named else _GLOBAL_AT + 0.6),
                tickvals=list(_TICKS),
                ticktext=list(_TICKS.values()),
                tickangle=0,
            ),
            y=axis("Equal error rate", (0, top), tickformat=".1~%", showgrid=False),
            showlegend=not named,
            margin={"r": _NAMES_WIDTH if named else 12},
        ),
        "All users: errors against r (Fig. 2)",
        source,
        moving,
    )


def det_picture(result: RelevanceSweep, *, source: str) -> Picture:
    """P2 Fig. 3: each system alone, local and global fusion, and adapted fusion at the slider's r."""
    systems = [
        det_line(curve, replace(system_look(name, place), colour=FAINT), width=1, showlegend=False)
        for place, (name, curve) in enumerate(result.system_curves.items())
    ]
    ends = [det_line(result.curves[at], LOOKS[name], width=2) for name, at in (("local", 0), ("global", -1))]

    def moving(index: int) -> list[Trace]:
        rate, look = [result.eers[index]], LOOKS["adapted"]
        return [
            det_line(result.curves[index], look, width=3.5, legendgroup="adapted"),
            det_points(rate, rate, look, size=11, showlegend=False, legendgroup="adapted"),
        ]

    plot = det_figure([*systems, *ends], limits=det_limits([result.eers[-1]]))
    return Picture(plot, "At every threshold (Fig. 3)", source, moving)


def _places(relevances: Sequence[float]) -> Floats:
    return np.log2(np.clip(relevances, 2**_LOCAL_AT, 2**_GLOBAL_AT)).round(3)


def _level(look: Look, rate: float) -> Trace:
    saved = saved_as({"Relevance factor": ["", ""], "Equal error rate": [rate, rate]})
    return line([_LOCAL_AT, _GLOBAL_AT], [rate, rate], look, width=1.3, hovertemplate="%{y:.2%}", **saved)


def _named_levels(levels: Sequence[tuple[Look, float]], *, top: float, height: int) -> list[Trace]:
    """Level lines, each with a leader to its name. Names are pushed apart just enough to be read."""
    rates = np.array([rate for _, rate in levels])
    steps = (np.arange(len(levels)) + 0.6) * top * _NAME_HEIGHT / (height - _MARGINS_HEIGHT)
    slack = np.sort(rates) - steps
    pushed = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    heights = steps + pushed.clip(0, max(top - steps[-1] - steps[0], 0))
    traces = []
    for (look, rate), at in zip(levels, heights[rates.argsort().argsort()], strict=True):
        traces += [
            _level(look, rate),
            rule([_GLOBAL_AT, _NAMES_AT], [rate, at], colour=look.colour, width=1.3),
            words(
                [_NAMES_AT],
                [at],
                [f" {rate:.2%} {look.label}"],
                position="middle right",
                textfont={"size": 13},
                cliponaxis=False,
            ),
        ]
    return traces
