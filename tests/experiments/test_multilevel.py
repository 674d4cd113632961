import json
import shutil
import zlib

import numpy as np
import pandas as pd
import pytest
import soundfile

from fusion_core.evaluation.comparison import evaluate
from fusion_core.experiments.multilevel import hearing, run
from fusion_core.metrics.rates import eer
from fusion_core.scores.reading.reader import read_scores
from fusion_core.shipped import DATA_FOLDER
from fusion_core.systems.levels import speech
from fusion_core.systems.levels.catalogue import SUBSYSTEMS
from fusion_core.systems.levels.recognisers import Tokens

SHIPPED = DATA_FOLDER / "multilevel"
TABLES = ("dev", "eval", "enrol")


def table(folder, name):
    return pd.read_csv(folder / f"{name}.csv.gz", dtype={"user": str, "speaker": str, "chapter": str})


def random_tokens(samples):
    labels = np.random.default_rng(zlib.crc32(samples.tobytes())).choice(list("abcde"), 20)
    return Tokens(tuple(labels), np.arange(40).reshape(-1, 2))


@pytest.fixture(scope="module")
def small_run(shared, tmp_path_factory):
    """Sixteen speakers with no roles, sexes or chapters. Only the two slow decoders are stood in for."""
    pytest.importorskip("pysptk")
    corpus, out = tmp_path_factory.mktemp("corpus"), tmp_path_factory.mktemp("out")
    folders = sorted(each for each in (shared / "speech" / "speechocean762").iterdir() if each.is_dir())
    for at, folder in enumerate(folders[:16]):
        (corpus / folder.name).mkdir()
        for path in sorted(folder.rglob("*.o*"))[: 12 if at < 8 else 2]:
            shutil.copy(path, corpus / folder.name)
    soundfile.write(corpus / folders[0].name / "0-silent.wav", np.zeros(48000), 16000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOKY_MAX_CPU_COUNT", "1")
        patch.setenv("FUSION_LAB_KEEP_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setattr(speech, "recognise_phones", random_tokens)
        patch.setattr(speech, "recognise_words", random_tokens)
        yield corpus, out, run.run(corpus, out, seed=0)


@pytest.fixture(params=["shipped", "small"])
def run_folder(request):
    return SHIPPED if request.param == "shipped" else request.getfixturevalue("small_run")[1]


def test_roles_are_disjoint_and_tables_hold_only_what_the_record_allows(run_folder):
    uses = pd.DataFrame(json.loads((run_folder / "utterances.json").read_text()))
    assert uses.utterance.is_unique
    assert uses.groupby("speaker").role.nunique().max() == 1
    probes = uses.groupby(["role", "use"]).probe.agg(set)
    dev, evaluation, enrol = (table(run_folder, name) for name in TABLES)
    assert set(dev.probe) == probes["development", "test"]
    assert set(evaluation.probe) == probes["evaluation", "test"]
    assert set(enrol.probe[enrol.label == "impostor"]) == probes["impostor", "enrolment impostor"]
    assert set(enrol.probe[enrol.label == "client"]) == set(uses.probe[uses.use == "enrolment"])
    for trials in (dev, evaluation, enrol):
        assert list(trials) == ["user", "probe", "speaker", "chapter", "sex", "label", *SUBSYSTEMS]
        assert ((trials.user == trials.speaker) == (trials.label == "client")).all()
        assert trials.groupby("user").sex.nunique(dropna=False).max() == 1


def test_the_summary_is_what_the_saved_tables_give(run_folder):
    development, trials, enrolment = (read_scores(run_folder / f"{name}.csv.gz").trials for name in TABLES)
    rates = evaluate(trials, development=development, enrolment=enrolment).to_dict()["eer"]
    summary = json.loads((run_folder / "summary.json").read_text())
    assert summary["conditions"]["all5"]["eer"] == pytest.approx(rates)
    assert summary["tables"][-1]["eer"] == pytest.approx(
        {name: rates[name] for name in ("global", "local", "adapted")}
    )


def test_every_shipped_system_beats_chance_and_no_enrolment_score_is_a_self_match():
    trials, enrol = table(SHIPPED, "eval"), table(SHIPPED, "enrol")
    is_client = trials.label == "client"
    for name in SUBSYSTEMS:
        assert eer(client=trials[name][is_client], impostor=trials[name][~is_client]) < 0.46
        left_out = enrol[name][enrol.label == "client"]
        assert left_out.median() < trials[name][is_client].quantile(0.8)


def test_a_small_corpus_gets_what_it_can_support_and_a_word_on_the_rest(small_run):
    _, out, text = small_run
    summary = json.loads((out / "summary.json").read_text())
    assert summary["conditions"]["all5"]["eer"]["MFCC_GMM"] < 0.25
    assert "0-silent.wav is silent" in summary["skipped"][0]
    assert "Other chapter: not measured" in text


def test_a_second_run_decodes_nothing_and_writes_the_same_bytes(small_run, monkeypatch):
    corpus, out, _ = small_run
    before = {path.name: path.read_bytes() for path in out.glob("[!.]*")}
    monkeypatch.delattr(hearing, "phone_line")
    run.run(corpus, out, seed=0)
    assert {path.name: path.read_bytes() for path in out.glob("[!.]*")} == before
