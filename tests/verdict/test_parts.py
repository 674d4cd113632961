"""The parts of the verdict, against slow transcriptions and identities."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fusion_core.audio.decoding import read_recording
from fusion_core.audio.degradation import in_random_room
from fusion_core.examples import SAME_VOICE
from fusion_core.fusion.utterances import UTTERANCE_METHODS, fuse_utterances, scores_by_prior
from fusion_core.verdict import store
from fusion_core.verdict.hearing import likeness
from fusion_core.verdict.replay import Original
from fusion_core.verification import shipped_models


def test_a_seed_gives_the_same_room_whatever_the_level():
    samples = read_recording(SAME_VOICE[0].path)
    first, quiet, other = (
        in_random_room(samples * gain, np.random.default_rng(seed))
        for gain, seed in ((1, 0), (0.01, 0), (1, 1))
    )
    assert np.allclose(first, quiet, atol=1e-3) and not np.allclose(first, other, atol=0.05)


@pytest.mark.parametrize(("enrolled", "tested"), [(20, 5), (3, 2), (200, 60)])
def test_likeness_is_the_share_of_the_voice_in_common_whatever_the_durations(enrolled, tested):
    rng = np.random.default_rng(0)
    settling = np.array([10.0, 6.0])
    set_up, client, stranger = rng.normal(size=(3, 2, 100_000))

    def sample(voice, seconds):
        vectors = 0.3**0.5 * set_up + 0.7**0.5 * voice
        vectors = vectors + rng.normal(size=voice.shape) * np.sqrt(settling / seconds)[:, None]
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return SimpleNamespace(vectors=vectors, seconds=seconds, settling_seconds=settling)

    own = sample(client, enrolled)
    assert likeness(own, sample(client, tested), own) == pytest.approx(1, abs=0.04)
    assert likeness(own, sample(stranger, tested), own) == pytest.approx(0.3, abs=0.04)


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
    store.save_systems(shipped_models().systems, tmp_path)
    shipped_models().fusion.save(tmp_path)
    with np.load(tmp_path / "voices.npz") as saved, np.load(store.MODELS_FOLDER / "voices.npz") as shipped:
        assert set(saved.files) == set(shipped.files)
        assert all(np.array_equal(saved[name], shipped[name]) for name in saved.files)
    assert store.load_json(tmp_path / "calibration.json") == store.load_json(
        store.MODELS_FOLDER / "calibration.json"
    )
