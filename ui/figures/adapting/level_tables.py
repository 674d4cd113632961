"""P2's Tables 1 to 6 beside ours, as one heat map."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from fusion_core.evaluation.analyses import level_tables as tables
from fusion_core.evaluation.analyses.level_tables import Row, Table, best_individual
from fusion_core.evaluation.subsets import FUSIONS
from fusion_core.reporting.figures.base import INK, LOOKS, Trace, axis, chart_text, figure, words
from ui.figures.picture import Picture
from ui.text import MEASURED, PAPER, system_label

# From half the best single system's errors, through level with it, to twice. The page shows through.
_COLOURS = [[0, "rgba(14,159,118,0.8)"], [0.5, "rgba(160,160,160,0.08)"], [1, "rgba(224,96,43,0.5)"]]
_NAMES = {
    tables.INDIVIDUAL: "{}",
    tables.UNILEVEL: "Both of level {}",
    tables.BEST_PER_LEVEL: "Best of {}",
    tables.ALL_PER_LEVEL: "All of {}",
    tables.BEST_FIRST: "The best {}",
}
_GAP = 0.35
_COLUMNS = ["Row", "Scores", "Fusion", "EER", "Times the best single system", "Origin"]


def tables_picture(
    table: Table, rows: Sequence[Row], systems: Sequence[str], *, ours: str, reported: Mapping[str, Table]
) -> Picture:
    """One block of three columns for `table`, and one for each `reported` table that has the same rows.

    The row of these `systems` has a frame. A cell's `customdata` starts with its `row_label`.
    """
    blocks = [(f"<b>{ours}</b>", MEASURED, table)]
    blocks += [
        (f"Paper, {name}", PAPER, other) for name, other in reported.items() if set(other) == set(table)
    ]
    places = _places(rows)
    starts = [at * (len(FUSIONS) + _GAP) for at in range(len(blocks))]
    traces = [
        trace
        for start, block in zip(starts, blocks, strict=True)
        for trace in _block(*block, rows=rows, places=places, start=start)
    ]
    left, right = -0.5, starts[-1] + len(FUSIONS) - 0.5
    frames = [
        {
            "type": "rect",
            "x0": left,
            "x1": right,
            "y0": y - 0.5,
            "y1": y + 0.5,
            "line": {"color": INK, "width": 1.5},
        }
        for row, y in zip(rows, places, strict=True)
        if set(row.systems) == set(systems)
    ]
    headings = [
        {"x": start + 1, "y": 1, "yref": "paper", "yanchor": "bottom", "text": name, "showarrow": False}
        for start, (name, _, _) in zip(starts, blocks, strict=True)
    ]
    bare = {"showgrid": False, "showline": False, "fixedrange": True, "tickfont": {"size": 12}}
    plot = figure(
        traces,
        x=axis(
            "",
            (left - 0.03, right + 0.03),
            tickvals=[start + at for start in starts for at in range(len(FUSIONS))],
            ticktext=[LOOKS[method].label for method in FUSIONS] * len(blocks),
            **bare,
        ),
        y=axis("", (places[-1] + 0.6, -0.6), tickvals=places, ticktext=[*map(row_label, rows)], **bare),
        shapes=frames,
        annotations=headings,
        margin={"l": 10, "r": 2, "t": 22, "b": 24},
        showlegend=False,
    )
    if len(blocks) == 1:
        return Picture(plot, "EER in %, alone and fused", MEASURED)
    return Picture(plot, "EER in % (the paper's Tables 1 to 6)", f"{MEASURED}, and {PAPER}")


def row_label(row: Row) -> str:
    is_mix = row.kind in (tables.BEST_PER_LEVEL, tables.ALL_PER_LEVEL)
    return _NAMES[row.kind].format("+".join(row.name) if is_mix else chart_text(system_label(row.name)))


def _places(rows: Sequence[Row]) -> list[float]:
    """Each row's height on the axis, with a gap between kinds."""
    kinds = list(dict.fromkeys(row.kind for row in rows))
    return [at + _GAP * kinds.index(row.kind) for at, row in enumerate(rows)]


def _block(
    name: str, origin: str, table: Table, *, rows: Sequence[Row], places: Sequence[float], start: float
) -> list[Trace]:
    """The colours of each kind of row, then the numbers. A single system has one number for all three."""
    best = max(best_individual(table), 1e-9)
    traces: list[Trace] = []
    cells: list[tuple[float, float, list[Any]]] = []
    for kind, group in groupby(zip(rows, places, strict=True), lambda pair: pair[0].kind):
        some = list(group)
        is_alone = kind == tables.INDIVIDUAL
        methods = list(table[kind, some[0][0].name])[: 1 if is_alone else None]
        rates = np.array([[table[kind, row.name][method] for method in methods] for row, _ in some])
        edges = start - 0.5 + np.arange(len(methods) + 1) * (len(FUSIONS) if is_alone else 1)
        traces.append(
            {
                "type": "heatmap",
                "x": edges,
                "y": some[0][1] - 0.5 + np.arange(len(some) + 1),
                "z": np.log2(np.clip(rates / best, 0.5, 2)).round(3),
                "zmin": -1,
                "zmax": 1,
                "colorscale": _COLOURS,
                "showscale": False,
                "xgap": 1,
                "ygap": 1,
                "hoverinfo": "skip",
            }
        )
        cells += [
            (x, y, [row_label(row), name, "none" if is_alone else method, rate, rate / best, origin])
            for (row, y), line in zip(some, rates.tolist(), strict=True)
            for x, method, rate in zip((edges[1:] + edges[:-1]) / 2, methods, line, strict=True)
        ]
    x, y, details = zip(*cells, strict=True)
    numbers = words(x, y, [f"{100 * cell[3]:.2f}" for cell in details], name=name, customdata=details)
    hover = "%{customdata[0]}, fusion: %{customdata[2]}<br>%{customdata[3]:.2%}, %{customdata[5]}<br>"
    numbers |= {
        "hoverinfo": "all",
        "hovertemplate": hover + "%{customdata[4]:.2f} times the best single system<extra></extra>",
        "meta": {"columns": _COLUMNS},
        "textfont": {"color": INK, "size": 12},
    }
    return [*traces, numbers]
