"""The contest that the home page shows, and the plain name of each way in it."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from fusion_core.shipped import DATA_FOLDER
from fusion_core.teaching.contest import SINGLE, SINGLE_ADAPTED, Contest
from ui.figures.ways import CROWD
from ui.results import is_shipped
from ui.scores.source import default_scores, run_folder

LET_IN = tuple(map(float, range(1, 21)))
LOCKOUTS_FILE = DATA_FOLDER / "home" / "lockouts.json"
WAYS = {
    SINGLE: "The best single system",
    "global": "Global fusion: one rule for everyone",
    SINGLE_ADAPTED: "The best single system, adapted",
    "adapted": "Adapted fusion: the paper's method",
    "auto": "Auto fusion: our own method",
}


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
    scores = default_scores(calls)
    development = scores.development
    assert development is not None
    contest = scores.cached("contest", lambda: Contest(scores.trials, development))
    return Lockouts(contest.users, {way: contest.locked_out(way, let_in=let_in, among=CROWD) for way in WAYS})
