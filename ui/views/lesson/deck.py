"""The lesson's steps, in order."""

from pathlib import Path

from ui.deck.step import Deck
from ui.views.lesson import recap
from ui.views.lesson.steps import alike, balance, bells, blend, cards, cloud, errors, order, seven, threshold

_MODULES = (threshold, order, balance, cards, cloud, errors, seven, bells, blend, alike, recap)
DECK = Deck(
    "lesson",
    "Two ways to fuse voice scores",
    "step",
    [module.STEP for module in _MODULES],
    style=Path(__file__).with_name("lesson.css"),
)
