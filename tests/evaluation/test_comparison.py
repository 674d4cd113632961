"""`evaluate` on sound, thin and awkward tables."""

import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fusion_core import InputError, Trials
from fusion_core.assessment import evaluate
from fusion_core.evaluation.methods import METHODS
from fusion_core.reporting.wording.remarks import describe_gain
from fusion_core.reporting.wording.scoreboard import scoreboard
from fusion_core.scores.reading.reader import read_scores
from fusion_core.scores.simulated import simulate_population
from fusion_core.scores.writer import write_scores
from fusion_core.settings import Settings

pytestmark = pytest.mark.filterwarnings("error")

TRIALS = simulate_population(users=40, difference=0.6)
PLAIN = evaluate(TRIALS)
RATES = PLAIN.to_dict()["eer"]


def rates(trials, **options):
    return evaluate(trials, **options).to_dict()["eer"]


def notes(evaluation):
    return " ".join(evaluation.notes)


def with_system(name, scores):
    return replace(TRIALS, systems=(*TRIALS.systems, name), scores=np.column_stack([TRIALS.scores, scores]))


def test_every_method_is_measured_and_the_conclusion_names_the_best():
    assert set(RATES) == {*TRIALS.systems, *METHODS} - {"enrolment", "enrolment_learned"}
    assert len(PLAIN.comparisons) == 1
    assert RATES["learned"] < RATES["adapted"] < min(RATES["global"], RATES["local"])
    best = min(RATES, key=RATES.get)
    assert f"{RATES[best]:.2%}, for {METHODS[best].label.lower()}" in PLAIN.conclusion
    assert f"{RATES[best] / RATES['System 1']:.2f} times the errors" in PLAIN.conclusion
    assert "significantly better" in PLAIN.conclusion
    assert PLAIN.learned_relevance["System 1"]["client"] == pytest.approx(0.4 / 0.6, rel=0.5)


def test_a_chance_difference_is_within_noise():
    twin = TRIALS.scores[:, 0] + np.random.default_rng(0).normal(0, 0.05, len(TRIALS))
    assert (
        "no significant difference"
        in evaluate(
            with_system("twin", twin).select(["System 1", "twin"]), settings=Settings(client_samples=99)
        ).conclusion
    )


def test_rates_are_fractions_in_json_and_percentages_in_text():
    headings, rows = scoreboard(PLAIN.main)
    assert 0.05 < RATES["System 1"] < 0.2
    assert rows[0][headings.index("EER")] == f"{100 * RATES['System 1']:.2f}%"


@pytest.mark.parametrize("ids", [TRIALS.ids, {}], ids=["users", "no users"])
def test_row_order_changes_nothing_even_with_ties(ids):
    tied = replace(TRIALS, scores=TRIALS.scores.round(), ids=ids)
    shuffled = tied.take(np.random.default_rng(0).permutation(len(tied)))
    reordered = {name: ids.reorder_categories(ids.categories[::-1]) for name, ids in shuffled.ids.items()}
    assert evaluate(replace(shuffled, ids=reordered)).to_dict() == evaluate(tied).to_dict()


@pytest.mark.parametrize(("scale", "offset"), [(1e9, 0), (1e-9, 0), (1, 1e9), (1e300, 0), (1e-300, 0)])
def test_the_unit_of_the_scores_changes_no_rate(scale, offset):
    assert rates(replace(TRIALS, scores=TRIALS.scores * scale + offset)) == pytest.approx(RATES, abs=1e-9)


@pytest.mark.parametrize(
    ("scores", "rate", "reason"),
    [
        (np.full(len(TRIALS), 0.1), 0.5, "same score"),
        (TRIALS.scores[:, 0], RATES["System 1"], "copy of System 1"),
    ],
)
def test_a_constant_or_duplicated_system_leaves_the_fusion_alone(scores, rate, reason):
    evaluation = evaluate(with_system("extra", scores))
    assert evaluation.to_dict()["eer"] == RATES | {"extra": rate}
    assert reason in notes(evaluation)


def test_a_reversed_sign_is_reported_and_not_flipped():
    evaluation = evaluate(replace(TRIALS, scores=TRIALS.scores * [1, -1]))
    result = evaluation.main.results["System 2"]
    assert result.eer.value == pytest.approx(1 - RATES["System 2"])
    assert result.costs.hull_eer <= 0.5
    assert "EER over 50% (System 2)" in notes(evaluation)
    assert "over 50%" not in notes(PLAIN)


@pytest.mark.parametrize("gap", [1, 100], ids=["some errors", "none"])
def test_no_gain_is_claimed_over_a_reversed_system(gap):
    rng, is_client = np.random.default_rng(0), np.arange(2000) % 2 == 0
    distances = rng.normal(size=(2000, 2)) - is_client[:, None] * [3 * gap, 0.1]
    evaluation = evaluate(Trials(("good", "poor"), distances, is_client))
    best = evaluation.main.best_system
    assert best.name == "good"
    assert best.eer.value == pytest.approx(1 - evaluation.main.results["good"].eer.value)
    assert "good (sign reversed)" in evaluation.conclusion
    assert "significantly better" not in evaluation.conclusion
    assert all(gain.ratio.high >= 1 for gain in evaluation.main.gains if gain.baseline is best)


def test_a_gain_says_when_one_side_knows_more_and_a_rival_with_the_same_samples_follows():
    gains = {(gain.result.name, gain.baseline.name): gain for gain in PLAIN.main.gains}
    for pair in (("adapted", "global"), ("learned", "System 1")):
        assert "with personal samples that its rival lacks" in describe_gain(gains[pair])
        assert not gains[pair].figures()["same_knowledge"]
    for pair in (("adapted", "best_adapted"), ("global", "System 1")):
        assert "lacks" not in describe_gain(gains[pair])
    assert (
        f"same samples, best system adapted alone (r = 1) at {RATES['best_adapted']:.2%}" in PLAIN.conclusion
    )


def test_separated_classes_have_no_errors_and_too_few_to_trust():
    evaluation = evaluate(replace(TRIALS, scores=TRIALS.scores + 100 * TRIALS.is_client[:, None]))
    assert set(evaluation.to_dict()["eer"].values()) == {0}
    assert "Too few errors" in notes(evaluation)
    assert "Not calibrated log-likelihood ratios (System 1; System 2" in notes(evaluation)


def test_systems_named_as_methods_do_not_collide():
    found = rates(replace(TRIALS, systems=("global", "global (system)")))
    assert found["global"] == RATES["global"]
    assert (found["global (system) (system)"], found["global (system)"]) == (
        RATES["System 1"],
        RATES["System 2"],
    )


def test_a_user_with_one_trial_is_never_compared_across_different_trials():
    evaluation = evaluate(TRIALS.take(np.arange(59, len(TRIALS))))
    everyone, usable = evaluation.comparisons
    assert (everyone.users, usable.users) == (40, 39)
    assert "adapted" not in everyone.results
    assert {"System 1", "global", "adapted"} < usable.results.keys()
    assert evaluation.to_dict()["measured_on"]["adapted"] == usable.title
    assert "2,340 of the 2,341 trials" in notes(evaluation)


@pytest.mark.parametrize(
    ("trials", "need"),
    [
        (replace(TRIALS, ids={}), "need a user column"),
        (simulate_population(client_trials=1), "needs 5 client and 10 impostor trials"),
    ],
)
def test_thin_data_get_what_they_can_support(trials, need):
    evaluation = evaluate(trials)
    assert list(evaluation.main.results) == ["System 1", "System 2", "global", "sum", "logistic", "auto"]
    assert need in notes(evaluation)


def test_a_system_without_development_scores_is_measured_but_not_fused():
    development = simulate_population(seed=1, prefix="other")
    evaluation = evaluate(with_system("new", TRIALS.scores.sum(axis=1)), development=development)
    assert rates(TRIALS, development=development).items() < evaluation.to_dict()["eer"].items()
    assert "new has no development scores" in notes(evaluation)


def test_enrolment_scores_adapt_their_own_user():
    is_enrolment = np.arange(len(TRIALS)) % 3 == 0
    trials, enrolment = TRIALS.take(~is_enrolment), TRIALS.take(is_enrolment)
    found = rates(trials, enrolment=enrolment)
    assert max(found["enrolment"], found["enrolment_learned"]) < 0.7 * found["global"]
    strangers = evaluate(trials, enrolment=simulate_population(prefix="stranger"))
    assert strangers.main.results["enrolment"].eer.value == found["global"]
    assert "No enrolment scores for 40" in notes(strangers)


def test_enrolment_scores_that_are_also_trials_are_refused():
    trials = replace(TRIALS, ids={**TRIALS.ids, "probe": pd.Categorical(np.arange(len(TRIALS)))})
    enrolment = trials.take(np.arange(30))
    with pytest.raises(InputError, match="30 of the enrolment scores are also among the trials"):
        evaluate(trials, enrolment=enrolment)
    assert "enrolment" in rates(trials, enrolment=replace(enrolment, scores=enrolment.scores + 0.1))


def test_fused_scores_read_back_with_the_same_rates():
    table = read_scores(io.BytesIO(write_scores(next(PLAIN.main.fused.tables())))).trials
    assert len(table) == 5 * len(TRIALS)
    found = rates(table)
    assert [found[f"{name} (system)"] for name in table.systems] == [RATES[name] for name in table.systems]


@pytest.mark.parametrize(
    ("trials", "cause"),
    [
        (TRIALS.take(TRIALS.is_client), "no impostor trial"),
        (TRIALS.take(~TRIALS.is_client), "no client trial"),
        (with_system("broken", np.full(len(TRIALS), np.nan)), "NaN or infinite"),
        (with_system("broken", np.full(len(TRIALS), np.inf)), "NaN or infinite"),
        (TRIALS.select([]), "No system"),
    ],
)
def test_tables_without_an_answer_are_refused(trials, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(trials)


values = st.sampled_from([0.0, 1.0, 1e-300, -1e300]) | st.floats(-5, 5)


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans(), values, values), max_size=60), st.integers(0, 2))
def test_any_small_table_gives_rates_and_strict_json(rows, samples):
    users, labels, *scores = zip((0, True, 0.0, 0.0), (0, False, 0.0, 0.0), *rows, strict=True)
    trials = Trials(("a", "b"), np.column_stack(scores), np.array(labels), {"user": pd.Categorical(users)})
    settings = Settings(client_samples=samples, impostor_samples=samples, relevance=np.inf if samples else 0)
    evaluation = evaluate(trials, enrolment=trials, settings=settings)
    summary = json.loads(json.dumps(evaluation.to_dict(), allow_nan=False))
    assert all(0 <= rate <= 1 for rate in summary["eer"].values())
    assert len(scoreboard(evaluation.main)[1]) == len(evaluation.main.results)
