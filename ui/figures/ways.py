"""Ways of checking a caller, side by side, in pictures that can be read from the back of a room."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fusion_core.reporting.figures.base import (
    CLIENT,
    IMPOSTOR,
    Figure,
    Look,
    Trace,
    axis,
    figure,
    points,
    words,
)
from fusion_core.teaching.call_centre import Month, per_thousand
from ui.figures.picture import Picture, saved_as
from ui.text import MEASURED

CROWD = 100
_PEOPLE = np.arange(CROWD)
_SERVED = Look("Let in", "rgba(128,136,150,0.28)")
_LOCKED_OUT = Look("Locked out", CLIENT.colour)


def lockouts_picture(locked_out: Mapping[str, Sequence[int]], *, let_in: Sequence[float]) -> Picture:
    """A `CROWD` of customers for each named way, and those locked out at each number of impostors let in."""
    across, down = _PEOPLE // 2, 0.24 * (_PEOPLE % 2)
    rows = np.arange(len(locked_out))
    left, right = across[0] - 0.5, across[-1] + 0.5
    still = [points(across, row + down, _SERVED, size=11, hoverinfo="skip") for row in rows]
    still.append(
        words(
            [left] * len(rows), rows - 0.28, list(locked_out), position="middle right", textfont={"size": 15}
        )
    )

    def moving(index: int) -> list[Trace]:
        counts = [each[index] for each in locked_out.values()]
        dots = [
            points(across[:count], row + down[:count], _LOCKED_OUT, size=11, hoverinfo="skip")
            for row, count in enumerate(counts)
        ]
        texts = [f"{count} locked out" for count in counts]
        numbers = words([right] * len(rows), rows - 0.28, texts, position="middle left", name="Of every 100")
        saved = {
            "Way": locked_out,
            "Customers locked out": counts,
            "Impostors let in": [let_in[index]] * len(rows),
        }
        return [
            *dots,
            numbers | {"hoverinfo": "none", "textfont": {"size": 15, "weight": 600}, **saved_as(saved)},
        ]

    plot = figure(
        still,
        x=axis("", (left - 0.2, right + 0.2), visible=False, fixedrange=True),
        y=axis("", (len(rows) - 0.55, -0.5), visible=False, fixedrange=True),
        showlegend=False,
        margin={"l": 0, "r": 0, "b": 4},
    )
    return Picture(plot, f"Of every {CROWD} true customers, how many are locked out?", MEASURED, moving)


def mistakes_picture(rates: Mapping[Look, float]) -> Picture:
    """Each way's EER, as people in a thousand."""
    counts = [per_thousand(rate) for rate in rates.values()]
    bars = _bars("Mistakes in a thousand", [look.label for look in rates], counts)
    bars["marker"] = {"color": [look.colour for look in rates]}
    bars |= {"text": [f" <b>{count}</b>" for count in counts], "textposition": "outside"}
    title = "Customers locked out in 1,000, with as many impostors let in"
    return Picture(_bar_figure([bars], most=max(counts), showlegend=False), title, MEASURED)


def costs_picture(months: Mapping[str, Month]) -> Picture:
    """What each named way's two kinds of mistake cost."""
    lockouts = _bars(
        "Customers locked out", list(months), [round(each.lockout_cost) for each in months.values()], "Cost"
    )
    frauds = _bars(
        "Impostors let in", list(months), [round(each.fraud_cost) for each in months.values()], "Cost"
    )
    lockouts["marker"] = {"color": CLIENT.colour}
    frauds["marker"] = {"color": IMPOSTOR.colour, "pattern": {"shape": "/", "solidity": 0.15}}
    frauds |= {"text": [f" <b>{month.cost:,.0f}</b>" for month in months.values()], "textposition": "outside"}
    most = 1.2 * max(month.cost for month in months.values())
    plot = _bar_figure([lockouts, frauds], most=most, barmode="stack", legend={"traceorder": "normal"})
    return Picture(plot, "What the mistakes cost in a month", f"your figures, with rates {MEASURED}")


def _bars(name: str, ways: Sequence[str], values: Sequence[int], unit: str = "Count") -> Trace:
    bars = {"type": "bar", "orientation": "h", "name": name, "x": values, "y": ways, "cliponaxis": False}
    return bars | saved_as({"Way": ways, unit: values})


def _bar_figure(traces: Sequence[Trace], *, most: float, **layout: Any) -> Figure:
    ways = axis("", (len(traces[0]["y"]) - 0.5, -0.5), type="category", showgrid=False, ticklabelstandoff=10)
    return figure(traces, x=axis("", (0, 1.15 * most or 1), visible=False), y=ways, margin={"b": 8}, **layout)
