"""Every chart in the app."""

from collections.abc import Callable, Mapping, Sequence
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
    also: Mapping[Sweep, Callable[[int], Sequence[Trace]]] | None = None,
    on_click: Callable[[Any], None] | None = None,
) -> None:
    """Draw a picture that keeps its zoom and hidden traces, with buttons that save its data and image.

    `sweep` is the main slider whose values the picture was made from. `also` gives its moving traces at each
    value of some other sliders. `on_click` gets the `customdata` of a clicked point.
    """
    content = chart_content(picture, height=height, sweep=sweep)
    content["also"] = [_changing_frames(*each) for each in (also or {}).items()]
    on_event = None if on_click is None else lambda click: on_click(click["point"])
    mount("chart", key, content | {"clickable": on_click is not None}, on_event)


def chart_content(picture: Picture, *, height: int, sweep: Sweep | None) -> dict[str, Any]:
    """What `chart.js` draws, in the app or in an exported file."""
    content: dict[str, Any] = {"title": picture.title, "source": picture.source, "height": height}
    content["figure"] = picture.at(sweep.index) if sweep else picture.figure
    if sweep and picture.moving:
        content |= _changing_frames(sweep, picture.moving)
    return content


def _changing_frames(sweep: Sweep, moving: Callable[[int], Sequence[Trace]]) -> dict[str, Any]:
    """Colours, markers and the like travel once, with the figure, and not again in every frame."""
    swept = swept_frames(sweep, moving)
    frames = swept["frames"]
    moves = []
    for place, trace in enumerate(frames[swept["current"]]):
        others = [frame[place] for frame in frames.values() if frame[place] is not trace]
        moves.append([key for key in trace if any(not _same(each.get(key), trace[key]) for each in others)])
    for value, frame in frames.items():
        frames[value] = [
            {key: trace.get(key) for key in keys} for trace, keys in zip(frame, moves, strict=True)
        ]
    return swept


def _same(first: object, second: object) -> bool:
    return first is second or to_json(first) == to_json(second)
