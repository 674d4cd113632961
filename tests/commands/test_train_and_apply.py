"""`train` and `apply`, from files to files."""

import gzip
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fusion_core import Fusion, simulate_population
from fusion_core.cli import main
from fusion_core.scores.reading.text import sources

VERSION_1 = Path(__file__).parent / "models-version-1"


def table(**options):
    trials = simulate_population(client_trials=10, impostor_trials=20, **options)
    ids = {
        "user": [name.replace(" ", "") for name in trials.ids["user"]],
        "probe": [f"{n:04}" for n in range(len(trials))],
    }
    labels = np.where(trials.is_client, "client", "impostor")
    return pd.DataFrame(
        ids | {"label": labels, "gmm": trials.scores[:, 0], "svm": trials.scores[:, 1]}
    ).round(4)


TRAINING, LABELLED = table(users=12, seed=1), table(users=5, seed=2, prefix="new")
NEW = LABELLED.drop(columns="label").sample(frac=1, random_state=0, ignore_index=True)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    TRAINING.to_csv(folder / "dev.csv", index=False)
    assert main(["train", str(folder / "dev.csv"), "--out", str(folder / "model.json")]) == 0
    return (folder / "model.json").read_text()


@pytest.fixture(autouse=True)
def fusion(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("model.json").write_text(saved)
    NEW.to_csv("new.csv", index=False)
    return Fusion.load("model.json")


@pytest.fixture
def refusal(capsys):
    def run(words):
        before = {path: path.read_bytes() for path in Path().iterdir()}
        assert main(words.split()) == 2
        assert {path: path.read_bytes() for path in Path().iterdir()} == before
        return capsys.readouterr().err

    return run


def applied(words="new.csv", model="model.json"):
    assert main(["apply", model, *words.split(), "--out", "out.csv"]) == 0
    return pd.read_csv("out.csv", dtype=str, keep_default_na=False).astype({"llr": float})


def kaldi(rows, system, name):
    rows[["user", "probe", system]].to_csv(name, sep=" ", header=False, index=False)


def test_train_says_what_it_chose_and_what_adds_nothing(capsys):
    noise = np.random.default_rng(0).normal(size=len(TRAINING))
    TRAINING.assign(noise=noise, svm=-TRAINING["svm"]).to_csv("dev.csv", index=False)
    assert (
        main(["train", str(Path("dev.csv").resolve()), "--method", "logistic", "--flip", "svm", "--out", "m"])
        == 0
    )
    printed, content = capsys.readouterr().out, json.loads(Path("m").read_text())
    assert "Method: logistic" in printed
    assert "noise adds nothing" in printed
    assert f"{content['contributions']['gmm']['weight']:.2f}" in printed
    assert (content["format_version"], content["systems"]) == (1, ["gmm", "svm", "noise"])
    assert content["trained_on"]["files"] == ["dev.csv"]
    Path("new.csv").write_text("gmm,svm,noise\n1.2,-4.5,0.1\n1.2,4.5,0.1")
    assert applied(model="m")["decision"].tolist() == ["accept", "reject"]


def test_one_row_for_each_row_with_its_cells_unchanged(fusion):
    rows = NEW.assign(note="a, b", llr="old")
    rows.loc[:4, "probe"] = ["007", "-x", "", "1e3", "e\u0301"]
    rows.loc[2, "gmm"] = rows.loc[3, ["gmm", "svm"]] = np.nan
    rows = pd.concat([rows, rows[:2]], ignore_index=True)
    rows.to_csv("new.csv", index=False)
    out = applied("new.csv --client-prior 0.2 --miss-cost 2")
    assert out[["user", "probe", "note"]].equals(rows[["user", "probe", "note"]])
    assert set(out["input llr"]) == {"old"}
    assert out["llr"].tolist() == pytest.approx(fusion.decision_function(rows))
    assert (out["decision"] == np.where(out["llr"] >= np.log(2), "accept", "reject")).all()
    assert out["missing"][:5].tolist() == ["", "", "gmm", "gmm; svm", ""]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: gzip.compress(("My scores\n\n" + text + "\n" * 900).encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace(",", ";").replace(".", ",").encode("utf-16"),
        lambda text: text.replace(",", "  ").replace("\n", "\r").encode(),
    ],
)
def test_small_pieces_give_the_same_file(save, monkeypatch):
    whole = applied()
    Path("new.csv").write_bytes(save(Path("new.csv").read_text()))
    monkeypatch.setattr(sources, "PIECE_BYTES", 701)
    assert len(list(sources.read_pieces("new.csv"))) > 4
    assert applied().equals(whole)


def test_a_late_fault_is_located_and_leaves_the_old_output(refusal, monkeypatch):
    applied()
    monkeypatch.setattr(sources, "PIECE_BYTES", 701)
    Path("new.csv").write_text(NEW.to_csv(index=False) + "ann,1,oops,2\n")
    assert "new.csv, row 152, gmm: 'oops'" in refusal("apply model.json new.csv --out out.csv")


def test_one_file_a_system_is_joined_on_ids_and_no_trial_is_lost(fusion):
    first = pd.concat([NEW[:-3], NEW[:1]])
    kaldi(first, "gmm", "new_gmm.txt")
    kaldi(NEW[2:][::-1], "svm", "new_svm.txt")
    expected = pd.concat([first, NEW[-3:][::-1].assign(gmm=np.nan)])
    expected.loc[[0, 1], "svm"] = np.nan
    out = applied("new_gmm.txt new_svm.txt")
    assert out[["enrolment", "probe"]].to_numpy().tolist() == expected[["user", "probe"]].to_numpy().tolist()
    assert out["llr"].tolist() == pytest.approx(fusion.decision_function(expected))


def test_a_table_with_one_score_a_row():
    whole = applied()
    NEW.melt(["user", "probe"], var_name="system", value_name="score").to_csv("new.csv", index=False)
    assert applied().equals(whole)


def test_personal_samples_serve_their_users_in_every_layout(fusion, capsys):
    samples = LABELLED[:40]
    samples.to_csv("own.csv", index=False)
    fusion.adapt(samples, samples["label"], samples["user"])
    out = applied("new.csv --personal own.csv")
    assert "samples added: 40" in capsys.readouterr().out
    assert out["llr"].tolist() == pytest.approx(fusion.decision_function(NEW, NEW["user"]))
    assert (out["rule"] == np.where(NEW["user"] < "new3", "personal", "global")).all()
    for system in ("gmm", "svm"):
        kaldi(NEW.assign(user="corpus/" + NEW["user"] + "/1.wav"), system, system)
        kaldi(samples, system, f"own-{system}")
    kaldi(samples[::-1], "label", "key")
    assert applied("gmm svm --personal own-gmm own-svm key")["llr"].tolist() == pytest.approx(
        out["llr"].tolist()
    )


def test_quality_is_found_however_it_is_spelled():
    noise = np.random.default_rng(0).normal(size=len(TRAINING))
    rows = TRAINING.assign(snr_db=noise, gmm=TRAINING["gmm"] + 2 * noise)
    rows.to_csv("dev.csv", index=False)
    assert main(["train", "dev.csv", "--out", "model.json"]) == 0
    rows.rename(columns={"snr_db": "SNR dB", "gmm": "GMM"}).to_csv("new.csv", index=False)
    fusion = Fusion.load("model.json")
    assert applied()["llr"].tolist() == pytest.approx(fusion.decision_function(rows))
    assert not np.allclose(fusion.decision_function(rows), fusion.decision_function(rows[["gmm", "svm"]]))


def test_a_matrix_gives_a_row_for_each_cell():
    model = Fusion("logistic").fit(TRAINING[["gmm"]], TRAINING["label"])
    model.save("model.json")
    Path("new.csv").write_text(",ann,bob\nann,2.5,0.1\nbob,-0.3,3.5\n")
    out = applied()
    assert out.iloc[:, :2].to_numpy().tolist() == [[a, b] for b in ("ann", "bob") for a in ("ann", "bob")]
    assert out["llr"].tolist() == pytest.approx(model.decision_function([[2.5], [-0.3], [0.1], [3.5]]))


def test_a_missing_system_is_named_and_can_be_paired(refusal):
    whole = applied()
    NEW.rename(columns={"svm": "other"}).to_csv("new.csv", index=False)
    message = refusal("apply model.json new.csv --out out.csv")
    assert "needs the system svm" in message
    assert "--pair other=svm" in message
    assert applied("new.csv --pair other=svm").equals(whole)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:500], "not complete JSON"),
        (lambda text: "[]", "not a Fusion Lab model"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "newer"),
        (lambda text: text.replace('"personal_weight": ', '"personal_weight": -'), "damaged"),
        (lambda text: text.replace('"rule"', '"rool"'), "damaged"),
    ],
)
def test_a_bad_model(change, message, saved, refusal):
    Path("model.json").write_text(change(saved))
    assert message in refusal("apply model.json new.csv --out out.csv")


@pytest.mark.parametrize("method", ["auto", "best_adapted", "learned", "logistic", "user_normalised"])
def test_models_of_version_1_give_what_they_gave(method):
    expected = json.loads((VERSION_1 / "expected.json").read_text())
    fusion = Fusion.load(VERSION_1 / f"{method}.json")
    llr = fusion.decision_function([[2, 2], [2, 2], [np.nan, 1]], users=["ann", "bob", "ann"])
    assert llr.tolist() == pytest.approx(expected[method], abs=1e-4)


def test_a_model_may_be_laid_out_afresh(saved):
    whole = applied()
    Path("model.json").write_text(json.dumps(json.loads(saved), sort_keys=True).replace("1.0,", "1,"))
    assert applied().equals(whole)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("apply model.json new.csv --out new.csv", "already used"),
        ("apply model.json new.csv --out ./model.json", "already used"),
        ("apply model.json x.csv --personal new.csv --out new.csv", "already used"),
        ("apply model.json new.csv --personal new.csv --out o", "its user and its label"),
        ("apply model.json new.csv --client-prior 5 --out o", "client prior"),
        ("apply model.json new.csv --columns x=score --out o", "none of the files"),
        ("apply model.json absent.csv --out o", "cannot be opened"),
        ("train new.csv --out new.csv", "already used"),
        ("train new.csv --out o", "Add the key"),
    ],
)
def test_refusals_change_no_file(words, message, refusal):
    assert message in refusal(words)
