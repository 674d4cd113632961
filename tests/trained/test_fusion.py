"""`Fusion`: against `evaluate`, against the true likelihood ratio, and as a scikit-learn classifier."""

from copy import copy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from fusion_core import Fusion, InputError, Settings, detection_costs, eer, simulate_population
from fusion_core.evaluation.draws import Draw
from fusion_core.evaluation.methods import METHODS, Method
from fusion_core.evaluation.protocol import Block, Training
from fusion_core.evaluation.tables import Tables
from fusion_core.trained.training import train_model

TRAINING = simulate_population(users=15, client_trials=10, impostor_trials=20, systems=3, seed=1)
NEW = simulate_population(users=40, client_trials=10, impostor_trials=20, systems=3, seed=2, prefix="new")
USERS = np.asarray(NEW.ids["user"])
IS_SAMPLE = np.isin(np.arange(len(NEW)) % 30, [*range(4), *range(10, 19)])


def frame(trials):
    return pd.DataFrame(trials.scores, columns=list(trials.systems))


def costs(llr, is_client):
    return detection_costs(client=llr[is_client], impostor=llr[~is_client])


@pytest.fixture(scope="module")
def auto():
    return Fusion().fit(frame(TRAINING), TRAINING.is_client, users=TRAINING.ids["user"])


@pytest.fixture
def fusion(auto):
    return copy(auto)


@pytest.mark.filterwarnings("ignore:invalid value encountered in cast")
def test_the_checks_of_scikit_learn():
    check_estimator(Fusion(), on_skip=None)


def test_in_a_pipeline_under_group_folds():
    pipeline, users = make_pipeline(StandardScaler(), Fusion("logistic")), np.asarray(TRAINING.ids["user"])
    options = {"cv": GroupKFold(3), "groups": users, "params": {"fusion__users": users}, "scoring": "roc_auc"}
    assert cross_val_score(pipeline, frame(TRAINING), TRAINING.is_client, **options).min() > 0.97


@pytest.mark.parametrize("method", METHODS)
def test_each_method_is_the_rule_that_evaluate_measures_also_after_saving(method, tmp_path):
    fusion, own = Fusion(method).fit(TRAINING), NEW.take(np.arange(30))
    fit = METHODS[METHODS[method].enrolment_for or method].fit
    rule, draw = fit(Training(Tables.of(TRAINING).trials, None, Settings())), None
    calibration = fusion.model_.calibration
    if METHODS[method].personal or METHODS[method].needs_enrolment:
        fusion.adapt(NEW.take(IS_SAMPLE))
        calibration = fusion.model_.personal_calibration
        draw = Draw(np.arange(4)[:, None, None], np.arange(10, 19)[:, None, None])
    measured = np.ravel(rule(Block(own, np.arange(30), draw)))
    assert fusion.decision_function(own) == pytest.approx(calibration(measured), abs=2e-3)
    fusion.save(tmp_path / "model.json")
    assert Fusion.load(tmp_path / "model.json").apply(NEW).equals(fusion.apply(NEW))


def test_an_added_method_trains_but_is_not_saved(monkeypatch, tmp_path):
    monkeypatch.setitem(METHODS, "highest", Method("Highest", "", lambda _: lambda b: b.scores.max(axis=-1)))
    fusion = Fusion("highest").fit(TRAINING)
    assert fusion.score(NEW.scores, NEW.is_client) > 0.8
    with pytest.raises(InputError, match="cannot be saved"):
        fusion.save(tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("method", ["global", "logistic", "auto"])
def test_the_output_is_the_true_likelihood_ratio_with_or_without_a_system(method):
    training = simulate_population(difference=0, users=100, systems=3, seed=3)
    fusion, gaps = Fusion(method).fit(training), np.linspace(2.4, 1.8, 3)
    for present in ([1, 1, 1], [0, 1, 1], [1, 0, 0]):
        truth = (NEW.scores - gaps / 2) @ (gaps * present)
        llr = fusion.decision_function(np.where(present, NEW.scores, np.nan))
        assert np.abs(llr - truth)[np.abs(truth) < 4].mean() < 0.45, present


def test_the_calibration_is_learned_out_of_fold(monkeypatch):
    def memorise(training):
        clients = training.trials.scores[training.trials.is_client, 0]
        return lambda block: 10.0 * np.isin(block.scores[:, 0], clients) - 5

    monkeypatch.setitem(METHODS, "memory", Method("Memory", "", memorise))
    fusion = Fusion("memory").fit(TRAINING)
    assert fusion.model_.cross_validated["global"].eer == 0.5
    assert np.abs(fusion.decision_function(NEW)).max() < 0.2


def test_local_fusion_has_a_calibration_of_its_own():
    fusion, tested = Fusion("local").fit(TRAINING).adapt(NEW.take(IS_SAMPLE)), NEW.take(~IS_SAMPLE)
    found = costs(fusion.decision_function(tested), tested.is_client)
    assert found.cllr < found.min_cllr + 0.05
    fusion.adapt(NEW.scores[:2], [True, True], users="thin")
    assert fusion.apply(NEW.scores[:1], users="thin")["rule"][0] == "global"


def test_samples_come_one_user_at_a_time_and_change_nobody_else(fusion, auto):
    before, together = fusion.apply(frame(NEW), USERS), copy(auto)
    some = IS_SAMPLE & (np.arange(len(NEW)) % 7 > 0) & (USERS < "new 30")
    together.adapt(NEW.take(some))
    for user in np.unique(USERS[some])[::-1]:
        for rows in (some & (user == USERS) & side for side in (NEW.is_client, ~NEW.is_client, True)):
            fusion.adapt(frame(NEW)[rows], NEW.is_client[rows], users=user)
    after, known = fusion.apply(frame(NEW), USERS), USERS < "new 30"
    assert after["llr"].tolist() == pytest.approx(together.decision_function(NEW), abs=1e-4)
    assert (after["rule"] == np.where(known, "personal", "global")).all()
    assert after["llr"][~known].tolist() == pytest.approx(before["llr"][~known].tolist())
    tested = known & ~IS_SAMPLE
    old, new = (costs(each["llr"].to_numpy()[tested], NEW.is_client[tested]).cllr for each in (before, after))
    assert new < 0.8 * old


def test_users_are_text(fusion):
    fusion.adapt(NEW.scores[:30], NEW.is_client[:30], users=7)
    rules = fusion.apply(NEW.scores[:4], users=pd.Series([7.0, "7", "007", None]))["rule"]
    assert rules.tolist() == ["personal", "personal", "global", "global"]


def test_systems_are_matched_by_name(auto):
    shuffled = frame(NEW).iloc[:, ::-1].assign(note="text")
    assert np.array_equal(auto.decision_function(shuffled), auto.decision_function(NEW.scores))
    with pytest.raises(InputError, match="needs the system System 2"):
        auto.predict(shuffled.drop(columns="System 2"))


def test_missing_scores_are_marked_and_no_evidence_is_never_accepted(fusion):
    found = fusion.set_params(client_prior=0.99).apply([[3, np.nan, 3], [np.nan] * 3, [np.inf, 3, 3]])
    assert found["missing"].tolist() == ["System 2", "System 1; System 2; System 3", ""]
    assert found["decision"].tolist() == ["accept", "reject", "accept"]
    assert found["llr"][1] == 0


def test_decisions_follow_the_prior_and_the_costs(fusion):
    fusion.set_params(client_prior=0.2, miss_cost=2, false_accept_cost=10)
    assert np.array_equal(fusion.predict(NEW), fusion.decision_function(NEW) >= np.log(20))


@pytest.mark.parametrize(
    "words", [("impostor", "client"), ("nontarget", "target"), ("spoof", "bonafide"), (-1, 1)]
)
def test_a_higher_score_means_client_whatever_the_labels_are_called(words):
    fusion = Fusion("logistic").fit(TRAINING.scores, np.take(words, TRAINING.is_client))
    assert fusion.predict([[0, 0, 0], [3, 3, 3]]).tolist() == list(words)
    assert fusion.decision_function([[3, 3, 3]]) > 5


def test_what_adds_nothing():
    table, rng = frame(NEW), np.random.default_rng(0)
    table = table.assign(noise=rng.normal(size=len(NEW)), flat=1.0, same=table["System 1"])
    table["twin"] = table["System 2"] + rng.normal(0, 0.01, len(NEW))
    model = Fusion("logistic").fit(table, NEW.is_client, USERS).model_
    idle = {name for name, each in model.contributions.items() if each.adds_nothing}
    assert idle in ({"noise", "twin"}, {"noise", "System 2"})
    assert set(model.left_out) == {"flat", "same"}
    assert abs(model.contributions["noise"].weight) < model.contributions["System 1"].weight / 5


def test_quality_is_used_and_may_be_absent():
    rng = np.random.default_rng(0)
    noise = rng.normal(size=len(NEW))
    scores = NEW.scores + 2 * noise[:, None]
    fusion = Fusion().fit(scores, NEW.is_client, USERS, quality={"snr": noise})
    told, untold = (fusion.decision_function(scores, quality=each) for each in ({"snr": noise}, None))
    assert costs(told, NEW.is_client).cllr < costs(untold, NEW.is_client).cllr / 2


def test_enrolment_scores_calibrate_the_model_and_become_its_samples():
    model = train_model(NEW.take(~IS_SAMPLE), method="enrolment", enrolment=NEW.take(IS_SAMPLE))
    assert len(model.samples) == 40
    assert model.cross_validated["personal"].cllr < model.cross_validated["global"].cllr


def test_spoofs_are_defended_against_by_default(tmp_path):
    rng = np.random.default_rng(0)
    labels = np.tile(["client", "impostor", "spoof"], 600)
    table = pd.DataFrame({"voice": 5.0 * (labels != "impostor"), "live": 5.0 * (labels != "spoof")})
    table += rng.normal(size=table.shape)
    fusion = Fusion().fit(table[:900], labels[:900], np.arange(900) // 90)
    fusion.adapt(table[:90], labels[:90], "ann").save(tmp_path / "model.json")
    fusion = Fusion.load(tmp_path / "model.json")
    for users in (None, "ann"):
        llr = fusion.decision_function(table[900:], users)
        assert max(eer(client=llr[::3], impostor=llr[other::3]) for other in (1, 2)) < 0.03
    assert not any(each.adds_nothing for each in fusion.model_.contributions.values())
    assert "It defends" in fusion.describe()
    assert "does not defend" in Fusion("logistic").fit(table, labels).describe()


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda: Fusion("best").fit(TRAINING), "no method named 'best'"),
        (lambda: Fusion(client_prior=5).fit(TRAINING), "client prior"),
        (lambda: Fusion().fit(NEW.scores, NEW.is_client, USERS[:5]), "5 users for 1,200 trials"),
        (lambda: Fusion().fit(NEW.scores, np.ones(len(NEW))), "one class"),
        (lambda: Fusion("sum").fit(TRAINING).adapt(NEW), "takes no personal samples"),
        (lambda: Fusion("adapted").fit(replace(TRAINING, ids={})).adapt(NEW), "no training user"),
        (lambda: Fusion("adapted").fit(TRAINING).adapt(NEW.scores, NEW.is_client), "need a user"),
    ],
)
def test_refusals(work, message):
    with pytest.raises(InputError, match=message):
        work()
