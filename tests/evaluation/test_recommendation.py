import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fusion_core import Settings, Trials, evaluate, html_report, simulate_population
from fusion_core.evaluation.analyses.recommendation import against_spoofs, cheapest_threshold
from fusion_core.evaluation.comparison import compare
from fusion_core.evaluation.fused import FusedTrials
from fusion_core.metrics.costs import sorted_costs
from fusion_core.metrics.rates import SortedScores
from fusion_core.reporting.evaluation import Evaluation
from tests.evaluation.spoofed import spoofed_trials

IS_CLIENT = np.arange(8000) % 200 < 40
USERS = pd.Categorical(np.arange(8000) // 200)
EVEN = Settings(client_prior=0.5)


def scores(apart, seed):
    return np.random.default_rng(seed).normal(size=8000) + apart * IS_CLIENT


def assessed(system, settings=EVEN, **methods):
    """An evaluation in which the methods gave these scores."""
    trials = Trials(("a",), system[:, None], IS_CLIENT, {"user": USERS})
    comparison = compare("All trials", FusedTrials(trials, np.arange(8000), methods, {}), settings)
    return replace(LIKE, settings=settings, comparisons=(comparison,))


LIKE: Evaluation = evaluate(simulate_population(difference=0.7), settings=EVEN)
few = st.lists(st.integers(-4, 4).map(float), min_size=1, max_size=12)


@given(few, few, st.sampled_from([0.01, 0.5, 0.9]))
def test_the_threshold_gives_the_minimum_cost(client, impostor, prior):
    ordered, settings = SortedScores.of(client=client, impostor=impostor), Settings(client_prior=prior)
    threshold = cheapest_threshold(ordered, settings)
    miss, false_accept = np.mean(np.less(client, threshold)), np.mean(np.greater_equal(impostor, threshold))
    cost = (prior * miss + (1 - prior) * false_accept) / min(prior, 1 - prior)
    assert cost == pytest.approx(sorted_costs(ordered, settings).min_cost)


def test_the_threshold_lies_midway_between_two_scores():
    assert cheapest_threshold(SortedScores.of(client=[5, 9], impostor=[0, 1]), EVEN) == 3
    # Where refusing everyone is cheapest, it lies above them all.
    assert cheapest_threshold(SortedScores.of(client=[0], impostor=[1]), Settings()) > 1


@pytest.mark.parametrize(("errors", "is_trusted"), [(14, False), (15, True)])
def test_a_saving_counts_from_thirty_errors(errors, is_trusted):
    system = 9.0 * IS_CLIENT
    system[np.arange(errors) * 200], system[np.arange(errors) * 200 + 199] = 0, 9
    found = assessed(system, logistic=9.0 * IS_CLIENT).recommendation
    saving = found.against["best_system"] if is_trusted else found.lowest
    assert (saving.rival.misses, saving.rival.false_accepts) == (errors, errors)
    assert saving.outcome == ("significantly better" if is_trusted else "too few errors to tell")
    assert found.choice.result.is_fusion == is_trusted


def test_the_interval_is_that_of_a_literal_paired_bootstrap():
    one, other = scores(2, 0), scores(2, 0) + scores(1.5, 1)
    times = assessed(one, logistic=other).recommendation.against["best_system"].ratio
    rng, ratios = np.random.default_rng(1), []
    for _ in range(400):
        rows = np.arange(8000).reshape(40, 200)[rng.integers(40, size=40)].ravel()
        costs = [sorted_costs(SortedScores.by_class(s[rows], IS_CLIENT[rows]), EVEN) for s in (other, one)]
        ratios.append(costs[0].min_cost / costs[1].min_cost)
    assert [times.low, times.high] == pytest.approx(np.quantile(ratios, [0.025, 0.975]), abs=0.015)


def test_the_choice_follows_the_operating_point_and_not_the_eer():
    wild = scores(4, 1)
    wild[np.flatnonzero(~IS_CLIENT)[::100]] = 20
    methods = {"logistic": scores(2.5, 0), "auto": wild}
    assert assessed(scores(2.5, 0), **methods).recommendation.choice.result.name == "auto"
    strict = assessed(scores(2.5, 0), Settings(client_prior=0.01), **methods)
    assert strict.main.ranking[0].name == "auto"
    assert strict.advice.headline == "Use a alone. No fusion is shown to beat it."


def test_the_luckiest_of_many_equal_methods_is_seldom_crowned():
    names = ("global", "local", "adapted", "learned", "enrolment", "sum", "user_normalised", "best_adapted")
    found = [
        assessed(scores(2, [run, 99]), **{name: scores(2, [run, at]) for at, name in enumerate(names)})
        for run in range(12)
    ]
    assert sum(each.recommendation.lowest is not None for each in found) > 6
    assert sum(each.recommendation.choice.result.is_fusion for each in found) <= 1


def test_a_lead_must_allow_for_the_number_of_methods_unless_it_was_named_beforehand():
    names = ("local", "adapted", "learned", "enrolment", "sum", "user_normalised", "best_adapted")
    system, poor = scores(2, 0), dict.fromkeys(names, scores(1, 2))
    leads = (scores(apart, 1) for apart in np.arange(2, 2.4, 0.02))
    slight = next(s for s in leads if assessed(system, logistic=s).recommendation.choice.result.is_fusion)
    found = assessed(system, **poor, **{"global": slight})
    assert found.recommendation.choice.result.name == "a"
    assert "the luckiest of 8 methods" in found.advice.details[-1]
    assert assessed(system, **poor, **{"global": scores(3, 1)}).advice.headline == "Use global fusion."


def test_the_simple_fusion_stays_when_nothing_beats_it():
    found = assessed(scores(2, 0), logistic=scores(3, 1), auto=scores(3, 1) + scores(0.03, 2) / 4)
    assert found.advice.headline == "Use logistic fusion. Nothing more elaborate is shown to beat it."


def test_personal_samples_are_named_and_meet_a_rival_that_has_them():
    found = LIKE.to_dict()["recommendation"]
    assert (found["name"], found["needs"]) == ("auto", ["personal samples"])
    assert list(found["against"]) == ["best_system", "logistic", "best_adapted"]
    costs = {name: each.costs.min_cost for name, each in LIKE.main.results.items()}
    assert found["against"]["logistic"]["ratio"] == pytest.approx(costs["auto"] / costs["logistic"])
    assert found["miss"] + found["false_accept"] == pytest.approx(costs["auto"])
    assert "4 client and 9 impostor scores of each user" in found["text"]
    report = html_report(LIKE, [])
    assert report.index(LIKE.advice.headline) < report.index("<table")


def test_a_reversed_system_is_recommended_with_its_sign_changed():
    found = assessed(-scores(3, 0)).to_dict()["recommendation"]
    assert found["sign_reversed"] and "a (sign reversed)" in found["text"]
    assert found["miss"] == np.mean(scores(3, 0)[IS_CLIENT] < found["threshold"]) < 0.1


def test_a_few_well_sampled_users_do_not_decide_for_everyone():
    trials = simulate_population(difference=0.7)
    is_kept = (trials.ids["user"].codes < 3) | (np.arange(len(trials)) % 7 == 0)
    found = evaluate(trials.take(is_kept))
    assert found.recommendation.comparison is found.comparisons[0] is not found.main


@pytest.mark.parametrize("system", [np.zeros(8000), IS_CLIENT * 1.0, IS_CLIENT * 1e308])
def test_useless_and_perfect_scores_get_an_answer_in_strict_json(system):
    found = assessed(system, logistic=system)
    assert found.advice.headline.startswith("Use a alone" if system.any() else "Nothing here does better")
    json.dumps(found.to_dict(), allow_nan=False)


def test_with_spoofs_the_answer_opens_on_them():
    evaluation = evaluate(spoofed_trials(), development=spoofed_trials(1, name="other"))
    assert evaluation.advice.headline.startswith("Use auto fusion, defended against spoofs.")
    assert evaluation.advice.details[1].startswith("On real speech alone: Use ")
    assert evaluation.to_dict()["recommendation"]["against_spoofs"] == "auto_global"
    assert not any("EER over 50%" in note for note in evaluation.notes)
    results = evaluation.spoofs.results
    level = replace(results["auto_global"], sasv_eer=evaluation.spoofs.best_system.sasv_eer)
    assert not against_spoofs(replace(evaluation.spoofs, results=results | {"auto_global": level})).is_fusion
    undefended = evaluate(spoofed_trials(), development=replace(spoofed_trials(1, name="other"), spoofs=None))
    assert undefended.advice.headline == "No fusion here is defended against spoofs."
