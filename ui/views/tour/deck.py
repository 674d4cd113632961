"""The tour's seven screens, in order."""

from pathlib import Path

from ui.deck.step import Deck
from ui.views.tour.call import CALL
from ui.views.tour.clones import CLONES
from ui.views.tour.costs import COSTS, FIGURES
from ui.views.tour.decision import DECISION
from ui.views.tour.fusion import FUSION
from ui.views.tour.learning import LEARNING
from ui.views.tour.strictness import STRICTNESS
from ui.views.tour.wording import CALLS

DECK = Deck(
    "tour",
    "Fusion in five minutes",
    "screen",
    (CALL, STRICTNESS, FUSION, LEARNING, CLONES, COSTS, DECISION),
    kept=[control.key for control in (*FIGURES, CALLS)],
    style=Path(__file__).with_name("tour.css"),
)
