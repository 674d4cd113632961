import numpy as np

from fusion_core.models.normalisation import t_norm, z_norm

SCORES = np.array([[3.0, 5.0], [7.0, 9.0]])


def test_z_norm_standardises_each_model_and_leaves_out_nan():
    impostor_scores = np.array([[0, 2, np.nan], [np.nan, 3, 7]])
    assert z_norm(SCORES, impostor_scores=impostor_scores).tolist() == [[2, 4], [1, 2]]


def test_t_norm_standardises_each_test_and_only_shifts_where_the_cohort_agrees():
    assert t_norm(SCORES, cohort_scores=np.array([[-1.0, 4.0], [3.0, 4.0]])).tolist() == [[1, 1], [3, 5]]
