"""The experiment's code, on a small corpus of real speech."""

import json
import shutil
import zlib
from itertools import product

import numpy as np
import pandas as pd
import pytest
import soundfile

from fusion_core.assessment import evaluate
from fusion_core.evaluation.conditions import VARIANTS, Variant
from fusion_core.experiments.corpus.speakers import read_corpus
from fusion_core.experiments.multilevel import hearing, run
from fusion_core.experiments.multilevel.protocol import plan
from fusion_core.experiments.multilevel_results import (
    TABLES,
    payoff_rows,
    read_summary,
    table_path,
    variant_folders,
)
from fusion_core.experiments.runner import KEPT_CACHE_VARIABLE, Runner
from fusion_core.scores.reading.reader import read_scores
from fusion_core.shipped import DATA_FOLDER
from fusion_core.systems.levels import speech
from fusion_core.systems.levels.catalogue import SUBSYSTEMS
from fusion_core.systems.levels.recognisers import Tokens, missing_extra
from tests.experiments import multilevel_by_hand as by_hand

SEED = 0


def table(folder, name):
    return pd.read_csv(table_path(folder, name), dtype={"user": str, "speaker": str, "chapter": str})


def tokens_from(alphabet):
    """In place of a slow decoder: tokens that any change to the samples would draw anew."""

    def recognise(samples):
        random = np.random.default_rng([zlib.crc32(samples.tobytes()), len(alphabet)])
        edges = np.cumsum(random.integers(3, 17, 41))
        return Tokens(tuple(random.choice(list(alphabet), 40)), np.column_stack([edges[:-1], edges[1:]]))

    return recognise


@pytest.fixture(scope="module")
def small_run(shared, tmp_path_factory):
    """Sixteen speakers with no roles, sexes or chapters: the corpus, the results and the printed text."""
    if missing_extra():
        pytest.skip("needs the experiments extra")
    corpus, out = tmp_path_factory.mktemp("corpus"), tmp_path_factory.mktemp("out")
    folders = sorted(each for each in (shared / "speech" / "speechocean762").iterdir() if each.is_dir())
    for at, folder in enumerate(folders[:16]):
        (corpus / folder.name).mkdir()
        for path in sorted(folder.rglob("*.o*"))[: 12 if at < 8 else 2]:
            shutil.copy(path, corpus / folder.name)
    soundfile.write(corpus / folders[0].name / "0-silent.wav", np.zeros(48000), 16000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOKY_MAX_CPU_COUNT", "1")
        patch.setenv(KEPT_CACHE_VARIABLE, str(tmp_path_factory.mktemp("cache")))
        patch.setattr(speech, "recognise_phones", tokens_from("abcde"))
        patch.setattr(speech, "recognise_words", tokens_from("stuvwxyz"))
        yield corpus, out, run.run(corpus, out, seed=SEED)


@pytest.fixture(params=["shipped", "small"])
def results(request):
    is_shipped = request.param == "shipped"
    return DATA_FOLDER / "multilevel" if is_shipped else request.getfixturevalue("small_run")[1]


def test_trials_followed_by_hand_from_samples_to_scores(small_run):
    corpus, out, _ = small_run
    with Runner(out) as runner:
        listed = read_corpus(corpus, runner, seed=SEED)
    protocol = plan(listed, seed=SEED, unusable={f"{listed.speakers[0].id}#01"})
    user, other = [user for user in protocol.users if user.role == "evaluation"][:2]
    enrolment = {side: by_hand.hear(side) for side in user.enrolment}
    paper, rival = by_hand.scorers(protocol.background)
    probes = [user.tests[0], other.tests[1], user.enrolment[2], protocol.impostors[0]]
    for variant, probe in product(VARIANTS, probes):
        is_test = probe in user.tests + other.tests
        heard = by_hand.hear(protocol.noisy_tests()[probe] if variant.noisy and is_test else probe)
        model = [each for side, each in enrolment.items() if side != probe]
        expected = {
            name: score(model, heard) for name, score in (rival if variant.zt_norm else paper).items()
        }
        rows = table(out / variant.subfolder, "eval" if is_test else "enrol").set_index(["user", "probe"])
        row = rows.loc[user.id, probe.name]
        assert dict(row[list(SUBSYSTEMS)]) == pytest.approx(expected, rel=1e-3, abs=2e-3), (variant, probe)
        assert dict(row[list(heard.quality)]) == pytest.approx(heard.quality, abs=0.01)


def test_roles_are_disjoint_and_tables_hold_only_what_the_record_allows(results):
    uses = pd.DataFrame(json.loads((results / "utterances.json").read_text()))
    assert uses.recording.is_unique
    assert uses.groupby("speaker").role.nunique().max() == 1
    assert (uses.babble.notna() == (uses.use == "test")).all()
    assert set(uses.babble.dropna().str.split().explode()) == set(uses.speaker[uses.role == "babble"])
    probes = uses.groupby(["role", "use"]).probe.agg(set)
    for variant in VARIANTS:
        dev, evaluation, enrol = (table(results / variant.subfolder, name) for name in TABLES)
        assert set(dev.probe) == probes["development", "test"]
        assert set(evaluation.probe) == probes["evaluation", "test"]
        assert not set(dev.user) & set(evaluation.user)
        assert set(enrol.probe[enrol.label == "impostor"]) == probes["impostor", "enrolment impostor"]
        assert set(enrol.probe[enrol.label == "client"]) == set(uses.probe[uses.use == "enrolment"])
        for trials in (dev, evaluation, enrol):
            assert ((trials.user == trials.speaker) == (trials.label == "client")).all()
            assert trials.groupby("user").sex.nunique(dropna=False).max() == 1


@pytest.mark.parametrize("noisy", [False, True])
def test_the_summary_is_what_the_saved_tables_give(results, noisy):
    folder = variant_folders(results)[Variant(noisy)]
    development, trials, enrolment = (read_scores(table_path(folder, name)).trials for name in TABLES)
    assert (trials.systems, set(trials.quality)) == (tuple(SUBSYSTEMS), {"speech_seconds", "estimated_snr"})
    rates = evaluate(trials, development=development, enrolment=enrolment).to_dict()["eer"]
    summary = read_summary(folder)
    assert summary["conditions"]["all5"]["eer"] == pytest.approx(rates, abs=2e-4)
    assert summary["tables"][-1]["eer"] == pytest.approx(
        {name: rates[name] for name in ("global", "local", "adapted")}
    )
    (row,) = (row for row in payoff_rows(results, methods=["adapted"]) if row.group == Variant(noisy).label)
    assert row.ratio.value == pytest.approx(rates["adapted"] / min(rates[name] for name in SUBSYSTEMS))


def test_a_small_corpus_gets_what_it_can_support_and_a_word_on_the_rest(small_run):
    _, out, text = small_run
    summary = read_summary(out)
    assert read_summary(out / "zt_norm")["conditions"]["all5"]["eer"]["MFCC_GMM"] < 0.25
    assert "0-silent.wav is silent" in summary["skipped"][0]
    assert set(summary["not_measured"]) == {"other_chapter", "strict_samples"}
    assert "Noisy calls. Other chapter: not measured" in text


def test_the_results_hold_scores_and_figures_and_nothing_of_the_voices(small_run):
    names = {path.name for path in small_run[1].rglob("*") if path.is_file()}
    assert names == {"dev.csv.gz", "eval.csv.gz", "enrol.csv.gz", "summary.json", "utterances.json"}


def test_a_run_from_the_cache_decodes_nothing_and_writes_the_same_bytes(small_run, tmp_path, monkeypatch):
    def files(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}

    corpus, out, _ = small_run
    monkeypatch.delattr(hearing, "phone_line")
    run.run(corpus, tmp_path, seed=SEED)
    assert files(tmp_path) == files(out)
