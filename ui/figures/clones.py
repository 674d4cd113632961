"""Cloned voices: who each check lets in, and why no straight line can stop both strangers and clones."""

from collections.abc import Mapping, Sequence

import numpy as np

from fusion_core.reporting.figures.base import (
    CLIENT,
    IMPOSTOR,
    INK,
    OURS,
    Look,
    Trace,
    axis,
    figure,
    line,
    words,
)
from fusion_core.teaching.call_centre import per_thousand
from fusion_core.teaching.cloned_voices import OUR_FUSION, SIMPLE_FUSION, ClonedVoices, LetIn
from ui.figures.picture import Picture, saved_as
from ui.text import MEASURED

CLONE = Look("Clones", "#C49400", "triangle-up")
_CLASSES = {"client": (CLIENT, "Customers"), "impostor": (IMPOSTOR, "Strangers"), "spoof": (CLONE, "Clones")}
_BORDERS = {SIMPLE_FUSION: Look("Weighted sum", INK, dash="dash"), OUR_FUSION: Look("Our fusion", OURS)}
# In pixels, for the fullest cell of any class.
_LARGEST_DOT = 17


def let_in_picture(ways: Mapping[str, Sequence[LetIn]]) -> Picture:
    """For each named way, the strangers and the clones let in at each position of a slider."""
    rows = np.arange(len(ways))

    def bars(name: str, colour: str, shift: float, rates: Sequence[float]) -> Trace:
        counts = [per_thousand(rate) for rate in rates]
        return {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": counts,
            "y": rows + shift,
            "width": 0.26,
            "marker": {"color": colour},
            "text": [f" <b>{count}</b> {name.lower().removesuffix('s' * (count == 1))}" for count in counts],
            "textposition": "outside",
            "constraintext": "none",
            "textfont": {"size": 14},
            "cliponaxis": False,
            "hoverinfo": "none",
            **saved_as({"Way": ways, "Let in, of 1,000": counts}),
        }

    def moving(index: int) -> list[Trace]:
        now = [each[index] for each in ways.values()]
        return [
            bars("Strangers", IMPOSTOR.colour, 0, [each.impostor for each in now]),
            bars("Clones", CLONE.colour, 0.29, [each.spoof for each in now]),
        ]

    plot = figure(
        [words([0] * len(rows), rows - 0.29, list(ways), position="middle right", textfont={"size": 15})],
        x=axis("", (0, 1400), visible=False, fixedrange=True),
        y=axis("", (len(rows) - 0.5, -0.5), visible=False, fixedrange=True),
        showlegend=False,
        barmode="overlay",
        margin={"l": 4, "r": 0, "b": 4},
    )
    return Picture(plot, "Let in, of 1,000 strangers and 1,000 clones", MEASURED, moving)


def plane_picture(study: ClonedVoices, places: Sequence[int]) -> Picture:
    """The three classes on the plane of the two scores, and both fusions' borders at these miss rates."""
    x, y = np.meshgrid(study.voice_scores, study.detector_scores)
    fullest = max(np.max(each) for each in study.densities.values())
    clouds: list[Trace] = []
    for name, (look, label) in _CLASSES.items():
        shares = np.array(study.densities[name])
        shown = shares > 0
        sizes = (2 + (_LARGEST_DOT - 2) * np.sqrt(shares[shown] / fullest)).round(1)
        marker = {
            "color": look.colour,
            "symbol": look.symbol,
            "size": sizes,
            "opacity": 0.6,
            "line": {"width": 0},
        }
        columns = {"Voice check": x[shown], "Clone detector": y[shown], "Share of the class": shares[shown]}
        clouds.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": x[shown],
                "y": y[shown],
                "name": label,
                "marker": marker,
            }
            | {"hovertemplate": "%{customdata[2]:.2%}", **saved_as(columns)}
        )

    def moving(index: int) -> list[Trace]:
        borders = ((study.borders[way][places[index]], look) for way, look in _BORDERS.items())
        return [line(across, up, look, hoverinfo="skip") for (across, up), look in borders]

    plot = figure(
        clouds,
        x=axis("Voice check: sounds like the customer →", (x.min(), x.max())),
        y=axis("Clone detector: sounds live →", (y.min(), y.max())),
        legend={"itemsizing": "constant"},
    )
    return Picture(plot, "Calls above and right of a line are let in", MEASURED, moving)
