"""Ways of checking a caller, side by side, in pictures that can be read from the back of a room."""

from collections.abc import Mapping, Sequence

import numpy as np

from fusion_core.reporting.figures.base import (
    CLIENT,
    Look,
    Trace,
    axis,
    figure,
    points,
    words,
)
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
