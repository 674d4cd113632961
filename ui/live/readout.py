"""Sentences and numbers that move with a slider."""

from collections.abc import Callable, Mapping
from typing import Any

from markupsafe import escape

from ui.live.component import mount
from ui.live.slider import Sweep, swept_frames


def readout(
    content: str | Callable[[int], str],
    *,
    key: str,
    sweep: Sweep | None = None,
    also: Mapping[Sweep, Callable[[int], str]] | None = None,
) -> None:
    """Show a text or, given a main slider, `content(i)` at `sweep.values[i]`, and likewise for `also`.

    A plain string stays text. For tags, pass `Markup("<b>{}</b>").format(...)`, which escapes what goes in.
    """
    if isinstance(content, str):
        mount("readout", key, {"frames": {"": str(escape(content))}, "current": ""})
    elif sweep is None:
        raise TypeError("A readout that depends on a slider's position needs that slider's sweep.")
    else:
        others = [_escaped_frames(*each) for each in (also or {}).items()]
        mount("readout", key, _escaped_frames(sweep, content) | {"also": others})


def _escaped_frames(sweep: Sweep, content: Callable[[int], str]) -> dict[str, Any]:
    return swept_frames(sweep, lambda index: str(escape(content(index))))
