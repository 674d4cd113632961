"""Fused scores for a table of trials, by any of the methods."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.errors import InputError
from fusion_core.evaluation.methods import METHODS, suitable_fits
from fusion_core.evaluation.protocol import Fit, Progress, Protocol
from fusion_core.evaluation.tables import Tables
from fusion_core.scores.trials import Trials
from fusion_core.settings import PAPER_SETTINGS, Settings
from fusion_core.threads import one_thread

_TRIALS_IN_A_PIECE = 20_000


@dataclass(frozen=True, eq=False)
class FusedTrials:
    """N tested trials, and each method's scores: (N,), or (draws, N) if it takes personal samples.

    `rows` says where each trial stood in the table as it was given. `refusals` says, for each method that
    the data could not support, what it needs.
    """

    trials: Trials
    rows: Integers
    scores: Mapping[str, Floats]
    refusals: Mapping[str, str]

    @classmethod
    def of(
        cls, tables: Tables, protocol: Protocol, fits: Mapping[str, Fit], progress: Progress | None = None
    ) -> Self:
        """Run the protocol. `tables` gives the scores in their own units."""
        rows = protocol.tables.rows[protocol.tested]
        place_of_row = np.empty_like(tables.rows)
        place_of_row[tables.rows] = np.arange(len(tables.rows))
        trials = tables.trials if len(rows) == len(tables.rows) else tables.trials.take(place_of_row[rows])
        return cls(trials, rows, *protocol.run(fits, progress))

    def tables(self, size: int = _TRIALS_IN_A_PIECE) -> Iterator[Trials]:
        """One column a method, in the given order of the trials and `size` of them at a time.

        With personal samples a trial has one row a draw, and its probe ends in `#1`, `#2` and so on.
        Evaluating the whole gives the same rates.
        """
        if not self.scores:
            raise InputError("These trials support no fusion method, so there are no fused scores to write.")
        draws = max(len(np.atleast_2d(scores)) for scores in self.scores.values())
        for order in np.split(np.argsort(self.rows), range(size, len(self.rows), size)):
            columns = np.empty((len(order), draws, len(self.scores)))
            for at, scores in enumerate(self.scores.values()):
                columns[..., at] = np.atleast_2d(scores)[:, order].T
            repeated = np.repeat(order, draws)
            ids = {name: column[repeated] for name, column in self.trials.ids.items()}
            if draws > 1:
                probes = ids["probe"] if "probe" in ids else self.rows[repeated] + 1
                codes, names = pd.factorize(probes, sort=True)
                marks = np.tile([f"#{draw + 1}" for draw in range(draws)], len(names))
                codes = codes * draws + np.arange(len(repeated)) % draws
                ids["probe"] = pd.Categorical.from_codes(
                    codes, pd.Index(names).astype(str).repeat(draws) + marks
                )
            scores = columns.reshape(len(repeated), -1)
            yield Trials(tuple(self.scores), scores, self.trials.is_client[repeated], ids)


def one_row_a_trial(everyone: FusedTrials, sampled: FusedTrials) -> tuple[Trials, Booleans]:
    """All of `everyone`'s trials in their given order, and which of them had personal samples in `sampled`.

    A personal method gives its first draw's score or, for a trial without samples, its rule for everyone's.
    """
    order = np.argsort(everyone.rows)
    places = everyone.rows[order].searchsorted(sampled.rows)
    columns = {name: np.atleast_2d(scores)[0, order] for name, scores in everyone.scores.items()}
    has_samples = np.zeros(len(order), bool)
    for name, scores in sampled.scores.items():
        if scores.ndim > 1:
            stand_in = columns.get(METHODS[name].without_samples, np.full(len(order), np.nan))
            columns[name] = stand_in.copy()
            columns[name][places], has_samples[places] = scores[0], True
    names = tuple(name for name in METHODS if name in columns)
    # Seven digits are more than any score can show.
    table = np.column_stack([columns[name] for name in names]).astype(np.float32)
    ids = {name: column[order] for name, column in everyone.trials.ids.items()}
    return Trials(names, table, everyone.trials.is_client[order], ids), has_samples


@one_thread()
def fuse_trials(
    trials: Trials,
    *,
    development: Trials | None = None,
    enrolment: Trials | None = None,
    methods: Collection[str] = ("global", "local", "adapted"),
    settings: Settings = PAPER_SETTINGS,
) -> FusedTrials:
    """Fuse the trials' systems under P2 section 4.2, with every method on the same trials and samples.

    Without `development`, users are cross-validated. Where the trials have probes, the draws do not
    depend on the systems, so results for different sets of systems are paired.
    """
    tables = Tables.of(trials, development, enrolment)
    is_personal = any(method.personal and name in methods for name, method in METHODS.items())
    try:
        protocol = (Protocol.with_samples if is_personal else Protocol.for_everyone)(tables, settings)
        return FusedTrials.of(tables, protocol, suitable_fits(methods, protocol.tables))
    except InputError as error:
        raise InputError(f"These trials cannot be fused: {error}.") from error
