"""Adapted fusion for a whole room: each student is a user, with a level of their own and a die.

An impostor's call scores the level plus a throw, and a client's `BONUS` more. Both classes have one spread,
so a threshold is the middle of their means, and P2 eq. 2 blends thresholds as it blends means.
"""

from collections.abc import Sequence

import numpy as np

from fusion_core.fusion.adapted import adaptation_coefficient

BONUS = 6
LEVELS = range(10)
SHARED_LEVEL = 4
_DIE = np.arange(1, 7)
CROWD_THRESHOLD = float(np.mean(LEVELS) + _DIE.mean() + BONUS / 2)


def expected_errors(levels: Sequence[int], relevance: float) -> float:
    """The share of wrong decisions, over every level and throw, given one sample of each class."""
    level, first, second, throw = np.ix_(np.array(levels), _DIE, _DIE, _DIE)
    own = level + (first + second + BONUS) / 2
    trust = adaptation_coefficient(1, relevance)
    threshold = trust * own + (1 - trust) * CROWD_THRESHOLD
    return float(np.mean([level + throw + BONUS < threshold, level + throw >= threshold]))
