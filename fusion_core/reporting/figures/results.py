"""An evaluation's results as figures: score histograms, DET curves on one pair of axes, and calibration."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from fusion_core.evaluation.results import Comparison, Histogram
from fusion_core.metrics.calibration import cost_curves
from fusion_core.reporting.figures.base import (
    CLIENT,
    DASHES,
    FAINT,
    IMPOSTOR,
    INK,
    Figure,
    Look,
    Trace,
    axis,
    chart_text,
    figure,
    line,
    rule,
    short_names,
)
from fusion_core.reporting.figures.det import det_axis, det_diagonal, det_line, method_look, system_look
from fusion_core.settings import Settings

Limits = tuple[float, float]

_PAPER_METHODS = ("global", "local", "adapted")
# Priors from about 0.1% to 99.9%.
_WIDEST_LOG_ODDS = 7
_TOP_COST = 1.2


def leading_results(comparison: Comparison) -> list[str]:
    """The names of the results to draw unless others are chosen: the best system and P2's three methods."""
    return [comparison.best_system.name, *(name for name in _PAPER_METHODS if name in comparison.results)]


def result_looks(comparison: Comparison, labels: Mapping[str, str], *, most: int) -> dict[str, Look]:
    """The looks of the results named in `labels`, whose labels are cut to `most` letters.

    Each keeps its colour whatever is drawn beside it, and takes a dash of its own while any is free.
    """
    results = comparison.results
    # Methods choose first, since they have one look on every page.
    looks = {name: method_look(name) for name in results if name in labels and results[name].is_fusion}
    looks |= {name: system_look(name, at) for at, name in enumerate(results) if name in labels.keys() - looks}
    free = [dash for dash in DASHES if all(look.dash != dash for look in looks.values())]
    dashes: dict[str, str] = {}
    for name, look in looks.items():
        dashes[name] = free.pop(0) if look.dash in dashes.values() and free else look.dash
    # A long name keeps the part that tells it from the others, drawn or not.
    short = short_names([*labels.values(), *(results[name].label for name in results.keys() - labels)], most)
    return {
        name: replace(looks[name], label=chart_text(label), dash=dashes[name])
        for name, label in zip(labels, short, strict=False)
    }


def histogram_figure(histogram: Histogram) -> Figure:
    """Each class's scores."""
    edges = histogram.edges
    bars = [
        {
            "type": "bar",
            "x": edges[:-1] / 2 + edges[1:] / 2,
            "y": shares.round(6),
            "width": edges[1] - edges[0],
            "name": look.label,
            "marker": {"color": look.colour, "opacity": 0.62},
            "hovertemplate": "%{y:.2%} near %{x}",
        }
        for look, shares in ((IMPOSTOR, histogram.impostor), (CLIENT, histogram.client))
    ]
    return figure(
        bars,
        x=axis("Score (the end bins hold all beyond them)", (edges[0], edges[-1]), zeroline=False),
        y=axis("Share of the class", (0, _top(histogram)), tickformat=".0%"),
        barmode="overlay",
    )


def threshold_rule(histogram: Histogram, threshold: float) -> Trace:
    """A threshold, to draw over `histogram_figure`."""
    return rule([threshold] * 2, [0, _top(histogram)], width=2)


def det_overlay(
    comparison: Comparison, looks: Mapping[str, Look], *, false_accept: Limits, miss: Limits
) -> Figure:
    """The DET curves of some results, with axes named as papers name them."""
    curves = [det_line(comparison.results[name].curve, look, width=2) for name, look in looks.items()]
    return figure(
        [det_diagonal(false_accept), *curves],
        x=det_axis("False-accept rate (%)", false_accept, unit="", room=62),
        y=det_axis("Miss rate (%)", miss, unit="", room=62),
    )


def calibration_figure(comparison: Comparison, looks: Mapping[str, Look], settings: Settings) -> Figure:
    """The actual and the minimum cost of some results at every prior, with a line at the settings' own."""
    own = -settings.threshold
    limits = (min(-_WIDEST_LOG_ODDS, own - 1), max(_WIDEST_LOG_ODDS, own + 1))
    log_odds = np.union1d(np.linspace(*limits, 281), own)
    traces = [rule(limits, [1, 1], colour=FAINT, width=1), rule([own, own], [0, _TOP_COST], colour=FAINT)]
    for name, look in looks.items():
        costs = cost_curves(comparison.sorted_scores(name), log_odds)
        traces += [
            line(log_odds, costs.minimum, replace(look, dash="solid"), width=0.8, showlegend=False),
            line(log_odds, costs.actual, look, width=2),
        ]
    return figure(
        [*traces, line([], [], Look("Thin lines: minimum cost", INK), width=0.8)],
        x=axis("Prior log odds of a client", limits),
        y=axis("Normalised detection cost", (0, _TOP_COST)),
    )


def _top(histogram: Histogram) -> float:
    return 1.08 * max(histogram.client.max(), histogram.impostor.max())
