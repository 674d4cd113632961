"""Ways of checking a caller, side by side, in pictures that can be read from the back of a room."""

from collections.abc import Mapping, Sequence

import numpy as np

from fusion_core.arrays import Floats, Integers
from fusion_core.reporting.figures.base import (
    BACKGROUND,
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
_SERVED = Look("Let in", "rgba(128,136,150,0.32)")
_LOCKED_OUT = Look("Locked out", CLIENT.colour)


def lockouts_picture(locked_out: Mapping[str, Sequence[int]], *, let_in: Sequence[float]) -> Picture:
    """A `CROWD` of customers for each named way, and those locked out at each number of impostors let in."""
    across, down = _PEOPLE // 2, 0.24 * (_PEOPLE % 2)
    rows = np.arange(len(locked_out))
    left, right = across[0] - 0.5, across[-1] + 0.5
    still = [_people(across, row + down, _SERVED) for row in rows]
    still.append(
        words(
            [left] * len(rows), rows - 0.28, list(locked_out), position="middle right", textfont={"size": 15}
        )
    )

    def moving(index: int) -> list[Trace]:
        counts = [each[index] for each in locked_out.values()]
        dots = [_people(across[:count], row + down[:count], _LOCKED_OUT) for row, count in enumerate(counts)]
        texts = [str(count) for count in counts]
        numbers = words([right] * len(rows), rows - 0.28, texts, position="middle left", name="Of every 100")
        saved = {
            "Way": locked_out,
            "Customers locked out": counts,
            "Impostors let in": [let_in[index]] * len(rows),
        }
        return [
            *dots,
            numbers | {"hoverinfo": "none", "textfont": {"size": 19, "weight": 600}, **saved_as(saved)},
        ]

    plot = figure(
        still,
        x=axis("", (left - 0.2, right + 0.2), visible=False, fixedrange=True),
        y=axis("", (len(rows) - 0.55, -0.5), visible=False, fixedrange=True),
        showlegend=False,
        margin={"l": 0, "r": 0, "b": 4},
    )
    return Picture(plot, f"Of every {CROWD} true customers, how many are locked out?", MEASURED, moving)


def _people(across: Integers, down: Floats, look: Look) -> Trace:
    """Outlined, so that they can be told apart on a phone, where they overlap."""
    trace = points(across, down, look, size=13, hoverinfo="skip")
    trace["marker"]["line"] = {"color": BACKGROUND, "width": 1}
    return trace
