"""The measurements that the tour tells, as they ship. `experiments.tour` makes them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from fusion_core.metrics.intervals import Interval, outcome
from fusion_core.shipped import DATA_FOLDER
from fusion_core.teaching.call_centre import Band

FORMAT_VERSION = 1
STUDY_FILE = DATA_FOLDER / "tour" / "study.json"
QUIET, NOISY = "quiet", "noisy"
# Fusing and adapting are each tried alone and then together, so that neither takes the other's credit.
FUSED, ONE_ADAPTED, FUSED_ADAPTED = "fused", "one_adapted", "fused_adapted"
# P2's own adapted fusion, which has no row in the tables.
PAPER_WAY = "paper"


@dataclass(frozen=True)
class Change:
    """An error rate before and after some change, and the paired `ratio` that says if it is chance."""

    before: float
    after: float
    ratio: Interval

    @property
    def outcome(self) -> str:
        return outcome(self.ratio)


@dataclass(frozen=True)
class Gap:
    """One kind of error among women and among men, at a threshold that they share."""

    women: float
    men: float
    is_significant: bool


@dataclass(frozen=True)
class CallStudy:
    """One kind of call, with every figure from the same trials.

    `strictness` has the best system's miss and false-accept rates at each strictness from 0 to 100. `ladder`
    runs from the weakest system to the best, with each one's EER alone and then fused with all before it.
    `votes` has, for each of those fusions, the points that its systems give one client's call, which is
    accepted if they add up to 0 or more. `ways` sets each way's EER against the best system's, and
    `fusing_once_adapted` sets `FUSED_ADAPTED` against `ONE_ADAPTED`. `sexes` is of the best system.
    """

    users: int
    strictness: Sequence[Sequence[float]]
    ladder: Mapping[str, Change]
    votes: Sequence[Sequence[int]]
    ways: Mapping[str, Change]
    fusing_once_adapted: Change
    bands: Sequence[Band]
    sexes: Mapping[str, Gap]

    @property
    def baseline(self) -> float:
        """The best system's EER."""
        return self.ways[FUSED].before


@cache
def tour_study() -> dict[str, CallStudy]:
    """By `QUIET` and `NOISY`."""
    stored = json.loads(STUDY_FILE.read_text("utf-8"))
    return {calls: _call_study(**each) for calls, each in stored["calls"].items()}


def _call_study(**stored: Any) -> CallStudy:
    def change(each: Mapping[str, Any]) -> Change:
        return Change(each["before"], each["after"], Interval(*each["ratio"]))

    return CallStudy(
        users=stored["users"],
        strictness=stored["strictness"],
        ladder={system: change(each) for system, each in stored["ladder"].items()},
        votes=stored["votes"],
        ways={way: change(each) for way, each in stored["ways"].items()},
        fusing_once_adapted=change(stored["fusing_once_adapted"]),
        bands=[
            Band(each["up_to"], each["rates"], list(map(tuple, each["sure"]))) for each in stored["bands"]
        ],
        sexes={kind: Gap(**each) for kind, each in stored["sexes"].items()},
    )
