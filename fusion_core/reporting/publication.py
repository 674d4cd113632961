"""Figures and a table fit for a paper, of the results that the author chooses and names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from fusion_core.errors import InputError
from fusion_core.evaluation.results import ENOUGH_ERRORS, Comparison, Result
from fusion_core.reporting.evaluation import Evaluation
from fusion_core.reporting.figures.base import Figure, Look
from fusion_core.reporting.figures.det import det_limits
from fusion_core.reporting.figures.results import (
    Limits,
    calibration_figure,
    det_overlay,
    leading_results,
    result_looks,
)
from fusion_core.reporting.wording.scoreboard import cost_text, describe_trials

# Results by name, or {name: the label to print}.
CurveNames = Sequence[str] | Mapping[str, str]

# One trial among the most that a table may hold.
_LOWEST_RATE = 1e-7
_LONGEST_LABEL = 110
_LATEX = str.maketrans(
    {letter: "\\" + letter for letter in "#$%&_{}"}
    # Alone in braces, these join no ligature, and are no option of the line break before them.
    | {letter: "{" + letter + "}" for letter in "[]*`"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


@dataclass(frozen=True)
class Selection:
    """Some results by name, each with its label, and the most trials on which all of them were measured."""

    comparison: Comparison
    labels: Mapping[str, str]

    @classmethod
    def of(cls, evaluation: Evaluation, curves: CurveNames | None) -> Self:
        """By default, the best single system and global, local and adapted fusion."""
        known = evaluation.main.results
        names = (
            leading_results(evaluation.main)
            if curves is None
            else [curves]
            if isinstance(curves, str)
            else curves
        )
        if unknown := [name for name in names if name not in known]:
            raise InputError(f"There is no result named {unknown[0]}. Choose from: {', '.join(known)}.")
        if not names:
            raise InputError(f"No result was chosen. Choose from: {', '.join(known)}.")
        given = curves if isinstance(curves, Mapping) else {}
        comparison = next(each for each in evaluation.comparisons if set(names) <= each.results.keys())
        return cls(comparison, {name: given.get(name, "").strip() or known[name].label for name in names})

    @property
    def looks(self) -> dict[str, Look]:
        return result_looks(self.comparison, self.labels, most=_LONGEST_LABEL)

    @property
    def limits(self) -> Limits:
        """DET limits that show every curve's EER."""
        return det_limits(self.comparison.results[name].eer.value for name in self.labels)


def det_plot(
    evaluation: Evaluation,
    curves: CurveNames | None = None,
    *,
    limits: Limits | None = None,
    miss_limits: Limits | None = None,
) -> Figure:
    """The DET curves of the chosen results on one pair of axes, for `save_figure`.

    `curves` is the results' names, or maps each to the label to print. `limits` is the lowest and the
    highest rate on both axes, as fractions, unless `miss_limits` sets the upright one apart.
    """
    chosen = Selection.of(evaluation, curves)
    across = chosen.limits if limits is None else checked_limits(limits)
    up = across if miss_limits is None else checked_limits(miss_limits)
    return det_overlay(chosen.comparison, chosen.looks, false_accept=across, miss=up)


def calibration_plot(evaluation: Evaluation, curves: CurveNames | None = None) -> Figure:
    """The chosen results' actual and minimum detection cost at every prior, for `save_figure`."""
    chosen = Selection.of(evaluation, curves)
    return calibration_figure(chosen.comparison, chosen.looks, evaluation.settings)


def checked_limits(limits: Sequence[float]) -> Limits:
    """Two rates that a DET axis can run between."""
    if len(limits) != 2 or not _LOWEST_RATE <= limits[0] < limits[1] <= 1 - _LOWEST_RATE:
        raise InputError(
            f"A DET axis cannot have the limits {', '.join(f'{each:g}' for each in limits)}. "
            "Give a lower and a higher rate, as fractions above 0 and below 1: 0.1% is 0.001."
        )
    return limits[0], limits[1]


def latex_table(evaluation: Evaluation, curves: CurveNames | None = None) -> str:
    """The chosen results, or by default all, as a table for LaTeX's `booktabs` package."""
    chosen = Selection.of(evaluation, list(evaluation.main.results) if curves is None else curves)
    results = [chosen.comparison.results[name] for name in chosen.labels]
    settings = evaluation.settings
    caption = _latex_text(
        f"{describe_trials(chosen.comparison)}. Detection costs are for a client prior of "
        f"{settings.client_prior:g}, a miss cost of {settings.miss_cost:g} and a false-accept cost of "
        f"{settings.false_accept_cost:g}."
    )
    if any(each.has_few_errors for each in results):
        caption += rf" $^*$Under {ENOUGH_ERRORS} errors of one kind at the EER."
    if not all(each.costs.looks_calibrated for each in results):
        caption += r" $^\dagger$Not calibrated log-likelihood ratios."
    lines = [
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table*}",
        r"\centering\small",
        rf"\caption{{{caption}}}",
        r"\begin{tabular}{lrrrrrr}",
        r"\toprule",
        r" & \multicolumn{2}{c}{EER (\%)} & \multicolumn{2}{c}{Detection cost}"
        r" & \multicolumn{2}{c}{$C_\mathrm{llr}$} \\",
        r"\cmidrule(lr){2-3} \cmidrule(lr){4-5} \cmidrule(lr){6-7}",
        r"System & Value & 95\% interval & Min. & Actual & Min. & Actual \\",
        r"\midrule",
        *map(_latex_row, results, chosen.labels.values()),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _latex_row(result: Result, label: str) -> str:
    eer, costs = result.eer, result.costs
    few = r"\rlap{$^*$}" if result.has_few_errors else ""
    uncalibrated = "" if costs.looks_calibrated else r"\rlap{$^\dagger$}"
    cells = [
        _latex_text(label),
        f"{100 * eer.value:.2f}{few}",
        f"{100 * eer.low:.2f}--{100 * eer.high:.2f}",
        cost_text(costs.min_cost),
        cost_text(costs.actual_cost) + uncalibrated,
        cost_text(costs.min_cllr),
        cost_text(costs.cllr) + uncalibrated,
    ]
    return " & ".join(cells) + r" \\"


def _latex_text(text: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return printable.translate(_LATEX).replace("--", "-{}-{}")
