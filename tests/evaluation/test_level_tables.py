import numpy as np

from fusion_core.evaluation.analyses.level_tables import ranked_systems
from fusion_core.scores.trials import Trials


def test_a_distance_is_ranked_by_how_well_it_separates():
    scores = np.array([[3, 0], [1, 1], [2, 8], [0, 9]], float)
    trials = Trials(("likeness", "distance"), scores, np.array([True, True, False, False]))
    assert ranked_systems(trials.systems, trials) == ["distance", "likeness"]
