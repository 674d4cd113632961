"""The controls that a step can declare. Each has its `key` in the link."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Control:
    """One that is `shown` once "revealed" stands at its default until then.

    One that is "never" shown reads what another step set.
    """

    key: str
    label: str
    shown: Literal["always", "revealed", "never"] = field(default="always", kw_only=True)


@dataclass(frozen=True)
class Choice(Control):
    """One of `options`, {name in the link: label}. Its value is the name, by default the first."""

    options: Mapping[str, str]
    default: str | None = None


@dataclass(frozen=True)
class Ticks(Control):
    """Switches. The value is a tuple of the names that are on, perhaps empty, and by default all."""

    options: Mapping[str, str]
    default: Sequence[str] | None = None


@dataclass(frozen=True)
class Typed(Control):
    """A typed figure. An exported file offers the `prepared` values and the default in its place."""

    default: float
    low: float
    high: float
    prepared: Sequence[float]


@dataclass(frozen=True)
class Slider(Control):
    """The step's one slider, which charts and sentences follow. `positions` ascend.

    With `stops`, a Play button moves it from each to the next, in `seconds` altogether, and so does
    revealing the answer. A viewer who wants less motion goes a stop at each press, and each stop is exported
    as a figure. `names` has a few words for each position, shown in place of its number.
    """

    positions: Sequence[float]
    default: float
    ends: tuple[str, str] | None = None
    stops: Sequence[float] = ()
    seconds: float = 5
    names: Sequence[str] = ()
