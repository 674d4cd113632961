"""One user, two systems and one draw of personal samples: adapted fusion small enough to see."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.errors import InputError
from fusion_core.evaluation.draws import Draw, Sampler, by_system
from fusion_core.evaluation.protocol import evenly, split_by_user
from fusion_core.evaluation.tables import Tables
from fusion_core.fusion.adapted import ScoreModel, adapt, fit_gaussian, fit_global, fused_score
from fusion_core.scores.trials import Trials
from fusion_core.settings import PAPER_SETTINGS, Settings
from fusion_core.teaching.decision_boundary import decision_boundary

RULES = ("local", "adapted", "global")
DRAWS = 20
# A survey of a very large table takes an even sample of its users, and of each one's trials in a class.
_SURVEYED_USERS, _SURVEYED_TRIALS = 60, 1000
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
class Survey:
    """`UserPlane.error` for each user, draw of samples and one of `RULES`: (users, `DRAWS`, 3)."""

    users: tuple[str, ...]
    errors: Floats

    @property
    def wins(self) -> Floats:
        """(users, 3): the share of a user's draws in which each rule errs least. A tie is shared."""
        is_best = self.errors == self.errors.min(axis=-1, keepdims=True)
        return (is_best / is_best.sum(axis=-1, keepdims=True)).mean(axis=1)

    def typical(self) -> tuple[str, int]:
        """The user nearest to the average user in `errors` and `wins`, and their most ordinary draw."""
        means = self.errors.mean(axis=1)
        place = _most_ordinary(means, self.wins)
        return self.users[place], _most_ordinary(self.errors[place])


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

    @cached_property
    def survey(self) -> Survey:
        users = tuple(self.users[place] for place in evenly(np.arange(len(self.users)), _SURVEYED_USERS))
        return Survey(users, np.array([self._errors(user) for user in users]))

    def typical(self) -> tuple[str, int]:
        """A user and a draw that stand for all: see `Survey.typical`."""
        return self.survey.typical()

    def plane(self, user: str, *, draw: int = 0) -> UserPlane:
        """One of `users`. Each value of `draw` picks other personal samples."""
        if user not in self.crowds:
            raise InputError(f"There is no user {user!r} with trials enough for a plane. Choose another.")
        scores, is_client = self._own(user)
        drawn = self._draw(is_client, [draw])
        client, impostor = drawn.client.ravel(), drawn.impostor.ravel()
        return UserPlane(
            user=user,
            systems=self.trials.systems,
            scores=scores,
            is_client=is_client,
            is_sample=np.isin(np.arange(len(scores)), np.append(client, impostor)),
            crowd=self.crowds[user],
            local=ScoreModel(fit_gaussian(scores[client]), fit_gaussian(scores[impostor])),
            limits=self.limits,
        )

    def _own(self, user: str) -> tuple[Floats, Booleans]:
        rows = np.flatnonzero(self.trials.ids["user"] == user)
        return self.trials.scores[rows], self.trials.is_client[rows]

    def _draw(self, is_client: Booleans, draws: Iterable[int]) -> Draw:
        clients, impostors = np.flatnonzero(is_client), np.flatnonzero(~is_client)
        picks = []
        for draw in draws:
            rng = np.random.default_rng([self.settings.seed, draw])
            # A prefix of a shuffle, so that asking for one more sample keeps the others.
            client = rng.permutation(clients)[: self.settings.client_samples]
            picks.append((client, rng.permutation(impostors)[: self.settings.impostor_samples]))
        return Draw(*(np.array(rows).T[..., None] for rows in zip(*picks, strict=True)))

    def _errors(self, user: str) -> Floats:
        """(`DRAWS`, 3): what `plane(user, draw=draw).error` gives, for every draw at once."""
        scores, is_client = self._own(user)
        drawn, crowd = self._draw(is_client, range(DRAWS)), self.crowds[user]
        local = drawn.local_models(scores)
        models = (*(adapt(local, crowd, relevance=r) for r in (0, self.settings.relevance)), crowd)

        def rates(samples: Integers, *, of_clients: bool) -> Floats:
            rows = evenly(np.flatnonzero(is_client == of_clients), _SURVEYED_TRIALS)
            is_tested, tested = (samples != rows).all(axis=0), by_system(scores[rows])
            wrong = [((fused_score(tested, model) >= 0) != of_clients) & is_tested for model in models]
            return np.sum(wrong, axis=-1) / is_tested.sum(axis=-1)

        return (rates(drawn.client, of_clients=True) + rates(drawn.impostor, of_clients=False)).T / 2


def _most_ordinary(errors: Floats, *others: Floats) -> int:
    """Of the rows that rank the rules most as the mean row does, the one nearest to the mean row."""

    def order(rates: Floats) -> Floats:
        return np.sign(rates[..., :, None] - rates[..., None, :])

    disorder = (order(errors) != order(errors.mean(axis=0))).sum(axis=(1, 2))
    traits = np.hstack([errors, *others])
    return int(np.lexsort([np.square(traits - traits.mean(axis=0)).sum(axis=1), disorder])[0])
