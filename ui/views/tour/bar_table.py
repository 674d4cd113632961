"""The tour's tables of bars: as HTML, which a phone can wrap and a sheet can print, and as a slide."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from markupsafe import Markup, escape

from fusion_core.metrics.intervals import GAIN, LOSS, WITHIN_NOISE
from fusion_core.reporting.figures.base import LOOKS, Look
from fusion_core.teaching.call_centre import per_thousand
from fusion_core.teaching.tour_study import Change
from ui.figures.picture import Picture
from ui.figures.tour import SlideBar, bars_picture
from ui.views.tour.wording import bold_if, template

ALONE_COLOUR, FUSED_COLOUR = LOOKS["global"].colour, LOOKS["adapted"].colour
_MARKS = {GAIN: "✓ down from {}", WITHIN_NOISE: "no clear change from {}", LOSS: "✕ up from {}"}


@dataclass(frozen=True)
class Bar:
    """A rate as people in a thousand. One that comes `after` a change says what it is set against."""

    rate: float
    colour: str
    change: Change | None = None

    @classmethod
    def after(cls, change: Change, colour: str) -> Self:
        return cls(change.after, colour, change)

    @property
    def label(self) -> Markup:
        if self.change is None:
            return escape(per_thousand(self.rate))
        mark = _MARKS[self.change.outcome].format(per_thousand(self.change.before))
        return bold_if(
            self.change.outcome == GAIN, Markup("{} <small>{}</small>").format(per_thousand(self.rate), mark)
        )


@dataclass(frozen=True)
class BarTable:
    """Named rows with a cell for each column. A `longest` rate keeps the scale still while the bars move."""

    title: str
    columns: Sequence[str]
    rows: Mapping[str, Sequence[Bar | str]]
    faded: Collection[str] = ()
    longest: float | None = None

    def html(self) -> Markup:
        rates = (cell.rate for row in self.rows.values() for cell in row if isinstance(cell, Bar))
        return template("bars", table=self, longest=self.longest or max(rates))

    def slide(self, title: str, colours: Sequence[str]) -> Picture:
        """The bars alone. The last columns each take one of the `colours`."""
        series = {
            Look(self.columns[at], colour): [
                SlideBar(name, per_thousand(cell.rate), cell.label.striptags())
                for name, row in self.rows.items()
                if isinstance(cell := row[at], Bar)
            ]
            for at, colour in enumerate(colours, -len(colours))
        }
        return bars_picture(title, series)
