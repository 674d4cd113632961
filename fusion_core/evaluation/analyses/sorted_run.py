"""A finished run of P1's experiment, and the names of the systems that it compares.

Rates are fractions. Figures are looked up by measure, then system, then handset or `AVERAGE`.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.fusion.utterances import UTTERANCE_METHODS, UtteranceMethod
from fusion_core.metrics.curves import DetCurve
from fusion_core.metrics.intervals import Interval

AVERAGE = "average"
ONE_THRESHOLD, PER_SPEAKER = "eer", "eer_per_speaker"
OTHER_CHAPTER, SAME_CHAPTER = "eer_other_chapter", "eer_same_chapter"

WEIGHTED: tuple[UtteranceMethod, ...] = ("zero-sum", "sorted")
# After a method's name, what differs from P1's system as this project reads it.
UNTRANSFORMED = "-untransformed"  # No feature transformation.
CLIENT_UBM = "-client-ubm"  # The UBM is trained on the clients.
LOW_PRIOR = "-low-prior"  # The prior is so low that the higher score of each pair takes all the weight.
SHARED_PRIOR = "-shared-prior"  # All clients have the same prior score and variance.
LESS_PRIOR = "-less-prior"  # The client's prior score is subtracted from the fused score.
Z_NORM = "-z-norm"  # The fused score is standardised by those of background tests.
ON_MAP = "-map"  # The client's GMM is adapted from the UBM.
MAP, LEARNED, PRIOR_ADAPTATION, BEST = "map", "learned", "prior-adaptation", "best"
SORTED_LOW_PRIOR, SORTED_MAP = "sorted" + LOW_PRIOR, "sorted" + ON_MAP
# The systems of a `PriorSweep`, in the order of its arrays.
SYSTEMS = (*UTTERANCE_METHODS, PRIOR_ADAPTATION, SORTED_LOW_PRIOR, BEST)
# Under nearly every frame score. The development EER falls with the prior until then, and is level beyond.
LOW_PRIOR_SHIFT = -50.0


@dataclass(frozen=True)
class RunSize:
    """Trials are counted for one handset, over all `rotations` of the roles. Other speakers are for one."""

    clients: int
    other_chapter_clients: int
    impostors: int
    background_speakers: int
    development_speakers: int
    client_trials: int
    impostor_trials: int
    roles_given: bool
    rotations: int = 1


@dataclass(frozen=True, eq=False)
class PriorSweep:
    """The trials fused again with every client's prior moved by the same amount.

    `priors` (P,) are the clients' mean prior score, to one decimal, and `home` indexes the unmoved one.
    `arrays` holds each quantity as (P, systems, columns, ...): columns are the handsets, then their average.
    """

    priors: tuple[float, ...]
    home: int
    columns: tuple[str, ...]
    arrays: Mapping[str, Floats]

    @property
    def starts_low(self) -> bool:
        """Whether the first prior is the low prior, which lies far under the evenly spaced others."""
        return math.isclose(self.priors[0] - self.priors[self.home], LOW_PRIOR_SHIFT)

    def curve(self, quantity: str, system: str, column: str = AVERAGE) -> Floats:
        """(P,) a measure's EER, or the `client_mean` or `impostor_mean` of the fused scores."""
        return self.arrays[quantity][:, SYSTEMS.index(system), self.columns.index(column)]

    def gap(self, system: str, column: str = AVERAGE) -> Floats:
        """(P,) P1's dispersion: the clients' mean fused score less the impostors'."""
        return self.curve("client_mean", system, column) - self.curve("impostor_mean", system, column)

    def times_equal(self, measure: str, system: str, column: str = AVERAGE) -> Floats:
        """(P,) a system's EER over equal weight's. No errors against no errors is 1."""
        above, below = (self.curve(measure, each, column) for each in (system, "equal"))
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(above == below, 1.0, above / below)

    def det(self, system: str, handset: str, row: int) -> DetCurve:
        """The DET curve at the prior of this index."""
        parts = ("thresholds", "miss", "false_accept")
        return DetCurve(*(self.curve(part, system, handset)[row].astype(float) for part in parts))

    def nearest(self, prior: float) -> int:
        """The index of the measured prior nearest to this one."""
        return int(np.abs(np.subtract(self.priors, prior)).argmin())


@dataclass(frozen=True, eq=False)
class SortedRun:
    """`ladder` names the steps to the supervector system, in order. `identification` is by handset.

    `prior_variance`, and the `widening` of the gap by sorting, are means over clients. `band_weights` and
    `diagnostics` are as in summary.json, and are empty in a folder that does not hold them.
    """

    corpus: str
    seed: int
    protocol: RunSize
    measures: tuple[str, ...]
    ladder: tuple[str, ...]
    identification: Mapping[str, float]
    prior_variance: float
    widening: Interval
    adaptation_strength: float
    skipped: tuple[str, ...]
    sweep: PriorSweep
    band_weights: Mapping[str, list[float]]
    diagnostics: Mapping[str, float]
    _summary: Mapping[str, Any]

    def eer(self, system: str, column: str = AVERAGE, *, measure: str = ONE_THRESHOLD) -> Interval:
        """A system's EER on a handset, or its mean over the handsets."""
        low, high = self._summary["intervals"][measure][system][column]
        return Interval(self._summary[measure][system][column], low, high)

    def ratio(
        self, system: str, baseline: str, column: str = AVERAGE, *, measure: str = ONE_THRESHOLD
    ) -> Interval:
        """A system's EER over a baseline's, with a paired interval. It is a gain if that lies under 1."""
        figures = self._summary["ratios"][measure][f"{system} / {baseline}"][column]
        return Interval(*(math.inf if figure is None else figure for figure in figures))

    def compares(self, system: str, baseline: str, *, measure: str = ONE_THRESHOLD) -> bool:
        """Whether the run measured this ratio."""
        return f"{system} / {baseline}" in self._summary["ratios"].get(measure, ())
