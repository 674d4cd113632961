"""The maths of the best system and of the verdict, against slow transcriptions and identities."""

from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fusion_core.audio.decoding import read_recording
from fusion_core.audio.degradation import in_random_room
from fusion_core.examples import DIFFERENT_VOICE, ENROLMENT, SAME_VOICE
from fusion_core.fusion.utterances import UTTERANCE_METHODS, fuse_utterances, scores_by_prior
from fusion_core.models.svm import unit_length
from fusion_core.systems.supervector_system import phoned, s_norm, train_supervector_system
from fusion_core.systems.supervectors import nuisance_directions, train_space
from fusion_core.verdict import store
from fusion_core.verdict.calibration import Lines, decide, fit_calibration
from fusion_core.verdict.likeness import Evidence, Profile, Sample, weigh
from fusion_core.verdict.replay import Original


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
        raw = [unit_length(system.supervectors([system.band.views(each)])[0, 0]) for each in (client, test)]
        views = [normalised(vector(client, view), vector(test, view), view) for view in (0, 1)]
        last = np.mean([normalised(both[view], vector(test, view), view) for view in (0, 1)])
        expected = [raw[0] @ raw[1], vector(client, 0) @ vector(test, 0), views[0], np.mean(views), last]
        assert [step[0, place] for step in ladder] == pytest.approx(expected, rel=0.01, abs=0.002)
    assert all(own > other for [[own, other]] in ladder[:2])


def test_training_hears_degraded_copies_and_finds_what_is_usual(system, background):
    clean = replace(system.band, degradations=((), ()))
    unhardened = train_supervector_system(background, seed=0, band=clean)
    by_phone = system.band.views(phoned(background[0]))
    assert system.strangeness(by_phone) < unhardened.strangeness(by_phone)
    strangeness = [system.strangeness(system.band.views(recordings)) for recordings in background]
    assert 1 <= max(strangeness) <= np.sqrt(len(background) - 1)


def test_a_trained_space_is_centred_whitened_and_blind_to_what_varies_within_speakers():
    rng = np.random.default_rng(0)
    speakers = np.repeat(np.arange(20), 10)
    mixing = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 30, 20], [0, 0, 0, 20]])
    # The third feature moves with the speaker, and the fourth with the session.
    shifts = np.column_stack([np.zeros((200, 2)), rng.normal(size=20)[speakers], rng.normal(size=200)]) / 2
    segments = [((rng.normal(size=(200, 4)) + shift) @ mixing).astype(np.float32) for shift in shifts]
    space = train_space(segments, speakers, coarse_features=2, seed=0)
    supervectors = space.supervectors(segments)
    assert supervectors.mean(axis=0) == pytest.approx(0, abs=1e-5)

    frames, centre = np.concatenate(segments), space.ubm.weights.argmax()
    shares = space.ubm.posteriors(frames[:, :2])[:, centre]
    whitened = np.cov((frames @ space.whitening[centre]).T, aweights=shares) / space.ubm.weights[centre]
    assert whitened == pytest.approx(np.eye(4), abs=0.3)

    def separation(vectors):
        cosines, is_same = vectors @ vectors.T, speakers[:, None] == speakers
        return (cosines[is_same].mean() - cosines[~is_same].mean()) / cosines[is_same].std()

    assert separation(space.compensated(supervectors)) > 1.2 * separation(unit_length(supervectors))


def test_a_seed_gives_the_same_room_whatever_the_level():
    [samples] = speech(SAME_VOICE[:1])
    first, quiet, other = (
        in_random_room(samples * gain, np.random.default_rng(seed))
        for gain, seed in ((1, 0), (0.01, 0), (1, 1))
    )
    assert np.allclose(first, quiet, atol=1e-3) and not np.allclose(first, other, atol=0.05)


@pytest.mark.parametrize(("enrolled", "tested"), [(20, 5), (3, 2), (200, 60)])
def test_likeness_is_the_share_of_the_voice_in_common_whatever_the_durations(enrolled, tested):
    rng = np.random.default_rng(0)
    settling = np.array([10.0, 6.0])
    set_up, client, stranger, bystander = rng.normal(size=(4, 2, 100_000))

    def sample(voice, seconds):
        vectors = 0.3**0.5 * set_up + 0.7**0.5 * voice
        vectors = vectors + rng.normal(size=voice.shape) * np.sqrt(settling / seconds)[:, None]
        return Sample(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), seconds, 0.0)

    profile = Profile(sample(client, enrolled), settling)
    assert weigh(profile, sample(client, tested)).likeness == pytest.approx(1, abs=0.04)
    assert weigh(profile, sample(stranger, tested)).likeness == pytest.approx(0.3, abs=0.04)
    others = [sample(bystander, 10)] * 9
    assert weigh(profile, sample(client, tested), others).likeness == pytest.approx(1, abs=0.06)
    assert weigh(profile, sample(stranger, tested), others).likeness == pytest.approx(0, abs=0.06)
    assert not weigh(profile, sample(client, tested), others).has_rival
    assert weigh(profile, sample(bystander, tested), others).has_rival


@given(
    st.sampled_from(sorted(store.shipped()[1].calibrations)),
    st.builds(Evidence, st.floats(-1, 2), st.floats(0.5, 100), st.floats(0.5, 100), st.floats(0, 10)),
    st.floats(0.1, 1),
)
def test_thinner_evidence_never_draws_the_lines_together(name, evidence, share):
    calibration = store.shipped()[1].calibrations[name]
    lines = calibration.lines(evidence)
    assert lines.no_match < lines.match
    for change in (
        {"enrolment_seconds": evidence.enrolment_seconds * share},
        {"test_seconds": evidence.test_seconds * share},
        {"strangeness": evidence.strangeness / share},
    ):
        thinner = calibration.lines(replace(evidence, **change))
        assert thinner.no_match <= lines.no_match and thinner.match >= lines.match


def test_a_caller_with_a_rival_never_matches():
    calibration = store.shipped()[1].calibrations["wide, with other people"]
    evidence = Evidence(0.9, 20, 6, 0, crowd=0.1)
    assert calibration.score(evidence) > 1 and calibration.score(replace(evidence, has_rival=True)) == 0


def test_the_match_line_rises_as_far_as_steady_clients_allow():
    likeness, is_client = np.r_[np.linspace(0, 0.2, 200), np.linspace(0.6, 1, 200)], np.arange(400) >= 200
    evidence = [Evidence(x, 20, 6, 0) for x in likeness]
    fitted = fit_calibration(
        evidence, is_client=is_client, is_steady=is_client, is_standard=np.arange(400) % 50 != 25
    )
    assert (fitted.no_match, fitted.match) == pytest.approx((0.56, 0.62), abs=0.003)


def test_the_lines_themselves_decide():
    lines = Lines(no_match=0.25, match=0.5)
    decisions = [decide(lines.score(likeness)) for likeness in (0.25, 0.26, 0.49, 0.5)]
    assert decisions == ["no match", "unsure", "unsure", "match"]


def test_calibration_holds_its_error_rates_for_ample_and_for_short_speech():
    rng = np.random.default_rng(0)
    is_client, is_standard = rng.random((2, 20_000)) < 0.5
    likeness = np.where(is_client, 0.6, 0.2) + rng.normal(size=20_000) * np.where(is_standard, 0.15, 0.3)
    evidence = [Evidence(x, 20 if ample else 3, 6, 0) for x, ample in zip(likeness, is_standard, strict=True)]
    calibration = fit_calibration(evidence, is_client=is_client, is_steady=is_client, is_standard=is_standard)
    decisions = np.array([decide(calibration.lines(trial).score(trial.likeness)) for trial in evidence])
    for chosen in (is_standard, ~is_standard):
        assert (decisions[chosen & ~is_client] == "match").mean() == pytest.approx(0.01, abs=0.003)
        assert (decisions[chosen & is_client] == "no match").mean() == pytest.approx(0.015, abs=0.003)


@given(st.integers(0, 250), st.integers(20, 150))
def test_any_stretch_of_an_original_is_a_copy_and_other_frames_are_not(start, length):
    original, other = np.random.default_rng(0).normal(size=(2, 400, 12))
    assert Original(original).correlation(original[start : start + length]) == pytest.approx(1)
    assert not Original(original).is_copied_by(other[start : start + length])


@pytest.mark.parametrize("frames", [7, 30_000])
def test_the_sweep_over_priors_agrees_with_one_fusion_at_a_time(frames):
    streams, priors = np.random.default_rng(0).normal(size=(2, frames)), (-1, 0, 0.4)
    swept = scores_by_prior(streams, priors, 0.5)
    for method in UTTERANCE_METHODS:
        expected = [
            fuse_utterances(streams, method=method, prior_score=p, prior_variance=0.5).score for p in priors
        ]
        assert swept[method] == pytest.approx(expected)


def test_saved_models_read_back_unchanged(tmp_path):
    models, reference, _ = store.shipped()
    store.save_models(models, tmp_path)
    store.save_json(asdict(reference), tmp_path / "calibration.json")
    with np.load(tmp_path / "voices.npz") as saved, np.load(store.MODELS_FOLDER / "voices.npz") as shipped:
        assert set(saved.files) == set(shipped.files) and all(
            np.allclose(saved[n], shipped[n]) for n in saved.files
        )
    assert store.load_reference(tmp_path).calibrations == reference.calibrations
