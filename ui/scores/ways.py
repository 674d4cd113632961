"""The contest that home, the tour and the lesson tell, and the plain name of each way in it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fusion_core.reporting.figures.base import LOOKS, OTHER_COLOURS, Look
from fusion_core.reporting.figures.det import method_look
from fusion_core.shipped import DATA_FOLDER
from fusion_core.teaching.contest import SINGLE, SINGLE_ADAPTED, Contest
from ui.figures.ways import CROWD
from ui.results import is_shipped
from ui.scores.score_set import ScoreSet
from ui.scores.source import default_scores, run_folder

LET_IN = tuple(map(float, range(1, 21)))
LOCKOUTS_FILE = DATA_FOLDER / "multilevel" / "lockouts.json"
WAYS = {
    SINGLE: Look("The best single system", OTHER_COLOURS[0]),
    "global": replace(LOOKS["global"], label="Global fusion: seven systems, one rule for everyone"),
    SINGLE_ADAPTED: Look("The best single system, adapted to each customer", OTHER_COLOURS[4]),
    "adapted": replace(LOOKS["adapted"], label="Adapted fusion: the paper's method"),
    "auto": replace(method_look("auto"), label="Auto fusion: our own method"),
}


def contest_on(scores: ScoreSet) -> Contest:
    """For a run of the multilevel experiment, which always has development trials."""
    development = scores.development
    assert development is not None
    return scores.cached("contest", lambda: Contest(scores.trials, development))


class Lockouts(NamedTuple):
    """For each way, the customers of a `CROWD` locked out at each number of impostors let in."""

    users: int
    counts: dict[str, list[int]]


def lockouts(calls: str, let_in: Sequence[float]) -> Lockouts:
    """The shipped run's are on file at `LET_IN`, so that the first page need not wait for `auto` to train."""
    if is_shipped(run_folder()) and tuple(let_in) == LET_IN:
        return Lockouts(**json.loads(LOCKOUTS_FILE.read_text("utf-8"))["calls"][calls])
    return measured_lockouts(calls, let_in)


def measured_lockouts(calls: str, let_in: Sequence[float]) -> Lockouts:
    contest = contest_on(default_scores(calls))
    return Lockouts(contest.users, {way: contest.locked_out(way, let_in=let_in, among=CROWD) for way in WAYS})
