"""Fitting the verdict's fusion, how its evidence adds up, and the words for it."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fusion_core.experiments.verdict.fitting import fit_verdict_fusion
from fusion_core.experiments.verdict.rates import rates
from fusion_core.experiments.verdict.trials import VerdictTrial
from fusion_core.reporting.wording.verdict import odds_words
from fusion_core.verdict.evidence import CROWD_MEASURES, SYSTEMS, Evidence
from fusion_core.verdict.result import Lines
from fusion_core.verification import shipped_models


def made_up(seed, count=6000):
    """Each score is the truth plus noise, and rises with `clarity`. Pitch only repeats another's noise."""
    rng, trials = np.random.default_rng(seed), []
    for user, other, is_client, clarity in zip(
        *rng.integers([[10], [12], [2]], size=(3, count)), rng.normal(size=count), strict=True
    ):
        noise = rng.normal(size=5)
        scores = dict(
            zip(SYSTEMS, [*(1.7 * is_client + clarity + noise), noise[0] + rng.normal()], strict=True)
        )
        idle = [*CROWD_MEASURES, "enrolment_steadiness", "test_steadiness"]
        measures = {"clarity": clarity} | dict(zip(idle, rng.random(5), strict=True))
        evidence = Evidence("wide", scores, measures, 0, 5, 5, abs(clarity), 40)
        speaker = f"u{user}" if is_client else f"i{other}"
        trials.append(VerdictTrial(f"u{user}", speaker, "", (6, 2), evidence, False, (False, False)))
    return trials


@pytest.fixture(scope="module")
def fitted():
    return fit_verdict_fusion(made_up(0))


def test_the_fit_finds_the_true_ratio_and_holds_its_error_rates_on_new_trials(fitted):
    trials = made_up(1)
    scores = np.array([[*each.evidence.system_scores.values()][:5] for each in trials])
    truth = 1.7 * (scores - [[each.evidence.measures["clarity"] + 0.85] for each in trials]).sum(axis=1)
    assert np.abs(fitted.llrs([each.evidence for each in trials]) - truth)[abs(truth) < 4].mean() < 0.3
    measured = rates(trials, fitted)
    assert 0.003 < measured["impostor"]["match"] < 0.015 and 0.003 < measured["client"]["no match"] < 0.015
    assert measured["eer"][0] < min(measured["alone"].values()) / 3
    assert fitted.bands["wide"].unweighted == ("pitch",) and fitted.most_odds == 100


def test_a_gate_counts_in_the_rates(fitted):
    trials = made_up(1, 500)
    usual = rates(trials, fitted)["client"]
    for change in (
        lambda trial: replace(trial, has_two_voices=(False, True)),
        lambda trial: replace(trial, evidence=replace(trial.evidence, strangeness=9)),
        lambda trial: replace(trial, evidence=replace(trial.evidence, variety=9)),
    ):
        stopped = rates(list(map(change, trials)), fitted)["client"]
        assert stopped["match"] == 0 and usual["match"] > 0.5
        assert stopped["stopped"] == pytest.approx(usual["match"] + usual["stopped"])


def test_the_shares_add_up_and_each_follows_its_own_system(fitted):
    fusion, evidence = fitted.bands["wide"], replace(made_up(2, 1)[0].evidence, crowd=0.1)
    shares = fusion.shares(evidence)
    assert sum(shares.values()) == pytest.approx(fitted.llrs([evidence])[0]) and shares["pitch"] == 0
    for name in SYSTEMS[:5]:
        assert shares[name] == pytest.approx(1.7 * (evidence.system_scores[name] - 0.85), rel=0.2, abs=0.2)
    assert shares["quality"] == pytest.approx(-8.5 * evidence.measures["clarity"], rel=0.2, abs=0.4)


def test_a_measure_counts_only_as_far_as_the_fit_has_seen(fitted):
    evidence = made_up(2, 1)[0].evidence
    far, farther = (replace(evidence, measures=evidence.measures | {"clarity": x}) for x in (-5, -500))
    assert fitted.llrs([far]) == fitted.llrs([farther])


def test_no_shipped_system_counts_against_the_client_for_sounding_like_them():
    for fusion in shipped_models().fusion.bands.values():
        weights = {name: each.weight for name, each in fusion.model.contributions.items()}
        assert all(weights[name] > 0 for name in SYSTEMS if name not in fusion.unweighted)
        assert weights["others_likeness"] < 0 and weights["rival_lead"] < 0


def test_the_lines_themselves_decide():
    lines = Lines(no_match=-3, match=2)
    assert [lines.decide(llr) for llr in (-3, -2.99, 1.99, 2)] == ["no match", "unsure", "unsure", "match"]
    assert [lines.score(llr) for llr in (-6, -3, 0, 2)] == [-2, -1, 0, 1]


@given(st.floats(-1000, 1000))
def test_the_words_never_claim_more_than_the_ratio_or_the_cap(llr):
    words = odds_words(llr, 300)
    if abs(llr) < math.log(1.999):
        assert words.startswith("about as likely")
    elif abs(llr) > math.log(2):
        times = int(words.split()[1])
        assert (
            0.66 * min(math.exp(min(abs(llr), 9)), 300) <= times <= 300 and math.log(times) <= abs(llr) + 1e-6
        )
        assert words.endswith("than someone else") == (llr > 0)
