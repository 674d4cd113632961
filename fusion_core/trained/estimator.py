"""`Fusion`: a model behind the interface of a scikit-learn classifier."""

import os
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from fusion_core.arrays import Floats
from fusion_core.scores.trials import Trials
from fusion_core.settings import PAPER_SETTINGS, Settings
from fusion_core.trained import inputs
from fusion_core.trained.applying import decision_columns
from fusion_core.trained.model import Decisions, Model
from fusion_core.trained.storage import load_model, save_model
from fusion_core.trained.summary import describe_model
from fusion_core.trained.training import train_model

Scores: TypeAlias = ArrayLike | pd.DataFrame | Trials
Users = ArrayLike | None
Quality: TypeAlias = Mapping[str, ArrayLike] | pd.DataFrame | None


class Fusion(ClassifierMixin, BaseEstimator):
    """Fuses several systems' scores into calibrated log-likelihood ratios, by any method of `evaluate`.

    `X` is (N, R) scores: an array, a data frame whose columns are matched by name, or `Trials`, which bring
    their own labels, users and quality. NaN is a missing score. `y` is true or 1 for a client, or a word such
    as "client", "impostor" or "spoof". `users` is each trial's claimed identity, or one name for them all.
    `quality` holds numbers that describe each call, by name.

    `predict` decides at `client_prior` and the two costs, which can change without fitting again. The other
    parameters are those of `Settings`. After fitting, `model_` holds the figures and each system's weight.

    >>> from fusion_core import simulate_population
    >>> fusion = Fusion(method="logistic").fit(simulate_population())
    >>> fusion.predict([[2.5, 2.0], [0.0, float("nan")]]).tolist()
    [True, False]
    """

    def __init__(
        self,
        method: str = "auto",
        *,
        client_prior: float = 0.5,
        miss_cost: float = PAPER_SETTINGS.miss_cost,
        false_accept_cost: float = PAPER_SETTINGS.false_accept_cost,
        relevance: float = PAPER_SETTINGS.relevance,
        client_samples: int = PAPER_SETTINGS.client_samples,
        impostor_samples: int = PAPER_SETTINGS.impostor_samples,
        strict_samples: bool = PAPER_SETTINGS.strict_samples,
        spoof_share: float = PAPER_SETTINGS.spoof_share,
        seed: int = PAPER_SETTINGS.seed,
    ) -> None:
        self.method = method
        self.client_prior = client_prior
        self.miss_cost = miss_cost
        self.false_accept_cost = false_accept_cost
        self.relevance = relevance
        self.client_samples = client_samples
        self.impostor_samples = impostor_samples
        self.strict_samples = strict_samples
        self.spoof_share = spoof_share
        self.seed = seed

    def fit(
        self, X: Scores, y: ArrayLike | None = None, users: Users = None, quality: Quality = None
    ) -> Self:
        """Learn the rule from the trials that have every score, and calibrate it on users held out."""
        settings = Settings(**{name: value for name, value in self.get_params().items() if name != "method"})
        trials = inputs.as_trials(X, users, quality)
        classes = np.array([False, True])
        if y is not None or not isinstance(X, Trials):
            classes = inputs.classes_of(y)
            trials = inputs.labelled(trials, y, classes)
        model = train_model(inputs.complete(trials), method=self.method, settings=settings)
        return self._holding(model, classes)

    def adapt(
        self, X: Scores, y: ArrayLike | None = None, users: Users = None, quality: Quality = None
    ) -> Self:
        """Add labelled trials to their users' personal samples. No other user's results change."""
        check_is_fitted(self)
        trials = inputs.as_trials(X, users, quality, self.model_)
        if y is not None or not isinstance(X, Trials):
            trials = inputs.labelled(trials, y, self.classes_)
        self.model_: Model = self.model_.with_samples(trials)
        return self

    def decision_function(self, X: Scores, users: Users = None, quality: Quality = None) -> Floats:
        """(N,) natural-log likelihood ratios. A user with no personal samples gets the global rule."""
        return self._decide(X, users, quality).llr

    def predict(self, X: Scores, users: Users = None, quality: Quality = None) -> NDArray[Any]:
        """(N,) labels: the decisions that cost least."""
        is_accepted = self._decide(X, users, quality).is_accepted
        return self.classes_[is_accepted.astype(int)]

    def predict_proba(self, X: Scores, users: Users = None, quality: Quality = None) -> Floats:
        """(N, 2) probabilities at `client_prior`: of no client, and of a client."""
        log_odds = self.decision_function(X, users, quality) + logit(self.client_prior)
        return expit(np.column_stack([-log_odds, log_odds]))

    def apply(self, X: Scores, users: Users = None, quality: Quality = None) -> pd.DataFrame:
        """The columns that `fusion-lab apply` writes: `llr`, `decision`, `rule` and `missing`."""
        decisions = self._decide(X, users, quality)
        columns = decision_columns(decisions, self.model_.used)
        frame = pd.DataFrame({name: column.to_pandas() for name, column in columns.items()})
        return frame.set_axis(X.index) if isinstance(X, pd.DataFrame) else frame

    def describe(self) -> str:
        """What `fusion-lab train` prints: the method, its held-out figures and each system's weight."""
        settings = self._settings_now()
        return "\n".join(describe_model(replace(self.model_, settings=settings)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, with any personal samples."""
        settings = self._settings_now()
        save_model(replace(self.model_, settings=settings), path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read what `save` or `fusion-lab train` wrote. Its `predict` gives true for a client."""
        model = load_model(path)
        names = cls().get_params()
        settings = {name: value for name, value in asdict(model.settings).items() if name in names}
        return cls(model.method, **settings)._holding(model, np.array([False, True]))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = True
        return tags

    def _holding(self, model: Model, classes: NDArray[Any]) -> Self:
        self.model_, self.n_features_in_ = model, len(model.systems)
        self.classes_: NDArray[Any] = classes
        self.__dict__.pop("feature_names_in_", None)
        if inputs.has_names(model):
            self.feature_names_in_ = np.array(model.systems, dtype=object)
        return self

    def _settings_now(self) -> Settings:
        check_is_fitted(self)
        return replace(
            self.model_.settings,
            client_prior=self.client_prior,
            miss_cost=self.miss_cost,
            false_accept_cost=self.false_accept_cost,
        )

    def _decide(self, X: Scores, users: Users, quality: Quality) -> Decisions:
        settings = self._settings_now()
        trials = inputs.as_trials(X, users, quality, self.model_)
        return self.model_.decide(trials, settings)
