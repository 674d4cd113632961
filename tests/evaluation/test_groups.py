import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from fusion_core import Trials, evaluate, html_report
from fusion_core.evaluation.analyses.groups import MAX_GROUPS, Breakdown, GroupRate, breakdowns
from fusion_core.metrics.intervals import Estimate
from fusion_core.reporting.terminal import evaluation_text
from fusion_core.reporting.wording.groups import group_findings, group_table

USER, IS_CLIENT = np.arange(2400) // 100, np.arange(2400) % 100 < 30
NOISE = np.random.default_rng(0).normal(size=2400)
SEX = np.where(USER < 12, "F", "M")


def table(scores, **columns):
    ids = {name: pd.Categorical(each) for name, each in {"user": USER, "sex": SEX, **columns}.items()}
    return Trials(("a",), scores[:, None], IS_CLIENT, ids)


def last(scores, threshold=2, **columns):
    return breakdowns(table(np.atleast_2d(scores)[0], **columns), scores, threshold)[-1]


def counted(errors, trials):
    """A rate from each person's errors and trials, whose resamples all agree."""
    rate = sum(errors) / sum(trials)
    by_person = pd.Series(errors, dtype=float)
    return GroupRate(sum(trials), sum(errors), Estimate(rate, np.full(9, rate)), by_person, np.array(trials))


def test_rates_are_counted_at_the_one_threshold_with_draws_pooled():
    scores = np.round([NOISE + 3 * IS_CLIENT, NOISE[::-1] + 3 * IS_CLIENT])
    for name, sex in (("women", "F"), ("men", "M")):
        rates = last(scores).groups[name]
        assert rates["miss"].rate.value == pytest.approx((scores[:, (sex == SEX) & IS_CLIENT] < 2).mean())
        assert rates["false_accept"].errors == (scores[:, (sex == SEX) & ~IS_CLIENT] >= 2).sum() / 2
        assert (rates["miss"].trials, rates["miss"].people) == (360, 12)


def test_a_gap_that_all_of_a_group_share_is_significant():
    words = " ".join(group_findings(last(NOISE + IS_CLIENT * np.where(SEX == "F", 2.5, 4))))
    assert "for women and" in words and "The gap is significant" in words
    assert "of the 12 people" not in words
    assert "cannot show that the groups are treated alike" in words


def test_a_gap_that_one_user_makes_is_put_down_to_that_user():
    found = last(IS_CLIENT * np.where(USER == 3, 1.0, 4))
    misses, source, *_ = group_findings(found)
    assert misses.startswith("Misses are 8.33% for women and 0.00% for men. The gap is not significant")
    assert source == (
        "One of the 12 people (3) accounts for 30 of the 30 misses for women. "
        "Without that person the rate is 0.00%."
    )
    assert found.groups["women"]["miss"].interval().high == pytest.approx(3 / 12)


def test_no_errors_is_not_certainty():
    interval = last(IS_CLIENT * 4.0).groups["men"]["miss"].interval()
    assert interval == pytest.approx((0, *binomtest(0, 360).proportion_ci()))


def test_no_interval_is_narrower_than_the_exact_binomial_one():
    assert counted([1] * 6, [5] * 6).interval() == pytest.approx((0.2, *binomtest(6, 30).proportion_ci()))


def test_each_kind_of_error_has_its_own_resamples():
    found = last(np.where(IS_CLIENT, 4.0, 3.0 * (USER == 3))).groups["women"]
    assert found["false_accept"].interval()[1:] == pytest.approx((0, 3 / 12))
    assert found["miss"].interval().high < 0.02


def test_the_gap_is_newcombes_for_the_surest_pair_and_allows_for_three_pairs():
    errors = {"middling": 4, "good": 1, "poor": 9}
    found = Breakdown("room", {name: {"miss": counted([n] * 5, [20] * 5)} for name, n in errors.items()})
    poor, good = (binomtest(count, 100).proportion_ci(1 - 0.05 / 3) for count in (45, 5))
    down, up = np.hypot([0.45 - poor.low, poor.high - 0.45], [good.high - 0.05, 0.05 - good.low])
    assert found.gap("miss") == ("poor", "good", pytest.approx((0.4, 0.4 - down, 0.4 + up)))


@pytest.mark.parametrize(
    ("errors", "trials", "sources", "rest"),
    [
        ([6, 1, 1, 1, 1], [20] * 5, 1, 4 / 80),
        ([4, 4, 1, 1, 0], [10, 10, 20, 30, 30], 2, 2 / 80),
        ([6, 1, 1, 1, 1], [40, 15, 15, 15, 15], 0, 10 / 100),
        ([4, 0, 0, 0, 0], [20] * 5, 0, 4 / 100),
    ],
    ids=["one", "two", "one who calls most", "too few errors"],
)
def test_who_makes_most_of_the_errors(errors, trials, sources, rest):
    rate = counted(errors, trials)
    assert (len(rate.main_sources), rate.rate_of_the_rest) == (sources, pytest.approx(rest))


def test_few_people_get_no_interval_and_a_group_may_lack_a_class():
    found = last(NOISE + 3 * IS_CLIENT, **{"group: room": np.where((USER < 2) & IS_CLIENT, "x", "y")})
    headings, rows = group_table(found)
    assert (headings[0], rows[0][2], rows[0][5]) == ("Room", "too few people", "no trials")
    assert "cannot show whether that is chance" in group_findings(found)[0]


def test_spellings_merge_and_small_groups_are_pooled():
    sexes = np.array(["f", "Female", "M", "", "-", None], object)[USER % 6]
    assert list(last(NOISE, sex=sexes).groups) == ["men", "not given", "women"]
    many = last(NOISE, **{"group: town": USER.astype(str)})
    assert len(many.groups) == MAX_GROUPS
    assert sum(each.trials for each in many.rates("miss").values()) == IS_CLIENT.sum()


def test_groups_that_do_not_differ_are_seldom_said_to():
    rng, said = np.random.default_rng(0), 0
    for _ in range(40):
        scores = rng.normal(size=2400) + IS_CLIENT * (3 + rng.normal(0, 0.5, 24)[USER])
        said += last(scores).gap("miss")[2].low > 0
    assert said <= 4


@pytest.mark.parametrize("has_users", [True, False])
def test_every_output_has_the_groups_at_the_recommended_threshold(has_users):
    scores = NOISE + 3 * IS_CLIENT
    trials = table(scores, **{"group: <i>": np.where(USER % 2, "<b>", "c")})
    ids = {name: each for name, each in trials.ids.items() if has_users or name != "user"}
    evaluation = evaluate(replace(trials, ids=ids))
    summary = json.loads(json.dumps(evaluation.to_dict(), allow_nan=False))
    miss = np.mean(scores[IS_CLIENT & (SEX == "F")] < summary["recommendation"]["threshold"])
    assert summary["groups"]["sex"]["rates"]["women"]["miss"]["rate"] == pytest.approx(miss)
    report = html_report(evaluation, [])
    assert f"<td>{miss:.2%}</td>" in report and "&lt;b&gt;" in report and "<i>" not in report
    assert f"women  {miss:.2%}" in evaluation_text(evaluation, [])
