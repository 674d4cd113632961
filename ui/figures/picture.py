"""What every function in this folder returns: a figure with its caption, and its traces that move."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fusion_core.reporting.figures.base import Figure, Trace


@dataclass(frozen=True)
class Picture:
    """A plain figure with its title. `source` says where its numbers come from.

    A picture that follows a slider is made from the slider's values, and `moving(i)` gives the traces that
    depend on the i-th of them: always the same ones, in the same order, drawn over the figure's own.
    """

    figure: Figure
    title: str
    source: str
    moving: Callable[[int], Sequence[Trace]] | None = None

    def at(self, index: int) -> Figure:
        """The whole figure at one of the slider's values."""
        moved = self.moving(index) if self.moving else ()
        return {**self.figure, "data": [*self.figure["data"], *moved]}


def saved_as(columns: Mapping[str, Iterable[Any]]) -> dict[str, Any]:
    """Options for a trace whose x and y are only places on the plot: the columns that its CSV holds instead.

    Each point's row is also its `customdata`, which a hover text can quote and a click reports.
    """
    return {"customdata": list(zip(*columns.values(), strict=True)), "meta": {"columns": list(columns)}}
