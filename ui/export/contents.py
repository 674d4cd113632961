"""All the files of an export."""

from ui.export.slides import slides
from ui.export.standalone import standalone
from ui.handouts import handouts
from ui.views.lesson.deck import DECK as LESSON
from ui.views.tour.deck import DECK as TOUR


def contents() -> dict[str, bytes]:
    """By each file's path in the folder."""
    texts = {f"{deck.name}.html": standalone(deck) for deck in (LESSON, TOUR)} | handouts()
    return {name: text.encode() for name, text in texts.items()} | dict([*slides(LESSON), *slides(TOUR)])
