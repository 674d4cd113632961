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
    rule,
)

LIMITS = (0.001, 0.6)
_TICKS = (0.00001, 0.0001, 0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99)
_HOVER = "%{customdata[0]:.2%} false accepts, %{customdata[1]:.2%} misses"
_COLUMNS = {"columns": ["False-accept rate", "Miss rate"]}
_FURTHER_LOOKS = {"learned": (OURS, "star"), "enrolment": ("#D16A9A", "pentagon")}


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
    low, high = normal_deviate(limits).tolist()
    ticks = {"tickvals": normal_deviate(_TICKS), "ticktext": [f"{100 * rate:g}%" for rate in _TICKS]}
    return figure(
        [rule([low, high], [low, high], colour=FAINT, width=1), *traces],
        x=axis("False accepts (impostors let in)", (low, high), zeroline=False, **ticks),
        y=axis("Misses (clients locked out)", (low, high), zeroline=False, **ticks),
        **layout,
    )


def det_limits(eers: Iterable[float]) -> tuple[float, float]:
    """Limits that show where curves with these EERs cross the diagonal. They move in few, large steps."""
    rates = list(eers)
    return (0.0001 if min(rates) < 0.004 else LIMITS[0], 0.995 if max(rates) > 0.5 else LIMITS[1])


def _placed(false_accept: ArrayLike, miss: ArrayLike) -> dict[str, Any]:
    rates = np.column_stack([false_accept, miss])
    x, y = normal_deviate(rates.T).round(3)
    return {"x": x, "y": y, "customdata": rates.round(7), "meta": _COLUMNS, "hovertemplate": _HOVER}
