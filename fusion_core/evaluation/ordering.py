"""One order for a table's rows, whatever order they came in, so that seeded draws always agree."""

from collections.abc import Iterator

import numpy as np

from fusion_core.arrays import Integers
from fusion_core.scores.trials import Trials


def id_numbers(trials: Trials, name: str) -> Integers:
    """Each row's place in the sorted values of an id column. An absent column or value is -1."""
    if name not in trials.ids:
        return np.full(len(trials), -1)
    column = trials.ids[name]
    places = np.full(len(column.categories) + 1, -1)
    places[column.categories.argsort()] = np.arange(len(column.categories))
    return places[column.codes]


def sources(trials: Trials) -> Integers:
    """What makes trials of one user and class alike: a client's chapter, or an impostor's identity."""
    return np.where(trials.is_client, id_numbers(trials, "chapter"), id_numbers(trials, "speaker"))


def standard_order(trials: Trials) -> Integers:
    """Impostor trials, then client trials; within those by user, source, probe and, failing that, scores."""
    rank = trials.is_client.astype(np.int64)
    for key in _keys(trials):
        values, rank = np.unique(rank * (key.max() + 2) + key, return_inverse=True)
        if len(values) == len(trials):
            break
    return np.argsort(rank)


def _keys(trials: Trials) -> Iterator[Integers]:
    source = sources(trials) + 1
    yield (id_numbers(trials, "user") + 1) * (source.max() + 1) + source
    yield from (id_numbers(trials, name) for name in ("probe", "enrolment", "side") if name in trials.ids)
    for column in np.argsort(trials.systems):
        yield np.unique(trials.scores[:, column], return_inverse=True)[1]
    yield id_numbers(trials, "sex")
    yield from (np.unique(trials.quality[name], return_inverse=True)[1] for name in sorted(trials.quality))
