"""Figures and a table for a paper: the viewer chooses the curves, their names and the limits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import streamlit as st

from fusion_core.errors import InputError
from fusion_core.reporting.drawing import draw
from fusion_core.reporting.evaluation import Evaluation
from fusion_core.reporting.figures.base import Figure, short_names
from fusion_core.reporting.figures.results import Limits, leading_results
from fusion_core.reporting.publication import (
    Selection,
    calibration_plot,
    det_plot,
    latex_table,
)
from fusion_core.reporting.wording.scoreboard import describe_trials
from ui.scores.score_set import ScoreSet
from ui.text import MEASURED, plain
from ui.widgets import controls, settings


@dataclass(frozen=True)
class _FigureFiles:
    """A figure in each format that it can take, and why it cannot take the other."""

    formats: dict[str, bytes]
    problem: str = ""

    @classmethod
    def of(cls, figure: Figure) -> Self:
        svg = {"svg": draw(figure, "svg")}
        try:
            return cls({"pdf": draw(figure, "pdf"), **svg})
        except InputError as error:
            return cls(svg, str(error))


def paper_figures(scores: ScoreSet, evaluation: Evaluation) -> None:
    """The controls, and each file as it will be saved."""
    results = evaluation.main.results
    options = dict(zip(results, short_names([each.label for each in results.values()], 36), strict=True))
    names = controls.ticks("Curves", options, key="curves", default=leading_results(evaluation.main))
    if not names:
        st.info("Choose at least one curve.")
        return
    side, left, right = st.columns(3, gap="medium")
    with side:
        labels = {name: _label(name, options[name]) for name in names}
        chosen = Selection.of(evaluation, labels)
        across, up = (
            _limits("False accepts", "accepts", chosen.limits),
            _limits("Misses", "misses", chosen.limits),
        )
    if across[0] >= across[1] or up[0] >= up[1]:
        left.error("An axis must run from a lower rate to a higher one. Change its limits.")
        return

    def pictures() -> tuple[_FigureFiles, _FigureFiles]:
        curves = det_plot(evaluation, labels, limits=across, miss_limits=up)
        return _FigureFiles.of(curves), _FigureFiles.of(calibration_plot(evaluation, labels))

    det, calibration = scores.cached(("paper", evaluation.settings, *labels.items(), across, up), pictures)
    with left:
        _offer("DET curves", "det", det)
    with right:
        _offer("Calibration", "calibration", calibration)
    st.caption(plain(f"On {scores.name}, {MEASURED}. {describe_trials(chosen.comparison)}."))
    download("Table of these results (LaTeX)", latex_table(evaluation, labels), "results.tex")


def _label(name: str, shown: str) -> str:
    """The viewer's name for a curve. It is a setting, so it outlasts the fold and travels in the link."""
    setting, key = f"name.{name}", settings.widget_key(f"name.{name}")
    st.session_state[key] = settings.text(setting) or ""
    return st.text_input(
        plain(f"Name for {shown}"),
        placeholder=shown,
        key=key,
        on_change=lambda: settings.update({setting: st.session_state[key] or None}),
    )


def _limits(label: str, key: str, default: Limits) -> Limits:
    def end(word: str, rate: float) -> float:
        percent = controls.number(
            f"{label} {word}, %", key=f"{key}_{word}", default=100 * rate, low=1e-4, high=99.999, step=0.1
        )
        return percent / 100

    with st.container(horizontal=True, wrap=False):
        return end("from", default[0]), end("to", default[1])


def _offer(title: str, name: str, files: _FigureFiles) -> None:
    st.image(files.formats["svg"].decode(), width="stretch")
    with st.container(horizontal=True):
        for format, content in files.formats.items():
            download(f"{title} ({format.upper()})", content, f"{name}.{format}")
    if files.problem:
        st.warning(plain(files.problem))


def download(label: str, content: str | bytes | Callable[[], str | bytes], name: str) -> None:
    """A button that saves a file. Given a function, it makes the file when it is pressed."""
    st.download_button(label, content, f"fusion-lab-{name}", icon=":material/download:", on_click="ignore")
