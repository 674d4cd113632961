"""A results folder of P2's experiment, read without loading any signal processing.

Each variant has a folder with the three score tables and their summary. That of quiet calls under the paper's
normalisation is the results folder itself.
"""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from fusion_core.errors import InputError
from fusion_core.evaluation.analyses.level_tables import ALL_PER_LEVEL, best_individual, paper_tables
from fusion_core.evaluation.conditions import CONDITIONS, VARIANTS, Variant
from fusion_core.metrics.intervals import Interval
from fusion_core.reporting.wording.ratios import RatioRow

FORMAT_VERSION = 1
SUMMARY_FILE = "summary.json"
TABLES = ("dev", "eval", "enrol")
PAYOFF_METHODS = {
    "adapted": "Adapted fusion (r = 1)",
    "global": "Global fusion",
    "logistic": "Logistic fusion",
    "best_adapted": "Best system, adapted alone",
    "auto": "Auto",
}


def table_path(folder: Path, table: str) -> Path:
    """One of `TABLES` in a variant's folder."""
    return folder / f"{table}.csv.gz"


def variant_folders(results: Path) -> dict[Variant, Path]:
    """The variants that a results folder holds, in the order of `VARIANTS`, each with its folder."""
    folders = (results / variant.subfolder for variant in VARIANTS)
    present = (each for each in folders if each == results or table_path(each, "eval").exists())
    return {_variant(read_summary(folder)): folder for folder in present}


def read_summary(folder: Path) -> dict[str, Any]:
    """The summary in a variant's folder."""
    try:
        summary: dict[str, Any] = json.loads((folder / SUMMARY_FILE).read_text("utf-8"))
        is_ours = (summary["experiment"], summary["format_version"]) == ("multilevel", FORMAT_VERSION)
    except (OSError, ValueError, KeyError, TypeError):
        is_ours = False
    if not is_ours:
        raise InputError(
            f"The folder {folder.name} has no {SUMMARY_FILE} of the multilevel experiment that this release "
            "can read. Copy the whole results folder, or run the experiment again."
        )
    return summary


def payoff_rows(results: Path, *, methods: Collection[str] = tuple(PAYOFF_METHODS)) -> list[RatioRow]:
    """When does fusion pay? Each method's EER over the best single system's, under each condition.

    ZT-norm is shown with the paper's samples only, unless the run has no other normalisation.
    """
    folders = variant_folders(results)
    has_paper_norm = not all(variant.zt_norm for variant in folders)
    rows = []
    for variant, folder in folders.items():
        measured = read_summary(folder)["conditions"]
        groups = {"all5": variant.label}
        if not (variant.zt_norm and has_paper_norm):
            groups["strict_samples"] = f"{variant.label}, {CONDITIONS['strict_samples'].label.lower()}"
        for condition, group in groups.items():
            ratios = ratios_to_best_system(measured[condition]) if condition in measured else {}
            rows += [
                RatioRow(group, PAYOFF_METHODS[name], ratios[name]) for name in methods if name in ratios
            ]
    return rows


def paper_ratio() -> float:
    """P2's adapted fusion of all seven systems over its best single system, on ALL5."""
    table = paper_tables()["ALL5"]
    return table[ALL_PER_LEVEL, "1234"]["adapted"] / best_individual(table)


def ratios_to_best_system(condition: Mapping[str, Any]) -> dict[str, Interval]:
    """Each method's ratio, from one of a summary's `conditions`."""
    comparison = condition["comparisons"][-1]
    systems = {result["name"] for result in comparison["results"] if result["kind"] == "system"}
    return {
        gain["name"]: Interval(*(float(gain[key]) for key in ("ratio", "ratio_low", "ratio_high")))
        for gain in comparison["gains"]
        if gain["baseline"] in systems
    }


def _variant(summary: Mapping[str, Any]) -> Variant:
    """A summary that does not say is of quiet calls with ZT-norm."""
    return Variant(**summary.get("variant", {"zt_norm": True}))
