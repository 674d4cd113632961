"""Every chart in the app."""

from collections.abc import Callable, Sequence
from typing import Any

from fusion_core.reporting.figures.base import Figure, Trace
from ui.live.component import mount, to_json
from ui.live.slider import Sweep, swept_frames


def chart(
    figure: Figure,
    *,
    key: str,
    title: str,
    source: str,
    height: int = 320,
    sweep: Sweep | None = None,
    moving: Callable[[int], Sequence[Trace]] | None = None,
    on_click: Callable[[Any], None] | None = None,
) -> None:
    """Draw a figure that keeps its zoom and hidden traces, with buttons that save its data and picture.

    `source` says where its numbers come from. `moving(i)` gives the traces that depend on the main
    slider, at `sweep.values[i]`: always the same ones, in the same order, drawn over the figure's own.
    `on_click` gets the `customdata` of a clicked point.
    """
    content: dict[str, Any] = {"figure": figure, "title": title, "source": source, "height": height}
    if sweep is not None and moving is not None:
        now = moving(sweep.index)
        content |= swept_frames(sweep, moving)
        content["figure"] = {**figure, "data": [*figure["data"], *now]}
        _drop_what_never_moves(content["frames"], now)
    on_event = None if on_click is None else lambda click: on_click(click["point"])
    mount("chart", key, content | {"clickable": on_click is not None}, on_event)


def _drop_what_never_moves(frames: dict[str, Sequence[Trace]], now: Sequence[Trace]) -> None:
    """Colours, markers and the like travel once, with the figure, and not again in every frame."""
    moves = [
        [
            key
            for key in trace
            if any(not _same(frame[place].get(key), trace[key]) for frame in frames.values())
        ]
        for place, trace in enumerate(now)
    ]
    for value, frame in frames.items():
        frames[value] = [
            {key: trace.get(key) for key in keys} for trace, keys in zip(frame, moves, strict=True)
        ]


def _same(first: object, second: object) -> bool:
    return first is second or to_json(first) == to_json(second)
