"""One system's or method's threshold: its slider, and the charts and words that follow it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from markupsafe import Markup

from fusion_core.evaluation.results import Comparison, Result
from fusion_core.metrics.rates import ErrorRates, SortedScores
from fusion_core.reporting.figures.base import CLIENT, IMPOSTOR, INK, Look, Trace, axis, figure, rule
from fusion_core.reporting.figures.det import (
    det_figure,
    det_limits,
    det_line,
    det_points,
    method_look,
    system_look,
)
from fusion_core.reporting.scoreboard import score_text
from ui.live.chart import chart
from ui.live.readout import readout
from ui.live.slider import Sweep, main_slider
from ui.text import MEASURED, Tile, percent, tiles

_POSITIONS = 121
_LEGEND_BESIDE = {"orientation": "v", "x": 1.02, "xanchor": "left", "y": 1, "yanchor": "top"}
_ALWAYS_DRAWN = ("global", "local", "adapted")


@dataclass(frozen=True, eq=False)
class Threshold:
    """A result, its slider, and the two error rates at each of the slider's values."""

    result: Result
    sweep: Sweep
    rates: ErrorRates

    @classmethod
    def slider(cls, result: Result, scores: SortedScores) -> Self:
        """Draw the slider. It spans the histogram, so it suits scores of any scale."""
        histogram = result.histogram
        spaced = np.linspace(histogram.edges[0], histogram.edges[-1], _POSITIONS)
        landmarks = [_shortest(each, scores) for each in (result.threshold, *_landmarks(result).values())]
        positions = sorted({*(float(score_text(each, histogram)) for each in spaced), *landmarks})
        sweep = main_slider(
            "Threshold",
            key="threshold",
            positions=positions,
            default=landmarks[0],
            ends=("Lenient", "Strict"),
        )
        return cls(result, sweep, scores.rates(sweep.values))

    def presets(self, scores: SortedScores) -> dict[str, dict[str, float]]:
        return {
            name: {"threshold": _shortest(each, scores)} for name, each in _landmarks(self.result).items()
        }


def _landmarks(result: Result) -> dict[str, float]:
    """Thresholds on the DET curve that hold one error to 1% or less."""
    curve = result.curve
    return {
        "1% locked out": float(curve.thresholds[curve.miss <= 0.01][-1]),
        "1% let in": float(curve.thresholds[curve.false_accept <= 0.01][0]),
    }


def _shortest(threshold: float, scores: SortedScores) -> float:
    """The threshold with the fewest digits that makes the same decisions."""
    options = [float(f"{threshold:.{digits}g}") for digits in range(3, 18)]
    rates = scores.rates(options)
    same = (rates.miss == rates.miss[-1]) & (rates.false_accept == rates.false_accept[-1])
    return options[int(same.argmax())]


def sentence(threshold: Threshold, source: str) -> None:
    def words(index: int) -> Markup:
        return Markup(
            "On {}, at a threshold of {}, <b>{}</b> locks out <b>{}</b> of clients and lets in <b>{}</b> of "
            "impostors."
        ).format(
            source,
            score_text(threshold.sweep.values[index], threshold.result.histogram).replace("-", "−"),
            threshold.result.label,
            percent(threshold.rates.miss[index]),
            percent(threshold.rates.false_accept[index]),
        )

    readout(words, key="sentence", sweep=threshold.sweep)


def rate_tiles(threshold: Threshold) -> None:
    def row(index: int) -> Markup:
        return tiles(
            [
                Tile("Misses", percent(threshold.rates.miss[index]), "clients locked out", CLIENT.colour),
                Tile(
                    "False accepts",
                    percent(threshold.rates.false_accept[index]),
                    "impostors let in",
                    IMPOSTOR.colour,
                ),
            ]
        )

    readout(row, key="rates", sweep=threshold.sweep)


def histogram_chart(threshold: Threshold, *, height: int) -> None:
    histogram = threshold.result.histogram
    edges = histogram.edges
    top = 1.08 * max(histogram.client.max(), histogram.impostor.max())
    bars = [
        {
            "type": "bar",
            "x": (edges[:-1] + edges[1:]) / 2,
            "y": shares.round(6),
            "width": edges[1] - edges[0],
            "name": look.label,
            "marker": {"color": look.colour, "opacity": 0.62},
            "hovertemplate": "%{y:.2%} near %{x}",
        }
        for look, shares in ((IMPOSTOR, histogram.impostor), (CLIENT, histogram.client))
    ]
    chart(
        figure(
            bars,
            x=axis("Score (the end bins hold all beyond them)", (edges[0], edges[-1]), zeroline=False),
            y=axis("Share of the class", (0, top), tickformat=".0%"),
            barmode="overlay",
        ),
        key="histogram",
        title=f"Scores of {threshold.result.label}",
        source=MEASURED,
        height=height,
        sweep=threshold.sweep,
        moving=lambda index: [rule([threshold.sweep.values[index]] * 2, [0, top], width=2)],
    )


def det_chart(threshold: Threshold, comparison: Comparison, *, everything: bool, height: int) -> None:
    """The chosen result beside the best system and the paper's three methods, or beside all the others."""
    shown = threshold.result
    drawn = [
        (each, _look(each, place))
        for place, each in enumerate(comparison.results.values())
        if everything or each in (shown, comparison.best_system) or each.name in _ALWAYS_DRAWN
    ]
    curves = [det_line(each.curve, look, width=3.5 if each is shown else 1.6) for each, look in drawn]

    def operating_point(index: int) -> Sequence[Trace]:
        rates = [threshold.rates.false_accept[index]], [threshold.rates.miss[index]]
        return [det_points(*rates, Look("Threshold", INK), size=11, showlegend=False)]

    chart(
        det_figure(
            curves,
            limits=det_limits(each.eer.value for each, _ in drawn),
            **({"legend": _LEGEND_BESIDE} if everything else {}),
        ),
        key="det",
        title="DET curves: lower left is better",
        source=MEASURED,
        height=height,
        sweep=threshold.sweep,
        moving=operating_point,
    )


def _look(result: Result, place: int) -> Look:
    return method_look(result.name) if result.is_fusion else system_look(result.label, place)
