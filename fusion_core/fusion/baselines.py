"""The simple fusion rules that adapted fusion has to beat."""

from dataclasses import dataclass

import numpy as np

from fusion_core.arrays import Booleans, Floats
from fusion_core.fusion.adapted import (
    Gaussian,
    ScoreModel,
    adapt_gaussian,
    adaptation_coefficient,
    fit_gaussian,
)

# On standardised scores, against a total of 1 a trial. It keeps separable classes' weights finite.
LOGISTIC_PENALTY = 1.0


@dataclass(frozen=True, eq=False)
class LinearRule:
    """A weighted sum of the R systems' scores."""

    weights: Floats
    offset: float

    def __call__(self, scores: Floats) -> Floats:
        return scores @ self.weights + self.offset

    def of_raw(self, centre: Floats, scale: Floats | float) -> "LinearRule":
        """This rule of `(scores - centre) * scale`, as a rule of the scores themselves."""
        weights = self.weights * scale
        return LinearRule(weights, float(self.offset - weights @ centre))


def fit_normalised_sum(scores: Floats) -> LinearRule:
    """The plain sum, after each system is scaled to zero mean and unit variance on (N, R) scores."""
    overall = fit_gaussian(scores)
    weights = 1 / np.sqrt(np.where(overall.variance > 0, overall.variance, np.inf))
    return LinearRule(weights, -float(overall.mean @ weights))


def fit_logistic(scores: Floats, is_client: Booleans, *, penalty: float = LOGISTIC_PENALTY) -> LinearRule:
    """Logistic regression on (N, R) scores, with the classes weighted equally: a log-likelihood ratio."""
    scale, centre = fit_normalised_sum(scores).weights, scores.mean(axis=0)
    return balanced_logistic((scores - centre) * scale, is_client, penalty=penalty).of_raw(centre, scale)


def balanced_logistic(terms: Floats, is_client: Booleans, *, penalty: float) -> LinearRule:
    """Logistic regression on (N, R) terms as they are, with a ridge penalty against 1 for each trial."""
    from sklearn.linear_model import LogisticRegression  # It takes a second to import.

    # The penalty goes into the trials' weights, because its own parameter's name differs between versions.
    class_weights = len(is_client) / (2 * penalty * np.bincount(is_client))
    model = LogisticRegression(solver="newton-cholesky", tol=1e-6)
    model.fit(terms, is_client, sample_weight=class_weights[is_client.astype(int)])
    return LinearRule(model.coef_[0], float(model.intercept_[0]))


def normalise_for_user(scores: Floats, impostor: Gaussian, crowd: ScoreModel) -> Floats:
    """Z-norm: (..., R) scores in standard deviations above the user's own impostor samples."""
    floored = adapt_gaussian(impostor, crowd.impostor, adaptation_coefficient(impostor.count, 0.0))
    return (scores - floored.mean) / np.sqrt(floored.variance)
