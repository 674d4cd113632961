"""P2's Tables 1 to 6: which systems each row fuses, our rates for them, and the paper's."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from fusion_core.evaluation.subsets import SystemShares
from fusion_core.metrics.rates import system_eers
from fusion_core.scores.trials import Trials
from fusion_core.shipped import DATA_FOLDER
from fusion_core.systems.levels.catalogue import SUBSYSTEMS

INDIVIDUAL, UNILEVEL, BEST_PER_LEVEL, ALL_PER_LEVEL = (
    "individual",
    "unilevel",
    "best per level",
    "all per level",
)
BEST_FIRST = "best first"
_MOST_BEST_FIRST = 8

# For each row (its kind and name), the EER under each fusion.
Table = dict[tuple[str, str], dict[str, float]]


@dataclass(frozen=True)
class Row:
    """`name` is a system's, or the levels' numbers as the paper writes them ("134")."""

    kind: str
    name: str
    systems: tuple[str, ...]


def paper_tables() -> dict[str, Table]:
    """The EERs that P2 reports, as fractions, for its two sets of trials: ALL5 and COMMON5."""
    tables: dict[str, Table] = {}
    with (DATA_FOLDER / "papers" / "p2-tables.csv").open(encoding="utf-8", newline="") as file:
        for line in csv.DictReader(file):
            rates = tables.setdefault(line["dataset"], {}).setdefault((line["kind"], line["name"]), {})
            rates[line["fusion"]] = float(line["eer_percent"]) / 100
    return tables


def ranked_systems(systems: Sequence[str], trials: Trials) -> list[str]:
    """The systems from best to worst on these trials: development trials, where there are any."""
    rates = system_eers(trials.select(systems).scores, trials.is_client)
    return [name for _, name in sorted(zip(np.minimum(rates, 1 - rates), systems, strict=True))]


def table_rows(systems: Sequence[str], *, ranking: Sequence[str]) -> list[Row]:
    """The paper's rows, if every system has a level. Otherwise the best two, the best three and so on."""
    rows = [Row(INDIVIDUAL, name, (name,)) for name in systems]
    if not set(systems) <= set(SUBSYSTEMS):
        counts = sorted({*range(2, min(len(systems), _MOST_BEST_FIRST)), len(systems)} - {1})
        return rows + [Row(BEST_FIRST, str(count), tuple(ranking[:count])) for count in counts]
    levels: dict[str, list[str]] = {}
    for name in sorted(ranking, key=lambda name: SUBSYSTEMS[name].level):
        levels.setdefault(str(SUBSYSTEMS[name].level), []).append(name)
    rows += [Row(UNILEVEL, level, tuple(names)) for level, names in levels.items() if len(names) > 1]
    first, *others = levels
    mixes = [(first, *some) for count in range(1, len(levels)) for some in combinations(others, count)]
    for kind, taken in ((BEST_PER_LEVEL, 1), (ALL_PER_LEVEL, None)):
        rows += [
            Row(kind, "".join(mix), tuple(name for level in mix for name in levels[level][:taken]))
            for mix in mixes
        ]
    return rows


def measure_table(shares: SystemShares, rows: Sequence[Row]) -> Table:
    """Our Tables 1, 3 and 5. As in the paper, an individual system's own EER stands in all three."""
    return {(row.kind, row.name): _rates(shares, row) for row in rows}


def best_individual(table: Table) -> float:
    """The lowest EER of a single system: tables from different corpora compare only as ratios to it."""
    return min(rates["global"] for (kind, _), rates in table.items() if kind == INDIVIDUAL)


def _rates(shares: SystemShares, row: Row) -> dict[str, float]:
    if row.kind == INDIVIDUAL:
        return dict.fromkeys(shares.shares, shares.eer(shares.raw_scores(row.name)))
    return {method: shares.eer(shares.scores(method, row.systems)) for method in shares.shares}
