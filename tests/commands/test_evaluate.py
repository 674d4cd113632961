import json
from dataclasses import replace

import pytest

from fusion_core.assessment import evaluate
from fusion_core.cli import main
from fusion_core.scores.reading.reader import read_scores
from fusion_core.scores.simulated import simulate_study
from fusion_core.scores.writer import save_scores
from fusion_core.settings import Settings

TRIALS, DEVELOPMENT = simulate_study()
RATES = evaluate(TRIALS, development=DEVELOPMENT).to_dict()["eer"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_scores(TRIALS, tmp_path / "eval.csv")
    save_scores(DEVELOPMENT, tmp_path / "dev.csv")
    return tmp_path


@pytest.fixture
def summary(capsys):
    def run(*words):
        assert main(["evaluate", *map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_json_gives_the_cores_figures(summary):
    found = summary("eval.csv", "--dev", "dev.csv", "--relevance", "4", "--seed", "3")
    expected = evaluate(TRIALS, development=DEVELOPMENT, settings=Settings(relevance=4, seed=3))
    assert found["trials"] == {"client": 1200, "impostor": 2400}
    assert found["eer"] == expected.to_dict()["eer"]


def test_the_text_opens_with_the_recommendation_and_files_are_written(capsys, folder):
    assert (
        main(["evaluate", "eval.csv", "--dev", "dev.csv", "--fused", "fused.csv", "--report", "report.html"])
        == 0
    )
    lines = capsys.readouterr().out.splitlines()
    assert f"{RATES['adapted']:.2%}" in next(
        line for line in lines if line.startswith("Adapted fusion (r = 1)")
    )
    assert lines[0].startswith("Recommendation: Use ")
    assert lines[-1].startswith("The lowest EER is")
    assert "adapted" in read_scores(folder / "fused.csv").trials.systems
    assert f"{RATES['adapted']:.2%}" in (folder / "report.html").read_text()


def test_one_file_a_system_with_keys_and_a_flipped_development_file(summary, folder):
    for role, trials in (("eval", TRIALS), ("dev", DEVELOPMENT)):
        ids = [f"{user.replace(' ', '')} utt{row}" for row, user in enumerate(trials.ids["user"])]
        labels = ["target" if is_client else "nontarget" for is_client in trials.is_client]
        for name, cells in (("a", trials.scores[:, 0]), ("b", -trials.scores[:, 1]), ("key", labels)):
            (folder / f"{role}_{name}.txt").write_text(
                "".join(f"{i} {c}\n" for i, c in zip(ids, cells, strict=True))
            )
    words = "eval_a.txt eval_b.txt --key eval_key.txt --dev dev_a.txt dev_b.txt dev_key.txt --flip eval_b"
    found = summary(*words.split())
    assert (found["eer"]["eval_b"], found["eer"]["global"]) == (RATES["System 2"], RATES["global"])
    assert "Development: dev_b is taken to be the system eval_b." in found["reading"]


def test_duplicate_trials_count_once(summary, folder):
    lines = ["user,probe,label,s", "a,1,client,3", "a,2,client,0", "a,3,impostor,1", "a,4,impostor,-1"]
    (folder / "twice.csv").write_text("\n".join(lines + lines[1:2] * 3))
    found = summary("twice.csv")
    assert (found["trials"], found["eer"]["s"]) == ({"client": 2, "impostor": 2}, 0.5)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("one_class.csv", "impostor"),
        ("eval.csv --relevance -1", "relevance factor cannot be -1"),
        ("eval.csv --relevance nan", "relevance factor cannot be nan"),
        ("eval.csv --systems nothing", "no system named 'nothing'"),
        ("eval.csv --dev renamed.csv", "same name in every table"),
        ("eval.csv --fused eval.csv", "another file"),
        ("eval.csv --fused nowhere/fused.csv", "no folder"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(words, cause, capsys, folder):
    save_scores(TRIALS.take(TRIALS.is_client), folder / "one_class.csv")
    save_scores(replace(DEVELOPMENT, systems=("x", "y")), folder / "renamed.csv")
    assert main(["evaluate", *words.split()]) == 2
    assert cause in capsys.readouterr().err


def test_sasv(summary, shared):
    scores = shared / "scores" / "sasv2022"
    found = summary(scores / "eval.csv", "--dev", scores / "dev.csv", "--systems", "asv_ecapa,asv_xvector")
    assert found["trials"] == {"client": 5370, "impostor": 33327}
    assert found["eer"]["global"] == pytest.approx(0.01192, abs=5e-6)
    assert found["eer"]["learned"] < found["eer"]["adapted"] < found["eer"]["global"] < found["eer"]["local"]


def test_trials_and_development_given_together_are_pointed_to_the_flag(capsys):
    assert main(["evaluate", "eval.csv", "dev.csv"]) == 2
    assert "give it as --dev FILE" in capsys.readouterr().err
