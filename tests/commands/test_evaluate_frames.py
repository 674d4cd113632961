"""Tables of frame scores, from the file to the comparison."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from fusion_core import Settings, eer, fuse_utterances, read_scores
from fusion_core.cli import main
from fusion_core.evaluation.analyses.utterances import compare_utterance_fusions
from fusion_core.scores.reading.frames import read_frame_tables

METHODS = ("equal", "zero-sum", "sorted")


def simulated(trials=60, *, counts=(2, 4, 3, 1), offset=0.0):
    rng, rows = np.random.default_rng(0), []
    for trial in range(trials):
        label, user = ("client", "impostor")[trial // 6 % 2], trial % 6
        for utterance in range(counts[trial % len(counts)]):
            scores = rng.normal(0.5 * (label == "client") + offset * user, 1, rng.integers(4, 9)).round(4)
            rows += [
                (f"s{user}", f"t{trial}", f"u{utterance + 8}", at, label, s) for at, s in enumerate(scores)
            ]
    return pd.DataFrame(rows, columns=["user", "trial", "utterance", "frame", "label", "score"])


TABLE = simulated()
KEY = TABLE[["trial", "label"]].drop_duplicates()


def studied(table, development=None, enrolment=None):
    files = (
        [] if t is None else [io.BytesIO(t.to_csv(index=False).encode())]
        for t in (table, development, enrolment)
    )
    return compare_utterance_fusions(read_frame_tables(*files), Settings())


def by_trial(study):
    trials = study.comparison.fused.trials
    return pd.DataFrame(trials.scores, list(trials.ids["probe"]), trials.systems).sort_index()


def by_hand(table, prior_of):
    scores = {}
    for trial, rows in table.groupby("trial"):
        streams = [each["score"].to_numpy() for _, each in rows.groupby("utterance", sort=False)]
        if len(streams) % 2:
            streams = np.array_split(rows["score"].to_numpy(), 2)
        means = prior_of(rows["user"].iloc[0])
        prior = {"prior_score": np.mean(means), "prior_variance": np.var(means)}
        scores[trial] = [fuse_utterances(streams, method=method, **prior).score for method in METHODS]
    return pd.DataFrame.from_dict(scores, "index", columns=METHODS).sort_index()


def means(table):
    return table.groupby(["trial", "utterance"])["score"].mean().to_numpy()


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def evaluate(words, code=0, **files):
        for name, table in files.items():
            (tmp_path / name).write_text(table if isinstance(table, str) else table.to_csv(index=False))
        assert main(["evaluate", *words.split()]) == code
        return capsys.readouterr()[bool(code)]

    return evaluate


def test_scores_are_the_papers_with_odd_counts_cut_in_two():
    study = studied(TABLE)
    assert np.allclose(by_trial(study)[list(METHODS)], by_hand(TABLE, lambda _: means(TABLE)))
    assert study.recut == 30
    assert np.allclose(by_trial(study)["mean"], TABLE.groupby("trial")["score"].mean())


def test_no_label_and_no_order_of_rows_reaches_a_score():
    other = TABLE.assign(label=np.where(TABLE["trial"].str[1:].astype(int) % 5, "client", "impostor"))
    assert by_trial(studied(other.sample(frac=1, random_state=0))).equals(by_trial(studied(TABLE)))


def test_development_frames_give_the_prior():
    others = simulated(12, offset=1).drop(columns="label")
    assert np.allclose(
        by_trial(studied(TABLE, others))[list(METHODS)], by_hand(TABLE, lambda _: means(others))
    )


def test_a_personal_prior_goes_to_the_rival_too(run):
    table, enrolment = simulated(600, counts=[2], offset=0.3), simulated(120, offset=0.3)
    own = {user: means(rows) for user, rows in enrolment.groupby("user")}
    enrolment = enrolment.assign(utterance=enrolment["trial"] + enrolment["utterance"])[
        ["user", "utterance", "score"]
    ]
    found = by_trial(studied(table, enrolment=enrolment))
    assert np.allclose(found[list(METHODS)], by_hand(table, own.get))
    priors = table.assign(
        prior=table["user"].map(lambda user: own[user].mean()),
        prior_variance=table["user"].map(lambda user: own[user].var()),
    )
    assert np.allclose(by_trial(studied(priors)), found)
    assert np.allclose(found["less_prior"], found["equal"] - priors.groupby("trial")["prior"].first())
    spread = np.sqrt(priors.groupby("trial")["prior_variance"].first())
    assert np.allclose(found["normalised"], found["less_prior"] / spread)
    text = run("f --enrol e", f=table, e=enrolment)
    assert text.startswith(
        ("Recommendation: Use equal weight less", "Recommendation: Use equal weight, norm")
    )
    assert "with each user's prior that its rival lacks" in text


def test_users_who_lack_a_prior_of_their_own_share_the_pooled_one():
    enrolment = TABLE[TABLE["trial"] == "t1"]
    study = studied(TABLE, enrolment=enrolment[["user", "utterance", "score"]])
    expected = by_hand(TABLE, lambda user: means(enrolment if user == "s1" else TABLE))
    assert np.allclose(by_trial(study)[list(METHODS)], expected)
    assert (study.prior.source, study.prior.lacking) == ("enrolment", 50)


def test_a_variance_alone_is_a_personal_prior():
    study = studied(TABLE.assign(prior_variance=np.where(TABLE["user"] == "s1", 2, np.nan)))
    assert (study.prior.source, study.prior.is_personal) == ("columns", True)
    assert "normalised" in study.rivals


def test_the_command_gives_the_rates_the_scores_and_a_report(run, tmp_path):
    found = json.loads(run("f --json --fused out.csv --report out.html", f=TABLE))
    scores, labels = by_hand(TABLE, lambda _: means(TABLE))["sorted"], KEY.set_index("trial")["label"]
    rate = eer(client=scores[labels == "client"], impostor=scores[labels == "impostor"])
    assert found["eer"]["sorted"] == pytest.approx(rate)
    gain = found["comparisons"][0]["gains"][0]
    assert (gain["name"], gain["baseline"], gain["same_knowledge"]) == ("sorted", "equal", True)
    assert gain["ratio_low"] <= gain["ratio"] == pytest.approx(rate / found["eer"]["equal"])
    assert read_scores(tmp_path / "out.csv").trials.systems[:3] == METHODS
    assert f"{rate:.2%} with sorted fusion" in (tmp_path / "out.html").read_text()


@pytest.mark.parametrize(
    "key", [KEY, KEY[::-1].to_csv(index=False, header=False, sep=" ")], ids=["header", "bare"]
)
@pytest.mark.parametrize("words", ["f --key k", "k f"])
def test_labels_can_come_from_a_key(run, key, words):
    found = json.loads(run(f"{words} --json", f=TABLE[["trial", "utterance", "score"]], k=key))
    assert found["eer"] == json.loads(run("f --json", f=TABLE))["eer"]


def test_a_label_may_stand_in_a_trials_first_row_only():
    sparse = TABLE.assign(label=TABLE["label"].mask(TABLE.duplicated("trial")))
    assert by_trial(studied(sparse)).equals(by_trial(studied(TABLE)))


def test_what_cannot_be_used_is_counted(run):
    table = TABLE.assign(
        label=TABLE["label"].mask(TABLE["trial"] == "t0", "spoof").mask(TABLE["trial"] == "t1")
    )
    table.loc[len(table) - 1, "score"] = np.nan
    text = run("f", f=pd.concat([table, table[40:42]]))
    for reason in (
        "1 rows with no score",
        "2 repeated rows",
        "rows of spoof",
        "rows of trials with no label",
    ):
        assert reason in text
    assert "28 client, 30 impostor" in text


def test_one_score_an_utterance_is_fused_but_a_table_of_whole_trials_is_not(run):
    segments = TABLE[TABLE["frame"] == 0].drop(columns="frame")
    text = run("f", f=segments.assign(utterance=range(len(segments))))
    # Fifteen trials have three scores, and lose one each. A lone score is kept.
    assert "made equally long: 15." in text
    for trial in (range(len(segments)), "first"):
        whole = segments.assign(trial=trial, utterance=range(len(segments)))
        assert "logistic" in json.loads(run("f --json", f=whole))["eer"]
    key = whole[["user", "utterance", "label"]]
    assert "logistic" in json.loads(run("f k --json", f=whole.drop(columns="label"), k=key))["eer"]


@pytest.mark.parametrize(
    ("words", "table", "cause"),
    [
        ("f", TABLE.drop(columns="label"), "Add a label column, or a key"),
        ("f", TABLE.assign(label=["impostor", *TABLE["label"][1:]]), "rows 2 and 3: one trial has two"),
        ("f", TABLE.assign(frame=[1, *TABLE["frame"][1:]]), "rows 2 and 3: one frame has two scores"),
        ("f", TABLE.assign(score=["x", *TABLE["score"][1:]]), "row 2, score: 'x' is not a number"),
        ("f", TABLE.assign(score=[np.inf, *TABLE["score"][1:]]), "row 2, score: the number is infinite"),
        ("f", TABLE.assign(score=0.5), "the same mean score"),
        ("f", TABLE.assign(label="client"), "no impostor trial"),
        ("f", TABLE.assign(prior_variance=0), "not above zero"),
        ("f", TABLE.rename(columns={"score": "a"}).assign(b=0.5), "Head the one to fuse 'score'"),
        ("f f", TABLE, "development scores"),
        ("f --enrol k", TABLE, "the columns user, utterance and score"),
        ("f --det d.pdf", TABLE, "--det does not apply"),
        (
            "f k",
            TABLE.drop(columns="label").assign(trial="x" + TABLE["trial"]),
            "only rows of trials with no",
        ),
        ("f k", TABLE.assign(label="client"), "different labels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(run, words, table, cause):
    assert cause in run(words, 2, f=table, k=KEY)
