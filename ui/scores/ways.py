"""The contest that home, the tour and the lesson tell, and the plain name of each way in it."""

from dataclasses import replace

from fusion_core.reporting.figures.base import LOOKS, OTHER_COLOURS, Look
from fusion_core.reporting.figures.det import method_look
from fusion_core.teaching.contest import SINGLE, SINGLE_ADAPTED, Contest
from ui.scores.score_set import ScoreSet

WAYS = {
    SINGLE: Look("The best single system", OTHER_COLOURS[0]),
    "global": replace(LOOKS["global"], label="Seven fused, by one rule for everyone"),
    SINGLE_ADAPTED: Look("The best one, adapted to each customer", OTHER_COLOURS[4]),
    "adapted": replace(LOOKS["adapted"], label="Seven fused and adapted"),
    "auto": replace(method_look("auto"), label="The same, by our own method (auto)"),
}


def contest_on(scores: ScoreSet) -> Contest:
    """For a run of the multilevel experiment, which always has development trials."""
    development = scores.development
    assert development is not None
    return scores.cached("contest", lambda: Contest(scores.trials, development))
