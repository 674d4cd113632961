"""DET curves: one mistake against the other, on axes where Gaussian scores give straight lines."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fusion_core.evaluation.methods import METHODS
from fusion_core.metrics.curves import DetCurve, normal_deviate
from fusion_core.reporting.figures.base import (
    FAINT,
    LOOKS,
    OTHER_COLOURS,
    OURS,
    Figure,
    Look,
    Trace,
    axis,
    chart_text,
    figure,
    line,
    points,
    round_steps,
    rule,
)

LIMITS = (0.001, 0.6)
# In per cent, in the order in which they get a place on an axis.
_TICKS = (1, 0.1, 0.01, 1e-3, 1e-4, 1e-5, 5, 20, 40, 80, 95, 99, 99.9, 60, 10, 90, 2, 0.5, 0.2, 0.05, 0.02)
# About how many digits would fit along an axis of a page's chart.
_ROOM = 30
_HOVER = "%{customdata[0]:.2%} false accepts, %{customdata[1]:.2%} misses"
_COLUMNS = {"columns": ["False-accept rate", "Miss rate"]}
_FURTHER_LOOKS = {
    "learned": (OURS, "star"),
    "enrolment": ("#D16A9A", "pentagon"),
    "auto": ("#D9434E", "star"),
    "auto_global": ("#4C63D2", "star"),
}


def method_look(name: str) -> Look:
    """The one look of a fusion method in `METHODS`. Baselines take the spare colours, from the far end."""
    if name in LOOKS:
        return LOOKS[name]
    spare = OTHER_COLOURS[(3 - list(METHODS).index(name)) % len(OTHER_COLOURS)]
    colour, symbol = _FURTHER_LOOKS.get(name, (spare, "hexagon"))
    return Look(METHODS[name].label, colour, symbol, "dashdot" if name in _FURTHER_LOOKS else "longdash")


def system_look(name: str, place: int) -> Look:
    """The look of a single system, by its place among the systems. Its name stays text."""
    return Look(chart_text(name), OTHER_COLOURS[place % len(OTHER_COLOURS)])


def det_line(curve: DetCurve, look: Look, **options: Any) -> Trace:
    """One curve. The hover and the saved data give rates, not deviates."""
    return line(**_placed(curve.false_accept, curve.miss), look=look, **options)


def det_points(false_accept: ArrayLike, miss: ArrayLike, look: Look, **options: Any) -> Trace:
    """Operating points, such as the current threshold's or the EER."""
    return points(**_placed(false_accept, miss), look=look, **options)


def det_figure(traces: Sequence[Trace], *, limits: tuple[float, float] = LIMITS, **layout: Any) -> Figure:
    """DET axes from one rate to another, with the diagonal on which the two errors are equal."""
    return figure(
        [det_diagonal(limits), *traces],
        x=det_axis("False accepts (impostors let in)", limits),
        y=det_axis("Misses (clients locked out)", limits),
        **layout,
    )


def det_diagonal(limits: tuple[float, float]) -> Trace:
    """The line on which the two errors are equal."""
    ends = normal_deviate(limits).tolist()
    return rule(ends, ends, colour=FAINT, width=1)


def det_axis(
    title: str, limits: tuple[float, float], *, unit: str = "%", room: int = _ROOM
) -> dict[str, Any]:
    """An axis of rates, with as many round percentages as stay apart where `room` digits would fit."""
    low, high = normal_deviate(limits).tolist()
    candidates = _round_percentages(*limits)
    places = normal_deviate(np.divide(candidates, 100)).tolist()
    ticks: dict[float, str] = {}
    for place, percent in zip(places, candidates, strict=True):
        text = np.format_float_positional(percent, precision=10, trim="-") + unit
        if all(
            abs(place - other) / (high - low) * room >= (len(text) + len(beside)) / 2 + 1
            for other, beside in ticks.items()
        ):
            ticks[place] = text
    kept = sorted(ticks)
    return axis(title, (low, high), zeroline=False, tickvals=kept, ticktext=[ticks[each] for each in kept])


def det_limits(eers: Iterable[float]) -> tuple[float, float]:
    """Limits that show where curves with these EERs cross the diagonal. They move in few, large steps."""
    rates = list(eers)
    return (0.0001 if min(rates) < 0.004 else LIMITS[0], 0.995 if max(rates) > 0.5 else LIMITS[1])


def _round_percentages(low: float, high: float) -> list[float]:
    """The usual ticks between two rates or, if the rates are close together, even steps."""
    usual = [tick for tick in _TICKS if low <= round(tick / 100, 12) <= high]
    return usual if len(usual) >= 4 else round_steps(100 * low, 100 * high, most=6)


def _placed(false_accept: ArrayLike, miss: ArrayLike) -> dict[str, Any]:
    rates = np.column_stack([false_accept, miss])
    x, y = normal_deviate(rates.T).round(3)
    return {"x": x, "y": y, "customdata": rates.round(7), "meta": _COLUMNS, "hovertemplate": _HOVER}
