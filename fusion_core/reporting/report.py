"""An evaluation as one HTML file that opens offline. It has no script, and loads nothing."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from markupsafe import Markup

from fusion_core.evaluation.analyses.groups import Breakdown
from fusion_core.evaluation.analyses.utterances import UtteranceStudy
from fusion_core.evaluation.results import Comparison, Gain, Result
from fusion_core.reporting.evaluation import Evaluation
from fusion_core.reporting.figures.base import CLIENT, IMPOSTOR, LOOKS, OTHER_COLOURS, Figure, Look
from fusion_core.reporting.figures.det import det_figure, det_limits, det_line
from fusion_core.reporting.figures.results import (
    calibration_figure,
    det_overlay,
    histogram_figure,
    leading_results,
    threshold_rule,
)
from fusion_core.reporting.inline import inline_svg
from fusion_core.reporting.publication import Selection
from fusion_core.reporting.templating import render
from fusion_core.reporting.wording.groups import group_findings, group_table
from fusion_core.reporting.wording.remarks import describe_gain
from fusion_core.reporting.wording.scoreboard import describe_settings, describe_trials, scoreboard
from fusion_core.reporting.wording.spoofs import spoof_notes, spoof_tables
from fusion_core.reporting.wording.utterances import utterance_evidence, utterance_headline, utterance_notes
from fusion_core.shipped import VERSION

_TEMPLATES = Path(__file__).with_name("templates")
TABLE_STYLE = render(_TEMPLATES / "tables.css")


def html_report(evaluation: Evaluation, data_description: Sequence[str], *, name: str = "your scores") -> str:
    """The recommendation, every figure and chart, and what it takes to repeat them.

    `data_description` is plain sentences on the data, such as `Reading.describe()` gives, and `name` is
    what the headline calls them.
    """
    main = evaluation.main
    settings = [[setting, str(value)] for setting, value in asdict(evaluation.settings).items()]
    return render(
        _TEMPLATES / "report.html",
        name=name,
        evaluation=evaluation,
        answer=advice_html(evaluation, name),
        spoofs=spoofs_html(evaluation),
        groups=groups_html(evaluation.groups, evaluation.groups_caption),
        tables=scoreboards_html(evaluation, name),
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


def utterance_report(study: UtteranceStudy, data_description: Sequence[str], *, name: str) -> str:
    """The same for the fusions of frame scores."""
    return render(
        _TEMPLATES / "utterances.html",
        name=name,
        answer=utterance_advice_html(study, name),
        picture=inline_svg(utterance_det(study), "DET curves"),
        figures=utterance_figures_html(study, name),
        data=html_list(data_description),
        seed=study.settings.seed,
        version=VERSION,
    )


def advice_html(evaluation: Evaluation, name: str) -> Markup:
    """The recommendation on the data called `name`."""
    advice = evaluation.advice
    return _answer(advice.headline, name, advice.details)


def utterance_advice_html(study: UtteranceStudy, name: str) -> Markup:
    """Which fusion of utterances to use on the data called `name`."""
    return _answer(utterance_headline(study), name, utterance_evidence(study))


def spoofs_html(evaluation: Evaluation) -> Markup:
    """The three-class figures, the table by attack and their notes. Without spoofs, nothing."""
    if not evaluation.spoofs:
        return Markup()
    tables = (_table(caption, *table) for caption, table in spoof_tables(evaluation.spoofs).items())
    return Markup().join([*tables, html_list(spoof_notes(evaluation))])


def groups_html(breakdowns: Iterable[Breakdown], caption: str) -> Markup:
    """For each column of groups, its rates and what they show."""
    return Markup().join(
        _table(caption, *group_table(each)) + html_list(group_findings(each)) for each in breakdowns
    )


def scoreboards_html(evaluation: Evaluation, name: str) -> Markup:
    """Every figure on the data called `name`, with the recommended row marked."""
    chosen = evaluation.recommendation
    best = list(chosen.comparison.results).index(chosen.choice.result.name)
    return Markup().join(
        _scoreboard(each, name, best=best if each is chosen.comparison else -1)
        for each in evaluation.comparisons
    )


def utterance_figures_html(study: UtteranceStudy, name: str) -> Markup:
    """Every figure of the fusions of utterances, the paired gains, and the notes."""
    return _scoreboard(study.comparison, name) + _gains(study.gains) + html_list(utterance_notes(study))


def utterance_det(study: UtteranceStudy) -> Figure:
    """Each fusion's DET curve, in the colours that it has on every page."""
    results = study.comparison.results
    curves = [
        det_line(each.curve, replace(LOOKS.get(name) or Look("", colour), label=each.label), width=2)
        for (name, each), colour in zip(results.items(), OTHER_COLOURS, strict=False)
    ]
    return det_figure(curves, limits=det_limits(each.eer.value for each in results.values()))


def gains_html(comparison: Comparison) -> Markup:
    """Each method against the best system and against global fusion, with paired intervals."""
    return _gains(comparison.gains)


def html_list(sentences: Iterable[str]) -> Markup:
    """Sentences as a list. They stay text."""
    return render(_TEMPLATES / "list.html", sentences=sentences)


def _answer(headline: str, name: str, sentences: Sequence[str]) -> Markup:
    first, *points = sentences
    lead = f"On {name}, {first[0].lower()}{first[1:]}"
    return render(_TEMPLATES / "answer.html", headline=headline, lead=lead, points=points)


def _scoreboard(comparison: Comparison, name: str, *, best: int = -1) -> Markup:
    return _table(f"On {name}. {describe_trials(comparison)}", *scoreboard(comparison), best=best)


def _gains(gains: Sequence[Gain]) -> Markup:
    rows = [[gain.result.label, gain.baseline.label, describe_gain(gain)] for gain in gains]
    return _table("Gains", ["Method", "Against", "It makes"], rows, kind="words") if rows else Markup()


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
    return inline_svg(figure, f"Scores of {result.label}", size=(220, 100))


def _checksum(comparison: Comparison) -> str:
    """Of the scores and labels, in an order that does not depend on the files'."""
    trials = comparison.fused.trials
    digest = hashlib.sha256(np.ascontiguousarray(trials.scores).data)
    digest.update(trials.is_client.tobytes())
    return digest.hexdigest()[:16]
