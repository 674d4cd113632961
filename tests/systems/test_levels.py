from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np
import pytest

from fusion_core.audio.decoding import read_recording
from fusion_core.audio.handsets import phone_line
from fusion_core.errors import InputError
from fusion_core.examples import ENROLMENT, SAME_VOICE
from fusion_core.models.gmm import train_gmm
from fusion_core.systems.levels import recognisers
from fusion_core.systems.levels.catalogue import SUBSYSTEMS, train_subsystem
from fusion_core.systems.levels.feature_mapping import train_feature_mapping
from fusion_core.systems.levels.mfcc_svm import mean_monomials
from fusion_core.systems.levels.prosody_slope import slope_tokens
from fusion_core.systems.levels.recognisers import Tokens
from fusion_core.systems.levels.speech import BackgroundSides, HeardSide, listen
from fusion_core.systems.levels.subsystem import gmm_subsystem, normalised

FRAMES = 400


def made_up_speech(speaker, take):
    """Speech in which each speaker has habits of their own at every level."""
    habits, rng = np.random.default_rng(speaker), np.random.default_rng([speaker, take])

    def tokens():
        labels = rng.choice(list("abcdefgh"), 150, p=habits.dirichlet(np.ones(8)))
        return Tokens(tuple(labels), np.arange(300).reshape(-1, 2))

    def wave():
        return np.sin(np.arange(FRAMES) * habits.uniform(0.05, 0.8) + rng.uniform(0, 6))

    cepstra = rng.normal(size=(FRAMES, 4)) + habits.normal(size=4)
    return HeardSide(cepstra, habits.uniform(90, 250) * (1 + 0.1 * wave()), wave(), tokens(), tokens())


@pytest.fixture(scope="module")
def background():
    speakers = [speaker for speaker in range(10, 30) for _ in range(2)]
    speech = [made_up_speech(speaker, take) for take, speaker in enumerate(speakers)]
    return BackgroundSides(speech, list(map(str, speakers)), lambda frames: frames)


@pytest.fixture
def recognisers_installed():
    if recognisers.missing_extra():
        pytest.skip("needs the experiments extra")


@pytest.mark.parametrize("name", SUBSYSTEMS)
def test_each_subsystem_finds_the_speaker_whoever_else_is_scored(name, background):
    system = normalised(train_subsystem(name, background, seed=0), background, SUBSYSTEMS[name].rival_norm)
    enrolments = [system.describe_all([made_up_speech(who, take) for take in range(4)]) for who in range(3)]
    tests = system.describe_all([made_up_speech(who, 9) for who in range(3)])
    scores = system.score(enrolments, tests)
    assert scores.argmax(axis=1).tolist() == [0, 1, 2]
    assert system.score(enrolments[1:2], tests[2:])[0, 0] == pytest.approx(scores[1, 2], abs=1e-3)


def test_the_gmm_score_is_the_likelihood_ratio_to_first_order(background):
    system = gmm_subsystem(lambda speech: speech.cepstra, background, centres=4, seed=0)
    universal = train_gmm(np.concatenate([each.cepstra for each in background.speech]), 4, iterations=12)
    enrolment, test = [made_up_speech(0, 0), made_up_speech(0, 1)], made_up_speech(0, 2)
    adapted = universal.adapted(universal.statistics(np.concatenate([each.cepstra for each in enrolment])))

    def mean_likelihood(step):
        means = universal.means + step * (adapted.means - universal.means)
        return replace(universal, means=means).log_likelihoods(test.cepstra).mean(dtype=float)

    score = system.score([system.describe_all(enrolment)], system.describe_all([test]))[0, 0]
    assert score == pytest.approx((mean_likelihood(0.01) - mean_likelihood(-0.01)) / 0.02, rel=1e-2)


def test_monomials_against_a_literal_loop():
    frames = np.random.default_rng(0).normal(size=(20, 3))
    terms = np.column_stack([np.ones(20), frames])
    expected = [
        terms[:, list(three)].prod(axis=1).mean() for three in combinations_with_replacement(range(4), 3)
    ]
    assert mean_monomials(frames) == pytest.approx(expected[1:])


def test_feature_mapping_brings_two_handsets_together():
    rng = np.random.default_rng(0)
    sounds = rng.normal(scale=6, size=(64, 6))
    clean = sounds[rng.integers(64, size=8000)] + rng.normal(size=(8000, 6))
    colouring = 0.6 * np.sign(clean)
    mapped = train_feature_mapping({"one": clean + colouring, "other": clean - colouring}, seed=0)
    apart = mapped((clean + colouring)[:500]) - mapped((clean - colouring)[:500])
    assert np.abs(apart).mean() < 0.5 * np.abs(2 * colouring).mean()


def test_feature_mapping_against_a_literal_loop():
    rng = np.random.default_rng(0)
    handsets = {
        name: rng.normal(shift, size=(2000, 3)).astype(np.float32) for name, shift in enumerate([0, 1, 3])
    }
    root = train_gmm(np.concatenate(list(handsets.values())), 64, seed=0, iterations=10)
    models = [root.adapted(root.statistics(frames)) for frames in handsets.values()]
    offsets = sum(model.means for model in models) / 3 - models[2].means
    frames = handsets[2][:200]
    expected = [
        frame + shares @ offsets for frame, shares in zip(frames, models[2].posteriors(frames), strict=True)
    ]
    assert train_feature_mapping(handsets, seed=0)(frames) == pytest.approx(np.array(expected), abs=1e-4)


def test_slope_tokens_name_a_rise_a_pause_and_a_fall():
    pitch = np.concatenate(
        [100 * np.exp(0.02 * np.arange(30)), np.zeros(6), 178 * np.exp(-0.001 * np.arange(12))]
    )
    speech = replace(made_up_speech(0, 0), pitch=pitch, log_energy=-0.2 * np.arange(48))
    assert slope_tokens(speech) == ["+2-1:4", "unvoiced:2", "-0-1:3"]


def test_a_turn_in_either_contour_ends_a_slope_token():
    frames = np.arange(36)
    pitch, log_energy = 200 * np.exp(-0.006 * abs(frames - 11.5)), -0.5 * abs(frames - 23.5)
    speech = replace(made_up_speech(0, 0), pitch=pitch, log_energy=log_energy)
    assert slope_tokens(speech) == ["+1+2:3", "-1+2:3", "-1-2:3"]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(recognisers, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="`experiments` extra"):
        recognisers.require_extra()


@pytest.mark.usefixtures("recognisers_installed")
def test_the_real_recognisers_hear_telephone_speech_whatever_came_before():
    first, other = (phone_line(read_recording(clip.path), "el1") for clip in (SAME_VOICE[0], ENROLMENT[0]))
    speech = listen(first, name="first")
    assert {"calling", "about"} <= set(speech.words.labels)
    assert 20 < len(speech.phones.labels) < 50
    assert 160 < np.median(speech.pitch[speech.pitch > 0]) < 280
    listen(other[: len(other) // 2 * 2 - 1], name="an odd number of samples")
    again = listen(first, name="first")
    assert (again.words.labels, again.phones.labels) == (speech.words.labels, speech.phones.labels)
    assert np.array_equal(again.pitch, speech.pitch)


@pytest.mark.usefixtures("recognisers_installed")
def test_the_levels_of_a_made_up_vowel_line_up_in_time():
    times = np.arange(16000) / 16000
    vowel = sum(np.sin(2 * np.pi * 150 * harmonic * times) for harmonic in range(2, 20))
    samples = np.random.default_rng(0).normal(0, 0.03, 48000) + np.pad(vowel, 16000)
    speech = listen(samples.astype(np.float32), name="vowel")
    voiced, loud = (
        np.flatnonzero(each) for each in (speech.pitch, speech.log_energy > speech.log_energy.max() - 1)
    )
    assert np.median(speech.pitch[voiced]) == pytest.approx(150, rel=0.01)
    assert voiced.mean() == pytest.approx(loud.mean(), abs=1)
    assert speech.cepstra.mean(axis=0, dtype=float) == pytest.approx(0, abs=0.01)
    assert speech.quality["speech_seconds"] == pytest.approx(1, abs=0.05)
    assert speech.quality["estimated_snr"] > 30


HISS = np.random.default_rng(0).normal(size=16000)


@pytest.mark.parametrize("samples", [0 * HISS, HISS, HISS * np.repeat([0.01, 1], 8000)])
@pytest.mark.usefixtures("recognisers_installed")
def test_silence_and_hiss_are_refused_by_name(samples):
    with pytest.raises(InputError, match=r"hiss\.wav holds no voiced speech"):
        listen(samples.astype(np.float32), name="hiss.wav")
