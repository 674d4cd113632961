"""The trial table: what every reader returns and every score-level method takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import pandas as pd

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.errors import InputError


@dataclass(frozen=True, eq=False)
class Trials:
    """N trials scored by R systems.

    `scores` is (N, R), finite float64, and `is_client` is (N,). `ids` holds the text columns that the
    data have, each of length N: `user` (the claimed identity), `probe`, `speaker` (who really spoke),
    `chapter` (the recording session), `sex`, `enrolment` (which of the user's models) and `side`.
    `quality` holds numbers that describe each call and are not a system, such as `speech_seconds`, each
    (N,) float64, with NaN where one is missing.
    """

    systems: tuple[str, ...]
    scores: Floats
    is_client: Booleans
    ids: Mapping[str, pd.Categorical] = field(default_factory=dict)
    quality: Mapping[str, Floats] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.is_client)

    @property
    def nbytes(self) -> int:
        """The memory that the table takes."""
        ids = sum(column.memory_usage(deep=True) for column in self.ids.values())
        return ids + sum(column.nbytes for column in (self.scores, self.is_client, *self.quality.values()))

    def take(self, rows: Booleans | Integers) -> Self:
        """These rows. Ids keep their categories, so their codes stay comparable."""
        ids = {name: column[rows] for name, column in self.ids.items()}
        quality = {name: column[rows] for name, column in self.quality.items()}
        return replace(
            self, scores=self.scores[rows], is_client=self.is_client[rows], ids=ids, quality=quality
        )

    def select(self, systems: Sequence[str]) -> Self:
        """These systems' columns, in this order."""
        columns = system_columns(self.systems, systems)
        return replace(self, systems=tuple(systems), scores=self.scores[:, columns])

    def describe(self) -> str:
        """How many trials, users and systems there are, in a sentence."""
        clients = int(self.is_client.sum())
        users = f"{len(self.ids['user'].unique()):,}" if "user" in self.ids else "not named"
        return (
            f"{clients:,} client and {len(self) - clients:,} impostor trials. "
            f"Users: {users}. Systems: {', '.join(self.systems)}."
        )


def system_columns(available: Sequence[str], wanted: Sequence[str]) -> list[int]:
    """Where each wanted system is among the available ones."""
    for name in wanted:
        if name not in available:
            raise InputError(f"There is no system named {name!r}. Choose from: {', '.join(available)}.")
    return [available.index(name) for name in wanted]
