"""The DET plot, the calibration plot and the LaTeX table."""

from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fusion_core.assessment import evaluate
from fusion_core.errors import InputError
from fusion_core.reporting.figures.base import LOOKS, short_names
from fusion_core.reporting.figures.det import det_axis
from fusion_core.reporting.publication import Selection, calibration_plot, det_plot, latex_table
from fusion_core.scores.trials import Trials
from fusion_core.settings import Settings

DEVIATE = NormalDist().inv_cdf


@pytest.fixture(scope="module")
def evaluation():
    """The last user has too few trials for personal samples."""
    is_client = np.arange(604) % 60 < 15
    scores = np.random.default_rng(0).normal(size=(604, 2)) + [1, 2] * is_client[:, None]
    trials = Trials(("a", "b"), scores, is_client, {"user": pd.Categorical(np.arange(604) // 60)})
    return evaluate(trials, settings=Settings(client_prior=0.05, miss_cost=10))


def named(figure):
    return {trace["name"]: trace for trace in figure["data"] if trace.get("showlegend", True)}


def test_the_det_plot_has_the_chosen_curves_names_and_limits(evaluation):
    figure = det_plot(
        evaluation, {"adapted": "Ours", "a": "", "b": "B"}, limits=(0.001, 0.4), miss_limits=(0.01, 0.2)
    )
    curves, layout = named(figure), figure["layout"]
    assert list(curves) == ["Ours", "a", "B"]
    curve = evaluation.main.results["adapted"].curve
    assert curves["Ours"]["customdata"] == pytest.approx(np.c_[curve.false_accept, curve.miss], abs=1e-7)
    assert layout["xaxis"]["range"] == pytest.approx([DEVIATE(0.001), DEVIATE(0.4)])
    assert layout["yaxis"]["range"] == pytest.approx([DEVIATE(0.01), DEVIATE(0.2)])
    assert layout["xaxis"]["ticktext"] == ["0.1", "0.2", "0.5", "1", "2", "5", "10", "20", "40"]
    assert len({each["line"]["dash"] for each in curves.values()}) == 3
    assert curves["Ours"]["line"]["dash"] == LOOKS["adapted"].dash


def test_results_are_shown_on_the_most_trials_that_they_share(evaluation):
    assert list(Selection.of(evaluation, None).labels) == ["b", "global", "local", "adapted"]
    assert Selection.of(evaluation, ["a", "global"]).comparison.client_trials == 154
    assert Selection.of(evaluation, ["a", "adapted"]).comparison.client_trials == 150
    assert "154 client" in latex_table(evaluation, ["a"])


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"curves": ["c"]}, "no result named c. Choose from: a, b, global"),
        ({"curves": []}, "No result was chosen"),
        *(({"limits": bad}, "fractions") for bad in [(0.1, 40), (0, 0.4), (0.4, 0.1), (0.1,), (np.nan, 0.1)]),
    ],
)
def test_bad_choices_are_refused(evaluation, choice, message):
    with pytest.raises(InputError, match=message):
        det_plot(evaluation, **choice)


@given(st.floats(-5, 4), st.floats(0.02, 9))
def test_ticks_are_true_inside_and_apart(low, span):
    high = min(low + span, 5)
    axis = det_axis("", (NormalDist().cdf(low), NormalDist().cdf(high)), unit="", room=62)
    places, texts = axis["tickvals"], axis["ticktext"]
    assert len(places) >= 2
    assert places == pytest.approx([DEVIATE(float(text) / 100) for text in texts], abs=1e-4)
    assert low - 1e-4 <= places[0] and places[-1] <= high + 1e-4
    widths = np.array([len(text) for text in texts]) * (high - low) / 62
    assert (np.diff(places) > (widths[1:] + widths[:-1]) / 2).all()


def test_at_the_users_own_costs_the_calibration_plot_gives_the_tables_figures(evaluation):
    _, upright, minimum, actual, _ = calibration_plot(evaluation, ["adapted"])["data"]
    own = np.log(0.05 * 10 / 0.95)
    costs = evaluation.main.results["adapted"].costs
    assert upright["x"] == pytest.approx([own, own])
    assert np.interp(own, actual["x"], actual["y"]) == pytest.approx(costs.actual_cost)
    assert np.interp(own, minimum["x"], minimum["y"]) == pytest.approx(costs.min_cost)


def test_the_latex_table_holds_the_figures_and_their_cautions(evaluation):
    result = evaluation.comparisons[0].results["b"]
    eer, costs = result.eer, result.costs
    assert result.has_few_errors and not costs.looks_calibrated
    assert (
        rf"B & {100 * eer.value:.2f}\rlap{{$^*$}} & {100 * eer.low:.2f}--{100 * eer.high:.2f}"
        rf" & {costs.min_cost:.3f} & {costs.actual_cost:.3f}\rlap{{$^\dagger$}}"
        rf" & {costs.min_cllr:.3f} & {costs.cllr:.3f}\rlap"
    ) in latex_table(evaluation, {"b": "B"})
    assert all(f"\n{each.label} & " in latex_table(evaluation) for each in evaluation.main.results.values())


def test_names_stay_text_in_latex(evaluation):
    table = latex_table(evaluation, {"a": "[x] \\input{f} 5% $&#_^~<\n\na--b é"})
    assert (
        r"{[}x{]} \textbackslash{}input\{f\} 5\% \$\&\#\_\textasciicircum{}\textasciitilde{}\textless{}"
        r"  a-{}-{}b é & "
    ) in table


def test_a_long_name_keeps_what_tells_it_from_those_not_drawn():
    names = tuple("x" * 80 + model + "y" * 80 for model in ("ecapa", "resnet"))
    trials = Trials(names, np.array([[0.5, 1], [1, 0], [2, 3], [4, 2]]), np.arange(4) > 1, {})
    (label,) = named(det_plot(evaluate(trials), [names[1]]))
    assert "resnet" in label and len(label) <= 110


@given(st.lists(st.text("ab", max_size=30), unique=True, max_size=8))
def test_shortened_names_stay_short_and_distinct(names):
    short = short_names(names, 8)
    assert len(set(short)) == len(names)
    assert all(
        len(cut) <= 12 and (cut == name or len(name) > 8) for cut, name in zip(short, names, strict=True)
    )
