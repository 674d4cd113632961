"""An evaluation as one HTML file that opens offline. It has no script, and loads nothing."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import numpy as np
from markupsafe import Markup

from fusion_core.evaluation.results import Comparison, Evaluation
from fusion_core.reporting.charts import det_chart, histogram_chart
from fusion_core.reporting.remarks import describe_gain
from fusion_core.reporting.scoreboard import describe_settings, describe_trials, scoreboard


def _resource(name: str) -> Markup:
    return Markup((Path(__file__).with_name("templates") / name).read_text(encoding="utf-8"))


TABLE_STYLE = _resource("tables.css")


def html_report(evaluation: Evaluation, data_description: Sequence[str]) -> str:
    """The conclusion, every figure and chart, and what it takes to repeat them.

    `data_description` is plain sentences on the data, such as `Reading.describe()` gives.
    """
    main = evaluation.main
    charts = Markup().join(
        Markup("<figure><figcaption>{} <span>EER {:.2%}</span></figcaption>{}{}</figure>").format(
            each.label, each.eer.value, det_chart(each, main.best_system), histogram_chart(each)
        )
        for each in main.results.values()
    )
    return _resource("report.html").format(
        style=_resource("report.css") + TABLE_STYLE,
        conclusion=evaluation.conclusion,
        tables=Markup().join(map(scoreboard_html, evaluation.comparisons)),
        legend=describe_settings(evaluation.settings),
        notes=html_list(evaluation.notes),
        gains=gains_html(main),
        trials=describe_trials(main),
        baseline=main.best_system.label,
        charts=charts,
        data=html_list(data_description),
        checksum=_checksum(evaluation.comparisons[0]),
        settings=_table(
            "Settings",
            ["Setting", "Value"],
            [[name, str(v)] for name, v in asdict(evaluation.settings).items()],
        ),
        version=version("score-fusion-lab"),
        numpy=np.__version__,
    )


def scoreboard_html(comparison: Comparison) -> Markup:
    """Every figure of a comparison, with the row of the lowest EER marked."""
    rates = [result.eer.value for result in comparison.results.values()]
    return _table(describe_trials(comparison), *scoreboard(comparison), best=rates.index(min(rates)))


def gains_html(comparison: Comparison) -> Markup:
    """Each method against the best system and against global fusion, with paired intervals."""
    rows = [[gain.result.label, gain.baseline.label, describe_gain(gain)] for gain in comparison.gains]
    return _table("Gains", ["Method", "Against", "It makes"], rows, kind="words") if rows else Markup()


def html_list(sentences: Iterable[str]) -> Markup:
    """Sentences as a list. They stay text."""
    return Markup("<ul>{}</ul>").format(Markup().join(map(Markup("<li>{}</li>").format, sentences)))


def _table(
    caption: str, headings: Sequence[str], rows: Sequence[Sequence[str]], *, best: int = -1, kind: str = ""
) -> Markup:
    body = Markup().join(
        Markup('<tr class="{}"><th scope="row">{}</th>{}</tr>').format(
            "best" if place == best else "", name, Markup().join(map(Markup("<td>{}</td>").format, cells))
        )
        for place, (name, *cells) in enumerate(rows)
    )
    head = Markup().join(map(Markup('<th scope="col">{}</th>').format, headings))
    return Markup(
        '<div class="figures {0}" tabindex="0" role="region" aria-label="{1}"><table><caption>{1}</caption>'
        "<thead><tr>{2}</tr></thead><tbody>{3}</tbody></table></div>"
    ).format(kind, caption, head, body)


def _checksum(comparison: Comparison) -> str:
    """Of the scores and labels, in an order that does not depend on the files'."""
    trials = comparison.fused.trials
    digest = hashlib.sha256(np.ascontiguousarray(trials.scores).data)
    digest.update(trials.is_client.tobytes())
    return digest.hexdigest()[:16]
