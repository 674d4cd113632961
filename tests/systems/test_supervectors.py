"""The supervector system, against slow transcriptions and identities."""

from dataclasses import replace

import numpy as np
import pytest

from fusion_core.audio.decoding import read_recording
from fusion_core.examples import DIFFERENT_VOICE, ENROLMENT, SAME_VOICE
from fusion_core.models.svm import unit_length
from fusion_core.systems.supervector_system import phoned, s_norm, train_supervector_system
from fusion_core.systems.supervectors import nuisance_directions, train_space


def speech(clips):
    return [read_recording(clip.path) for clip in clips]


def test_nuisance_directions_shrink_what_varies_within_speakers_and_keep_the_rest():
    rng = np.random.default_rng(0)
    speakers = np.repeat(np.arange(30), 20)
    vectors = rng.normal(0, 0.1, (600, 400))
    vectors[:, 0] += rng.normal(0, 3, 600)
    vectors[:, 1] += rng.normal(0, 3, 30)[speakers]
    rows = nuisance_directions(vectors, speakers, seed=0)
    kept = (vectors - vectors @ rows.T @ rows).std(axis=0) / vectors.std(axis=0)
    assert kept[0] < 0.15 and kept[1] > 0.8


def test_s_norm_agrees_with_a_loop():
    clients, tests, cohort = (np.random.default_rng(size).normal(size=(size, 5)) for size in (3, 4, 90))

    def normalised(score, vector):
        nearest = sorted(vector @ other for other in cohort)[-60:]
        return (score - np.mean(nearest)) / np.std(nearest)

    expected = [[(normalised(c @ t, c) + normalised(c @ t, t)) / 2 for t in tests] for c in clients]
    assert s_norm(clients, tests, cohort) == pytest.approx(np.array(expected))


@pytest.fixture(scope="module")
def background():
    return [speech(ENROLMENT[:2]), speech(DIFFERENT_VOICE[:1]), speech(ENROLMENT[2:3])]


@pytest.fixture(scope="module")
def system(background):
    return train_supervector_system(background, seed=0)


def test_each_step_of_the_system_is_its_own_formula_and_prefers_the_client(system, background):
    client, tests = speech(ENROLMENT[3:]), [speech(SAME_VOICE), speech(DIFFERENT_VOICE[1:])]
    ladder = list(system.score([system.enrol(client)], [system.embed(test) for test in tests]).values())

    def vector(recordings, view):
        return system.vectors([system.band.views(recordings)])[view, 0]

    def normalised(first, second, view):
        cohort = [vector(recordings, view) for recordings in background]
        sides = [[side @ other for other in cohort] for side in (first, second)]
        return np.mean([(first @ second - np.mean(side)) / np.std(side) for side in sides])

    both = [unit_length(vector(client, view) + vector(phoned(client), view)) for view in (0, 1)]
    for place, test in enumerate(tests):
        raw = [
            unit_length(system.supervectors(system.pulls([system.band.views(each)]))[0, 0])
            for each in (client, test)
        ]
        views = [normalised(vector(client, view), vector(test, view), view) for view in (0, 1)]
        last = np.mean([normalised(both[view], vector(test, view), view) for view in (0, 1)])
        expected = [raw[0] @ raw[1], vector(client, 0) @ vector(test, 0), views[0], np.mean(views), last]
        assert [step[0, place] for step in ladder] == pytest.approx(expected, rel=0.01, abs=0.002)
    assert all(own > other for [[own, other]] in ladder[:2])


def test_training_hears_degraded_copies_and_finds_what_is_usual(system, background):
    clean = replace(system.band, degradations=((), ()))
    unhardened = train_supervector_system(background, seed=0, band=clean)
    by_phone = system.band.views(phoned(background[0]))
    assert abs(system.misfit(by_phone)).max() < abs(unhardened.misfit(by_phone)).max()
    misfits = np.array([system.misfit(system.band.views(recordings)) for recordings in background])
    assert [*misfits.mean(axis=0), *misfits.std(axis=0)] == pytest.approx([0, 0, 1, 1], abs=1e-3)


def test_a_trained_space_is_centred_whitened_and_blind_to_what_varies_within_speakers():
    rng = np.random.default_rng(0)
    speakers = np.repeat(np.arange(20), 10)
    mixing = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 30, 20], [0, 0, 0, 20]])
    # The third feature moves with the speaker, and the fourth with the session.
    shifts = np.column_stack([np.zeros((200, 2)), rng.normal(size=20)[speakers], rng.normal(size=200)]) / 2
    segments = [((rng.normal(size=(200, 4)) + shift) @ mixing).astype(np.float32) for shift in shifts]
    space = train_space(segments, speakers, coarse_features=2, seed=0)
    supervectors = space.supervectors(space.pulls(segments))
    assert supervectors.mean(axis=0) == pytest.approx(0, abs=1e-5)

    frames, centre = np.concatenate(segments), space.ubm.weights.argmax()
    shares = space.ubm.posteriors(frames[:, :2])[:, centre]
    whitened = np.cov((frames @ space.whitening[centre]).T, aweights=shares)
    assert whitened == pytest.approx(np.eye(4), abs=0.3)

    def separation(vectors):
        cosines, is_same = vectors @ vectors.T, speakers[:, None] == speakers
        return (cosines[is_same].mean() - cosines[~is_same].mean()) / cosines[is_same].std()

    assert separation(space.compensated(supervectors)) > 1.2 * separation(unit_length(supervectors))
