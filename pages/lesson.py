"""A lesson, from a threshold to adapted fusion. Each step asks before it shows."""

from ui import navigation
from ui.deck.page import show
from ui.deck.state import GUESS, SKIP, view_of
from ui.live.later import ahead
from ui.views.lesson.deck import DECK
from ui.widgets import settings

navigation.guard()
show(DECK)


def prepare() -> None:
    """This step's answer and the next step are worked out while the room is still guessing."""
    names = list(DECK.named)
    place = names.index(str(name)) if (name := settings.text(DECK.key)) in names else 0
    for step in DECK.steps[place : place + 2]:
        step.scene(view_of(step, {GUESS: SKIP}))
        if step.question:
            step.question.answer()


if settings.text(GUESS) is None:
    ahead(prepare)
