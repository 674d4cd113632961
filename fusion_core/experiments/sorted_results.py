"""A finished run of P1's experiment as the pages read it, and the paper's own Table 1.

Rates are fractions. Figures are looked up by measure, then system, then handset or `AVERAGE`.
"""

import csv
import json
import math
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.errors import InputError
from fusion_core.fusion.utterances import UTTERANCE_METHODS, UtteranceMethod
from fusion_core.metrics.curves import DetCurve
from fusion_core.metrics.intervals import Interval
from fusion_core.shipped import DATA_FOLDER

FORMAT_VERSION = 1
SUMMARY_FILE, SWEEP_FILE = "summary.json", "prior-sweep.npz"

AVERAGE = "average"
ONE_THRESHOLD, PER_SPEAKER, OTHER_CHAPTER = "eer", "eer_per_speaker", "eer_other_chapter"
PRIOR_ADAPTATION, BEST = "prior-adaptation", "best"
WEIGHTED: tuple[UtteranceMethod, ...] = ("zero-sum", "sorted")
# After a method's name: without the feature transformation; with wider variances in the client's GMM; and
# with a prior so low that the higher score of each pair takes all the weight.
UNTRANSFORMED, SMOOTHED, LOW_PRIOR = "-untransformed", "-smoothed", "-low-prior"
SORTED_LOW_PRIOR = "sorted" + LOW_PRIOR
SYSTEMS = (*UTTERANCE_METHODS, PRIOR_ADAPTATION, SORTED_LOW_PRIOR, BEST)


@dataclass(frozen=True)
class Protocol:
    """The size of a run. Trials are counted for one handset."""

    clients: int
    other_chapter_clients: int
    impostors: int
    background_speakers: int
    development_speakers: int
    client_trials: int
    impostor_trials: int
    roles_given: bool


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

    def curve(self, quantity: str, system: str, column: str = AVERAGE) -> Floats:
        """(P,) a measure's EER, or the `client_mean` or `impostor_mean` of the fused scores."""
        return self.arrays[quantity][:, SYSTEMS.index(system), self.columns.index(column)]

    def gap(self, system: str, column: str = AVERAGE) -> Floats:
        """(P,) P1's dispersion: the clients' mean fused score less the impostors'."""
        return self.curve("client_mean", system, column) - self.curve("impostor_mean", system, column)

    def det(self, system: str, handset: str, row: int) -> DetCurve:
        """The DET curve at the prior of this index."""
        parts = ("thresholds", "miss", "false_accept")
        return DetCurve(*(self.curve(part, system, handset)[row].astype(float) for part in parts))

    def nearest(self, prior: float) -> int:
        """The index of the measured prior nearest to this one."""
        return int(np.abs(np.subtract(self.priors, prior)).argmin())


@dataclass(frozen=True, eq=False)
class SortedRun:
    """`ladder` names the steps to our best system, in order. `identification` is by handset.

    `prior_variance`, and the `widening` of the gap by sorting, are means over clients.
    """

    corpus: str
    seed: int
    protocol: Protocol
    measures: tuple[str, ...]
    ladder: tuple[str, ...]
    identification: Mapping[str, float]
    prior_variance: float
    widening: Interval
    adaptation_strength: float
    skipped: tuple[str, ...]
    sweep: PriorSweep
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


def load_run(folder: Path = DATA_FOLDER / "sorted") -> SortedRun:
    """Read what `fusion-lab experiment sorted` wrote. The default is the shipped run."""
    problem = f"{folder} holds no finished run of this version. Run `fusion-lab experiment sorted` again."
    try:
        summary = json.loads((folder / SUMMARY_FILE).read_text("utf-8"))
        with np.load(folder / SWEEP_FILE) as file:
            arrays = dict(file)
        versions = {summary["format_version"], int(arrays.pop("format_version"))}
        priors, home = tuple(arrays.pop("priors").tolist()), int(arrays.pop("home"))
        run = SortedRun(
            corpus=summary["corpus"],
            seed=summary["seed"],
            protocol=Protocol(**summary["protocol"]),
            measures=tuple(summary["intervals"]),
            ladder=tuple(summary["ladder"]),
            identification=summary["identification"],
            prior_variance=summary["mean_prior"]["variance"],
            widening=Interval(*summary["gap_widening"]),
            adaptation_strength=summary["prior_adaptation"]["strength"],
            skipped=tuple(summary["skipped"]),
            sweep=PriorSweep(priors, home, tuple(summary[ONE_THRESHOLD][BEST]), arrays),
            _summary=summary,
        )
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(problem) from error
    if versions != {FORMAT_VERSION}:
        raise InputError(problem)
    return run


def paper_table() -> dict[str, dict[str, float]]:
    """P1's Table 1, as reported in the paper: the EER by method, then by handset or `AVERAGE`."""
    with (DATA_FOLDER / "papers" / "p1-table1.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return {
        method: {row["handset"]: float(row[f"{method} EER %"]) / 100 for row in rows}
        for method in UTTERANCE_METHODS
    }
