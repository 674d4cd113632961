"""One user, two systems and one draw of personal samples: adapted fusion small enough to see."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from fusion_core.arrays import Booleans, Floats
from fusion_core.errors import InputError
from fusion_core.evaluation.draws import Sampler
from fusion_core.evaluation.protocol import split_by_user
from fusion_core.evaluation.tables import Tables
from fusion_core.fusion.adapted import ScoreModel, adapt, fit_gaussian, fit_global, fused_score
from fusion_core.scores.trials import Trials
from fusion_core.settings import PAPER_SETTINGS, Settings
from fusion_core.teaching.decision_boundary import decision_boundary

_TAIL = 0.002
_MARGIN = 0.06


@dataclass(frozen=True, eq=False)
class UserPlane:
    """The user's (n, 2) scores, which of them were drawn as samples, and the two rules to blend.

    `limits` is [[x low, y low], [x high, y high]], and is the same for every user.
    """

    user: str
    systems: tuple[str, ...]
    scores: Floats
    is_client: Booleans
    is_sample: Booleans
    crowd: ScoreModel
    local: ScoreModel
    limits: Floats

    def model(self, relevance: float) -> ScoreModel:
        """The adapted rule: local at 0, global at infinity."""
        return adapt(self.local, self.crowd, relevance=relevance)

    def boundary(self, relevance: float) -> Floats:
        """The (P, 2) line on which the adapted rule finds both classes equally likely."""
        return decision_boundary(self.model(relevance), self.limits)

    def is_wrong(self, relevance: float) -> Booleans:
        """Which trials, of those that are not samples, fall on the wrong side of the boundary."""
        return ((fused_score(self.scores, self.model(relevance)) >= 0) != self.is_client) & ~self.is_sample

    def error(self, relevance: float) -> float:
        """The mean of the miss and false-accept rates on those trials. A count would see only impostors."""
        is_wrong, is_tested = self.is_wrong(relevance), ~self.is_sample
        sides = (is_tested & self.is_client, is_tested & ~self.is_client)
        return float(np.mean([is_wrong[side].mean() for side in sides if side.any()]))


@dataclass(frozen=True, eq=False)
class Planes:
    """The users who have trials enough for a plane, each with the global rule that serves them."""

    trials: Trials
    settings: Settings
    crowds: Mapping[str, ScoreModel]
    limits: Floats

    @property
    def users(self) -> tuple[str, ...]:
        """Their names, in order."""
        return tuple(self.crowds)

    @classmethod
    def of(
        cls, trials: Trials, *, development: Trials | None = None, settings: Settings = PAPER_SETTINGS
    ) -> Self:
        """From trials of exactly two systems, with users."""
        if len(trials.systems) != 2 or "user" not in trials.ids:
            raise InputError("A plane needs trials with a user column and exactly two systems.")
        tables = Tables.of(trials, development)
        tables = tables.same_sex() if settings.same_sex else tables
        for name, reason in tables.redundant_systems().items():
            raise InputError(f"{name} {reason}. Choose another system for the plane.")
        trials = tables.trials
        is_testable = Sampler.of(trials, settings).testable()
        crowds: dict[str, ScoreModel] = {}
        for training, is_served in split_by_user(tables):
            users = trials.ids["user"][is_testable & is_served].unique().tolist()
            crowds |= dict.fromkeys(users, fit_global(training.scores, training.is_client))
        if not crowds:
            raise InputError("No user has trials enough for a plane. Ask for fewer personal samples.")
        classes = (trials.scores.compress(side, axis=0) for side in (trials.is_client, ~trials.is_client))
        ends = np.vstack([np.quantile(scores, [_TAIL, 1 - _TAIL], axis=0) for scores in classes])
        low, high = ends.min(axis=0), ends.max(axis=0)
        margin = _MARGIN * np.where(high > low, high - low, np.ptp(trials.scores, axis=0))
        return cls(trials, settings, dict(sorted(crowds.items())), np.array([low - margin, high + margin]))

    def typical_user(self) -> str:
        """The user whose gain from adapting is the median, at their first draw of samples."""

        def gain(user: str) -> float:
            plane = self.plane(user)
            return plane.error(np.inf) - plane.error(self.settings.relevance)

        return sorted(self.users, key=gain)[len(self.users) // 2]

    def plane(self, user: str, *, draw: int = 0) -> UserPlane:
        """One of `users`. Each value of `draw` picks other personal samples."""
        if user not in self.crowds:
            raise InputError(f"There is no user {user!r} with trials enough for a plane. Choose another.")
        trials = self.trials
        rows = np.flatnonzero(trials.ids["user"] == user)
        scores, is_client = trials.scores[rows], trials.is_client[rows]
        rng = np.random.default_rng([self.settings.seed, draw])
        # A prefix of a shuffle, so that asking for one more sample keeps the others.
        client = rng.permutation(np.flatnonzero(is_client))[: self.settings.client_samples]
        impostor = rng.permutation(np.flatnonzero(~is_client))[: self.settings.impostor_samples]
        return UserPlane(
            user=user,
            systems=trials.systems,
            scores=scores,
            is_client=is_client,
            is_sample=np.isin(np.arange(len(rows)), np.append(client, impostor)),
            crowd=self.crowds[user],
            local=ScoreModel(fit_gaussian(scores[client]), fit_gaussian(scores[impostor])),
            limits=self.limits,
        )
