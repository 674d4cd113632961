"""The files in data/models, against what today's code gives for a slice of the speech behind them."""

import numpy as np
import pytest

from fusion_core import enrol, verify
from fusion_core.experiments.corpus.pieces import ENROLMENT_SECONDS, cut_speech, first_pieces
from fusion_core.experiments.corpus.speakers import read_corpus
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.verdict.rates import client_scores, rates
from fusion_core.experiments.verdict.trials import AS_RECORDED, run_trials
from fusion_core.reporting.wording.verdict import gate_table, layout_table, rates_table
from fusion_core.shipped import APP_FOLDER
from fusion_core.verdict.likeness import usual_settling
from fusion_core.verdict.recordings import Recording
from fusion_core.verdict.store import MODELS_FOLDER, PRIOR_SCORES, load_json, shipped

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


def test_verify_gives_the_scores_behind_the_blind_figures(pair):
    for speaker in pair:
        speech = cut_speech(speaker, 0)
        voiceprint = enrol(recordings(speech.enrolment[:6]))
        verdicts = [verify(voiceprint, recordings(test)) for test in speech.tests]
        assert [each.score for each in verdicts] == pytest.approx(MEASURED["clients"][speaker.id], abs=0.02)
        low, _, high = verdicts[0].typical["equal"][0, :, PRIOR_SCORES.index(0)]
        assert low < np.median([each.scores["equal"] for each in verdicts]) < high

    scores = np.concatenate(list(MEASURED["clients"].values()))
    clients = next(iter(MEASURED["tables"].values()))["as recorded"]["client"]
    assert [clients["match"], clients["no match"]] == pytest.approx(
        [(scores >= 1).mean(), (scores <= -1).mean()], abs=0.003
    )


def test_the_study_gives_them_too(pair, runner):
    models, reference, gates = shipped()
    trials = run_trials(
        pair, models, runner, seed=0, gating=(reference.calibrations, gates), conditions=[AS_RECORDED]
    )
    scores = client_scores(trials, reference.calibrations)
    assert scores == {
        speaker.id: pytest.approx(MEASURED["clients"][speaker.id], abs=0.02) for speaker in pair
    }
    alone = [trial for trial in trials if trial.sentences == (6, 2) and trial.evidence.crowd is None]
    measured = rates(alone, reference.calibrations)
    assert measured["client"]["match"] == (np.concatenate(list(scores.values())) >= 1).mean()
    assert measured["impostor"]["match"] == 0 and measured["impostor"]["no match"] > 0.5


def test_the_development_speakers_give_the_usual_settling(corpus):
    models, *_ = shipped()
    speech = [
        [piece.samples for piece in first_pieces(list(speaker.utterances), ENROLMENT_SECONDS, [])[0]]
        for speaker in corpus.with_role("development")
    ]
    for band, system in models.systems.items():
        assert usual_settling(system, speech) == pytest.approx(models.settling[band], rel=0.01)


def test_the_manual_shows_the_measured_rates():
    manual = (APP_FOLDER / "docs" / "verify.md").read_text(encoding="utf-8")
    tables = [*map(rates_table, MEASURED["tables"].values()), gate_table(MEASURED["gate"])]
    assert all(table in manual for table in [*tables, layout_table(MEASURED["layouts"])])
