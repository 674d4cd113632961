"""Each step's pictures as SVG, for slides."""

import re
from collections.abc import Iterator

from fusion_core.reporting.drawing import draw
from ui.deck.controls import Slider
from ui.deck.screen import leaves, stops
from ui.deck.state import GUESS, SKIP, view_of
from ui.deck.step import Chart, Deck, Scene, Text

# The plot's own size in inches, which has the proportions of a step's chart on a laptop.
_SIZE = (6.4, 2.9)


def slides(deck: Deck) -> Iterator[tuple[str, bytes]]:
    """File names and contents: each picture as it opens with the answer, or at each stop of its animation."""
    for name, step in deck.named.items():
        view = view_of(step, {GUESS: SKIP})
        played = [
            at for each in step.controls() if isinstance(each, Slider) for at in stops(each, view.sweep)
        ]
        for chart in _charts(step.scene(view)):
            picture, stem = chart.picture, re.sub(r"\W+", "-", f"{deck.name}-{name}-{chart.key}")
            moments = {f"{stem}-{number}": at for number, at in enumerate(played, 1) if picture.moving}
            for file, index in (moments or {stem: view.sweep.index}).items():
                title = f"{picture.title} ({picture.source})"
                yield f"figures/{file}.svg", draw(picture.at(index), "svg", size=_SIZE, title=title)


def _charts(scene: Scene) -> Iterator[Chart]:
    for block in leaves(scene.blocks):
        if isinstance(block, Chart):
            yield block
        elif isinstance(block, Text) and block.slide:
            yield Chart(block.key, block.slide())
