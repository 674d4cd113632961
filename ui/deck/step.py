"""What a step is made of. A step draws nothing: it describes a scene, for any values of its controls.

A plain string stays text. For tags, pass `Markup`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ui.deck.controls import Control
from ui.figures.picture import Picture
from ui.live.slider import Sweep


@dataclass(frozen=True)
class View:
    """What the viewer has set: `view[key]` is a control's value, and `sweep` holds all the slider's.

    Until it is `revealed`, a scene must not give the answer. An exported file has one scene for all the
    slider's values, so only a door may depend on `sweep.index`.
    """

    values: Mapping[str, Any]
    sweep: Sweep
    revealed: bool

    def __getitem__(self, key: str) -> Any:
        return self.values[key]


@dataclass(frozen=True)
class Text:
    """A sentence or any HTML. A function gives it at each index of the sweep.

    If it is a picture made of HTML, `slide` makes the same as a chart, to be exported as SVG.
    """

    key: str
    content: str | Callable[[int], str]
    slide: Callable[[], Picture] | None = None


@dataclass(frozen=True)
class Chart:
    """A picture whose `moving` takes an index of the sweep."""

    key: str
    picture: Picture
    height: int = 390


@dataclass(frozen=True)
class Clip:
    """A card with an MP3 file to play."""

    title: str
    path: Path
    caption: str = ""


@dataclass(frozen=True)
class Download:
    """A button that saves `text` as a file."""

    label: str
    file_name: str
    text: str


@dataclass(frozen=True)
class Door:
    """A link to a full page, with its settings. An exported file has no pages to lead to, and omits it."""

    page: str
    label: str
    settings: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Row:
    """Blocks side by side, equally wide unless `widths` are given. A phone stacks them."""

    blocks: Sequence["Block"]
    widths: Sequence[float] = ()


Block = Text | Chart | Clip | Row


@dataclass(frozen=True)
class Scene:
    """`blocks` run from top to bottom. `maths` and `actions` appear once the answer is revealed.

    `maths` gives lines of LaTeX at an index of the sweep. A line that is `Markup` is a note in words.
    """

    blocks: Sequence[Block]
    maths: Callable[[int], Sequence[str]] | None = None
    actions: Sequence[Door | Download] = ()


@dataclass(frozen=True)
class Answer:
    """The option that the core's results bear out, and why."""

    option: str
    reason: str


@dataclass(frozen=True)
class Question:
    """`text` may mark glossary terms. `options` maps a name in the link to its label."""

    text: str
    options: Mapping[str, str]
    answer: Callable[[], Answer]


@dataclass(frozen=True)
class Step:
    """`words` may mark glossary terms. They stand "beside" the scene or "above" it.

    `controls`, and `words` if need be, are functions, so that a step loads no data until it is shown. A step
    without a question is always revealed. `code` lists the functions behind "Show the code".
    `name` is the step's number in the link and on the page, if that is not its place: "4b", say.
    """

    title: str
    words: str | Callable[[], str]
    scene: Callable[[View], Scene]
    controls: Callable[[], Sequence[Control]] = tuple
    question: Question | None = None
    code: Sequence[Callable[..., object]] = ()
    layout: Literal["beside", "above"] = "beside"
    name: str = ""


@dataclass(frozen=True)
class Deck:
    """Steps in order. `name` is the page's and the exported file's, and `key` counts the steps in the link.

    Turning the page restores every setting but those that are `kept`. `style` is a file of CSS, for which
    the deck is the element `.deck.NAME`.
    """

    name: str
    title: str
    key: str
    steps: Sequence[Step]
    kept: Sequence[str] = ()
    style: Path | None = None

    @property
    def named(self) -> dict[str, Step]:
        return {step.name or str(number): step for number, step in enumerate(self.steps, 1)}
