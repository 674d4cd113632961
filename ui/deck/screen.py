"""A step as `deck.js` shows it, in the app or in an exported file.

A screen is a frame of HTML, which stays while the controls move, and the named parts that fill its slots.
"""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup, escape

from fusion_core.reporting.templating import render
from ui.deck.controls import Slider, Typed
from ui.deck.maths import mathml
from ui.deck.numbers import written
from ui.deck.state import GUESS, SKIP, default, is_live
from ui.deck.step import Block, Chart, Clip, Deck, Door, Question, Row, Scene, Step, Text, View
from ui.glossary import explained
from ui.live.chart import chart_content
from ui.live.slider import Sweep, swept_frames
from ui.widgets.settings import encode

STYLE = Path(__file__).with_name("deck.css")
_TEMPLATES = Path(__file__).with_name("templates")
Part = dict[str, Any]


def screen(deck: Deck, name: str, view: View, scene: Scene, *, offline: bool = False) -> dict[str, Any]:
    """The step called `name`. An `offline` screen cannot ask Python for more."""
    step = deck.named[name]
    controls = [control for control in step.controls() if is_live(control, view.revealed)]
    shown = [control for control in controls if control.shown != "never"]
    parts = {"question": _readout(_words(step), view.sweep), **dict(_parts(scene.blocks, view.sweep))}
    if view.revealed:
        parts |= _working(step, view, scene, offline=offline)
    frame = render(
        _TEMPLATES / "screen.html",
        deck=deck,
        name=name,
        step=step,
        revealed=view.revealed,
        controls=shown,
        blocks=scene.blocks,
        parts=parts,
        code=[_source(function) for function in step.code],
        offline=offline,
        prepared=prepared,
        written=written,
        encode=encode,
    )
    return {
        "frame": frame,
        "parts": parts,
        "name": name,
        "revealed": view.revealed,
        "values": {control.key: encode(view[control.key]) for control in controls},
        "defaults": {control.key: encode(default(control)) for control in controls},
        "written": {each.key: written(view[each.key]) for each in shown if isinstance(each, Typed)},
        "slider": next((_track(each, view.sweep) for each in shown if isinstance(each, Slider)), None),
    }


def outline(deck: Deck) -> dict[str, Any]:
    """What the browser needs to turn the page by itself, however fast the clicker is pressed."""
    return {"key": deck.key, "names": list(deck.named), "kept": deck.kept}


def prepared(control: Typed) -> list[float]:
    return sorted({*map(float, control.prepared), float(control.default)})


def stops(slider: Slider, sweep: Sweep) -> list[int]:
    """The indices in the sweep that are nearest to the slider's stops."""
    gaps = ([0 if value == stop else abs(value - stop) for value in sweep.values] for stop in slider.stops)
    return [each.index(min(each)) for each in gaps]


def names(slider: Slider, sweep: Sweep) -> Sequence[str]:
    """What the slider shows at each of the sweep's values."""
    return slider.names or list(map(written, sweep.values))


def leaves(blocks: Sequence[Block]) -> Iterator[Text | Chart | Clip]:
    """The blocks, out of their rows."""
    for block in blocks:
        yield from leaves(block.blocks) if isinstance(block, Row) else [block]


def _parts(blocks: Sequence[Block], sweep: Sweep) -> Iterator[tuple[str, Part]]:
    for block in leaves(blocks):
        match block:
            case Text():
                yield block.key, _readout(block.content, sweep)
            case Chart():
                yield (
                    block.key,
                    {"kind": "chart", **chart_content(block.picture, height=block.height, sweep=sweep)},
                )
            case Clip():
                yield block.title, _readout(block.caption, sweep)
                yield (
                    f"{block.title}.clip",
                    {"kind": "clip", "title": block.title, "mp3": block.path.read_bytes()},
                )


def _working(step: Step, view: View, scene: Scene, *, offline: bool) -> dict[str, Part]:
    """What comes with the answer."""
    parts = {"answer": _answer(step.question)} if step.question else {}
    if maths := scene.maths:
        # In the app, the equations wait for the slider's release.
        parts["maths"] = _readout(
            lambda index: Markup().join(map(_equation, maths(index))),
            view.sweep if offline else replace(view.sweep, resting=True),
        )
    if actions := [each for each in scene.actions if not (offline and isinstance(each, Door))]:
        parts["actions"] = _readout(
            render(_TEMPLATES / "actions.html", actions=actions, address=_address), view.sweep
        )
    return parts


def _readout(content: str | Callable[[int], str], sweep: Sweep) -> Part:
    if isinstance(content, str):
        return {"kind": "readout", "frames": {"": escape(content)}, "current": ""}
    return {"kind": "readout", **swept_frames(sweep, lambda index: escape(content(index)))}


def _words(step: Step) -> Markup:
    words = step.words if isinstance(step.words, str) else step.words()
    question = (
        Markup('<p class="question">{}</p>').format(explained(step.question.text)) if step.question else ""
    )
    return (words if isinstance(words, Markup) else explained(words)) + question


def _answer(question: Question) -> Part:
    """A frame for each guess."""
    answer = question.answer()
    leads = {name: f"You guessed “{label}”." for name, label in question.options.items()}
    leads |= {answer.option: "You guessed right.", SKIP: ""}
    template = Markup('<div class="answer"><small>{}</small><b>{}.</b> {}</div>')
    frames = {
        guess: template.format(lead, question.options[answer.option], answer.reason)
        for guess, lead in leads.items()
    }
    return {"kind": "readout", "channel": GUESS, "frames": frames, "current": SKIP}


def _equation(line: str) -> Markup:
    return Markup('<p class="note">{}</p>').format(line) if isinstance(line, Markup) else mathml(line)


def _track(slider: Slider, sweep: Sweep) -> dict[str, Any]:
    return {
        "key": slider.key,
        "values": encode(sweep.values),
        "names": names(slider, sweep),
        "stops": stops(slider, sweep),
        "seconds": slider.seconds,
    }


def _address(door: Door) -> str:
    query = urlencode({key: encode(value) for key, value in door.settings.items()}, doseq=True)
    return f"{door.page}?{query}".removesuffix("?")


@cache
def _source(function: Callable[..., object]) -> tuple[str, str]:
    return function.__module__, inspect.cleandoc("\n" + inspect.getsource(function))
