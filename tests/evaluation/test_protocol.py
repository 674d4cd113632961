"""P2 section 4.2: the draws, the folds, and the sweep over r."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare

from fusion_core import InputError, eer
from fusion_core.assessment import evaluate
from fusion_core.evaluation.draws import Sampler
from fusion_core.evaluation.fused import fuse_trials
from fusion_core.evaluation.protocol import split_by_user
from fusion_core.evaluation.subsets import SystemShares
from fusion_core.evaluation.sweep import RELEVANCES, sweep_relevance
from fusion_core.evaluation.tables import Tables
from fusion_core.fusion.adapted import ScoreModel, adapt, fit_gaussian, fit_global, fused_score
from fusion_core.scores.reading.reader import read_scores
from fusion_core.scores.simulated import simulate_population, simulate_study
from fusion_core.settings import Settings
from fusion_core.teaching.user_plane import Planes

TRIALS, DEVELOPMENT = simulate_study()


def with_ids(trials, **columns):
    return replace(trials, ids={**trials.ids, **{name: pd.Categorical(ids) for name, ids in columns.items()}})


def drawn(trials, settings, draws=20):
    """The ordered trials, their testable rows, and the client rows and impostor rows drawn for those."""
    trials = Tables.of(trials).trials
    sampler, rng = Sampler.of(trials, settings), np.random.default_rng(0)
    rows = np.flatnonzero(sampler.testable())
    return trials, rows, sampler.client.draw(rows, 4, draws, rng), sampler.impostor.draw(rows, 9, draws, rng)


def test_samples_are_distinct_of_the_same_user_and_never_the_tested_score():
    trials, rows, client, impostor = drawn(TRIALS, Settings())
    users = trials.ids["user"].codes
    assert len(rows) == len(TRIALS)
    assert trials.is_client[client].all()
    assert not trials.is_client[impostor].any()
    for picks in (client, impostor):
        assert (users[picks] == users[rows]).all()
        assert (picks != rows).all()
        assert np.diff(np.sort(picks, axis=0), axis=0).all()


def test_every_set_of_samples_is_equally_likely():
    _, _, client, _ = drawn(
        simulate_population(users=1, client_trials=7, impostor_trials=10), Settings(), 3000
    )
    counts = np.unique(np.sort(client[..., -3], axis=0), axis=1, return_counts=True)[1]
    assert len(counts) == 15
    assert chisquare(counts).pvalue > 0.01


def test_strict_samples_share_neither_chapter_nor_impostor_with_the_test():
    rng = np.random.default_rng(1)
    chapters = np.where(TRIALS.ids["user"] == "user 01", 0, rng.integers(3, size=len(TRIALS)))
    table = with_ids(TRIALS, chapter=chapters, speaker=rng.integers(5, size=len(TRIALS)))
    trials, rows, client, impostor = drawn(table, Settings(strict_samples=True))
    assert len(rows) == len(TRIALS) - 60
    for picks, name, own_class in ((client, "chapter", True), (impostor, "speaker", False)):
        codes = trials.ids[name].codes
        assert (codes[picks] != codes[rows])[..., trials.is_client[rows] == own_class].all()


def test_a_recording_scored_against_two_enrolments_is_not_its_own_sample():
    numbers = np.arange(len(TRIALS))
    trials, rows, client, _ = drawn(with_ids(TRIALS, probe=numbers // 2, enrolment=numbers % 2), Settings())
    assert (trials.ids["probe"].codes[client] != trials.ids["probe"].codes[rows]).all()


@pytest.mark.parametrize(("clients", "impostors", "tested"), [(5, 10, 15), (4, 10, 0), (5, 9, 0)])
def test_a_user_needs_five_client_and_ten_impostor_trials(clients, impostors, tested):
    user = simulate_population(users=1, client_trials=clients, impostor_trials=impostors)
    assert len(drawn(user, Settings())[1]) == tested


def test_with_no_choice_of_samples_the_protocol_is_a_literal_loop():
    trials = simulate_population(users=3, client_trials=5, impostor_trials=10)
    crowd = fit_global(DEVELOPMENT.scores, DEVELOPMENT.is_client)
    fused = fuse_trials(trials, development=DEVELOPMENT, settings=Settings(impostor_samples=0, relevance=2))
    assert fused.scores["adapted"].shape == (5, 45)
    assert fused.scores["global"] == pytest.approx(fused_score(trials.scores[fused.rows], crowd))
    for place in np.flatnonzero(fused.trials.is_client):
        row = fused.rows[place]
        others = trials.is_client & (trials.ids["user"] == trials.ids["user"][row]) & (np.arange(45) != row)
        local = ScoreModel(fit_gaussian(trials.scores[others]), fit_gaussian(trials.scores[:0]))
        expected = fused_score(trials.scores[row], adapt(local, crowd, relevance=2))
        assert fused.scores["adapted"][:, place] == pytest.approx(expected)


@pytest.mark.parametrize(
    "development", [None, TRIALS, DEVELOPMENT], ids=["none", "same users", "other users"]
)
def test_no_user_trains_their_own_global_model(development):
    tables = Tables.of(TRIALS, development)
    splits = list(split_by_user(tables))
    assert (sum(served for _, served in splits) == 1).all()
    for training, served in splits:
        assert not set(training.ids["user"]) & set(tables.trials.ids["user"][served])


def test_cross_sex_impostors_are_left_out():
    is_other_sex = ~TRIALS.is_client & (np.arange(len(TRIALS)) % 4 == 0)
    trials = with_ids(TRIALS, sex=np.where(is_other_sex, "Male", "f"))
    assert sorted(fuse_trials(trials).rows) == np.flatnonzero(~is_other_sex).tolist()
    assert len(fuse_trials(trials, settings=Settings(same_sex=False)).rows) == len(TRIALS)


def test_with_probes_a_fusion_is_the_sum_of_its_systems_fused_alone():
    trials = with_ids(TRIALS, probe=np.arange(len(TRIALS)))
    alone = [fuse_trials(trials.select([name])).scores["adapted"] for name in trials.systems]
    assert np.allclose(fuse_trials(trials).scores["adapted"], sum(alone))


def test_the_sweep_agrees_with_evaluate():
    sweep = sweep_relevance(TRIALS, development=DEVELOPMENT, methods=["learned"])
    rates = evaluate(TRIALS, development=DEVELOPMENT, settings=Settings(relevance=4)).to_dict()["eer"]
    assert len(RELEVANCES) == 41
    assert sweep.eers[[0, RELEVANCES.index(4), -1]].tolist() == [
        rates[name] for name in ("local", "adapted", "global")
    ]
    assert {**sweep.system_eers, **sweep.method_eers}.items() < rates.items()


def test_the_pages_single_systems_compete_with_a_reversed_sign_put_right():
    distances = replace(TRIALS, scores=-TRIALS.scores)
    plain, flipped = (sweep_relevance(each, relevances=[1]) for each in (TRIALS, distances))
    assert (flipped.best_system, flipped.system_eers) == ("System 1", plain.system_eers)
    shares = SystemShares.of(distances)
    assert shares.eer(shares.raw_scores("System 1")) == plain.system_eers["System 1"]


def test_a_large_table_is_sampled_evenly():
    whole, part = (sweep_relevance(TRIALS, relevances=[1], max_trials=limit) for limit in (3600, 1800))
    assert (whole.client_trials, part.client_trials, part.impostor_trials) == (1200, 900, 900)
    assert part.eers == pytest.approx(whole.eers, abs=0.005)


def test_adapting_pays_only_if_users_differ():
    alike, unlike = (sweep_relevance(simulate_population(difference=share)) for share in (0, 0.7))
    assert alike.eers[RELEVANCES.index(1)] > alike.eers[-1]
    assert unlike.eers[RELEVANCES.index(1)] < unlike.eers[-1] / 2
    assert alike.best_relevance > 8 > unlike.best_relevance


def test_a_plane_holds_one_draw_of_one_user():
    planes = Planes.of(TRIALS, development=DEVELOPMENT)
    first, second = (planes.plane("user 07", draw=draw) for draw in (0, 1))
    assert sorted(first.scores[:, 0]) == sorted(TRIALS.scores[TRIALS.ids["user"] == "user 07", 0])
    assert first.is_sample.sum() == 13
    assert first.local.client.mean == pytest.approx(
        first.scores[first.is_sample & first.is_client].mean(axis=0)
    )
    assert (first.is_sample != second.is_sample).any()
    assert np.array_equal(first.boundary(np.inf), second.boundary(np.inf), equal_nan=True)
    with pytest.raises(InputError, match="no user 'nobody'"):
        planes.plane("nobody")


def test_the_sasv_figures(shared):
    trials, development = (
        read_scores(shared / "scores" / "sasv2022" / name, systems=["asv_ecapa", "asv_xvector"]).trials
        for name in ("eval.csv", "dev.csv")
    )
    percent = []
    for seed in range(4):
        settings = Settings(seed=seed)
        sweep = sweep_relevance(
            trials,
            development=development,
            relevances=[0, 1, 4, np.inf],
            methods=["learned"],
            settings=settings,
        )
        percent.append(100 * np.append(sweep.eers, sweep.method_eers["learned"]))
    local, at_1, at_4, crowd, learned = np.mean(percent, axis=0)
    assert (sweep.client_trials, sweep.impostor_trials) == (5370, 33327)
    ecapa, xvector = (
        100 * eer(client=s[trials.is_client], impostor=s[~trials.is_client]) for s in trials.scores.T
    )
    assert (ecapa, xvector, crowd) == pytest.approx((1.639, 2.458, 1.192), abs=5e-4)
    assert 3.01 <= local <= 3.17
    assert 1.12 <= at_1 <= 1.18
    assert 0.85 <= at_4 <= 0.90
    assert learned < at_1
