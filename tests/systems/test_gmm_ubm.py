import numpy as np
import pytest

from fusion_core.audio.decoding import read_recording
from fusion_core.audio.features import speech_features
from fusion_core.examples import ENROLMENT
from fusion_core.models.gmm import Gmm
from fusion_core.systems.gmm_ubm import GmmUbm, PortableGmmUbm, centred_features


def gaussian(mean):
    return Gmm(np.ones(1), np.array([[mean]]), np.ones((1, 1)))


def utterance(*values):
    return np.array(values, dtype=float)[:, None]


def test_scores_and_prior_on_paper():
    """Between unit Gaussians at 1 and 0, the log-likelihood ratio of x is x − 1/2."""
    system = GmmUbm(gaussian(0), [utterance(-1, 0), utterance(-0.5), utterance(-2, 0, 0.5)])
    client = system.enrol([utterance(7, 8)], gaussian(1))
    assert client.frame_scores(utterance(0, 2)) == pytest.approx([-0.5, 1.5], abs=1e-5)
    assert (client.prior_score, client.prior_variance) == pytest.approx((1, 12), abs=1e-5)


def test_without_a_gmm_the_client_is_adapted_from_all_their_frames():
    client = GmmUbm(gaussian(0), [utterance(0)]).enrol([utterance(4, 6), utterance(5, 5)])
    assert client.gmm.means.item() == pytest.approx(20 / (4 + 16))


def test_drawn_frames_stand_in_for_each_background_speaker():
    system = PortableGmmUbm(gaussian(0), np.ones((2, 1)), np.array([[[-0.9]], [[0.9]]]))
    client = system.enrol([utterance(4, 6, 5, 5)])
    assert client.background_scores == pytest.approx([-1.4, 0.4], abs=0.1)


def test_frames_are_drawn_from_each_centre_as_often_as_the_speaker_used_it():
    ubm = Gmm(np.full(2, 0.5), np.array([[-50.0], [50]]), np.ones((2, 1)))
    system = PortableGmmUbm(ubm, np.array([[30.0, 10]]), ubm.means[None])
    assert np.mean(system._system.background[0] < 0) == pytest.approx(0.75, abs=0.1)


def test_centred_features_are_the_papers_less_their_mean():
    samples = read_recording(ENROLMENT[0].path)
    centred = centred_features(samples)
    assert centred.mean(axis=0) == pytest.approx(0, abs=1e-4)
    assert np.ptp(speech_features(samples) - centred, axis=0) == pytest.approx(0, abs=1e-4)
