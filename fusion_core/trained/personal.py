"""Users' personal samples, and what a rule learns from them, once for each user."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.evaluation.draws import Draw
from fusion_core.evaluation.ordering import sources
from fusion_core.evaluation.protocol import Block
from fusion_core.evaluation.rules import PersonalFusion
from fusion_core.scores.trials import Trials


@dataclass(frozen=True, eq=False)
class Samples:
    """One user's n labelled trials: (n, R) scores as given, (n, Q) quality, and the sitting of each or ""."""

    is_client: Booleans
    scores: Floats
    quality: Floats
    sittings: tuple[str, ...]

    def extended(self, more: Self) -> Self:
        """With those of `more` that are not held already, so that giving a file twice changes nothing."""
        held = set(map(tuple, np.column_stack([self.is_client, self.scores]).tolist()))
        new = [tuple(row) not in held for row in np.column_stack([more.is_client, more.scores]).tolist()]
        return type(self)(
            np.append(self.is_client, more.is_client[new]),
            np.vstack([self.scores, more.scores[new]]),
            np.vstack([self.quality, more.quality[new]]),
            (*self.sittings, *(name for name, is_new in zip(more.sittings, new, strict=True) if is_new)),
        )


def samples_by_user(trials: Trials, quality: Floats) -> dict[str, Samples]:
    """A table's trials, with their (N, Q) quality, under the names of their users."""
    chapter, speaker = (
        np.asarray(trials.ids[role].astype(object)) if role in trials.ids else ""
        for role in ("chapter", "speaker")
    )
    sittings = np.where(sources(trials) < 0, "", np.where(trials.is_client, chapter, speaker))
    users = trials.ids["user"]
    order = np.argsort(users.codes, kind="stable")
    return {
        str(users.categories[users.codes[rows[0]]]): Samples(
            trials.is_client[rows], trials.scores[rows], quality[rows], tuple(map(str, sittings[rows]))
        )
        for rows in np.split(order, np.flatnonzero(np.diff(users.codes[order])) + 1)
        if len(rows)
    }


@dataclass(frozen=True, eq=False)
class KnownUsers:
    """U users' `names`, and what a rule has `learned` of them, with a first axis of U in every array."""

    names: pd.Index
    learned: Any

    @classmethod
    def of(
        cls,
        rule: PersonalFusion,
        samples: Mapping[str, Samples],
        as_table: Callable[[Floats, Floats], Trials],
    ) -> Self:
        """`as_table` makes the table that the rule reads out of scores and quality."""
        users = list(samples.values())
        is_client = np.concatenate([each.is_client for each in users])
        sittings = pd.Categorical([name for each in users for name in each.sittings])
        table = replace(
            as_table(np.vstack([each.scores for each in users]), np.vstack([each.quality for each in users])),
            is_client=is_client,
            ids={"chapter": sittings, "speaker": sittings},
        )
        owner = np.repeat(np.arange(len(users)), [len(each.is_client) for each in users])
        sides = [np.flatnonzero(is_client), np.flatnonzero(~is_client)]
        counts = np.array([np.bincount(owner[side], minlength=len(users)) for side in sides])
        starts = counts.cumsum(axis=1) - counts

        # Users with as many samples as each other make one draw.
        sizes, size_of_user = np.unique(counts, axis=1, return_inverse=True)
        groups = [np.flatnonzero(size_of_user.ravel() == size) for size in range(sizes.shape[1])]
        parts = []
        for group, size in zip(groups, sizes.T, strict=True):
            rows = (
                side[start[group] + np.arange(count)[:, None, None]]
                for side, start, count in zip(sides, starts, size, strict=True)
            )
            parts.append(rule.learn(Block(table, group, Draw(*rows))))

        def joined(*arrays: Any) -> Any:
            pieces = zip(arrays, groups, strict=True)
            return np.concatenate(
                [a[0] if np.ndim(a) else np.full((len(group), 1), a) for a, group in pieces]
            )

        return cls(pd.Index(list(samples))[np.concatenate(groups)], _over_arrays(joined, parts))

    def of_trials(self, places: Integers) -> Any:
        """What was learned of the users at these places in `names`."""
        return _over_arrays(lambda array: array.take(places, axis=0), [self.learned])


def _over_arrays(change: Callable[..., Any], alike: Sequence[Any]) -> Any:
    """Dataclasses and tuples of one shape, merged by calling `change` on their arrays, place by place."""
    first = alike[0]
    if is_dataclass(first):
        parts = {field.name: [getattr(each, field.name) for each in alike] for field in fields(first)}
        return replace(first, **{name: _over_arrays(change, part) for name, part in parts.items()})  # type: ignore[type-var]
    if isinstance(first, tuple):
        return tuple(_over_arrays(change, part) for part in zip(*alike, strict=True))
    return change(*alike)
