"""Reading a results folder of P1's experiment, and the paper's own Table 1."""

import csv
import json
import zipfile
from pathlib import Path

import numpy as np

from fusion_core.errors import InputError
from fusion_core.evaluation.analyses.sorted_run import (
    AVERAGE,
    BEST,
    ONE_THRESHOLD,
    PriorSweep,
    RunSize,
    SortedRun,
)
from fusion_core.fusion.utterances import UTTERANCE_METHODS
from fusion_core.metrics.intervals import Interval
from fusion_core.shipped import DATA_FOLDER

FORMAT_VERSION = 1
SUMMARY_FILE, SWEEP_FILE, SCORES_FILE = "summary.json", "prior-sweep.npz", "scores.csv.gz"
LIBRISPEECH_RUN = DATA_FOLDER / "sorted"
# The replication, on speech like the paper's, comes first.
SHIPPED_RUNS = (LIBRISPEECH_RUN / "speechocean762", LIBRISPEECH_RUN)


def load_run(folder: Path = LIBRISPEECH_RUN) -> SortedRun:
    """Read what `fusion-lab experiment sorted` wrote. The default is the shipped run on LibriSpeech."""
    remedy = "Run `fusion-lab experiment sorted` again."
    for name in (SUMMARY_FILE, SWEEP_FILE):
        if not (folder / name).is_file():
            raise InputError(f"The results folder holds no finished run: {name} is missing. {remedy}")
    problem = f"The results folder holds no finished run that this version can read. {remedy}"
    try:
        summary = json.loads((folder / SUMMARY_FILE).read_text("utf-8"))
        with np.load(folder / SWEEP_FILE) as file:
            arrays = dict(file)
        versions = {summary["format_version"], int(arrays.pop("format_version"))}
        priors, home = tuple(arrays.pop("priors").tolist()), int(arrays.pop("home"))
        run = SortedRun(
            corpus=summary["corpus"],
            seed=summary["seed"],
            protocol=RunSize(**summary["protocol"]),
            measures=tuple(summary["intervals"]),
            ladder=tuple(summary["ladder"]),
            identification=summary["identification"],
            prior_variance=summary["mean_prior"]["variance"],
            widening=Interval(*summary["gap_widening"]),
            adaptation_strength=summary["prior_adaptation"]["strength"],
            skipped=tuple(summary["skipped"]),
            sweep=PriorSweep(priors, home, tuple(summary[ONE_THRESHOLD][BEST]), arrays),
            band_weights=summary.get("band_weights", {}),
            diagnostics=summary.get("diagnostics", {}),
            _summary=summary,
        )
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(problem) from error
    if versions != {FORMAT_VERSION}:
        raise InputError(problem)
    return run


def paper_table() -> dict[str, dict[str, float]]:
    """P1's Table 1, as reported in the paper: the EER by method, then by handset or "average"."""
    with (DATA_FOLDER / "papers" / "p1-table1.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return {
        method: {row["handset"]: float(row[f"{method} EER %"]) / 100 for row in rows}
        for method in UTTERANCE_METHODS
    }


def paper_ratio(column: str = AVERAGE) -> float:
    """Sorted fusion's errors as a multiple of equal weight's, as reported in the paper."""
    table = paper_table()
    return table["sorted"][column] / table["equal"][column]
