import json
import shutil
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from fusion_core import eer
from fusion_core.audio.handsets import HANDSETS
from fusion_core.audio.samples import RATE, seconds, wav_bytes
from fusion_core.cli import main
from fusion_core.errors import InputError
from fusion_core.experiments.corpus.pieces import cut_speech
from fusion_core.experiments.corpus.speakers import read_corpus
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.sorted import models, scoring
from fusion_core.experiments.sorted import run as experiment
from fusion_core.experiments.sorted_results import PER_SPEAKER, SYSTEMS, load_run, paper_table
from fusion_core.fusion.prior_adaptation import PriorAdaptation, fit_impostor_odds
from fusion_core.fusion.utterances import UTTERANCE_METHODS
from fusion_core.metrics.intervals import Interval
from fusion_core.reporting.sorted_run import conclusion

ROLES = ["evaluation"] * 3 + ["development"] * 2 + ["background"] * 3 + ["impostor"] * 2


def babble(speaker, take, length=6):
    """Bursts of a buzz through resonances that are the speaker's own."""
    vowels = np.random.default_rng(speaker).uniform([300, 1000, 2300], [900, 2200, 3300], (4, 3))
    rng = np.random.default_rng([speaker, take])
    bursts = []
    for formants in rng.choice(vowels, 4 * length):
        poles = 0.97 * np.exp(2j * np.pi * formants * rng.uniform(0.95, 1.05, 3) / RATE)
        buzz = (np.arange(RATE // 4) % (80 + 7 * speaker) == 0) + rng.normal(0, 0.03, RATE // 4)
        burst = lfilter([1], np.poly([*poles, *poles.conj()]).real, buzz)
        bursts.append(burst / burst.std() * np.hanning(len(burst)))
    return wav_bytes(np.concatenate(bursts))


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


@pytest.fixture(scope="module", autouse=True)
def one_process():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOKY_MAX_CPU_COUNT", "1")
        patch.setattr(models, "_SAMPLE_PIECES", 4)
        yield


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for speaker, role in enumerate(ROLES):
        for take in range(1 if role == "impostor" else 3):
            write(folder / f"s{speaker}/{'ab'[take // 2]}/{take}.wav", babble(speaker, take))
    write(folder / "s0/a/00.wav", wav_bytes(np.zeros(RATE // 2)))
    write(folder / "s1/a/broken.wav", b"not audio")
    rows = "".join(f"s{speaker},{role}\n" for speaker, role in enumerate(ROLES))
    (folder / "speakers.csv").write_text(f"speaker,role\n{rows}")
    return folder


@pytest.fixture(scope="module")
def out(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("out")
    assert main(["experiment", "sorted", str(corpus), "--out", str(folder)]) == 0
    return folder


def test_the_summary_follows_from_the_saved_scores(out):
    summary, scores = json.loads((out / "summary.json").read_text()), pd.read_csv(out / "scores.csv.gz")

    def rate(rows, system):
        is_client = rows.label == "client"
        return eer(client=rows[system][is_client], impostor=rows[system][~is_client])

    for system in SYSTEMS:
        for handset, rows in scores.groupby(scores.probe.str.split("/").str[0]):
            assert summary["eer"][system][handset] == pytest.approx(rate(rows, system))
            each = [rate(own, system) for _, own in rows.groupby("user")]
            assert summary["eer_per_speaker"][system][handset] == pytest.approx(np.mean(each))
        rates = summary["eer"][system]
        assert rates["average"] == pytest.approx(np.mean([rates[handset] for handset in HANDSETS]))
        assert rates["average"] < 0.25


def test_unreadable_recordings_are_named(out):
    assert [problem.split()[0] for problem in load_run(out).skipped] == ["s1/a/broken.wav", "s0/a/00.wav"]


def test_no_recording_has_two_uses_and_tests_come_from_the_other_chapter(out):
    uses = defaultdict(set)
    for row in json.loads((out / "utterances.json").read_text()):
        uses[row["recording"]].add((row["role"], row["use"].split()[0]))
    assert all(len(kinds) == 1 for kinds in uses.values())
    assert uses["s2/a/0.wav"] == {("evaluation", "enrolment")}
    assert uses["s2/b/2.wav"] == {("evaluation", "test")}
    assert uses["s5/a/0.wav"] == {("background", "background")}


def test_an_interrupted_run_resumes_to_the_same_bytes(corpus, out, tmp_path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(experiment, "error_rates", interrupt)
        experiment.run(corpus, tmp_path)
    for module in (models, scoring):
        monkeypatch.setattr(module, "phone_line", None)
        monkeypatch.setattr(module, "cut_speech", None)
    experiment.run(corpus, tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        path.name: path.read_bytes() for path in out.iterdir()
    }


def test_without_impostors_or_development_speakers_clients_pose_as_one_another(corpus, tmp_path):
    for speaker in ("s0", "s2", "s5", "s6"):
        shutil.copytree(corpus / speaker, tmp_path / "corpus" / speaker)
    shutil.copy(corpus / "speakers.csv", tmp_path / "corpus")
    assert experiment.run(tmp_path / "corpus", tmp_path / "out").endswith("only 2 clients, these are rough.")
    run = load_run(tmp_path / "out")
    assert (run.protocol.impostors, run.protocol.impostor_trials, run.adaptation_strength) == (2, 2, 0)


def test_too_small_a_corpus_is_refused(tmp_path, capsys):
    for speaker in range(2):
        write(tmp_path / f"corpus/{speaker}/1.wav", babble(speaker, 0))
    assert main(["experiment", "sorted", str(tmp_path / "corpus"), "--out", str(tmp_path / "out")]) == 2
    assert "Use at least 6 speakers" in capsys.readouterr().err


def test_one_long_recording_is_shared_between_enrolment_and_tests(tmp_path):
    write(tmp_path / "corpus/a/1.wav", babble(0, 0, length=36))
    with Runner(tmp_path / "out") as runner:
        (speaker,) = read_corpus(tmp_path / "corpus", runner).speakers
    speech = cut_speech(replace(speaker, role="evaluation"), seed=0)
    assert sum(seconds(piece.samples) for piece in speech.enrolment) == 21
    assert [piece.start for test in speech.tests for piece in test] == [21, 24, 27, 30]


def test_prior_adaptation_raises_the_prior_for_likely_impostors():
    odds = fit_impostor_odds(np.array([1.0, 3, -1, -3] * 50), np.array([True, True, False, False] * 50))
    priors = replace(odds, strength=0.5).prior_score(
        prior_score=np.array(-2.0), client_mean=np.array(4.0), equal_score=np.array([-9.0, 0, 9])
    )
    assert priors == pytest.approx([1, -0.5, -2], abs=0.01)
    assert PriorAdaptation().prior_score(prior_score=-2.0, client_mean=4.0, equal_score=-9.0) == -2


def test_the_shipped_sweep_passes_through_the_shipped_table():
    run = load_run()
    for measure in ("eer", PER_SPEAKER):
        for system in SYSTEMS:
            for column in run.sweep.columns:
                swept = run.sweep.curve(measure, system, column)[run.sweep.home]
                assert swept == pytest.approx(run.eer(system, column, measure=measure).value, abs=1e-6)
    assert np.ptp(run.sweep.gap("equal")) == 0 < np.ptp(run.sweep.gap("sorted"))


def test_the_low_prior_keeps_the_higher_half_of_the_frames():
    frames = np.random.default_rng(0).normal(-2, 4, (1, 2, 200)).astype(np.float32)
    voice = models.Voice(model=None, prior_score=-4, prior_variance=6, client_mean=3)
    (score,) = scoring._Streams(frames, [voice]).with_low_prior("sorted")
    assert score == pytest.approx(np.sort(frames, axis=None)[200:].mean(), abs=0.01)


def test_the_conclusion_follows_the_intervals():
    def concluded(one_threshold, per_speaker, widening):
        ratios = {"eer": one_threshold, PER_SPEAKER: per_speaker}
        summary = {"ratios": {name: {"sorted / equal": {"average": each}} for name, each in ratios.items()}}
        return conclusion(replace(load_run(), _summary=summary, widening=widening))

    mixed = concluded([0.8, 0.7, 0.9], [1.2, 1.1, None], Interval(0.5, -0.1, 1))
    assert "does not clearly widen the gap" in mixed
    assert "but beats averaging on one measure: 20% fewer errors with one threshold (a real gain)" in mixed
    assert mixed.endswith("20% more errors with a threshold for each speaker (a real loss).")
    level = concluded([0.9, 0.8, 1], [1.1, 1, 1.2], Interval(0.5, 0.1, 1))
    assert "sorting widens the gap" in level
    assert "but does not beat averaging" in level
    assert level.count("(within noise)") == 2


def test_a_folder_without_a_run_is_refused(tmp_path):
    (tmp_path / "summary.json").write_text("{}")
    with pytest.raises(InputError, match="no finished run"):
        load_run(tmp_path)


@pytest.mark.parametrize("method", UTTERANCE_METHODS)
def test_the_papers_table_adds_up_to_its_own_averages(method):
    rates = paper_table()[method]
    assert np.mean([rates[handset] for handset in HANDSETS]) == pytest.approx(rates["average"], abs=2e-4)
