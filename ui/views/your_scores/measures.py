"""The evaluation of a set of scores: its settings, its figures and its downloads."""

import json
import math
from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from fusion_core.assessment import evaluate
from fusion_core.evaluation.analyses.repricing import repriced, with_prices
from fusion_core.evaluation.protocol import Progress
from fusion_core.reporting.evaluation import Evaluation
from fusion_core.reporting.report import (
    gains_html,
    html_list,
    html_report,
    scoreboards_html,
)
from fusion_core.reporting.wording.scoreboard import describe_settings
from fusion_core.scores.writer import write_rows
from fusion_core.settings import MAX_SAMPLES, PAPER_SETTINGS, Settings
from ui.live.readout import readout
from ui.scores.score_set import ScoreSet
from ui.text import MEASURED, badge
from ui.views.your_scores.publication import download, paper_figures
from ui.widgets import controls


def settings_controls() -> Settings:
    """The detection cost's prior and costs, and the settings of the fusion."""

    def number(label: str, name: str, low: float, high: float, step: float = 1) -> float:
        default = getattr(PAPER_SETTINGS, name)
        return controls.number(label, key=name, default=default, low=low, high=high, step=step)

    prior = controls.number(
        "Clients among all trials, %",
        key="prior",
        default=100 * PAPER_SETTINGS.client_prior,
        low=1e-4,
        high=99.9999,
    )
    return Settings(
        client_prior=prior / 100,
        miss_cost=number("Cost of a miss", "miss_cost", 1e-3, 1e6),
        false_accept_cost=number("Cost of a false accept", "false_accept_cost", 1e-3, 1e6),
        spoof_share=number("Share of spoofs among non-clients", "spoof_share", 0.001, 0.999, 0.05),
        relevance=number("Relevance factor", "relevance", 0, 1e6),
        client_samples=int(number("Personal client samples", "client_samples", 0, MAX_SAMPLES)),
        impostor_samples=int(number("Personal impostor samples", "impostor_samples", 0, MAX_SAMPLES)),
        strict_samples=controls.switch(
            "Strict samples", key="strict", help="None comes from the trial's own chapter or impostor."
        ),
        seed=int(number("Seed", "seed", 0, 9999)),
    )


def evaluated(scores: ScoreSet, settings: Settings, systems: Sequence[str] | None = None) -> Evaluation:
    """The evaluation of these systems or of all, with a progress bar the first time if the table is large."""
    chosen = tuple(scores.trials.systems if systems is None else systems)

    def compute(progress: Progress) -> Evaluation:
        trials = scores.trials if chosen == scores.trials.systems else scores.trials.select(chosen)
        tables = {"development": scores.development, "enrolment": scores.enrolment}
        return evaluate(trials, **tables, settings=fused_at, progress=progress)

    # Only the defence against spoofs learns from the prices, so otherwise one evaluation serves for all.
    fused_at = settings if scores.trials.spoofs else with_prices(settings, PAPER_SETTINGS)
    doing = f"Evaluating {len(scores.trials):,} trials"
    found = scores.cached_with_progress(("evaluation", chosen, fused_at), compute, doing=doing)
    if fused_at == settings:
        return found
    return scores.cached(("evaluation", chosen, settings), lambda: repriced(found, settings))


def figures(evaluation: Evaluation, name: str) -> None:
    """Every result's figures on the data called `name`, and what not to take at face value."""
    readout(scoreboards_html(evaluation, name), key="figures")
    readout(f"On {name}: {evaluation.conclusion}", key="conclusion")
    readout(
        Markup("<small>{} {}</small>{}").format(
            badge(MEASURED), describe_settings(evaluation.settings), html_list(evaluation.notes)
        ),
        key="notes",
    )
    if evaluation.main.gains:
        controls.folded(
            "Each method's gain, with its paired interval",
            lambda: readout(gains_html(evaluation.main), key="gains"),
            key="gains",
        )


def maths(evaluation: Evaluation) -> None:
    """The detection cost and Cllr, with the current prior and costs put in."""
    chosen = evaluation.settings
    miss, accept = (
        chosen.client_prior * chosen.miss_cost,
        (1 - chosen.client_prior) * chosen.false_accept_cost,
    )
    st.latex(
        rf"\text{{cost}} = \frac{{{miss:.4g}\,P_\text{{miss}} + {accept:.4g}\,P_\text{{false accept}}}}"
        rf"{{\min({miss:.4g},\ {accept:.4g})}}"
    )
    st.markdown(
        "A cost of 1 is no better than ignoring the scores. The **minimum** cost takes the best threshold in "
        "hindsight. The **actual** cost takes the one that log-likelihood ratios call for, here "
        f"ln({accept:.4g} / {miss:.4g}) = {math.log(accept / miss):.3f}."
    )
    st.latex(
        r"C_\text{llr} = \tfrac12 \operatorname*{mean}_\text{clients} \log_2(1 + e^{-s})"
        r" + \tfrac12 \operatorname*{mean}_\text{impostors} \log_2(1 + e^{s})"
    )
    st.markdown("**Minimum Cllr** is the same after the best recalibration that keeps the scores in order.")


def downloads(scores: ScoreSet, evaluation: Evaluation) -> None:
    """Each file is made when its button is pressed."""
    rows = [
        {"trials": comparison.title, **result.figures()}
        for comparison in evaluation.comparisons
        for result in comparison.results.values()
    ]
    with st.container(horizontal=True):
        download(
            "Report (HTML)",
            lambda: html_report(evaluation, scores.describe(), name=scores.name),
            "report.html",
        )
        download("Figures (CSV)", lambda: write_rows(rows), "figures.csv")
        download("Figures (JSON)", lambda: json.dumps(evaluation.to_dict(), indent=2), "figures.json")
    controls.folded(
        "For a paper: DET curves, calibration and a LaTeX table",
        lambda: paper_figures(scores, evaluation),
        key="paper",
    )
