"""The defence, and the three-class comparison."""

import math
from dataclasses import replace

import numpy as np
import pytest

from fusion_core.errors import InputError
from fusion_core.evaluation.analyses.spoofs import OTHER_ATTACKS, _Samples, fuse_spoofs, measure_spoofs
from fusion_core.evaluation.protocol import split_with_spoofs
from fusion_core.evaluation.tables import Tables
from fusion_core.evaluation.training.auto_training import train_auto
from fusion_core.evaluation.training.defence_training import train_defence
from fusion_core.fusion.defence import divide_systems, hardened
from fusion_core.metrics.rates import eer
from fusion_core.settings import PAPER_SETTINGS, Settings
from tests.evaluation.spoofed import spoofed_trials

TRIALS, DEVELOPMENT = spoofed_trials(1, each=60), spoofed_trials(2, name="d")


def compared(trials=TRIALS, development=DEVELOPMENT):
    tables = Tables.of(trials, development, with_spoofs=True)
    return measure_spoofs(tables.trials, fuse_spoofs(tables, PAPER_SETTINGS), PAPER_SETTINGS)


def fused(rule, *scores):
    return rule.fuse(rule.read(np.array(scores, dtype=float), np.zeros((len(scores), 0))))


@pytest.fixture(scope="module")
def rule():
    return train_auto(Tables.of(DEVELOPMENT, with_spoofs=True).trials, Settings(spoof_share=0.3))


@pytest.fixture(scope="module")
def found():
    return compared()


def test_the_score_is_bayes_rule_for_a_mixture_of_impostors_and_spoofs(rule):
    voice = train_auto(Tables.of(DEVELOPMENT.select(["voice"])).trials, PAPER_SETTINGS)
    for scores in ((5, 5), (2, 6), (6, 2), (1, 1)):
        against_spoofs = rule.defence.detector(np.array(scores))
        others = 0.7 * math.exp(-fused(voice, scores[:1])[0]) + 0.3 * math.exp(-against_spoofs)
        assert fused(rule, scores)[0] == pytest.approx(math.log(1 / others))


def test_no_score_from_one_system_makes_up_for_the_other(rule):
    client, perfect_clone, live_stranger = fused(rule, (5, 5), (1e6, 0), (0, 1e6))
    assert max(perfect_clone, live_stranger) < -2 < 2 < client


def test_a_missing_score_is_no_evidence_of_passing_that_check(rule):
    assert (np.abs(fused(rule, (7, np.nan), (np.nan, 7))) < 2).all()


def test_each_system_gets_the_jobs_that_it_is_good_at():
    noise = np.random.default_rng(0).normal(size=(3, 500, 5))
    # A voice check, a reversed detector, a system for both, and weak ones of each kind.
    impostor, spoof = np.array([[-4, 0, -3, -1, 0], [-1, 4, -3, 0, -1]])
    voice, live = divide_systems(client=noise[0], impostor=noise[1] + impostor, spoof=noise[2] + spoof)
    assert (np.flatnonzero(voice).tolist(), np.flatnonzero(live).tolist()) == ([0, 2, 3], [1, 2, 4])


def test_the_defence_beats_each_system_and_the_simple_rival_and_is_calibrated(found):
    rates = {name: each.rates for name, each in found.results.items()}
    assert min(rates["voice"].sasv_eer, rates["detector"].sasv_eer) > 0.15
    assert rates["auto"].sv_eer < rates["auto_global"].sv_eer
    assert rates["auto_global"].sasv_eer < 0.6 * rates["logistic"].sasv_eer
    assert rates["auto_global"].actual_a_dcf < rates["auto_global"].min_a_dcf + 0.02


def test_each_attack_has_its_own_rates(found):
    result, spoofs = found.results["detector"], TRIALS.spoofs
    assert found.attacks == {"A1": 360, "A2": 360, "A3": 360}
    for attack, rates in result.attacks.items():
        scores = spoofs.scores[spoofs.ids["attack"] == attack, 1]
        assert rates.eer == eer(client=TRIALS.scores[TRIALS.is_client, 1], impostor=scores)
        assert rates.accepted == np.mean(scores >= result.threshold)


def test_new_attacks_are_marked_and_rare_ones_pooled(monkeypatch):
    monkeypatch.setattr("fusion_core.evaluation.analyses.spoofs.MAX_ATTACKS", 2)
    known = DEVELOPMENT.spoofs.take(DEVELOPMENT.spoofs.ids["attack"] == "A1")
    found = compared(development=replace(DEVELOPMENT, spoofs=known))
    assert (list(found.attacks), found.unseen_attacks) == (["A1", "A2", OTHER_ATTACKS], ("A2",))


def test_without_spoofs_to_train_on_nothing_is_called_defended():
    found = compared(development=replace(DEVELOPMENT, spoofs=None))
    assert not found.is_defended
    assert found.results["auto_global"].rates.spf_eer > 0.2
    assert "efended" not in found.results["auto_global"].label


def test_the_order_of_the_spoofs_does_not_matter(found):
    backwards = [
        replace(t, spoofs=t.spoofs.take(np.arange(len(t.spoofs))[::-1])) for t in (TRIALS, DEVELOPMENT)
    ]
    assert compared(*backwards).to_dict() == found.to_dict()


@pytest.mark.parametrize("case", ["users", "no users", "shared development", "a user with spoofs only"])
def test_no_spoof_is_tested_by_a_rule_that_met_it_or_its_user(case):
    trials, development = TRIALS, spoofed_trials(3, users=8) if case == "shared development" else None
    if case == "no users":
        trials = replace(trials, ids={}, spoofs=replace(trials.spoofs, ids={}))
    if case == "a user with spoofs only":
        trials = replace(trials.take(trials.ids["user"] != "u2"), spoofs=trials.spoofs)
    tables = Tables.of(trials, development, with_spoofs=True)
    pooled, folds = tables.trials.pooled(), list(split_with_spoofs(tables))
    assert (sum(served for _, served in folds) == 1).all()
    for training, served in folds:
        assert len(training.spoofs) > len(trials.spoofs) / 3
        assert not np.isin(training.pooled().scores, pooled.scores[served]).any()
        if case != "no users":
            assert not set(training.pooled().ids["user"]) & set(pooled.ids["user"][served])


def test_a_spoof_meets_real_samples_of_the_user_it_claims_to_be():
    trials = Tables.of(TRIALS, with_spoofs=True).trials
    pooled = trials.pooled()
    draw = _Samples(trials, pooled, PAPER_SETTINGS).draw(np.arange(len(pooled)))
    for rows, is_client in ((draw.client, True), (draw.impostor, False)):
        assert (trials.is_client[rows] == is_client).all()
        assert (pooled.ids["user"].codes[rows] == pooled.ids["user"].codes).all()
        assert (rows != np.arange(len(pooled))).all()


@pytest.mark.parametrize("each", [1, 3])
def test_thin_data_get_the_figures_that_they_can_support(each):
    found = compared(spoofed_trials(users=2, each=each), None)
    assert list(found.results) == ["voice", "detector", *["sum", "logistic", "auto_global"] * (each > 1)]


def test_the_detector_expects_harder_attacks_than_it_has_met(rule):
    halfway = (
        DEVELOPMENT.scores[DEVELOPMENT.is_client].mean(axis=0) + DEVELOPMENT.spoofs.scores.mean(axis=0)
    ) / 2
    assert rule.defence.against_spoofs(halfway[None]) < -0.6


def test_training_spoofs_move_up_to_a_quarter_of_the_way_to_the_clients():
    moved = hardened(client=np.full((3, 1), 10.0), spoof=np.full((999, 1), 2.0))
    assert np.quantile(moved, [0, 0.5, 1]) == pytest.approx([2, 3, 4], abs=0.1)


def test_a_detector_that_fails_on_other_users_is_not_trusted():
    trials = spoofed_trials(users=2, each=60)
    # The detector's sign is reversed for one of the two users.
    for table in (trials, trials.spoofs):
        table.scores[:, 1] = np.where(
            table.ids["user"] == "u0", table.scores[:, 1], 4 - table.scores[:, 1] / 2
        )
    assert not train_auto(
        Tables.of(trials, with_spoofs=True).trials, PAPER_SETTINGS
    ).defence.detector.weights.any()


@pytest.mark.parametrize(
    ("change", "message"),
    [({"systems": ("a", "b")}, "different systems"), ({"scores": TRIALS.spoofs.scores * np.nan}, "NaN")],
)
def test_spoofs_that_do_not_fit_their_table_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        compared(replace(TRIALS, spoofs=replace(TRIALS.spoofs, **change)))


def test_a_fusion_has_to_beat_a_reversed_system_put_right(found):
    def reversed_detector(trials):
        return trials and replace(
            trials, scores=trials.scores * [1, -1], spoofs=reversed_detector(trials.spoofs)
        )

    again = compared(reversed_detector(TRIALS), reversed_detector(DEVELOPMENT))
    assert [each.label for each in again.systems if each.is_reversed] == ["detector (sign reversed)"]
    for name in ("detector", "auto_global"):
        assert again.results[name].rates.sasv_eer == pytest.approx(found.results[name].rates.sasv_eer)


def test_detectors_that_miss_held_out_attacks_are_trusted_less():
    trials = spoofed_trials(each=60)
    # Each of two detectors sees one attack and is blind to the other.
    spoofs = trials.spoofs.take(trials.spoofs.ids["attack"] != "A2")
    is_first, rng = np.asarray(spoofs.ids["attack"] == "A1"), np.random.default_rng(0)
    seen = rng.normal(size=(len(spoofs), 2)) - 5 * np.column_stack([is_first, ~is_first])
    trials = replace(trials, scores=rng.normal(size=trials.scores.shape))
    named, unnamed = (
        train_defence(
            replace(trials, spoofs=replace(spoofs, scores=seen, ids=ids)), PAPER_SETTINGS
        ).detector.weights
        for ids in (spoofs.ids, {role: spoofs.ids[role] for role in trials.ids})
    )
    assert (named > 0).all()
    assert (named < 0.8 * unnamed).all()
