import numpy as np
import pytest

from fusion_core import eer
from fusion_core.metrics import intervals
from fusion_core.metrics.intervals import (
    average,
    difference,
    eer_estimate,
    eer_per_user,
    mean_user_eer,
    ratio,
)
from fusion_core.scores.simulated import simulate_population


def columns(**options):
    trials = simulate_population(**options)
    return trials.scores[:, 0], trials.is_client, trials.ids["user"].codes


def test_the_interval_matches_a_literal_bootstrap_over_users():
    scores, is_client, users = columns(users=30, difference=0.7)
    rng = np.random.default_rng(5)
    rates = []
    for _ in range(1000):
        rows = np.concatenate([np.flatnonzero(users == user) for user in rng.integers(30, size=30)])
        rates.append(eer(client=scores[rows][is_client[rows]], impostor=scores[rows][~is_client[rows]]))
    estimate = eer_estimate(scores, is_client, users)
    assert estimate.value == eer(client=scores[is_client], impostor=scores[~is_client])
    assert (estimate.low, estimate.high) == pytest.approx(np.quantile(rates, [0.025, 0.975]), abs=0.006)


def test_users_who_differ_widen_the_interval_and_pooled_copies_do_not_narrow_it():
    scores, is_client, users = columns(difference=0.9)
    by_user, by_trial = (eer_estimate(scores, is_client, units) for units in (users, None))
    assert by_user.high - by_user.low > 2 * (by_trial.high - by_trial.low)
    pooled = eer_estimate(np.tile(scores, (5, 1)), is_client, users)
    assert (pooled.low, pooled.high) == pytest.approx((by_user.low, by_user.high), abs=1e-3)


def test_grouping_many_users_keeps_the_width(monkeypatch):
    data = columns(users=1200, client_trials=3, impostor_trials=3)
    grouped = eer_estimate(*data)
    monkeypatch.setattr(intervals, "MAX_GROUPS", 1200)
    assert grouped.resampled.std() == pytest.approx(eer_estimate(*data).resampled.std(), rel=0.15)


def test_pairing_finds_a_gain_that_the_separate_intervals_hide():
    scores, is_client, users = columns()
    worse = eer_estimate(scores, is_client, users)
    better = eer_estimate((scores + 0.2 * is_client)[::-1], is_client[::-1], users[::-1])
    assert better.high > worse.low
    assert difference(better, worse).high < 0
    assert ratio(better, worse).high < 1
    assert average([better, worse]).value == (better.value + worse.value) / 2
    assert difference(average([better, worse]), worse).low == pytest.approx(difference(better, worse).low / 2)


def test_no_errors_against_no_errors_is_a_ratio_of_one():
    _, is_client, users = columns()
    perfect = eer_estimate(is_client.astype(float), is_client, users)
    assert (perfect.high, ratio(perfect, perfect).low, ratio(perfect, perfect).high) == (0, 1, 1)


def test_a_threshold_for_each_user():
    scores = np.array([11.0, 10, 1, 0, 0, 1, 5])
    is_client = np.array([True, False] * 3 + [True])
    users = ["b", "b", "a", "a", "c", "c", "d"]
    assert eer_per_user(scores, is_client, users) == pytest.approx([0, 0, 1, np.nan], nan_ok=True)
    assert mean_user_eer(scores, is_client, users).value == pytest.approx(1 / 3)
