"""The tour's tables of bars: as HTML, which a phone can wrap and a sheet can print, and as a slide."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from fusion_core.metrics.intervals import GAIN, LOSS, WITHIN_NOISE
from fusion_core.reporting.figures.base import LOOKS, Look
from fusion_core.teaching.call_centre import per_thousand
from ui.figures.picture import Picture
from ui.figures.tour import SlideBar, bars_picture
from ui.views.tour.wording import bold_if, template

ALONE_COLOUR, FUSED_COLOUR = LOOKS["global"].colour, LOOKS["adapted"].colour
_MARKS = {GAIN: "✓ a clear gain", WITHIN_NOISE: "no clear gain", LOSS: "✕ clearly worse"}


@dataclass(frozen=True)
class Bar:
    """A rate as people in a thousand. One that comes from a change says what its `outcome` was."""

    rate: float
    colour: str
    outcome: str | None = None

    @property
    def label(self) -> Markup:
        mark = Markup(" <small>{}</small>").format(_MARKS[self.outcome]) if self.outcome else Markup()
        return bold_if(self.outcome == GAIN, str(per_thousand(self.rate)) + mark)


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
