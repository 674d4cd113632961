"""Each step's pictures as SVG, for slides."""

import re
from collections.abc import Iterator

from fusion_core.reporting.drawing import draw
from ui.deck.controls import Slider
from ui.deck.screen import leaves, names, stops
from ui.deck.state import GUESS, SKIP, view_of
from ui.deck.step import Chart, Deck, Scene, Text
from ui.figures.picture import Picture
from ui.live.slider import Sweep

# The plot is as wide as a step's chart on a laptop, and as high as its own less the axis and the legend.
_WIDTH, _MARGINS, _PIXELS_AN_INCH = 770, 40, 120


def slides(deck: Deck) -> Iterator[tuple[str, bytes]]:
    """File names and contents: each picture as it opens with the answer, or at each stop of its animation."""
    for name, step in deck.named.items():
        view = view_of(step, {GUESS: SKIP})
        slider = next((control for control in step.controls() if isinstance(control, Slider)), None)
        for chart in _charts(step.scene(view)):
            size = (_WIDTH / _PIXELS_AN_INCH, (chart.height - _MARGINS) / _PIXELS_AN_INCH)
            for ending, index, title in _moments(chart.picture, slider, view.sweep):
                stem = re.sub(r"\W+", "-", f"{deck.name}-{name}-{chart.key}{ending}")
                yield f"figures/{stem}.svg", draw(chart.picture.at(index), "svg", size=size, title=title)


def _moments(picture: Picture, slider: Slider | None, sweep: Sweep) -> Iterator[tuple[str, int, str]]:
    """The end of a file's name, the slider's index, and a title that says where it stands."""
    title = f"{picture.title} ({picture.source})"
    if not (slider and picture.moving):
        yield "", sweep.index, title
        return
    for number, index in enumerate(stops(slider, sweep) or [sweep.index], 1):
        ending = f"-{number}" if slider.stops else ""
        yield ending, index, f"{title}\n{slider.label}: {names(slider, sweep)[index]}"


def _charts(scene: Scene) -> Iterator[Chart]:
    for block in leaves(scene.blocks):
        if isinstance(block, Chart):
            yield block
        elif isinstance(block, Text) and block.slide:
            yield Chart(block.key, block.slide())
