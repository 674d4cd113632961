"""The trial table: what every reader returns and every score-level method takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.errors import InputError


@dataclass(frozen=True, eq=False)
class Trials:
    """N trials scored by R systems.

    `scores` is (N, R), finite float64, and `is_client` is (N,). `ids` holds the text columns that the
    data have, each of length N: `user` (the claimed identity), `probe`, `speaker` (who really spoke),
    `chapter` (the recording session), `sex`, `enrolment` (which of the user's models) and `side`;
    and any columns of groups, each under "group: " and its heading.
    `quality` holds numbers that describe each call and are not a system, such as `speech_seconds`, each
    (N,) float64, with NaN where one is missing.

    Every row is real speech, so a trial that is no client's is an impostor's. `spoofs` holds the third class,
    if there is one, as a table of its own: it has no client, and its `attack` id names the kind of spoof.
    """

    systems: tuple[str, ...]
    scores: Floats
    is_client: Booleans
    ids: Mapping[str, pd.Categorical] = field(default_factory=dict)
    quality: Mapping[str, Floats] = field(default_factory=dict)
    spoofs: "Trials | None" = None

    def __len__(self) -> int:
        return len(self.is_client)

    @property
    def nbytes(self) -> int:
        """The memory that the table takes."""
        ids = sum(column.memory_usage(deep=True) for column in self.ids.values())
        numbers = sum(column.nbytes for column in (self.scores, self.is_client, *self.quality.values()))
        return ids + numbers + (self.spoofs.nbytes if self.spoofs else 0)

    def take(self, rows: Booleans | Integers) -> Self:
        """These rows. Ids keep their categories, so their codes stay comparable.

        A user who loses every row loses their spoofs too, so tables split by user share nothing.
        """
        ids = {name: column[rows] for name, column in self.ids.items()}
        quality = {name: column[rows] for name, column in self.quality.items()}
        spoofs = self.spoofs
        if spoofs and "user" in ids:
            gone = self.ids["user"].categories[_occurs(self.ids["user"]) & ~_occurs(ids["user"])]
            spoofs = spoofs.take(~spoofs.ids["user"].isin(gone)) if len(gone) else spoofs
        scores, is_client = self.scores[rows], self.is_client[rows]
        return replace(
            self, scores=scores, is_client=is_client, ids=ids, quality=quality, spoofs=spoofs or None
        )

    def select(self, systems: Sequence[str]) -> Self:
        """These systems' columns, in this order."""
        columns = system_columns(self.systems, systems)
        spoofs = self.spoofs.select(systems) if self.spoofs else None
        return replace(self, systems=tuple(systems), scores=self.scores[:, columns], spoofs=spoofs)

    def renamed(self, systems: Sequence[str]) -> Self:
        """With these names for the systems, in order."""
        return replace(
            self, systems=tuple(systems), spoofs=self.spoofs.renamed(systems) if self.spoofs else None
        )

    def with_spoofs_aside(self, is_spoof: Booleans) -> Self:
        """With these rows moved into `spoofs`."""
        real = self.take(~is_spoof)
        ids = {name: column for name, column in real.ids.items() if name != "attack"}
        return replace(real, ids=ids, spoofs=self.take(is_spoof) or None)

    def pooled(self) -> Self:
        """Two classes: these rows, and after them the spoofs as impostors."""
        if not (spoofs := self.spoofs):
            return self
        return replace(
            self,
            scores=np.concatenate([self.scores, spoofs.scores]),
            is_client=np.concatenate([self.is_client, spoofs.is_client]),
            ids={name: union_categoricals([own, spoofs.ids[name]]) for name, own in self.ids.items()},
            quality={name: np.concatenate([own, spoofs.quality[name]]) for name, own in self.quality.items()},
            spoofs=None,
        )

    def describe(self) -> str:
        """How many trials, users and systems there are, in a sentence."""
        clients = int(self.is_client.sum())
        users = f"{len(self.ids['user'].unique()):,}" if "user" in self.ids else "not named"
        spoofs = f", and {len(self.spoofs):,} spoof{'s' * (len(self.spoofs) > 1)}" if self.spoofs else ""
        return (
            f"{clients:,} client and {len(self) - clients:,} impostor trials{spoofs}. "
            f"Users: {users}. Systems: {', '.join(self.systems)}."
        )


def system_columns(available: Sequence[str], wanted: Sequence[str]) -> list[int]:
    """Where each wanted system is among the available ones."""
    for name in wanted:
        if name not in available:
            raise InputError(f"There is no system named {name!r}. Choose from: {', '.join(available)}.")
    return [available.index(name) for name in wanted]


def _occurs(ids: pd.Categorical) -> Booleans:
    """For each category, whether a row has it."""
    return np.bincount(ids.codes[ids.codes >= 0], minlength=len(ids.categories)) > 0
