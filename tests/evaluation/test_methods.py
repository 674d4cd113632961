"""Each row of `METHODS`, and each figure of a result, against the same thing put together by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fusion_core import Settings, detection_costs, eer_estimate, evaluate, fuse_trials, simulate_population
from fusion_core.evaluation.methods import METHODS
from fusion_core.evaluation.protocol import Protocol
from fusion_core.evaluation.tables import Tables
from fusion_core.evaluation.training.auto_training import train_auto
from fusion_core.fusion.adapted import ScoreModel, adapt, fit_gaussian, fit_global, fit_users, fused_score
from fusion_core.fusion.baselines import fit_logistic, normalise_for_user
from fusion_core.fusion.learned import learn_variation
from fusion_core.fusion.variance_levels import SampleSummary

SETTINGS = Settings(relevance=3, strict_samples=True, client_prior=0.3, draws=1)


def table(seed, prefix):
    """The better system is reversed."""
    trials = simulate_population(users=12, seed=seed, prefix=prefix)
    sittings = pd.Categorical(np.arange(len(trials)) // 5 % 12)
    return replace(
        trials, scores=trials.scores * [-1, 1], ids={**trials.ids, "chapter": sittings, "speaker": sittings}
    )


TRIALS, DEVELOPMENT, ENROLMENT = table(0, "user"), table(1, "other"), table(2, "user")


@pytest.mark.parametrize("place", [3, -3], ids=["impostor", "client"])
def test_one_trial_through_each_method(place):
    protocol = Protocol.with_samples(Tables.of(TRIALS, DEVELOPMENT, ENROLMENT), SETTINGS)
    ((training, places),) = protocol.folds()
    ((_, block),) = protocol.blocks(places[[place]], np.random.default_rng(0))
    trials, others, enrolment = protocol.tables.trials, protocol.tables.development, protocol.tables.enrolment
    test, rows = trials.scores[block.rows[0]], (block.draw.client.ravel(), block.draw.impostor.ravel())
    crowd = fit_global(others.scores, others.is_client)
    local = ScoreModel(*(fit_gaussian(trials.scores[each]) for each in rows))
    own = enrolment.take(enrolment.ids["user"].codes == block.users[0])
    users = fit_users(others.scores, others.is_client, others.ids["user"].codes, 24)

    def learned(side):
        variation = learn_variation(getattr(users, side), getattr(crowd, side))
        samples = getattr(local, side)
        share = samples.count / (samples.count + variation.within / variation.between)
        variance = (samples.count * samples.variance + 8 * variation.within) / (samples.count + 7)
        mean = share * samples.mean + (1 - share) * variation.mean
        return replace(samples, mean=mean, variance=variance + (1 - share) * variation.between)

    rule = train_auto(others, SETTINGS)
    calls, shift = rule.read(trials.scores, np.empty((len(trials), 0))), 0
    for sign, model, drawn in zip((1, -1), (rule.client, rule.impostor), rows, strict=True):
        deviations = model.deviations(calls.warped, calls.quality)
        samples = SampleSummary.of(deviations[drawn], trials.ids["chapter"].codes[drawn])
        tested, expected = deviations[block.rows[0]], model.predict(samples, new_sitting=True)
        shift += sign * (model.log_density(tested, *expected) - model.log_density(tested))
    for_everyone = rule.opinions(calls)[block.rows[0]] @ rule.blend.weights + rule.blend.offset

    by_hand = {
        "global": fused_score(test, crowd),
        "local": fused_score(test, local),
        "adapted": fused_score(test, adapt(local, crowd, relevance=3)),
        "learned": fused_score(test, ScoreModel(learned("client"), learned("impostor"))),
        "enrolment": fused_score(test, adapt(fit_global(own.scores, own.is_client), crowd, relevance=3)),
        "sum": ((test - others.scores.mean(axis=0)) / others.scores.std(axis=0)).sum(),
        "logistic": fit_logistic(others.scores, others.is_client)(test),
        "best_adapted": fused_score(test[:1], adapt(local, crowd, relevance=3)[:1]),
        "auto_global": for_everyone,
        "auto": for_everyone + rule.personal_weight * shift,
    }
    assert {name: METHODS[name].fit(training)(block).item() for name in by_hand} == pytest.approx(
        by_hand, rel=1e-4
    )
    assert rule.client.sitting.max() < 0.1 < rule.client.user.min()
    impostors = trials.scores[rows[1]]
    assert normalise_for_user(test, local.impostor, crowd) == pytest.approx(
        (test - impostors.mean(0)) / impostors.std(0)
    )


def test_z_norm_removes_an_offset_that_a_users_two_classes_share():
    def shifted(trials):
        offsets = np.random.default_rng(0).normal(0, 3, (12, 2))
        return replace(trials, scores=trials.scores + offsets[trials.ids["user"].codes])

    plain, moved = (
        fuse_trials(change(TRIALS), development=change(DEVELOPMENT), methods=["user_normalised"])
        for change in (lambda trials: trials, shifted)
    )
    assert np.corrcoef(*(run.scores["user_normalised"].ravel() for run in (plain, moved)))[0, 1] > 0.97


def test_cross_sex_impostors_do_not_train_the_rule_for_same_sex_trials():
    is_other_sex = ~DEVELOPMENT.is_client & (np.arange(len(DEVELOPMENT)) % 4 == 0)
    mixed = replace(
        DEVELOPMENT, ids={**DEVELOPMENT.ids, "sex": pd.Categorical(np.where(is_other_sex, "m", "f"))}
    )
    first, second = (fuse_trials(TRIALS, development=each) for each in (mixed, mixed.take(~is_other_sex)))
    assert first.scores["global"] == pytest.approx(second.scores["global"])


def test_a_results_figures_follow_the_settings_and_resample_users_and_impostors():
    noise = {"snr": np.random.default_rng(0).normal(size=len(TRIALS))}
    trials, development = (replace(each, quality=noise) for each in (TRIALS, DEVELOPMENT))
    results = evaluate(trials, development=development, settings=SETTINGS).main.results
    result, scores, is_client = results["System 2"], TRIALS.scores[:, 1], TRIALS.is_client
    estimate = eer_estimate(scores, is_client, TRIALS.ids["user"], speakers=TRIALS.ids["speaker"])
    assert result.eer.resampled == pytest.approx(estimate.resampled)
    assert result.errors == round(estimate.value * is_client.sum())
    assert result.costs == detection_costs(
        client=scores[is_client], impostor=scores[~is_client], settings=SETTINGS
    )
    assert (results["auto"].knows, results["logistic"].knows) == (("personal samples", "call quality"), ())
