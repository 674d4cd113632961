"""One system's or method's threshold: its slider, and the charts and words that follow it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import streamlit as st
from markupsafe import Markup

from fusion_core.evaluation.results import Comparison, Result
from fusion_core.metrics.rates import ErrorRates, SortedScores
from fusion_core.reporting.figures.base import CLIENT, IMPOSTOR, INK, Look, Trace, short_names
from fusion_core.reporting.figures.det import (
    det_figure,
    det_limits,
    det_line,
    det_points,
)
from fusion_core.reporting.figures.results import (
    histogram_figure,
    result_looks,
    threshold_rule,
)
from fusion_core.reporting.wording.scoreboard import score_text
from ui.figures.picture import Picture
from ui.live.chart import chart
from ui.live.readout import readout
from ui.live.slider import Sweep, main_slider
from ui.text import MEASURED, Tile, percent, system_label, tiles
from ui.widgets import settings

_POSITIONS = 121
_LONGEST_NAME = 48
_LOWEST_RATE, _HIGHEST_RATE = 0.0001, 0.995
# A legend of every result goes under the plot and adds to the chart's height, until it must scroll.
_LEGEND_BELOW = {"yref": "container", "y": 0, "yanchor": "bottom"}
_LEGEND_ROW, _MOST_LEGEND_ROWS = 19, 18
# So many curves need a taller plot too.
_ROWS_FOR_DETAIL = 4


@dataclass(frozen=True, eq=False)
class Threshold:
    """A result, its slider, and the two error rates at each of the slider's values."""

    result: Result
    sweep: Sweep
    rates: ErrorRates

    @classmethod
    def slider(cls, result: Result, scores: SortedScores, *, start: float) -> Self:
        """Draw the slider, set at `start`. It spans the histogram, so it suits scores of any scale."""
        _keep_to_its_scale(result)
        histogram = result.histogram
        spaced = np.linspace(histogram.edges[0], histogram.edges[-1], _POSITIONS)
        landmarks = [_shortest(each, scores) for each in (start, *_landmarks(result).values())]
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


def _keep_to_its_scale(result: Result) -> None:
    """Forget a threshold that was chosen for other scores: another system, other data or another fusion.

    The link carries a mark of the scores beside the threshold, so this holds after a reload too.
    """
    edges = result.histogram.edges
    identity = f"{result.name} {edges[0]:.6g} {edges[-1]:.6g} {result.threshold:.6g}"
    scale = hashlib.sha256(identity.encode()).hexdigest()[:6]
    chosen = settings.text("threshold")
    # A link that was typed by hand has no mark, and is for the scores that it first opens.
    chosen_for = settings.text("scale") or st.session_state.get("threshold_scale", {}).get(chosen)
    is_link_to_others = not settings.store().changed and settings.text("show") not in (None, result.name)
    if chosen_for not in (None, scale) or (chosen and not chosen_for and is_link_to_others):
        settings.update({"threshold": None, "scale": None})
    elif settings.store().changed:
        settings.update({"scale": scale if chosen else None})
    st.session_state.threshold_scale = {settings.text("threshold"): scale}


def _landmarks(result: Result) -> dict[str, float]:
    """The threshold of the EER, and those on the DET curve that hold one error to 1% or less."""
    curve = result.curve
    return {
        "Equal errors": result.threshold,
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
            system_label(threshold.result.label),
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
    histogram, values = threshold.result.histogram, threshold.sweep.values
    picture = Picture(
        histogram_figure(histogram),
        f"Scores of {short_names([system_label(threshold.result.label)], _LONGEST_NAME)[0]}",
        MEASURED,
        lambda index: [threshold_rule(histogram, values[index])],
    )
    chart(picture, key="histogram", height=height, sweep=threshold.sweep)


def det_chart(
    threshold: Threshold, comparison: Comparison, *, beside: Sequence[str], everything: bool, height: int
) -> None:
    """The chosen result `beside` the results of these names, or beside all the others."""
    shown = threshold.result
    wanted = comparison.results if everything else [shown.name, *beside]
    drawn = {name: result for name, result in comparison.results.items() if name in wanted}
    labels = {name: system_label(result.label) for name, result in drawn.items()}
    curves = [
        det_line(drawn[name].curve, look, width=3.5 if name == shown.name else 1.6)
        for name, look in result_looks(comparison, labels, most=_LONGEST_NAME).items()
    ]

    low, high = det_limits(each.eer.value for each in drawn.values())
    # A strict operating point lets in very few and may lock out most, so the axes make room for it.
    high = _HIGHEST_RATE if shown.costs.min_cost > high else high
    limits = (min(low, _LOWEST_RATE) if comparison.impostor_trials * low > 1 else low), high

    def operating_point(index: int) -> Sequence[Trace]:
        # A rate of zero has no place on these axes, so the point stays at their edge.
        rates = threshold.rates
        false_accept, miss = np.clip([[rates.false_accept[index]], [rates.miss[index]]], *limits)
        return [det_points(false_accept, miss, Look("Threshold", INK), size=11, showlegend=False)]

    figure = det_figure(
        curves,
        limits=limits,
        **({"legend": _LEGEND_BELOW} if everything else {}),
    )
    picture = Picture(figure, "DET curves: lower left is better", MEASURED, operating_point)
    rows = min(len(drawn), _MOST_LEGEND_ROWS) + _ROWS_FOR_DETAIL if everything else 0
    chart(picture, key="det", height=height + rows * _LEGEND_ROW, sweep=threshold.sweep)
