"""From a link's settings to the values of a step's controls. What is missing or mangled takes its default."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from fusion_core.errors import InputError
from ui.deck.controls import Choice, Control, Slider, Ticks, Typed
from ui.deck.numbers import read_number
from ui.deck.step import Step, View
from ui.live.slider import Sweep
from ui.widgets.settings import NOTHING, encode

Link = Mapping[str, str | Sequence[str]]
GUESS, SKIP = "guess", "skip"
# What was typed into the box of KEY waits under "typed.KEY" until it can be read, and KEY keeps its value.
TYPED = "typed."
NO_SLIDER = Sweep("", (0.0,), 0)


def view_of(step: Step, link: Link) -> View:
    """The step as this link opens it."""
    revealed = step.question is None or last(link, GUESS) in (SKIP, *step.question.options)
    values, sweep = {}, NO_SLIDER
    for control in step.controls():
        value = values[control.key] = (
            _value(control, link) if is_live(control, revealed) else default(control)
        )
        if isinstance(control, Slider):
            positions = tuple(sorted({*map(float, control.positions), value}))
            sweep = Sweep(control.key, positions, positions.index(value), not is_live(control, revealed))
    return View(values, sweep, revealed)


def read_typed(step: Step, link: Link) -> tuple[dict[str, str | Sequence[str]], dict[str, str]]:
    """The link with what was typed taken in, and for each key whose text could not be, the reason."""
    taken, problems = dict(link), {}
    for control in step.controls():
        text = last(link, TYPED + control.key)
        if text is None or not isinstance(control, Typed | Slider):
            continue
        low, high = _limits(control)
        try:
            taken[control.key] = encode(read_number(text, low=low, high=high))
            del taken[TYPED + control.key]
        except InputError as error:
            problems[control.key] = str(error)
    return taken, problems


def is_live(control: Control, revealed: bool) -> bool:
    """Whether the link sets its value just now."""
    return revealed or control.shown != "revealed"


def default(control: Control) -> Any:
    match control:
        case Choice():
            return control.default or next(iter(control.options))
        case Ticks():
            return tuple(
                name for name in control.options if control.default is None or name in control.default
            )
        case Typed() | Slider():
            return float(control.default)
    raise TypeError(f"{control.key} is no kind of control that a step can show.")


def last(link: Link, key: str) -> str | None:
    return next(reversed(_texts(link, key)), None)


def _texts(link: Link, key: str) -> Sequence[str]:
    texts = link.get(key, ())
    return [texts] if isinstance(texts, str) else texts


def _value(control: Control, link: Link) -> Any:
    text, number = last(link, control.key), math.nan
    with suppress(ValueError):
        number = float(text or "")
    match control:
        case Choice() if text in control.options:
            return text
        case Ticks():
            on = tuple(name for name in control.options if name in _texts(link, control.key))
            return on if on or text == NOTHING else default(control)
        case Slider(names=[_, *_]):
            return number if number in control.positions else default(control)
        case Typed() | Slider() if _limits(control)[0] <= number <= _limits(control)[1]:
            return number
    return default(control)


def _limits(control: Typed | Slider) -> tuple[float, float]:
    return (
        (control.low, control.high)
        if isinstance(control, Typed)
        else (control.positions[0], control.positions[-1])
    )
