"""Each paper's block diagram (its Fig. 1), redrawn so that its blocks lead to the pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from fusion_core.reporting.templating import render
from ui import navigation
from ui.live.component import mount

_WIDTH, _HEIGHT = 212, 54
_COLUMN_STEP, _ROW_STEP = 246, 80


@dataclass(frozen=True)
class Block:
    column: int
    row: int
    name: str
    detail: str
    page: str | None = None

    @property
    def corner(self) -> tuple[int, int]:
        return 2 + self.column * _COLUMN_STEP, 2 + self.row * _ROW_STEP

    def facing(self, other: "Block") -> tuple[float, float]:
        """The middle of the side, or the corner, that faces a neighbour."""
        x, y = self.corner
        return x + _WIDTH * (1 + other.column - self.column) / 2, y + _HEIGHT * (1 + other.row - self.row) / 2


@dataclass(frozen=True)
class Diagram:
    """Blocks on a grid, and arrows between them by their places in `blocks`."""

    title: str
    blocks: Sequence[Block]
    arrows: Sequence[tuple[int, int]]


SORTED_FUSION = Diagram(
    "Sorted fusion",
    [
        Block(0, 0, "The caller's utterances", "Verify a voice", "verify"),
        Block(0, 1, "Score every frame", "eq. 2"),
        Block(0, 2, "Sort, weigh and add (eq. 3)", "Why it widens the gap", "dispersion"),
        Block(0, 3, "Average and decide (eq. 4)", "Test it on ten handsets", "handsets"),
        Block(1, 0, "Speech at enrolment", "the client's and other people's"),
        Block(1, 1, "Prior score and variance", "worked out once"),
        Block(1, 2, "Gating network (eq. 5)", "far from the prior weighs more"),
    ],
    [(0, 1), (1, 2), (2, 3), (4, 5), (5, 6), (1, 6), (6, 2)],
)
ADAPTED_FUSION = Diagram(
    "Adapted fusion",
    [
        Block(0, 0, "Speech, heard seven ways", "Meet the seven systems", "subsystems"),
        Block(0, 1, "A score from each system", "Bring your own scores", "your_scores"),
        Block(0, 2, "This user's fusion rule", "eq. 1"),
        Block(0, 3, "Compare with a threshold", "accept or reject"),
        Block(1, 1, "Scores of many users", "the global model"),
        Block(1, 2, "Blend the two (eq. 2, 3)", "Slide the relevance factor", "relevance"),
        Block(1, 3, "A few scores of this user", "the local model"),
    ],
    [(0, 1), (1, 2), (2, 3), (4, 5), (6, 5), (5, 2)],
)


def show(diagram: Diagram, *, key: str) -> None:
    def on_click(click: dict[str, str]) -> None:
        st.session_state.chosen_block = click["page"]

    size = _COLUMN_STEP + _WIDTH + 4, 3 * _ROW_STEP + _HEIGHT + 4
    svg = render(
        Path(__file__).with_name("diagram.svg"),
        diagram=diagram,
        key=key,
        size=size,
        width=_WIDTH,
        height=_HEIGHT,
    )
    mount("diagram", key, {"svg": str(svg)}, on_click)
    # Switching, and not following the link, keeps the viewer's uploads.
    page = st.session_state.pop("chosen_block", None)
    if page is not None:
        st.switch_page(navigation.script(page))
