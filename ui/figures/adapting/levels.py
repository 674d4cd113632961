"""One clip as each of the four levels hears it: its spectrum, phones, prosody and words."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from fusion_core.reporting.figures.base import BACKGROUND, FAINT, INK, OTHER_COLOURS, Look, Trace, axis, line
from fusion_core.systems.levels.catalogue import LEVELS
from ui.figures.picture import Picture, saved_as
from ui.text import MEASURED

# Each level's share of the picture's height, from the bottom.
_LANES = {1: (0.68, 1), 2: (0.5, 0.59), 3: (0.18, 0.41), 4: (0, 0.09)}
_ON_PAPER = {"xref": "paper", "yref": "paper"}
_NOTE = {"x": 0, "xanchor": "left", "yanchor": "bottom", "showarrow": False, **_ON_PAPER}
_VEIL = {"type": "rect", "x0": 0, "x1": 1, "fillcolor": BACKGROUND, "opacity": 0.8, "line": {"width": 0}}


def levels_picture(
    example: dict[str, Any], notes: Mapping[int, Sequence[str]], *, fused: Collection[int]
) -> Picture:
    """`example` is what `tools/multilevel_example.py` writes.

    Each level has its lines of `notes` above it, and is veiled unless it is among those `fused`.
    """
    step = example["frame_seconds"]
    times = (step * np.arange(len(example["pitch_hz"]))).round(2)
    low, high = example["band_hz"]
    filters = len(example["spectrum_db"])
    spectrum: Trace = {
        "type": "heatmap",
        "name": "Spectrum, dB",
        "x": times,
        "z": example["spectrum_db"],
        "zmin": -55,
        "zmax": 0,
        "colorscale": [[0, "rgba(58,167,184,0)"], [0.6, OTHER_COLOURS[0]], [1, INK]],
        "showscale": False,
        "meta": {"headings": ["Seconds", "Mel filter", "dB"]},
        "hovertemplate": "%{z} dB<extra></extra>",
    }
    traces = [
        spectrum,
        _tokens("Phones", example["phones"], step, "y2", OTHER_COLOURS[2]),
        line(times, example["pitch_hz"], Look("Pitch, Hz", OTHER_COLOURS[4]), yaxis="y3")
        | {"meta": {"headings": ["Seconds", "Hz"]}},
        line(times, example["energy_db"], Look("Loudness, dB", FAINT), width=1.5, yaxis="y5"),
        _tokens("Words", example["words"], step, "y4", OTHER_COLOURS[1]),
    ]
    ticks: dict[int, dict[str, Any]] = {
        1: {"tickvals": [0, filters - 1], "ticktext": [f"{low:g} Hz", f"{high:g} Hz"]},
        3: {"ticksuffix": " Hz", "nticks": 4},
    }
    lanes = {
        f"yaxis{level if level > 1 else ''}": axis(
            "",
            domain=domain,
            showgrid=False,
            fixedrange=True,
            **ticks.get(level, {"showticklabels": False}),
        )
        for level, domain in _LANES.items()
    }
    layout = {
        "xaxis": axis("Seconds", (0, float(times[-1])), anchor="y4", showgrid=False),
        **lanes,
        "yaxis5": {"overlaying": "y3", "visible": False, "fixedrange": True, "title": {"text": "dB"}},
        "annotations": [
            {"y": top, "text": f"<b>{LEVELS[level]}</b>\N{EM SPACE}{' · '.join(notes[level])}", **_NOTE}
            for level, (_, top) in _LANES.items()
        ],
        "shapes": [
            {"y0": bottom, "y1": top, **_VEIL, **_ON_PAPER}
            for level, (bottom, top) in _LANES.items()
            if level not in fused
        ],
        "showlegend": False,
        "margin": {"t": 24},
    }
    title = "One clip, heard four ways, and each system's equal error rate alone"
    return Picture({"data": traces, "layout": layout}, title, MEASURED)


def _tokens(name: str, tokens: list[list[Any]], step: float, lane: str, colour: str) -> Trace:
    labels, starts, ends = zip(*tokens, strict=True)
    start, end = (step * np.array(frames) for frames in (starts, ends))
    return {
        "type": "bar",
        "orientation": "h",
        "name": name,
        "base": start,
        "x": end - start,
        "y": [0] * len(labels),
        "yaxis": lane,
        "text": labels,
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textfont": {"color": INK},
        "marker": {"color": colour + "55", "line": {"color": BACKGROUND, "width": 1}},
        **saved_as({"Token": labels, "Start": start.round(2), "End": end.round(2)}),
        "hovertemplate": "%{text}<extra></extra>",
        "showlegend": False,
    }
