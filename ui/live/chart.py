"""Every chart in the app."""

from collections.abc import Callable, Sequence
from typing import Any

from fusion_core.reporting.figures.base import Trace
from ui.figures.picture import Picture
from ui.live.component import mount, to_json
from ui.live.slider import Sweep, swept_frames


def chart(
    picture: Picture,
    *,
    key: str,
    height: int = 320,
    sweep: Sweep | None = None,
    on_click: Callable[[Any], None] | None = None,
) -> None:
    """Draw a picture that keeps its zoom and hidden traces, with buttons that save its data and image.

    `sweep` is the main slider whose values the picture was made from. `on_click` gets the `customdata` of
    a clicked point.
    """
    content = chart_content(picture, height=height, sweep=sweep)
    on_event = None if on_click is None else lambda click: on_click(click["point"])
    mount("chart", key, content | {"clickable": on_click is not None}, on_event)


def chart_content(picture: Picture, *, height: int, sweep: Sweep | None) -> dict[str, Any]:
    """What `chart.js` draws, in the app or in an exported file."""
    content: dict[str, Any] = {"title": picture.title, "source": picture.source, "height": height}
    content["figure"] = picture.at(sweep.index) if sweep else picture.figure
    if sweep and picture.moving:
        content |= swept_frames(sweep, picture.moving)
        _drop_what_never_moves(content["frames"], content["frames"][content["current"]])
    return content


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
