"""A five-minute tour for people who have never heard of an error rate."""

from ui import navigation
from ui.deck.page import show
from ui.views.tour.call import CALLERS
from ui.views.tour.deck import DECK
from ui.views.verify.examples import example_verdict

navigation.guard()
show(DECK)

# The verdicts are made while the room listens.
for case in CALLERS.values():
    example_verdict(case)
