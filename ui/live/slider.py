"""Every slider in the app."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from math import isclose
from typing import Any, TypeVar

from ui.live.component import mount
from ui.widgets import settings

T = TypeVar("T")


@dataclass(frozen=True)
class Sweep:
    """A main slider: all the values that it can show, in order, and the index of the current one.

    One that is `resting` cannot be moved just now, so the browser needs only its current frame.
    """

    key: str
    values: tuple[float, ...]
    index: int
    resting: bool = False

    @property
    def value(self) -> float:
        return self.values[self.index]

    def thinned(self, stride: int) -> "Sweep":
        """With every `stride`-th value, the last and the current one, so that it costs less."""
        values = tuple(sorted({*self.values[::stride], self.values[-1], self.value}))
        return replace(self, values=values, index=values.index(self.value))


def steps(low: float, high: float, step: float) -> tuple[float, ...]:
    """Evenly spaced positions for a slider, both ends included."""
    return tuple(round(low + count * step, 10) + 0.0 for count in range(round((high - low) / step) + 1))


def slider(
    label: str,
    *,
    key: str,
    positions: Sequence[float],
    default: float,
    ends: tuple[str, str] | None = None,
    whole: bool = False,
    swept: bool = False,
    main: bool = False,
) -> float:
    """A slider that reruns the page while it is dragged, as fast as the page can follow.

    `positions` ascend, need not be even, and may end at infinity. The viewer can also type any value
    in their range (a whole one if `whole`). `ends` names the two extremes in plain words.
    """
    value = settings.number(key, default=default, low=positions[0], high=positions[-1])
    value = float(round(value) if whole else value)

    def on_move(move: dict[str, Any]) -> None:
        # A run that was cut short can get here after its successor has.
        if move["ticket"] <= settings.store().tickets.get(key, 0):
            return
        settings.update({key: None if move["value"] == _text(default) else move["value"]})
        settings.store().dragging = bool(move["dragging"])
        settings.store().tickets[key] = int(move["ticket"])

    nearest = min(positions, key=lambda position: 0 if position == value else abs(position - value))
    content = {
        **_track(tuple(positions)),
        "channel": settings.widget_key(key),
        "label": label,
        "value": _text(value),
        "nearest": positions.index(nearest),
        "ends": ends,
        "swept": swept,
        "main": main,
        "ticket": settings.store().tickets.get(key, 0),
    }
    mount("slider", key, content, on_move)
    return value


def main_slider(
    label: str,
    *,
    key: str,
    positions: Sequence[float],
    default: float,
    ends: tuple[str, str] | None = None,
    stride: int = 1,
    minor: bool = False,
) -> Sweep:
    """A page's main slider. Charts and readouts that take its `Sweep` follow it with no trip to Python.

    While another slider is dragged, the sweep holds only every `stride`-th position, so it costs less.
    A `minor` one looks like any other slider, for a chart to follow `also`.
    """
    value = slider(
        label, key=key, positions=positions, default=default, ends=ends, swept=True, main=not minor
    )
    values = tuple(sorted({*map(float, positions), value}))
    # While another slider is dragged the main one cannot be, so its other frames wait for the release.
    sweep = Sweep(settings.widget_key(key), values, values.index(value), resting=settings.dragging())
    return sweep.thinned(stride) if sweep.resting else sweep


def swept_frames(sweep: Sweep, frame: Callable[[int], T]) -> dict[str, Any]:
    """What the browser needs to follow a main slider: `frame(i)` for each of its values."""
    indices: Iterable[int] = [sweep.index] if sweep.resting else range(len(sweep.values))
    frames = {_text(sweep.values[index]): frame(index) for index in indices}
    return {"channel": sweep.key, "frames": frames, "current": _text(sweep.value)}


@lru_cache(maxsize=64)
def _track(positions: tuple[float, ...]) -> dict[str, Any]:
    """Even positions are the range input's own values. Uneven ones have no step, and it counts them."""
    gaps = [after - before for before, after in pairwise(positions)]
    is_even = bool(gaps) and gaps[0] > 1e-6 and all(isclose(gap, gaps[0]) for gap in gaps)
    return {"positions": list(map(_text, positions)), "step": round(gaps[0], 10) if is_even else None}


def _text(value: float) -> str:
    return settings.encode(float(value))[0]
