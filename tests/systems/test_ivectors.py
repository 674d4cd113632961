"""I-vectors, PLDA and the pitch system, on made-up speakers whose truth is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import subspace_angles
from scipy.stats import multivariate_normal

from fusion_core import eer
from fusion_core.audio.pitch import pitch_track
from fusion_core.audio.samples import RATE
from fusion_core.models.plda import Plda, train_plda
from fusion_core.systems.ivectors import IvectorExtractor, train_ivector_system
from fusion_core.systems.prosody import train_pitch_system, voiced_frames
from fusion_core.systems.supervectors import Pulls

LOADINGS = np.random.default_rng(0).normal(0, 0.3, (6, 5, 4))


def pulls_of(positions, rng):
    counts = rng.gamma(1, 8, (len(positions), 6))
    means = counts[..., None] * np.einsum("cdr,nr->ncd", LOADINGS, positions)
    return Pulls(counts, means + np.sqrt(counts)[..., None] * rng.normal(size=means.shape))


def test_a_step_of_training_agrees_with_a_loop():
    rng = np.random.default_rng(1)
    pulls, start = pulls_of(rng.normal(size=(30, 4)), rng), rng.normal(size=LOADINGS.shape)
    means, moments = [], []
    for counts, residuals in zip(pulls.counts, pulls.residuals, strict=True):
        covariance = np.linalg.inv(np.eye(4) + sum(counts[c] * start[c].T @ start[c] for c in range(6)))
        means.append(covariance @ sum(start[c].T @ residuals[c] for c in range(6)))
        moments.append(covariance + np.outer(means[-1], means[-1]))
    expected = [
        sum(np.outer(pulls.residuals[n, c], means[n]) for n in range(30))
        @ np.linalg.inv(sum(pulls.counts[n, c] * moments[n] for n in range(30)))
        @ np.linalg.cholesky(np.mean(moments, axis=0))
        for c in range(6)
    ]
    assert IvectorExtractor(start).ivectors(pulls) == pytest.approx(np.array(means))
    assert IvectorExtractor(start).refined(pulls).loadings == pytest.approx(np.array(expected))


def test_training_finds_the_directions_and_tells_new_speakers_apart():
    rng = np.random.default_rng(2)

    def spoken(speakers):
        """Three directions hold the voice, and the fourth only the sitting."""
        voices = rng.normal(size=(speakers.max() + 1, 3))[speakers]
        return pulls_of(np.column_stack([voices, rng.normal(size=len(speakers))]), rng)

    speakers, new = np.repeat(np.arange(150), 6), np.repeat(np.arange(200), 2)
    system = train_ivector_system(spoken(speakers), speakers, seed=0, directions=4)
    assert subspace_angles(system.extractor.loadings.reshape(-1, 4), LOADINGS.reshape(-1, 4)).max() < 0.1
    assert system.plda.speaker_variances[0] < 1 < system.plda.speaker_variances[1]
    first, second = system.points(spoken(new)).reshape(200, 2, 4).swapaxes(0, 1)
    client, impostor = (
        [system.plda.llr(one, two, noise=(1, 1)) for one, two in zip(first, others, strict=True)]
        for others in (second, second[::-1])
    )
    assert eer(client=client, impostor=impostor) < 0.15


@given(st.floats(0.1, 5), st.floats(0.1, 5), st.integers(0, 100))
def test_plda_is_the_ratio_of_two_joint_densities(first_noise, second_noise, seed):
    rng = np.random.default_rng(seed)
    variances, points = rng.gamma(2, 1, 3), rng.normal(0, 2, (2, 3))
    noise = np.kron(np.diag([first_noise, second_noise]), np.eye(3))
    same, different = (
        multivariate_normal.logpdf(points.ravel(), cov=noise + np.kron(shared, np.diag(variances)))
        for shared in (np.ones((2, 2)), np.eye(2))
    )
    plda = Plda(np.zeros(3), np.eye(3), variances)
    assert plda.llr(*points, noise=(first_noise, second_noise)) == pytest.approx(same - different, abs=1e-8)


def test_trained_axes_even_out_the_noise_and_part_the_speakers():
    rng, speakers = np.random.default_rng(3), np.repeat(np.arange(400), 20)
    mixing = np.array([[1, 0.3], [0.3, 1]])
    voices, noise = rng.normal(size=(400, 2))[speakers] * [3, 0], rng.normal(size=(8000, 2))
    plda = train_plda(5 + (voices + noise) @ mixing, speakers)
    assert np.cov((noise @ mixing @ plda.axes).T) == pytest.approx(0.8 * np.eye(2), abs=0.15)
    assert plda.speaker_variances == pytest.approx([0.4, 8], rel=0.25)
    assert plda.centre == pytest.approx([5, 5], abs=0.3)


def buzz(hertz, harmonics=range(1, 9), wobble=0.0):
    time = np.arange(RATE) / RATE
    phase = 2 * np.pi * np.cumsum(hertz * (1 + wobble * np.sin(20 * time))) / RATE
    return sum(np.sin(k * phase) / k for k in harmonics).astype(np.float32)


@given(st.floats(75, 380), st.sampled_from([range(1, 9), range(2, 9)]))
def test_the_pitch_is_found_even_where_a_phone_cuts_off_the_fundamental(hertz, harmonics):
    octaves, periodicity, _ = np.median(pitch_track(buzz(hertz, harmonics)), axis=0)
    assert 2**octaves == pytest.approx(hertz, rel=0.02) and periodicity > 0.8


def test_noise_and_a_faint_hum_are_not_voiced():
    noise = np.random.default_rng(0).normal(0, 0.5, RATE).astype(np.float32)
    voiced = voiced_frames(np.concatenate([buzz(200), noise, 0.01 * buzz(100)]))
    assert len(voiced) == pytest.approx(100, abs=6) and 2 ** np.median(voiced[:, 0]) == pytest.approx(
        200, 0.01
    )
    assert 0 < len(voiced_frames(noise)) < 10


def test_the_pitch_system_prefers_the_same_height():
    rng, speakers = np.random.default_rng(0), np.repeat(np.arange(12), 3)
    stretches = [
        voiced_frames(buzz((100 + 12 * n) * rng.normal(1, 0.03), wobble=rng.uniform(0, 0.1)))
        for n in speakers
    ]
    system = train_pitch_system(stretches, speakers)
    own, near, far = (system.point(voiced_frames(buzz(hertz, wobble=0.05))) for hertz in (120, 123, 180))
    assert system.plda.llr(own, near, noise=(1, 1)) > 0 > system.plda.llr(own, far, noise=(1, 1))
