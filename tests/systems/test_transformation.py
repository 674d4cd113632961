import numpy as np

from fusion_core.models.gmm import Gmm
from fusion_core.systems.transformation import fit_transformation, identify_handset, train_handset_model

CLEAN = Gmm(np.array([0.3, 0.7]), np.array([[-3.0, 1.0], [2.0, -1.0]]), np.array([[1.0, 0.5], [0.6, 2.0]]))


def clean_frames(seed, count=4000):
    rng = np.random.default_rng(seed)
    centres = rng.choice(2, count, p=CLEAN.weights)
    return rng.normal(CLEAN.means[centres], np.sqrt(CLEAN.variances[centres]))


def test_a_known_distortion_is_undone():
    frames = clean_frames(0)
    heard = frames * [0.6, 1.4] + [5, -2]
    np.testing.assert_allclose(fit_transformation(heard, CLEAN)(heard), frames, atol=0.15)


def test_each_handset_is_recognised_in_new_frames():
    shifts = [0, 1.5, -1.5]
    models = [train_handset_model(clean_frames(1, 1000) + shift, CLEAN) for shift in shifts]
    assert [identify_handset(models, clean_frames(2, 200) + shift) for shift in shifts] == [0, 1, 2]


def test_all_the_frames_choose_the_handset():
    models = [train_handset_model(clean_frames(1, 1000) + shift, CLEAN) for shift in (0, 3)]
    assert (
        identify_handset(models, np.vstack([CLEAN.means[1] + 3, clean_frames(2, 50), CLEAN.means[1] + 3]))
        == 0
    )


def test_the_fit_goes_on_until_another_step_would_change_little():
    heard = clean_frames(0) * [0.25, 3] + [5, -2]
    fitted = fit_transformation(heard, CLEAN)
    np.testing.assert_allclose(fitted.scale, [4, 1 / 3], rtol=0.03)
