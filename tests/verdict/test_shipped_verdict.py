"""The files in data/models, against what today's code gives for a slice of the speech behind them."""

from dataclasses import replace

import numpy as np
import pytest

from fusion_core import enrol, verify
from fusion_core.experiments.corpus.pieces import cut_speech
from fusion_core.experiments.corpus.speakers import read_corpus
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.verdict import training
from fusion_core.experiments.verdict.rates import Row, client_llrs, rates
from fusion_core.experiments.verdict.set_ups import AS_RECORDED
from fusion_core.experiments.verdict.trials import PAIR, STANDARD, Plan, run_trials
from fusion_core.reporting.wording.verdict import gate_table, rates_table, systems_table
from fusion_core.shipped import APP_FOLDER
from fusion_core.verdict.recordings import Recording
from fusion_core.verdict.store import MODELS_FOLDER, PRIOR_SCORES, load_json
from fusion_core.verification import shipped_models

MEASURED = load_json(MODELS_FOLDER / "measured.json")


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, Runner(tmp_path_factory.mktemp("verdict")) as runner:
        patch.setenv("LOKY_MAX_CPU_COUNT", "1")
        yield runner


@pytest.fixture(scope="module")
def corpus(shared, runner):
    return read_corpus(shared / "speech" / "LibriSpeech", runner)


@pytest.fixture(scope="module")
def pair(corpus):
    return [speaker for speaker in corpus.with_role("evaluation") if speaker.sex == "F"][:2]


def recordings(pieces):
    return [Recording("piece", piece.samples) for piece in pieces]


def test_verify_gives_the_ratios_behind_the_blind_figures(pair):
    for speaker in pair:
        speech = cut_speech(speaker, 0)
        voiceprint = enrol(recordings(speech.enrolment[:6]))
        verdicts = [verify(voiceprint, recordings(test)) for test in speech.tests]
        assert [each.llr for each in verdicts] == pytest.approx(MEASURED["clients"][speaker.id], abs=0.05)
        low, _, high = verdicts[0].typical["equal"][0, :, PRIOR_SCORES.index(0)]
        assert low < np.median([each.scores["equal"] for each in verdicts]) < high

    llrs, lines = np.concatenate(list(MEASURED["clients"].values())), verdicts[0].lines
    clients = MEASURED["rates"]["LibriSpeech"][AS_RECORDED]["client"]
    assert [clients["match"], clients["no match"]] == pytest.approx(
        [(llrs >= lines.match).mean(), (llrs <= lines.no_match).mean()], abs=0.003
    )


def test_the_study_gives_them_too(pair, runner):
    models = shipped_models()
    plan = Plan({AS_RECORDED: [STANDARD, PAIR]}, impostor_tests=8, seed=0)
    trials = run_trials(pair, models.systems, plan, runner, models.gates)
    llrs = client_llrs(trials, models.fusion)
    assert llrs == {each.id: pytest.approx(MEASURED["clients"][each.id], abs=0.05) for each in pair}
    measured = rates(Row().chosen(trials), models.fusion)
    assert measured["client"]["match"] == (np.hstack([*llrs.values()]) >= models.fusion.lines.match).mean()
    assert measured["impostor"]["match"] == 0 and measured["impostor"]["no match"] > 0.5

    # One sentence against one takes another sentence of the enrolment each time.
    speech = cut_speech(pair[0], 0)
    singles = [
        verify(enrol(recordings([speech.enrolment[turn % 6]])), recordings(test[:1])).fused_llr
        for turn, test in enumerate(speech.tests)
    ]
    own = [each.evidence for each in Row(size=PAIR).chosen(trials) if each.user == each.speaker == pair[0].id]
    assert models.fusion.llrs(own) == pytest.approx(singles, abs=0.05)


def test_systems_trained_on_a_few_readers_tell_two_others_apart(corpus, pair, runner, monkeypatch):
    monkeypatch.setattr(training, "SPEEDS", (0.9, 1.1))
    monkeypatch.setattr(training, "_SECONDS_A_SPEAKER", 9)
    systems = training.train_systems(corpus.with_role("background")[:12], runner, seed=0)
    assert len(np.flatnonzero(np.diff(systems.bands["wide"].ivectors[0].plda.speaker_variances) > 1e-4)) == 23
    systems = replace(systems, settling=training.measure_settling(systems, pair))
    trials = run_trials(pair, systems, Plan({AS_RECORDED: [STANDARD]}, impostor_tests=8, seed=0), runner)
    alone = rates(trials, shipped_models().fusion)["alone"]
    assert max(alone["ivector"], alone["supervector"], alone["sorted"]) < 0.25


def test_the_manual_shows_the_measured_figures():
    manual = (APP_FOLDER / "docs" / "verify.md").read_text(encoding="utf-8")
    tables = rates_table(MEASURED["rates"]), systems_table(MEASURED["rates"], "one sentence against one")
    across = load_json(MODELS_FOLDER / "across.json").values()
    costs = [f"{each['cllr']:.2f} (minimum {each['min_cllr']:.2f})" for each in across]
    assert all(text in manual for text in [*tables, gate_table(MEASURED["gate"]), *costs])
