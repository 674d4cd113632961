"""When does fusing pay? The run's own ratios under each condition, and those of the viewer's upload."""

import streamlit as st

from fusion_core.evaluation.conditions import Variant
from fusion_core.evaluation.results import Gain
from fusion_core.experiments.multilevel_results import (
    PAYOFF_METHODS,
    paper_ratio,
    payoff_rows,
    variant_folders,
)
from fusion_core.metrics.intervals import Interval
from fusion_core.reporting.report import html_list
from fusion_core.reporting.wording.ratios import RatioRow
from fusion_core.settings import Settings
from ui.evidence import adapting_evidence
from ui.figures.ratios import ratios_height, ratios_picture
from ui.glossary import explained
from ui.live.chart import chart
from ui.live.readout import readout
from ui.scores.score_set import ScoreSet
from ui.scores.source import run_folder
from ui.views.your_scores.measures import evaluated
from ui.widgets import controls


def payoff_section(scores: ScoreSet, protocol: Settings) -> None:
    """The picture above what it shows. If `scores` are an upload, its rows come first."""
    picture = st.container()
    rows = _run_rows()
    if scores.origin == "upload":
        rows = _own_rows(scores, protocol) + rows
    with picture:
        title = "All the systems fused, against the best single one"
        chart(ratios_picture(rows, paper=paper_ratio(), title=title), key="pays", height=ratios_height(rows))
    lead = explained(
        "Each row sets a method against the best single [system], on the same calls, whatever is ticked. "
        "Left of 1 is fewer errors."
    )
    readout(lead + html_list(adapting_evidence()), key="evidence")
    st.caption(
        "Adapted fusion, auto and the best system adapted alone all learn from the same personal samples, so "
        "compare them with each other to see what fusing adds. The system that is adapted is the development "
        "users' best. Strict samples come from another sitting than the test, as a bank's would. Auto also "
        "knows each call's length and estimated noise. Each line is a 95% interval."
    )


def _run_rows() -> list[RatioRow]:
    """Noisy calls first. If the run has both normalisations, a switch adds the rival's rows."""
    rows, variants = payoff_rows(run_folder()), variant_folders(run_folder())
    rows.sort(key=lambda row: not row.group.startswith(Variant(noisy=True).label))
    rivals = {variant.label for variant in variants if variant.zt_norm}
    has_both = 0 < len(rivals) < len(variants)
    if has_both and not controls.switch("Add ZT-norm, a rival to the paper's normalisation", key="zt_norm"):
        return [row for row in rows if row.group not in rivals]
    return rows


def _own_rows(scores: ScoreSet, protocol: Settings) -> list[RatioRow]:
    comparison = evaluated(scores, protocol).main
    results = [comparison.results[name] for name in PAYOFF_METHODS if name in comparison.results]
    ratios = (Gain(result, comparison.best_system).ratio for result in results)
    return [
        RatioRow(scores.name, result.label, Interval(ratio.value, ratio.low, ratio.high))
        for result, ratio in zip(results, ratios, strict=True)
    ]
