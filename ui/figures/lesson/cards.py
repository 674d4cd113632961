"""Score cards that sort, pair off, tip their balances and add up.

Only places and words change from one moment to the next, which the browser draws fastest.
"""

from collections.abc import Sequence

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.reporting.figures.base import (
    CLIENT,
    FAINT,
    IMPOSTOR,
    INK,
    LOOKS,
    Look,
    Trace,
    axis,
    figure,
    points,
    rule,
    words,
)
from fusion_core.teaching.score_cards import Deal
from ui.figures.picture import Picture, saved_as
from ui.text import SIMULATED, signed

# Moment 0 is the cards as spoken, and each whole number after it is the end of one of these.
MOVES = ("Sort", "Pair off", "Weigh", "Add up")

_SIDES = np.array([[-1.0], [1.0]])
_APART, _PAIRED, _FUSED_AT = 2.1, 1.5, 4.3
_TILT, _SWERVE, _CARD = 0.16, 0.27, 38
_FUSED = Look("Fused", LOOKS["sorted"].colour, "square")
# Plotly draws nothing for an empty label, and the browser can only rewrite what was drawn.
_BLANK = "\N{NO-BREAK SPACE}"


def cards_picture(dealt: Deal, moments: Sequence[float], *, orders: Sequence[str]) -> Picture:
    """A column of cards for each utterance, and a balance for each pair. `orders` say how each is sorted."""
    cards, places, fusion = dealt.cards, dealt.places, dealt.fusion
    rows = np.arange(cards.shape[1], dtype=float)
    foot = len(rows) + 0.15
    colours = np.select([cards > 0, cards < 0], [CLIENT.colour, IMPOSTOR.colour], "#6B7280").ravel().tolist()

    def moving(index: int) -> list[Trace]:
        sort, pair, weigh, add = _progress(moments[index])
        # The heavier end sinks. Rows count downward.
        ends = rows + _TILT * weigh * (2 * fusion.weights - 1)
        reach = _APART + (_PAIRED - _APART) * pair
        # A card swings out as far as it has to travel, and so passes the others.
        swerve = _SWERVE * (places - rows) * np.sin(np.pi * sort)
        x = _SIDES * reach + swerve
        y = rows + (np.take_along_axis(ends, places, axis=-1) - rows) * sort
        beams = (_strokes(_SIDES * _PAIRED * pair + 0 * rows), _strokes(ends))
        slide, count = min(2 * add, 1), round(max(2 * add - 1, 0) * len(rows))
        total = fusion.frame_scores[:count].sum()
        result = f"{signed(total, 1)} ÷ {len(rows)} = {signed(fusion.score)}"
        return [
            _label(_SIDES[:, 0] * reach, [-1.2] * 2, ["Utterance 1", "Utterance 2"], weight=600),
            _label(_SIDES[:, 0] * reach, [-0.82] * 2, orders if sort else ["as spoken"] * 2, size=13),
            _label([_FUSED_AT], [-1.2], ["Fused"], weight=600, shown=add > 0),
            rule(*beams, width=3),
            points(
                0 * rows + _unless(pair),
                rows + 0.13,
                Look("", FAINT, "triangle-up"),
                size=15,
                hoverinfo="skip",
            ),
            _label(
                _SIDES * (_PAIRED + 0.5) + 0 * rows,
                ends,
                [f"{weight:.0%}" for weight in fusion.weights.ravel()],
                shown=weigh > 0,
                position=["middle left"] * len(rows) + ["middle right"] * len(rows),
            ),
            _cards(x, y, cards, Look("Frame scores", INK, "square"), digits=0, colours=colours),
            _cards(0 * rows + _FUSED_AT * slide + _unless(add), rows, fusion.frame_scores, _FUSED, digits=1),
            rule(
                [_FUSED_AT + 0.62] * 2,
                [-0.4, count - 0.6 if count and add < 1 else -0.4],
                colour=_FUSED.colour,
                width=3,
            ),
            _label(
                [_FUSED_AT + 0.6],
                [foot],
                [f"The call's score: {result}" if add == 1 else f"Sum so far: {signed(total, 1)}"],
                shown=count > 0,
                position="middle left",
                size=18,
                weight=600,
            ),
        ]

    plot = figure(
        [],
        x=axis("", (-3.7, _FUSED_AT + 0.75), visible=False, fixedrange=True),
        y=axis("", (foot + 0.4, -1.5), visible=False, fixedrange=True),
        showlegend=False,
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
    )
    return Picture(plot, "Each card is one frame's score", SIMULATED, moving)


def _progress(moment: float) -> Floats:
    """How far each of `MOVES` has got, from 0 to 1. Each starts and ends gently."""
    share = np.clip(moment - np.arange(len(MOVES)), 0, 1)
    return share * share * (3 - 2 * share)


def _unless(started: float) -> float:
    """A shift that parks a mark off the plot until its move has started."""
    return 0 if started else 100


def _strokes(ends: Floats) -> list[float | None]:
    """(2, T) ends as one line whose pen lifts between the pairs."""
    return [value for pair in ends.T.round(3).tolist() for value in (*pair, None)]


def _cards(
    x: Floats, y: Floats, scores: Floats, look: Look, *, digits: int, colours: Sequence[str] = ()
) -> Trace:
    text = [signed(score, digits) if score else "0" for score in scores.ravel().tolist()]
    trace = points(x.ravel().round(3), y.ravel().round(3), look, size=_CARD, mode="markers+text", text=text)
    trace["marker"] |= {"color": colours or look.colour, "opacity": 1}
    font = {"color": "#fff", "size": 15 if digits else 19, "weight": 700}
    return trace | {"textfont": font, "hoverinfo": "none", **saved_as({"Score": scores.ravel()})}


def _label(
    x: object,
    y: object,
    text: Sequence[str],
    *,
    shown: bool = True,
    position: str | list[str] = "middle center",
    size: int = 15,
    weight: int = 400,
) -> Trace:
    across, up = (np.ravel(np.asarray(places)).round(3) for places in (x, y))
    return words(
        across,
        up,
        list(text) if shown else [_BLANK] * len(text),
        textposition=position,
        textfont={"color": INK, "size": size, "weight": weight},
    )
