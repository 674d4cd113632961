"""Score files in, trials out, with an account of how each file was read."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fusion_core.errors import InputError
from fusion_core.scores.reading import limits
from fusion_core.scores.reading.cells import read_table
from fusion_core.scores.reading.cleaning import usable_trials, with_usable_ids
from fusion_core.scores.reading.description import FileAccount, Reading, inspect_table
from fusion_core.scores.reading.joining import join, without_repeats
from fusion_core.scores.reading.layouts import COLUMN_NAMES, KNOWN_NAMES
from fusion_core.scores.reading.lists import pair_lists
from fusion_core.scores.reading.score_file import Part, read_part, split_by_system, stem, users_of
from fusion_core.scores.reading.sources import Source, source_name
from fusion_core.scores.reading.values import CLIENT, plain
from fusion_core.scores.trials import Trials, system_columns

Columns = Sequence[str] | Mapping[str, Sequence[str]]


def read_scores(
    files: Source | Sequence[Source],
    *,
    key: Source | None = None,
    systems: Sequence[str] | None = None,
    columns: Columns | None = None,
    flip: Collection[str] = (),
    include_spoofs: bool = False,
) -> Reading:
    """Read one table, or one file a system, joined on their ids. docs/files.md lists the layouts.

    `key` holds the labels if the scores have none; it can also be one of `files`. `systems` keeps only
    those systems. `columns` overrules the reader with a role for each column (see `layouts.ROLES`): one
    list for all the score files, or a list by file name. `flip` names the systems whose sign to reverse.
    With `include_spoofs`, spoof trials count as impostors.

    >>> import io
    >>> reading = read_scores(io.BytesIO(b"user;label;gmm\\nann;client;1,5\\nann;impostor;-0,5"))
    >>> reading.trials.systems, reading.trials.scores.tolist()
    (('gmm',), [[1.5], [-0.5]])
    """
    sources = list(files) if isinstance(files, Sequence) and not isinstance(files, str) else [files]
    if not 0 < len(sources) <= 2 * limits.MAX_SYSTEMS:
        raise InputError(
            f"{len(sources)} score files were given. Give at least one, for up to {limits.MAX_SYSTEMS} "
            "systems."
        )
    accounts: list[FileAccount] = []
    parts: list[Part] = []
    for source in sources if key is None else [*sources, key]:
        is_key = len(accounts) == len(sources)
        roles = (
            columns.get(source_name(source)) if isinstance(columns, Mapping) else None if is_key else columns
        )
        account, its_parts = _read_file(source, roles, is_key=is_key)
        accounts.append(account)
        parts += its_parts
        if sum(len(part) * len(part.scores) for part in parts) > limits.MAX_SCORES:
            raise InputError(
                f"The files hold over {limits.MAX_SCORES:,} scores, the limit. Keep fewer systems."
            )

    left_out: Counter[str] = Counter()
    notes: list[str] = []
    parts = _named(pair_lists(parts))
    names = [name for part in parts for name in part.systems]
    _check_complete(parts, names)
    system_columns(names, [*flip, *(systems or ())])
    chosen = list(dict.fromkeys(systems or names))
    limits.check_size("This set of files", trials=0, systems=len(chosen))
    parts = [
        without_repeats(with_usable_ids(part, left_out, notes), left_out) for part in _needed(parts, chosen)
    ]
    joined = join(parts, left_out)
    signed = [
        -joined.scores[index] if name in flip else joined.scores[index]
        for name, index in zip(chosen, system_columns(joined.systems, chosen), strict=True)
    ]
    notes += [f"The sign of {name} was reversed, as you asked." for name in chosen if name in flip]
    joined = replace(joined, systems=tuple(chosen), scores=tuple(signed))
    usable = usable_trials(joined, left_out, notes, include_spoofs=include_spoofs)
    return Reading(_as_trials(usable), tuple(accounts), dict(+left_out), tuple(notes), tuple(names))


def _read_file(
    source: Source, roles: Sequence[str] | None, *, is_key: bool
) -> tuple[FileAccount, list[Part]]:
    table = read_table(source, KNOWN_NAMES)
    account = inspect_table(table).settled(roles)
    layout = account.layouts[0]
    if is_key:
        if not {"label", "speaker"} & set(layout.roles):
            raise InputError(
                f"The key {table.name} has no labels. A key's rows read: enrolment, probe, label."
            )
        layout = replace(layout, roles=tuple("ignore" if role == "score" else role for role in layout.roles))
    return replace(account, layouts=(layout,)), split_by_system(read_part(table, layout), table, layout.roles)


def _named(parts: Sequence[Part]) -> list[Part]:
    """Give each system a name of its own: its heading or its file's name, with its folder if need be."""
    several = sum(bool(part.scores) for part in parts) > 1
    options = []
    for part in parts:
        file, path = stem(part.name), PurePath(part.name)
        for heading in part.systems:
            if not heading or (several and plain(heading) in COLUMN_NAMES["score"].split()):
                options.append([file, path.name, f"{path.parent.name}/{file}"])
            else:
                options.append([heading, *[f"{file} {heading}" if len(part.systems) > 1 else file] * 2])
    counts = [Counter(level) for level in zip(*options, strict=True)]
    names: list[str] = []
    for option in options:
        name = next((n for n, count in zip(option, counts, strict=True) if count[n] == 1), option[0])
        while name in names:
            name += " (again)"
        names.append(name)
    remaining = iter(names)
    return [replace(part, systems=tuple(next(remaining) for _ in part.systems)) for part in parts]


def _check_complete(parts: Sequence[Part], systems: Sequence[str]) -> None:
    files = ", ".join(part.name for part in parts)
    if not systems:
        raise InputError(
            f"No column of scores was found in {files}. Add the score files, or a column of numbers."
        )
    if all(part.labels is None for part in parts):
        raise InputError(
            f"Nothing in {files} says which trials are clients and which are impostors. Add the key (the "
            "trial list), or a label column. Name two plain lists like genuine.txt and impostor.txt."
        )


def _needed(parts: Sequence[Part], systems: Collection[str]) -> list[Part]:
    """The parts to join, scores first. A file whose systems are all unwanted is kept only for its labels."""
    wanted = [part for part in parts if set(part.systems) & set(systems)]
    wanted += [part for part in parts if not part.systems]
    if all(part.labels is None for part in wanted):
        wanted.append(next(part for part in parts if part.labels is not None))
    return wanted


def _as_trials(part: Part) -> Trials:
    ids = dict(part.ids)
    if "user" not in ids and "enrolment" in ids:
        ids["user"] = users_of(ids["enrolment"])
        if ids["user"].dictionary.equals(ids["enrolment"].dictionary):
            del ids["enrolment"]
    categories = {role: _categorical(column) for role, column in ids.items()}
    is_client = np.asarray(part.labels) == CLIENT
    return Trials(part.systems, np.column_stack(part.scores), is_client, categories, part.quality)


def _categorical(ids: pa.DictionaryArray) -> pd.Categorical:
    """The ids in use, sorted, so that their codes do not depend on the order of the rows."""
    indices = ids.indices.to_numpy()
    order = pc.sort_indices(ids.dictionary).to_numpy()
    order = order[np.bincount(indices, minlength=len(order))[order] > 0]
    codes = np.empty(len(ids.dictionary), np.int32)
    codes[order] = np.arange(len(order))
    return pd.Categorical.from_codes(
        codes[indices], pd.Index(ids.dictionary.take(order).to_pandas()), validate=False
    )
