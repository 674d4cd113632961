"""The cloned-voices study as it ships: rates and binned densities of published scores, never the scores."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from fusion_core.shipped import DATA_FOLDER

FORMAT_VERSION = 1
SUMMARY_FILE = DATA_FOLDER / "spoofs" / "summary.json"
VOICE_CHECK, SECOND_VOICE_CHECK, DETECTOR = "asv_ecapa", "asv_xvector", "cm_aasist"
SIMPLE_FUSION, OUR_FUSION = "logistic", "auto_global"
# The SASV-EER that Kurnaz, Kinnunen and Hanilçi report (arXiv 2509.12668), with a second detector too.
REPORTED_SASV_EER = 0.013


@dataclass(frozen=True)
class LetIn:
    """The shares of impostors and of spoofs that are accepted."""

    impostor: float
    spoof: float


@dataclass(frozen=True, eq=False)
class ClonedVoices:
    """One voice check and one detector, alone and fused, at each of some `miss_rates`.

    `let_in` and `borders` are by way of deciding, and then by miss rate. A border is the (x, y) of a line on
    the plane of the two scores, above which a fusion accepts. `densities` has each class's share of trials in
    each cell of that plane, by `detector_scores` and then `voice_scores`. `comparisons` has what `evaluate`
    finds with "two" systems and with "three".
    """

    miss_rates: tuple[float, ...]
    let_in: Mapping[str, tuple[LetIn, ...]]
    borders: Mapping[str, list[list[list[float]]]]
    voice_scores: list[float]
    detector_scores: list[float]
    densities: Mapping[str, list[list[float]]]
    comparisons: Mapping[str, Any]

    def figures(self, name: str, systems: str = "two") -> Mapping[str, float]:
        """A system's or a fusion's three-class figures, such as `sasv_eer`."""
        return next(each for each in self.comparisons[systems]["results"] if each["name"] == name)


@cache
def cloned_voices() -> ClonedVoices:
    """The shipped study."""
    summary = json.loads(SUMMARY_FILE.read_text("utf-8"))
    return ClonedVoices(
        miss_rates=tuple(summary["miss_rates"]),
        let_in={way: tuple(LetIn(*pair) for pair in pairs) for way, pairs in summary["let_in"].items()},
        comparisons=summary["comparisons"],
        **summary["plane"],
    )
