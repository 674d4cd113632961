from dataclasses import replace

import numpy as np
import pytest

from fusion_core.fusion.prior_adaptation import PriorAdaptation, fit_prior_adaptation


def test_prior_adaptation_raises_the_prior_for_likely_impostors():
    odds = fit_prior_adaptation(np.array([1.0, 3, -1, -3] * 50), np.array([True, True, False, False] * 50))
    priors = replace(odds, strength=0.5).prior_score(
        prior_score=np.array(-2.0), client_mean=np.array(4.0), equal_score=np.array([-9.0, 0, 9])
    )
    assert priors == pytest.approx([1, -0.5, -2], abs=0.01)
    assert PriorAdaptation().prior_score(prior_score=-2.0, client_mean=4.0, equal_score=-9.0) == -2


def test_the_classes_count_equally_however_many_impostors_there_are():
    odds = fit_prior_adaptation(np.array([2.0, -1] * 50 + [-2.0, 1] * 900), np.arange(1900) < 100)
    assert odds.intercept == pytest.approx(0, abs=0.01)
