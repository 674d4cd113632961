"""The trials behind the shipped calibration and the measured rates."""

import pytest

from fusion_core import enrol, verify
from fusion_core.audio.samples import wav_bytes
from fusion_core.experiments.corpus.speakers import read_corpus
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.verdict import trials as verdict_trials
from fusion_core.verdict.store import shipped
from tools.verdict_study import rates


def test_the_study_measures_what_verify_decides(shared, tmp_path, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    models, reference = shipped()
    with Runner(tmp_path) as runner:
        everyone = read_corpus(shared / "speech" / "speechocean762", runner).speakers
        pair = [speaker for speaker in everyone if speaker.sex == "F"][:2]
        trials = verdict_trials.run_trials(pair, models.listeners, runner, seed=0)
    chosen = [t for t in trials if (t.condition, t.sentences) == (verdict_trials.AS_RECORDED, (6, 2))]

    [group] = verdict_trials.groups(pair)
    speech = verdict_trials.usable_speech(group, 0)[group[0]]
    voiceprint = enrol([wav_bytes(piece.samples) for piece in speech.enrolment[:6]])
    verdict = verify(voiceprint, [wav_bytes(piece.samples) for piece in speech.tests[0]])
    assert chosen[0].is_client
    assert chosen[0].evidence.likeness == pytest.approx(verdict.evidence.likeness, abs=0.01)

    measured = rates(chosen, reference.calibrations)
    assert measured["client"]["trials"] == measured["impostor"]["trials"] == len(chosen) // 2
    assert measured["client"]["match"] > 0.5 > measured["impostor"]["match"]
