"""`auto` under the protocol, on populations where adapting pays and where it must do no harm."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fusion_core import Settings, Trials, detection_costs, eer, fuse_trials
from fusion_core.evaluation.tables import Tables
from fusion_core.evaluation.training import auto_training
from fusion_core.evaluation.training.auto_training import train_auto
from fusion_core.fusion.auto import AutoRule

pytestmark = pytest.mark.filterwarnings("error")


def population(seed, *, users=80, user=0.0, sitting=0.0, noise=0.0, failures=0.0):
    """Three correlated systems. Each user has 2 sittings of 6 calls, and 4 impostors who call 6 times."""
    rng, row = np.random.default_rng(seed), np.arange(users * 36)
    is_client, snr = row % 36 < 12, rng.uniform(-1, 1, len(row))
    levels = ((user, 2 * (row // 36) + is_client), (sitting, row // 6), (1 - user - sitting, row))
    scores = sum(np.sqrt(share) * rng.normal(size=(len(row), 3))[ids] for share, ids in levels)
    scores = scores @ np.linalg.cholesky(0.6 + 0.4 * np.eye(3)).T
    works = is_client[:, None] & (rng.random(scores.shape) >= failures)
    scores += works * np.array([2.6, 2.2, 1]) * (1 + 5 * failures) + noise * snr[:, None]
    ids = {"user": row // 36 + 1000 * seed, "chapter": row // 6, "speaker": -1 - row // 6}
    ids = {name: pd.Categorical(each) for name, each in ids.items()}
    return Trials(("a", "b", "c"), scores, is_client, ids, {"snr": snr} if noise else {})


def fused(trials, development, **settings):
    methods = ["global", "adapted", "logistic", "auto_global", "auto"]
    return fuse_trials(trials, development=development, methods=methods, settings=Settings(**settings))


def rates(run):
    is_client = run.trials.is_client
    return {
        name: eer(client=s[..., is_client], impostor=s[..., ~is_client]) for name, s in run.scores.items()
    }


def study(**options):
    return population(0, users=200, **options), population(1, **options)


def test_where_users_differ_it_beats_every_rival_and_is_calibrated():
    run = fused(*study(user=0.5))
    found, scores, is_client = rates(run), run.scores["auto"], run.trials.is_client
    assert found["auto"] < 0.85 * found["adapted"]
    assert found["auto"] < 0.5 * min(found["logistic"], found["auto_global"])
    costs = detection_costs(client=scores[:, is_client], impostor=scores[:, ~is_client])
    assert costs.cllr < 1.15 * costs.min_cllr


def test_samples_from_another_sitting_do_it_no_harm_and_those_from_the_same_help():
    tables = study(sitting=0.7)
    strict, mixed = (rates(fused(*tables, strict_samples=strict)) for strict in (True, False))
    assert strict["adapted"] > 1.5 * strict["logistic"]
    assert strict["auto"] < 1.05 * min(strict["logistic"], strict["global"])
    assert mixed["auto"] < 0.9 * mixed["logistic"]


def test_quality_is_used_only_where_both_tables_have_it():
    trials, development = study(noise=2)
    aware = rates(fused(trials, development))
    assert aware["auto_global"] < 0.85 * aware["logistic"]
    unaware = rates(fused(replace(trials, quality={}), development))
    assert unaware == rates(fused(trials, replace(development, quality={})))
    assert unaware["auto_global"] > 0.95 * unaware["logistic"]
    gaps = {"snr": np.where(np.arange(len(trials)) % 5, trials.quality["snr"], np.nan)}
    assert aware["auto"] < rates(fused(replace(trials, quality=gaps), development))["auto"] < unaware["auto"]


def test_skewed_bounded_and_whole_number_scores_with_failed_captures():
    def awkward(table):
        a, b, c = table.scores.T
        return replace(table, scores=np.column_stack([np.round(6 * np.exp(a / 2)), np.tanh(b / 2), -(c**3)]))

    found = rates(fused(*map(awkward, study(failures=0.1))))
    assert found["auto"] < 0.9 * min(found["logistic"], found["global"])


def test_wild_scores_do_not_make_it_worse_than_one_system():
    def wild(table):
        return replace(
            table, scores=table.scores + 0.5 * np.random.default_rng(0).standard_cauchy(table.scores.shape)
        )

    run = fused(*map(wild, study()))
    best, is_client = run.trials.scores[:, 0], run.trials.is_client
    assert rates(run)["auto"] < 0.95 * eer(client=best[is_client], impostor=best[~is_client])


def test_the_tested_calls_own_sitting_is_never_read():
    trials, development = study(user=0.3, sitting=0.3)
    trials = replace(trials, ids={**trials.ids, "probe": pd.Categorical(np.arange(len(trials)))})
    # The last of a user's client trials keeps its place in the order when its sitting is renamed.
    chapters = 2 * np.asarray(trials.ids["chapter"])
    runs = [
        fused(replace(trials, ids={**trials.ids, "chapter": pd.Categorical(each)}), development)
        for each in (chapters, chapters + (np.arange(len(trials)) == 11))
    ]
    before, after = (run.scores["auto"][:, np.argsort(run.rows)] for run in runs)
    assert np.array_equal(before[:, 11], after[:, 11])
    assert not np.array_equal(before[:, :11], after[:, :11])


def test_cross_validation_sets_the_weights_from_users_that_each_fit_has_not_met(monkeypatch):
    fit, read, met = auto_training._fit_parts, auto_training.read_calls, {}

    def noting_fit(trials, *rest):
        rule = fit(trials, *rest)
        met[rule] = set(trials.ids["user"])
        return rule

    def checking_read(rule, trials, rows):
        assert not met[rule] & set(trials.ids["user"][rows])
        return read(rule, trials, rows)

    monkeypatch.setattr(auto_training, "_fit_parts", noting_fit)
    monkeypatch.setattr(auto_training, "read_calls", checking_read)
    plain, failing = (
        train_auto(Tables.of(population(1, user=0.5, failures=share)).trials, Settings())
        for share in (0, 0.2)
    )
    assert len(met) == 12
    assert failing.blend.weights.min() >= 0
    assert failing.blend.weights[1] > plain.blend.weights[1] + 0.2
    assert plain.personal_weight > AutoRule.personal_weight + 0.1


def test_thinning_a_table_of_many_small_users_keeps_the_levels(monkeypatch):
    monkeypatch.setattr(auto_training, "_FINAL_TRIALS", 1500)
    rule = train_auto(Tables.of(population(1, users=1500, user=0.3, sitting=0.4)).trials, Settings())
    assert (rule.client.user.mean(), rule.client.sitting.mean()) == pytest.approx((0.3, 0.4), abs=0.08)
