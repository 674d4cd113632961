import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from fusion_core import Trials, evaluate, html_report
from fusion_core.evaluation.analyses.groups import MAX_GROUPS, breakdowns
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
