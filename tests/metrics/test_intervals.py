import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from fusion_core import Trials, eer
from fusion_core.metrics import intervals
from fusion_core.metrics.intervals import (
    UserResampler,
    average,
    difference,
    eer_estimate,
    eer_per_user,
    mean_over_users,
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
    monkeypatch.setattr(intervals, "MAX_RESAMPLED_GROUPS", 1200)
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


def crossed_trials(rng, *, users=20, outsiders=10, wolves=0.7):
    """Every person tries every user. A person who is easy to imitate also imitates well."""
    user, speaker = (each.ravel() for each in np.indices((users, users + outsiders)))
    user, speaker = (np.append(each, np.repeat(np.arange(users), 30)) for each in (user, speaker))
    is_client, habit = user == speaker, rng.normal(size=users + outsiders)
    scores = rng.normal(0, 0.5, len(user)) + np.where(
        is_client, 2, wolves * habit[speaker] + 0.3 * habit[user]
    )
    return scores, is_client, user, speaker


def test_impostors_are_resampled_as_in_a_literal_bootstrap_that_draws_each_person_once():
    rng = np.random.default_rng(2)
    scores, is_client, user, speaker = crossed_trials(rng)
    rates = []
    for _ in range(1000):
        times = np.append(*(rng.multinomial(n, np.full(n, 1 / n)) for n in (20, 10)))
        rows = np.repeat(np.arange(len(user)), times[user] * np.where(is_client, 1, times[speaker]))
        rates.append(eer(client=scores[rows][is_client[rows]], impostor=scores[rows][~is_client[rows]]))
    both = eer_estimate(scores, is_client, user, speakers=speaker)
    strangers = eer_estimate(scores, is_client, user, speakers=speaker + 100)
    assert both.resampled.std() == pytest.approx(np.std(rates), rel=0.12)
    assert (both.low, both.high) == pytest.approx(np.quantile(rates, [0.025, 0.975]), abs=0.01)
    assert both.resampled.std() > 1.05 * strangers.resampled.std()
    assert both.resampled.std() > 1.5 * eer_estimate(scores, is_client, user).resampled.std()


def test_intervals_hold_the_true_rate_only_if_they_resample_the_impostors():
    rng = np.random.default_rng(0)
    truth = norm.cdf(-2 / (0.5 + np.sqrt(0.5**2 + 0.7**2 + 0.3**2)))
    held = np.zeros(2)
    for _ in range(60):
        *table, speaker = crossed_trials(rng)
        held += [
            e.low <= truth <= e.high for e in (eer_estimate(*table, speakers=s) for s in (speaker, None))
        ]
    assert held[0] >= 52 > 46 >= held[1]


@pytest.mark.parametrize("named", [0, 4], ids=["none", "too few"])
def test_impostors_without_names_are_held_fixed(named):
    scores, is_client, user, speaker = crossed_trials(np.random.default_rng(0))
    ids = {"user": pd.Categorical(user), "speaker": pd.Categorical(speaker).set_categories(range(named))}
    estimate = UserResampler.of(Trials(("a",), scores[:, None], is_client, ids)).eer(scores)
    assert np.array_equal(estimate.resampled, eer_estimate(scores, is_client, user).resampled)


def test_the_mean_over_users_has_the_textbook_interval():
    figures = np.random.default_rng(0).normal(3, 2, 900)
    estimate, margin = mean_over_users([*figures, np.nan]), 1.96 * figures.std() / 30
    assert estimate.value == pytest.approx(figures.mean())
    assert (estimate.low, estimate.high) == pytest.approx(
        figures.mean() + np.array([-margin, margin]), abs=0.025
    )


@pytest.mark.parametrize(
    ("low", "high", "words"),
    [
        (0.5, 0.99, "significantly better"),
        (0.5, 1, "no significant difference"),
        (1.01, 2, "significantly worse"),
    ],
)
def test_a_ratio_is_significant_only_if_its_interval_leaves_out_one(low, high, words):
    assert intervals.outcome(intervals.Interval((low + high) / 2, low, high)) == words
