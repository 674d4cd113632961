"""Doddington's zoo (P2's reference 7): the users who are hard to serve, and what adaptation does for each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fusion_core.arrays import Booleans, Floats
from fusion_core.errors import InputError
from fusion_core.evaluation.subsets import SystemShares

# Each animal is this share of the users, at the troublesome end of its score.
ANIMAL_SHARE = 0.1
_SUMMARIES = {"score": "median", "global": "mean", "adapted": "mean"}


@dataclass(frozen=True, eq=False)
class Zoo:
    """Arrays over U users. The scores are medians under global fusion.

    `impostor_score` is what others get against the user, and `attack_score` what the user gets against others
    (NaN if unknown). An error is the mean of the user's two error rates at the method's one EER threshold.
    """

    users: tuple[str, ...]
    client_score: Floats
    impostor_score: Floats
    attack_score: Floats
    global_error: Floats
    adapted_error: Floats

    @property
    def gain(self) -> Floats:
        return self.global_error - self.adapted_error

    @property
    def goat_limit(self) -> float:
        return float(np.quantile(self.client_score, ANIMAL_SHARE))

    @property
    def lamb_limit(self) -> float:
        return float(np.quantile(self.impostor_score, 1 - ANIMAL_SHARE))

    @property
    def animals(self) -> dict[str, Booleans]:
        """Goats are hard to recognise, lambs easy to imitate, wolves good at imitating, sheep the rest."""
        kinds = {
            "goat": self.client_score < self.goat_limit,
            "lamb": self.impostor_score > self.lamb_limit,
            "wolf": self.attack_score > pd.Series(self.attack_score).quantile(1 - ANIMAL_SHARE),
        }
        return {"sheep": ~np.any(list(kinds.values()), axis=0), **kinds}


def user_zoo(shares: SystemShares, systems: tuple[str, ...]) -> Zoo:
    """Every user who has trials of both classes, when these systems are fused."""
    if "adapted" not in shares.shares:
        raise InputError(shares.refusal)
    trials, is_client = shares.trials, shares.trials.is_client
    columns = {"score": shares.scores("global", systems)}
    for method in ("global", "adapted"):
        scores = np.atleast_2d(shares.scores(method, systems))
        threshold = shares.by_class(scores).equal_error().threshold
        columns[method] = ((scores >= threshold) != is_client).mean(axis=0)
    table = pd.DataFrame(columns)
    client, impostor = (
        table[rows].groupby(trials.ids["user"][rows], observed=True).agg(_SUMMARIES)
        for rows in (is_client, ~is_client)
    )
    client, impostor = client.align(impostor, join="inner")
    if client.empty:
        raise InputError("No user has both client and impostor trials among those tested.")
    users = tuple(client.index.astype(str))
    attacks = pd.Series(dtype=float)
    if "speaker" in trials.ids:
        attacks = (
            table["score"][~is_client].groupby(trials.ids["speaker"][~is_client], observed=True).median()
        )
    errors = (client + impostor) / 2
    return Zoo(
        users,
        client["score"].to_numpy(),
        impostor["score"].to_numpy(),
        attacks.set_axis(attacks.index.astype(str)).reindex(users).to_numpy(),
        errors["global"].to_numpy(),
        errors["adapted"].to_numpy(),
    )
