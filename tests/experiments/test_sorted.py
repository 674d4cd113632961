"""P1's experiment on made-up voices, against a slow transcription of its protocol and equations."""

import json
import math
import shutil
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import zip_longest
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from scipy.special import logsumexp, softmax
from scipy.stats import norm, spearmanr
from threadpoolctl import threadpool_limits

from fusion_core import eer
from fusion_core.audio.decoding import read_recording
from fusion_core.audio.features import speech_features
from fusion_core.audio.handsets import HANDSETS, phone_line
from fusion_core.audio.samples import RATE, seconds, wav_bytes
from fusion_core.cli import main
from fusion_core.experiments.corpus.pieces import cut_speech, speaker_generator
from fusion_core.experiments.corpus.speakers import read_corpus
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.sorted import models
from fusion_core.experiments.sorted import run as experiment
from fusion_core.experiments.sorted.diagnostics import diagnostics
from fusion_core.experiments.sorted.scoring import HandsetTrial, ScoredTrials
from fusion_core.experiments.sorted.summary import measured_eers
from fusion_core.experiments.sorted_results import load_run
from fusion_core.fusion.order_statistics import learn_band_fusion
from fusion_core.fusion.prior_adaptation import fit_prior_adaptation
from fusion_core.metrics.intervals import eer_estimate
from fusion_core.models.gmm import train_gmm
from fusion_core.systems.transformation import fit_transformation
from tests.fusion.test_utterances import literal_fusion

ROLES = ["evaluation"] * 3 + ["development"] * 2 + ["background"] * 3 + ["impostor"] * 2
SAMPLE_PIECES = 4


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
        patch.setattr(models, "_SAMPLE_PIECES", SAMPLE_PIECES)
        yield


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Chapter a is 21 s of a client's speech, and b holds two recordings. Speaker s8 has one in all."""
    folder = tmp_path_factory.mktemp("corpus")
    for speaker, role in enumerate(ROLES):
        takes = (
            {"a/0": 6, "a/1": 6} if role in ("background", "impostor") else {"a/0": 21, "b/1": 6, "b/2": 6}
        )
        for take, (name, length) in enumerate(list(takes.items())[: 1 if speaker == 8 else None]):
            write(folder / f"s{speaker}/{name}.wav", babble(speaker, take, length))
    write(folder / "s0/b/quiet.wav", wav_bytes(np.zeros(RATE // 2)))
    write(folder / "s1/a/broken.wav", b"not audio")
    rows = "".join(f"s{speaker},{role}\n" for speaker, role in enumerate(ROLES))
    (folder / "speakers.csv").write_text(f"speaker,role\n{rows}")
    return folder


@pytest.fixture(scope="module")
def finished(corpus, tmp_path_factory):
    """The command's folder, and the scores that it held in memory."""
    out, saved, save = tmp_path_factory.mktemp("out"), [], experiment._save
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(experiment, "_save", lambda each, *rest: (saved.extend(each), save(each, *rest)))
        assert main(["experiment", "sorted", str(corpus), "--out", str(out)]) == 0
    return SimpleNamespace(
        out=out,
        scored=saved[0].scored,
        development=saved[0].development,
        summary=json.loads((out / "summary.json").read_text()),
        uses=json.loads((out / "utterances.json").read_text()),
        table=pd.read_csv(out / "scores.csv.gz"),
    )


def log_densities(gmm, frames):
    parts = zip(gmm.weights, gmm.means, gmm.variances, strict=True)
    return np.array([math.log(w) + norm.logpdf(frames, m, np.sqrt(v)).sum(axis=1) for w, m, v in parts])


def log_likelihoods(gmm, frames):
    return logsumexp(log_densities(gmm, frames), axis=0)


def in_turn(speakers):
    return [item for turn in zip_longest(*speakers) for item in turn if item is not None]


class Transcription:
    """The experiment again, a step at a time, from the speech that utterances.json lists."""

    def __init__(self, corpus, uses):
        self.speech = defaultdict(list)
        for use in uses:
            first, count = round(use["start"] * RATE), round(use["seconds"] * RATE)
            samples = read_recording(corpus / use["recording"])[first : first + count]
            self.speech[use["speaker"], use["use"]].append(samples)
        background = [self.speech[speaker, "background"] for speaker in ("s5", "s6", "s7")]
        self.ubm = train_gmm(np.concatenate(list(map(speech_features, in_turn(background)))), 64)
        self.sample = in_turn(background)[:SAMPLE_PIECES]
        self.cohort = [list(map(speech_features, own[at : at + 2])) for own in background for at in (0, 2)]
        self.enrolment = {
            user: list(map(speech_features, self.speech[user, "enrolment"])) for user in ("s0", "s1", "s2")
        }
        self.client_ubm = train_gmm(np.concatenate(in_turn(self.enrolment.values())), 64)
        self.gmms = {user: train_gmm(np.concatenate(own), 32) for user, own in self.enrolment.items()}
        self.handsets = []
        for name in HANDSETS:
            generator = np.random.default_rng(0)
            heard = np.concatenate(
                [speech_features(phone_line(s, name, seed=generator)) for s in self.sample]
            )
            self.handsets.append((train_gmm(heard, 64), fit_transformation(heard, self.ubm)))

    def call(self, speaker, handset):
        """The features of the speaker's first test. Its hiss is drawn handset by handset."""
        generator = speaker_generator(SimpleNamespace(id=speaker), 0)
        for name in HANDSETS:
            heard = [phone_line(samples, name, seed=generator) for samples in self.speech[speaker, "test 1"]]
            if name == handset:
                break
        return list(map(speech_features, heard))

    def adapted(self, user):
        frames = np.concatenate(self.enrolment[user])
        shares = softmax(log_densities(self.ubm, frames), axis=0)
        means = (shares @ frames + 16 * self.ubm.means) / (shares.sum(axis=1, keepdims=True) + 16)
        return replace(self.ubm, means=means)

    def streams(self, gmm, ubm, utterances):
        return [list(log_likelihoods(gmm, frames) - log_likelihoods(ubm, frames)) for frames in utterances]

    def prior(self, user, gmm, ubm):
        utterances = [*self.enrolment[user], *map(speech_features, self.sample)]
        means = [np.mean(scores) for scores in self.streams(gmm, ubm, utterances)]
        return np.mean(means), np.var(means)

    def scores(self, user, speaker, handset, development):
        heard, gmm = self.call(speaker, handset), self.gmms[user]
        _, undo = max(self.handsets, key=lambda each: log_likelihoods(each[0], np.concatenate(heard)).sum())
        restored = [undo.scale * frames + undo.shift for frames in heard]
        variants = {
            "": (gmm, self.ubm, restored),
            "-untransformed": (gmm, self.ubm, heard),
            "-client-ubm": (gmm, self.client_ubm, restored),
            "-map": (self.adapted(user), self.ubm, restored),
        }
        scores, is_client = {}, development.is_client.repeat(len(HANDSETS))
        for suffix, (model, ubm, utterances) in variants.items():
            streams, (prior, variance) = self.streams(model, ubm, utterances), self.prior(user, model, ubm)
            for method in ("equal", "zero-sum", "sorted"):
                scores[method + suffix] = literal_fusion(streams, method, prior, variance)
            if suffix in ("", "-map"):
                scores[f"sorted{suffix}-low-prior"] = literal_fusion(streams, "sorted", prior - 50, variance)
                pooled = sorted(
                    max(streams, key=len)[: -1 if sum(map(len, streams)) % 2 else None]
                    + min(streams[::-1], key=len)
                )
                bands = np.repeat(pooled, 20).reshape(20, -1).mean(axis=1)
                trained = development.working["bands" + suffix].reshape(-1, 20)
                scores["learned" + suffix] = learn_band_fusion(trained, is_client)(bands)
        scores["map"] = scores.pop("equal-map")

        streams, (prior, variance) = self.streams(*variants[""]), self.prior(user, gmm, self.ubm)
        scores["zero-sum-low-prior"] = literal_fusion(streams, "zero-sum", prior - 50, variance)
        for method in ("equal", "sorted"):
            cohort = [
                literal_fusion(self.streams(gmm, self.ubm, t), method, prior, variance) for t in self.cohort
            ]
            scores[f"{method}-less-prior"] = scores[method] - prior
            scores[f"{method}-z-norm"] = (scores[method] - np.mean(cohort)) / np.std(cohort)
        shared = np.mean([self.prior(name, each, self.ubm) for name, each in self.gmms.items()], axis=0)
        scores["sorted-shared-prior"] = literal_fusion(streams, "sorted", *shared)
        odds = fit_prior_adaptation(development.scores["equal"].ravel(), is_client)
        impostor = 1 - 1 / (1 + math.exp(-odds.slope * scores["equal"] - odds.intercept))
        own = np.mean([np.mean(each) for each in self.streams(gmm, self.ubm, self.enrolment[user])])
        raised = prior + 0.05 * impostor * (own - prior)
        scores["prior-adaptation"] = literal_fusion(streams, "sorted", raised, variance)
        return scores


@pytest.fixture(scope="module")
def transcription(corpus, finished):
    with threadpool_limits(1):
        return Transcription(corpus, finished.uses)


@pytest.mark.parametrize(("user", "speaker", "handset"), [("s1", "s1", "cb3"), ("s2", "s9", "el2")])
def test_a_trial_from_its_samples_to_every_score(finished, transcription, user, speaker, handset):
    expected = transcription.scores(user, speaker, handset, finished.development)
    row = [trial[:3] for trial in finished.scored.trials].index((user, speaker, 1))
    scores = {name: each[row, list(HANDSETS).index(handset)] for name, each in finished.scored.scores.items()}
    assert scores == pytest.approx(expected | {"best": scores["best"]}, rel=2e-4, abs=2e-3)
    saved = finished.table.set_index(["user", "probe"]).loc[user, f"{handset}/{speaker}/1"]
    assert saved["label"] == ("client" if user == speaker else "impostor")
    assert all(saved[name] == pytest.approx(scores[name], abs=1e-4) for name in saved.index[2:])


def test_the_supervector_system_tells_the_voices_apart(finished):
    assert finished.summary["eer"]["best"]["average"] < 0.25
    assert finished.summary["eer"]["best"] == finished.summary["eer"][finished.summary["ladder"][-1]]


def test_only_development_speakers_teach_the_weights_and_they_pose_as_one_another(finished):
    pairs = Counter(trial[:2] for trial in finished.development.trials)
    assert pairs == {(user, speaker): 2 for user in ("s3", "s4") for speaker in ("s3", "s4")}
    assert {trial.speaker for trial in finished.scored.trials} == {"s0", "s1", "s2", "s8", "s9"}


def test_the_summary_and_the_sweep_follow_from_the_scores(finished):
    run, scored = load_run(finished.out), finished.scored
    is_client, users, equal = scored.is_client, scored.each("user"), scored.scores["equal"]
    for system in ("equal", "zero-sum", "sorted", "best"):
        scores = scored.scores[system]
        gaps = [*(scores[is_client].mean(axis=0) - scores[~is_client].mean(axis=0))]
        swept = [run.sweep.gap(system, column)[run.sweep.home] for column in run.sweep.columns]
        assert swept == pytest.approx([*gaps, np.mean(gaps)], rel=1e-4)
    assert run.sweep.starts_low
    assert run.sweep.gap("sorted")[0] == run.sweep.gap("sorted-low-prior")[0]
    assert run.widening.value == pytest.approx(
        run.sweep.gap("sorted")[run.sweep.home] - run.sweep.gap("equal")[0], abs=1e-3
    )
    for system, scores in scored.scores.items():
        rates = [eer(client=row[is_client], impostor=row[~is_client]) for row in scores.T]
        assert list(finished.summary["eer"][system].values()) == pytest.approx([*rates, np.mean(rates)])
    own = [
        [eer(client=r[is_client & (users == u)], impostor=r[~is_client & (users == u)]) for u in set(users)]
        for r in scored.scores["map"].T
    ]
    assert run.eer("map", measure="eer_per_speaker").value == pytest.approx(np.mean(own))
    agreement = [
        spearmanr(equal[users == u, h], scored.scores["sorted"][users == u, h])[0]
        for u in set(users)
        for h in range(10)
    ]
    assert run.diagnostics["rank_agreement"] == pytest.approx(np.mean(agreement), abs=1e-4)
    *each, average = run.identification.values()
    assert run.identification["cb3"] > 0.5 and average == pytest.approx(np.mean(each))


def test_the_diagnostics_on_paper():
    """Averaging misses one client of four. Sorting lowers that one further, and misses a second."""
    trials = [
        HandsetTrial(user, who, 1, False, False, -2, 1) for user in "ab" for who in (user, user, "x", "x")
    ]
    equal, fused = np.array([[5, 4, 0, 3, 6, 1, -1, -2], [5, -3, 0, 3, 6, -4, -1, -2]], float)[..., None]
    figures = diagnostics(ScoredTrials(trials, {"equal": equal, "sorted": fused, "map": equal - 2}, {}, {}))
    expected = {
        "misses_lowered": 1,
        "misses_mended": 0,
        "misses_made": 0.25,
        "clients_under_zero": 0,
        "clients_under_zero_map": 0.25,
        "client_spread_equal": 0.5 / 4,
        "midpoint_spread_equal": 1 / 4,
    }
    assert {name: figures[name] for name in expected} == expected
    assert 1 < figures["threshold_above_prior"] - 2 <= 3


def test_the_diagnostics_are_shares_of_the_misses_and_of_the_gap():
    """Averaging misses two clients of four, and sorting lowers one. The users' gaps are 1 and 3."""
    trials = [
        HandsetTrial(user, who, 1, False, False, 0, 1) for user in "ab" for who in (user, user, "x", "x")
    ]
    equal, fused = np.array([[20, 10, 15, 13, 30, 12, 19, 17], [20, 9, 15, 13, 30, 13, 19, 17]], float)[
        ..., None
    ]
    figures = diagnostics(ScoredTrials(trials, {"equal": equal, "sorted": fused, "map": equal}, {}, {}))
    assert figures["misses_lowered"] == 1 / 2
    assert (figures["client_spread_equal"], figures["midpoint_spread_equal"]) == (3 / 2, 2.5 / 2)


def test_many_background_speakers_each_give_less_speech(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(models, "_BACKGROUND_SECONDS", 20)
    monkeypatch.setattr(models, "MIN_BACKGROUND_SECONDS", 0)
    with Runner(tmp_path) as runner:
        speakers = read_corpus(corpus, runner).with_role("background")
        pieces = models.read_background(speakers, runner, 0)
    for own in pieces:
        lengths = [seconds(piece.samples) for piece in own]
        assert sum(lengths[:-1]) < 20 / len(speakers) <= sum(lengths)


def test_ratios_are_a_system_over_its_baseline_and_intervals_resample_impostors(finished):
    users, impostors = [f"u{number}" for number in range(6)], [f"i{number}" for number in range(6)]
    trials = [HandsetTrial(u, who, 1, False, False, 0, 1) for u in users for who in [u] * 6 + impostors]
    rng, is_client = np.random.default_rng(0), np.array([trial.user == trial.speaker for trial in trials])
    scores = {name: rng.normal(is_client[:, None], 1, (len(trials), 10)) for name in finished.scored.scores}
    summary = measured_eers(ScoredTrials(trials, scores, {}, {}), seed=0)
    for measure in ("eer", "eer_per_speaker"):
        for pair, ratios in summary["ratios"][measure].items():
            above, below = (summary[measure][name]["average"] for name in pair.split(" / "))
            assert ratios["average"][0] == pytest.approx(above / below, abs=1e-5)
    claimed, speakers = zip(*(trial[:2] for trial in trials), strict=True)
    rate = eer_estimate(scores["map"][:, 0], is_client, np.array(claimed), speakers=np.array(speakers))
    assert summary["intervals"]["eer"]["map"]["cb1"] == pytest.approx([rate.low, rate.high], abs=1e-5)


def test_unreadable_recordings_are_named(finished):
    assert [problem.split()[0] for problem in finished.summary["skipped"]] == [
        "s1/a/broken.wav",
        "s0/b/quiet.wav",
    ]


def test_no_recording_has_two_uses_and_tests_come_from_the_other_chapter(finished):
    uses = defaultdict(set)
    for row in finished.uses:
        uses[row["recording"]].add((row["role"], row["use"].split()[0]))
    assert all(len(kinds) == 1 for kinds in uses.values())
    assert uses["s2/a/0.wav"] == {("evaluation", "enrolment")}
    assert uses["s2/b/2.wav"] == {("evaluation", "test")}
    assert uses["s5/a/0.wav"] == {("background", "background")}
    assert finished.summary["protocol"]["other_chapter_clients"] == 3


def test_a_test_is_two_recordings_wherever_the_speaker_has_them(finished):
    recordings = defaultdict(set)
    for row in finished.uses:
        if row["use"].startswith("test"):
            recordings[row["speaker"], row["use"]].add(row["recording"])
    assert [test for test, names in recordings.items() if len(names) == 1] == [("s8", "test 1")]
    shares = [finished.summary["diagnostics"][f"{who}_one_recording"] for who in ("clients", "impostors")]
    assert shares == pytest.approx([0, 1 / 3], abs=1e-4)


def test_an_interrupted_run_resumes_to_the_same_bytes(corpus, finished, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(experiment, "score_trials", interrupt)
        experiment.run(corpus, tmp_path)
    experiment.run(corpus, tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        path.name: path.read_bytes() for path in finished.out.iterdir()
    }


def test_without_roles_everybody_is_tested_once_and_has_one_role_at_a_time(corpus, tmp_path):
    speakers = [f"s{number}" for number in range(6)]
    for speaker in speakers[:5]:
        shutil.copytree(corpus / speaker, tmp_path / "corpus" / speaker)
    write(tmp_path / "corpus/s5/0.wav", babble(5, 0, length=33))
    assert experiment.run(tmp_path / "corpus", tmp_path / "out").endswith("only 6 clients, these are rough.")
    uses = pd.DataFrame(json.loads((tmp_path / "out/utterances.json").read_text()))
    roles = uses[["rotation", "speaker", "role"]].drop_duplicates()
    assert not roles.duplicated(["rotation", "speaker"]).any()
    assert sorted(roles.speaker[roles.role == "evaluation"]) == speakers
    role = roles.set_index(["rotation", "speaker"]).role
    rotation = {speaker: number for (number, speaker), each in role.items() if each == "evaluation"}
    trials = pd.read_csv(tmp_path / "out/scores.csv.gz").query("label == 'impostor'")
    assert {role[rotation[row.user], row.speaker] for row in trials.itertuples()} == {"impostor"}
    run = load_run(tmp_path / "out")
    # One development speaker is too few to learn from.
    assert (run.protocol.rotations, run.adaptation_strength, run.compares("learned", "equal")) == (
        3,
        0,
        False,
    )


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
