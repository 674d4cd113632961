"""One file's share of the trials: its ids, labels and scores, read by a layout."""

import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.errors import InputError
from fusion_core.scores.reading import limits, values
from fusion_core.scores.reading.cells import Table
from fusion_core.scores.reading.headings import QUALITY_PREFIX, SYSTEM_PREFIX, TABLE
from fusion_core.scores.reading.layouts import ID_ROLES, Layout
from fusion_core.scores.reading.values import CLIENT, IMPOSTOR, SPOOF, UNLABELLED

_IMPOSTOR_HEADING = re.compile("(is)?(impost[oe]r|nontarget)")
_REAL_SPEECH = pa.array(["bonafide", "bona fide", "real", *values.MISSING])


@dataclass(frozen=True, eq=False)
class Part:
    """N rows of one file. A key has no `scores`, and scores that need a key have no `labels`.

    `systems` has "" for a system that takes the file's name. `lines` is each row's number in the file.
    """

    name: str
    lines: Integers
    ids: Mapping[str, pa.DictionaryArray]
    labels: Integers | None
    systems: tuple[str, ...]
    scores: tuple[Floats, ...]
    quality: Mapping[str, Floats] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Booleans | Integers) -> Self:
        """These rows."""
        if rows.dtype == bool:
            if rows.all():
                return self
            rows = np.flatnonzero(rows)
        return replace(
            self,
            lines=self.lines[rows],
            ids={role: column.take(rows) for role, column in self.ids.items()},
            labels=None if self.labels is None else self.labels[rows],
            scores=tuple(column[rows] for column in self.scores),
            quality={name: column[rows] for name, column in self.quality.items()},
        )


def stem(name: str) -> str:
    """A file's name without its folder, its extension or `.gz`."""
    return re.sub(r"(\.[a-z]{2,6})?(\.gz)?$", "", PurePath(name).name, count=1, flags=re.IGNORECASE) or name


def read_part(table: Table, layout: Layout) -> Part:
    """The table's columns, each read as its role says."""
    roles = layout.roles
    if "matrix" in roles:
        return _read_matrix(table, roles)
    if "client-score" in roles or "impostor-score" in roles:
        return _read_lists(table, roles)
    systems = [index for index, role in enumerate(roles) if role == "score"]
    limits.check_size(table.name, trials=len(table.lines), systems=len(systems))
    labels = _read_labels(table, roles)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        ids = pool.map(values.parse_names, [table.columns[roles.index(r)] for r in ID_ROLES if r in roles])
        scores = pool.map(lambda index: _read_scores(table, index, labels), systems)
        named_ids = dict(zip([role for role in ID_ROLES if role in roles], ids, strict=True))
        part = Part(table.name, table.lines, named_ids, labels, _system_names(table, layout), tuple(scores))
    quality = {
        table.heading(index).removeprefix(QUALITY_PREFIX): _read_scores(table, index, labels)
        for index, role in enumerate(roles)
        if role == "quality"
    }
    part = replace(part, quality=quality)
    if labels is None and "speaker" in roles and {"user", "enrolment"} & set(roles):
        part = replace(part, labels=_compare_identities(part))
    if "attack" in roles and part.labels is not None:
        attacks = pc.utf8_lower(table.columns[roles.index("attack")])
        part = replace(part, labels=np.where(pc.is_in(attacks, _REAL_SPEECH).to_numpy(), part.labels, SPOOF))
    return part


def split_by_system(part: Part, table: Table, roles: Sequence[str]) -> list[Part]:
    """A table that names a system in each row, as if each system had a file of its own."""
    if "system" not in roles or len(part.scores) != 1 or len(part) != len(table.lines):
        return [part]
    names = values.parse_names(table.columns[roles.index("system")])
    limits.check_size(table.name, trials=0, systems=len(names.dictionary))
    return [
        replace(part.take(names.indices.to_numpy() == code), name=f"{part.name} ({name})", systems=(name,))
        for code, name in enumerate(names.dictionary.to_pylist())
    ]


def stack(parts: Sequence[Part], name: str) -> Part:
    """Labelled parts of one system, end to end. Only the ids that all of them have are kept."""
    limits.check_size(name, trials=sum(map(len, parts)))
    roles = [role for role in parts[0].ids if all(role in part.ids for part in parts)]
    return Part(
        name,
        np.concatenate([part.lines for part in parts]),
        {role: pa.chunked_array([part.ids[role] for part in parts]).combine_chunks() for role in roles},
        np.concatenate([part.labels for part in parts if part.labels is not None]),
        parts[0].systems,
        (np.concatenate([part.scores[0] for part in parts]),),
    )


def users_of(enrolments: pa.DictionaryArray) -> pa.DictionaryArray:
    """Whose each enrolment is: a VoxCeleb id anywhere in it, else its path's first folder, else itself."""
    names = enrolments.dictionary
    voxceleb = pc.extract_regex(names, r"(?:^|[/\\])(?P<user>id\d+)[/\\-]")
    if not voxceleb.null_count:
        return values.renamed(enrolments, voxceleb.field("user"))
    # Folders that every path shares say where the corpus is, not who speaks.
    first, last = (re.split(r"[/\\]", end.as_py())[:-1] for end in pc.min_max(names).values())
    shared = next((i for i, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))
    users = pc.replace_substring_regex(names, rf"^(?:[^/\\]*[/\\]){{{min(shared, 50)}}}([^/\\]+).*", r"\1")
    return values.renamed(enrolments, users)


def _locator(table: Table, index: int) -> values.Locate:
    return lambda row: f"{table.name}, row {table.lines[row]}, {table.heading(index)}"


def _read_scores(table: Table, index: int, labels: Integers | None = None) -> Floats:
    column = table.columns[index]
    if labels is not None and (labels == UNLABELLED).any():
        # Rows of units or totals have no label, and need not hold numbers.
        column = pc.if_else(labels == UNLABELLED, "nan", column)
    return values.parse_scores(column, _locator(table, index))


def _read_labels(table: Table, roles: Sequence[str]) -> Integers | None:
    if "label" not in roles:
        return None
    index = roles.index("label")
    labels = values.parse_labels(table.columns[index], _locator(table, index))
    if _IMPOSTOR_HEADING.fullmatch(values.plain(table.heading(index))):
        answers = pc.match_substring_regex(table.columns[index], r"(?i)^([01]|true|false|yes|no$)").to_numpy()
        return np.where(answers, CLIENT + IMPOSTOR - labels, labels)
    return labels


def _compare_identities(part: Part) -> Integers:
    claimed = part.ids["user"] if "user" in part.ids else users_of(part.ids["enrolment"])
    real = part.ids["speaker"]
    as_claimed = pc.index_in(real.dictionary, claimed.dictionary).fill_null(-1).to_numpy()
    is_attack = pc.match_substring_regex(real.dictionary, r"(?i)^(attack|spoof)(/|$)").to_numpy(False)
    codes = real.indices.to_numpy()
    labels = np.where(as_claimed[codes] == claimed.indices.to_numpy(), CLIENT, IMPOSTOR)
    return np.where(is_attack[codes], SPOOF, labels).astype(np.int8)


def _system_names(table: Table, layout: Layout) -> tuple[str, ...]:
    columns = [index for index, role in enumerate(layout.roles) if role == "score"]
    has_names = table.header is not None and (layout.name == TABLE or len(columns) > 1)
    if has_names:
        return tuple(table.heading(index).removeprefix(SYSTEM_PREFIX) for index in columns)
    return ("",) if len(columns) == 1 else tuple(f"{stem(table.name)} {n + 1}" for n in range(len(columns)))


def _read_lists(table: Table, roles: Sequence[str]) -> Part:
    """Columns that each hold one class. Side by side, the shorter ends in empty cells."""
    lists = []
    for role, label in (("client-score", CLIENT), ("impostor-score", IMPOSTOR)):
        if role in roles:
            index = roles.index(role)
            labels = np.full(len(table.lines), label, np.int8)
            part = Part(table.name, table.lines, {}, labels, ("",), (_read_scores(table, index),))
            lists.append(part.take(pc.not_equal(table.columns[index], "").to_numpy()))
    return stack(lists, table.name)


def _read_matrix(table: Table, roles: Sequence[str]) -> Part:
    """Users down the side and speakers along the top. An id that repeats is another recording."""
    if table.header is None or "user" not in roles:
        raise InputError(f"{table.name}: a matrix needs ids along the top and a user column down the side.")
    columns = [index for index, role in enumerate(roles) if role == "matrix"]
    height = len(table.lines)
    limits.check_size(table.name, trials=height * len(columns))
    side = values.parse_names(table.columns[roles.index("user")])
    top = pa.array([table.header[index] for index in columns]).dictionary_encode()
    down, across = np.tile(np.arange(height), len(columns)), np.repeat(np.arange(len(columns)), height)
    ids = {"user": side.take(down), "speaker": top.take(across)}
    if len(side.dictionary) == height and len(top.dictionary) == len(columns):
        ids["probe"] = ids["speaker"]
    scores = np.concatenate([_read_scores(table, index) for index in columns])
    part = Part(table.name, table.lines[down], ids, None, ("",), (scores,))
    return replace(part, labels=_compare_identities(part))
