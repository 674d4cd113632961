"""An evaluation as one HTML file that opens offline. It has no script, and loads nothing."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from markupsafe import Markup

from fusion_core.evaluation.results import Comparison, Evaluation, Result
from fusion_core.reporting.drawing import inline_svg
from fusion_core.reporting.figures.base import CLIENT, IMPOSTOR
from fusion_core.reporting.figures.results import (
    calibration_figure,
    det_overlay,
    histogram_figure,
    leading_results,
    threshold_rule,
)
from fusion_core.reporting.publication import Selection
from fusion_core.reporting.remarks import describe_gain
from fusion_core.reporting.scoreboard import describe_settings, describe_trials, scoreboard
from fusion_core.reporting.templating import render
from fusion_core.shipped import VERSION

_TEMPLATES = Path(__file__).with_name("templates")
TABLE_STYLE = render(_TEMPLATES / "tables.css")


def html_report(evaluation: Evaluation, data_description: Sequence[str], *, name: str = "your scores") -> str:
    """The conclusion, every figure and chart, and what it takes to repeat them.

    `data_description` is plain sentences on the data, such as `Reading.describe()` gives, and `name` is
    what the headline calls them.
    """
    main = evaluation.main
    settings = [[setting, str(value)] for setting, value in asdict(evaluation.settings).items()]
    return render(
        _TEMPLATES / "report.html",
        name=name,
        evaluation=evaluation,
        tables=[scoreboard_html(each, name) for each in evaluation.comparisons],
        legend=describe_settings(evaluation.settings),
        notes=html_list(evaluation.notes),
        gains=gains_html(main),
        trials=describe_trials(main),
        overlays=_overlays(evaluation),
        histograms=[(each, _histogram(each)) for each in main.results.values()],
        client=CLIENT,
        impostor=IMPOSTOR,
        data=html_list(data_description),
        settings=_table("Settings", ["Setting", "Value"], settings),
        checksum=_checksum(evaluation.comparisons[0]),
        version=VERSION,
        numpy=np.__version__,
    )


def scoreboard_html(comparison: Comparison, name: str) -> Markup:
    """Every figure of a comparison on the data called `name`, with the row of the lowest EER marked."""
    best = list(comparison.results).index(comparison.ranking[0].name)
    caption = f"On {name}. {describe_trials(comparison)}"
    return _table(caption, *scoreboard(comparison), best=best)


def gains_html(comparison: Comparison) -> Markup:
    """Each method against the best system and against global fusion, with paired intervals."""
    rows = [[gain.result.label, gain.baseline.label, describe_gain(gain)] for gain in comparison.gains]
    return _table("Gains", ["Method", "Against", "It makes"], rows, kind="words") if rows else Markup()


def html_list(sentences: Iterable[str]) -> Markup:
    """Sentences as a list. They stay text."""
    return render(_TEMPLATES / "list.html", sentences=sentences)


def _table(
    caption: str, headings: Sequence[str], rows: Sequence[Sequence[str]], *, best: int = -1, kind: str = ""
) -> Markup:
    return render(
        _TEMPLATES / "table.html", caption=caption, headings=headings, rows=rows, best=best, kind=kind
    )


def _overlays(evaluation: Evaluation) -> dict[str, Markup]:
    """By caption: the fusion methods' DET curves, the systems' if there are several, and calibration."""
    main = evaluation.main

    def selected(names: Iterable[str]) -> Selection:
        return Selection(main, {name: main.results[name].label for name in names})

    methods = [name for name, result in main.results.items() if result.is_fusion]
    systems = [name for name in main.results if name not in methods]
    groups = {}
    if methods:
        groups["DET: fusion, and the best single system"] = selected([main.best_system.name, *methods])
    if len(systems) > 1 or not methods:
        groups["DET: single systems"] = selected(systems)
    figures = {
        caption: det_overlay(main, chosen.looks, false_accept=chosen.limits, miss=chosen.limits)
        for caption, chosen in groups.items()
    }
    figures["Calibration"] = calibration_figure(
        main, selected(leading_results(main)).looks, evaluation.settings
    )
    return {caption: inline_svg(figure, caption) for caption, figure in figures.items()}


def _histogram(result: Result) -> Markup:
    """Small, and without the words that the report says once for them all."""
    figure = histogram_figure(result.histogram)
    figure["data"].append(threshold_rule(result.histogram, result.threshold))
    figure["layout"]["showlegend"] = False
    figure["layout"]["xaxis"]["title"]["text"] = ""
    figure["layout"]["yaxis"]["visible"] = False
    return inline_svg(figure, f"Scores of {result.label}", size=(2, 1))


def _checksum(comparison: Comparison) -> str:
    """Of the scores and labels, in an order that does not depend on the files'."""
    trials = comparison.fused.trials
    digest = hashlib.sha256(np.ascontiguousarray(trials.scores).data)
    digest.update(trials.is_client.tobytes())
    return digest.hexdigest()[:16]
