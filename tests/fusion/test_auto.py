"""The parts of `auto`, against slow transcriptions and populations whose make-up is known."""

import json
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_t

from fusion_core import eer
from fusion_core.fusion.auto import fit_auto
from fusion_core.fusion.variance_levels import DEGREES_OF_FREEDOM, LevelModel, SampleSummary, fit_levels
from fusion_core.fusion.warping import fit_quality_warp, fit_score_warp

MIXING = np.array([[1.0, 0.8], [0, 0.6]])


def nested(*, users=1500, sittings=3, trials=3, shares=(0.3, 0.45, 0.25)):
    """Two correlated systems' scores, with these shares of variance for user, sitting and trial."""
    rng, row = np.random.default_rng(0), np.arange(users * sittings * trials)
    levels = (row // (sittings * trials), row // trials, row)
    parts = (np.sqrt(s) * rng.normal(size=(len(row), 2))[ids] for s, ids in zip(shares, levels, strict=True))
    return sum(parts) @ MIXING, np.empty((len(row), 0)), *levels[:2]


def test_the_three_levels_the_correlation_and_the_effect_of_quality_are_found():
    scores, _, users, sittings = nested()
    quality = np.random.default_rng(1).normal(2, 1, (len(scores), 1))
    model = fit_levels(scores + quality * [0.5, -1] + 3, quality, users, sittings)
    assert model.user == pytest.approx(0.3, abs=0.03)
    assert model.sitting == pytest.approx(0.45, abs=0.03)
    assert model.covariance == pytest.approx(MIXING.T @ MIXING, abs=0.05)
    assert (*model.slopes[0], *model.mean) == pytest.approx([0.5, -1, 3, 3], abs=0.06)
    deviations = model.deviations(scores + quality * [0.5, -1] + 3, quality)
    assert deviations.T @ deviations / len(scores) == pytest.approx(np.eye(2), abs=0.04)


@pytest.mark.parametrize(
    ("layout", "user", "sitting"),
    [
        ({"sittings": 1, "trials": 6}, 0.375, 0.375),
        ({"sittings": 6, "trials": 1}, 0.3, 0),
        ({"sittings": 1, "trials": 1}, 0, 0),
    ],
    ids=["one sitting a user", "one trial a sitting", "one trial a user"],
)
def test_levels_that_the_data_cannot_tell_apart(layout, user, sitting):
    model = fit_levels(*nested(**layout))
    assert (*model.user, *model.sitting) == pytest.approx([user, user, sitting, sitting], abs=0.03)


def test_few_users_are_believed_by_half_about_a_correlation():
    scores, *rest = nested(users=12, trials=50)
    assert fit_levels(scores, *rest).covariance[0, 1] == pytest.approx(np.cov(scores.T)[0, 1] / 2, rel=0.02)


@given(st.lists(st.integers(0, 2), min_size=2, max_size=6), st.booleans())
def test_the_prediction_is_that_of_the_full_covariance_matrix(sittings, new_sitting):
    user, sitting, count = 0.3, 0.5, len(sittings)
    model = LevelModel(np.zeros(1), np.zeros((0, 1)), np.eye(1), np.array([user]), np.array([sitting]))
    same = np.equal.outer(sittings, sittings)
    of_mean = (user + sitting * same + (1 - user - sitting) * np.eye(count)).mean()
    with_next = user + (0 if new_sitting else sitting * same[~np.eye(count, dtype=bool)].mean())
    samples = np.arange(count, dtype=float)[:, None]
    mean, variance = model.predict(SampleSummary.of(samples, np.array(sittings)), new_sitting=new_sitting)
    assert mean == pytest.approx(with_next / of_mean * samples.mean())
    assert variance == pytest.approx(1 - with_next**2 / of_mean)


def test_the_density_is_students_t():
    scores, quality, *ids = nested(users=20)
    shrink = (DEGREES_OF_FREEDOM - 2) / DEGREES_OF_FREEDOM
    constants = []
    for scale, mean, variance in (
        (1, np.zeros(2), np.ones(2)),
        (3, np.array([0.5, -1]), np.array([0.3, 0.8])),
    ):
        model = fit_levels(scale * scores, quality, *ids)
        back = np.linalg.inv(model.directions)
        reference = multivariate_t(
            model.mean + mean @ back, shrink * back.T * variance @ back, DEGREES_OF_FREEDOM
        )
        constants += list(
            model.log_density(model.deviations(scores, quality), mean, variance) - reference.logpdf(scores)
        )
    assert np.ptp(constants) < 1e-9


@pytest.mark.parametrize("bend", [np.exp, np.tanh, lambda x: x**3 + x, lambda x: -x])
def test_warping_undoes_any_bend(bend):
    is_client = np.arange(40_000) % 4 == 0
    plain = np.random.default_rng(0).normal(size=len(is_client)) + np.where(is_client, 1.2, -1.2)
    warp, sign = fit_score_warp(bend(plain), is_client), np.sign(bend(1) - bend(0))
    assert np.quantile(np.abs(sign * warp(bend(plain)) - plain), 0.95) < 0.2
    assert warp.inverse(warp(bend(plain))) == pytest.approx(bend(plain), rel=1e-3, abs=1e-3)


def test_quality_becomes_a_standard_gaussian_whatever_is_missing():
    seconds = np.exp(np.random.default_rng(0).normal(size=5000))
    warped = fit_quality_warp(np.append(seconds, np.nan))(seconds)
    assert (warped.mean(), warped.std()) == pytest.approx((0, 1), abs=0.08)
    assert not fit_quality_warp(np.full(3, np.nan))(seconds).any()


@pytest.fixture(scope="module")
def fitted():
    scores, quality, users, sittings = nested(users=300)
    is_client = sittings % 3 == 0
    scores = scores + is_client[:, None] * [2, 2.5]
    rule = fit_auto(scores, is_client, quality=quality, users=users, sittings=sittings, new_sitting=False)
    return rule, scores, quality, is_client


def test_each_opinion_tells_the_classes_apart_and_the_score_is_their_blend(fitted):
    rule, scores, quality, is_client = fitted
    opinions = rule.opinions(calls := rule.read(scores, quality))
    for opinion in opinions.T:
        assert np.mean((opinion > 0) != is_client) < 0.13
    assert rule.fuse(calls) == pytest.approx(opinions @ [0.4, 0.2, 0.4])


def test_a_missing_score_is_what_the_other_predicts_over_both_classes(fitted):
    rule, scores, quality, is_client = fitted
    warped = rule.read(scores, quality).warped
    line = np.polyfit(warped[:, 1], warped[:, 0], 1, w=np.sqrt(1 + is_client))
    filled = rule.read(scores * [np.nan, 1], quality).warped[:, 0]
    assert filled == pytest.approx(np.polyval(line, warped[:, 1]), abs=0.1)


def test_a_user_without_samples_gets_the_rule_for_everyone(fitted):
    rule, scores, quality, _ = fitted
    calls, nothing = rule.read(scores, quality), SampleSummary.of(np.empty((0, 2)), np.empty(0, int))
    assert rule.fuse(calls, (nothing, nothing)) == pytest.approx(rule.fuse(calls))


def test_a_trial_that_lacks_a_system_is_fused_from_the_rest(fitted):
    rule, scores, quality, is_client = fitted
    lacking = np.where(np.arange(len(scores))[:, None] % 2 * [1, 0], np.nan, scores)
    whole, fused = (rule.fuse(rule.read(each, quality)) for each in (scores, lacking))
    assert fused[::2] == pytest.approx(whole[::2])
    assert (np.diff(fused[1::2][np.argsort(scores[1::2, 1])][50:-50]) >= 0).all()
    assert np.abs(fused - whole)[1::2].mean() < 0.3
    assert eer(client=fused[is_client], impostor=fused[~is_client]) < 0.13


def test_a_wild_score_counts_for_no_more_than_the_highest_in_training(fitted):
    rule, scores, quality, _ = fitted
    wild, highest = rule.fuse(rule.read(np.array([[1e9, 0], [scores[:, 0].max(), 0]]), quality[:2]))
    assert wild == pytest.approx(highest)


def test_a_rule_is_a_few_plain_numbers(fitted):
    assert len(json.dumps(asdict(fitted[0]), default=np.ndarray.tolist, allow_nan=False)) < 4000
