"""Sorted fusion small enough to do by hand: two utterances of six frame scores."""

from dataclasses import dataclass

import numpy as np

from fusion_core.arrays import Floats, Integers
from fusion_core.fusion.utterances import UtteranceFusion, fuse_utterances

# Made up: a client whose frames mostly score above the prior of 0, though some do not.
CARDS = np.array([[2, -2, 4, 0, -1, 3], [-1, 1, 0, 3, -2, 2]], dtype=float)


@dataclass(frozen=True, eq=False)
class Deal:
    """(2, T) cards as spoken, the pair that each goes to, and the fusion of those pairs."""

    cards: Floats
    places: Integers
    fusion: UtteranceFusion


def deal(cards: Floats, pairing: str) -> Deal:
    """Pair the cards as "spoken", in the "same" order or in "opposite" orders. The prior is 0, variance 1.

    >>> deal(np.array([[2.0, -1.0], [3.0, 0.0]]), "opposite").places.tolist()
    [[1, 0], [0, 1]]
    """
    keys = {"spoken": np.zeros_like(cards), "same": cards, "opposite": cards * [[1], [-1]]}[pairing]
    order = keys.argsort(kind="stable")
    paired = np.take_along_axis(cards, order, axis=-1)
    fusion = fuse_utterances(paired, method="zero-sum", prior_score=0, prior_variance=1)
    return Deal(cards, order.argsort(), fusion)
