"""Each paper's block diagram (its Fig. 1), redrawn so that its blocks lead to the pages."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st
from markupsafe import Markup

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


@dataclass(frozen=True)
class Diagram:
    """Blocks on a grid, and arrows between them by their places in `blocks`."""

    title: str
    blocks: Sequence[Block]
    arrows: Sequence[tuple[int, int]]


SORTED_FUSION = Diagram(
    "Sorted-score fusion",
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
    "User-adapted fusion",
    [
        Block(0, 0, "Speech, heard seven ways", "Meet the subsystems", "subsystems"),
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

    arrows = (_arrow(diagram.blocks[start], diagram.blocks[end]) for start, end in diagram.arrows)
    svg = Markup(
        '<svg viewBox="0 0 {width} {height}" role="group" aria-label="{title}"><marker id="head-{key}" '
        'viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto">'
        '<path d="M0 0L8 4L0 8z"/></marker><g marker-end="url(#head-{key})">{arrows}</g>{blocks}</svg>'
    ).format(
        width=_COLUMN_STEP + _WIDTH + 4,
        height=3 * _ROW_STEP + _HEIGHT + 4,
        title=diagram.title,
        key=key,
        arrows=Markup().join(arrows),
        blocks=Markup().join(map(_block, diagram.blocks)),
    )
    mount("diagram", key, {"svg": str(svg)}, on_click)
    # Switching, and not following the link, keeps the viewer's uploads.
    page = st.session_state.pop("chosen_block", None)
    if page is not None:
        st.switch_page(navigation.script(page))


def _block(block: Block) -> Markup:
    x, y = block.corner
    shape = Markup(
        '<rect x="{}" y="{}" width="{}" height="{}" rx="7"/><text x="{x}" y="{}">{}</text>'
        '<text class="detail" x="{x}" y="{}">{}</text>'
    ).format(
        x,
        y,
        _WIDTH,
        _HEIGHT,
        y + 23,
        block.name,
        y + 42,
        block.detail + " →" * bool(block.page),
        x=x + _WIDTH // 2,
    )
    return Markup('<a href="{}">{}</a>').format(block.page, shape) if block.page else shape


def _arrow(start: Block, end: Block) -> Markup:
    """A line between the sides, or the corners, that face each other."""
    across, down = end.column - start.column, end.row - start.row
    (x1, y1), (x2, y2) = start.corner, end.corner
    return Markup('<line x1="{}" y1="{}" x2="{}" y2="{}"/>').format(
        x1 + _WIDTH * (1 + across) / 2,
        y1 + _HEIGHT * (1 + down) / 2,
        x2 + _WIDTH * (1 - across) / 2,
        y2 + _HEIGHT * (1 - down) / 2,
    )
