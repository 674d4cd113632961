"""One file's share of the trials: its ids, labels and scores, read by a layout."""

import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.errors import InputError
from fusion_core.scores.reading import limits
from fusion_core.scores.reading.description import ReadingError
from fusion_core.scores.reading.layouts import ID_ROLES, PREFIXES, TABLE, USER_IN_ENROLMENT, Layout
from fusion_core.scores.reading.text import values
from fusion_core.scores.reading.text.cells import Table
from fusion_core.scores.reading.text.values import CLIENT, IMPOSTOR, SPOOF, UNLABELLED

_REAL_SPEECH = pa.array(["bonafide", "bona fide", "real", *values.MISSING])
_CLASS_ROLES = {"client-score": CLIENT, "impostor-score": IMPOSTOR}


@dataclass(frozen=True, eq=False)
class FileRows:
    """N rows of one file, or of a few end to end. A key has no `scores`, and some scores have no `labels`.

    `lines` is each row's number in its file. `systems` has "" for each system that is to be named after
    `title`. `is_corrected` says that the user chose the `roles`.
    """

    name: str
    title: str
    files: tuple[str, ...]
    roles: tuple[str, ...]
    lines: Integers
    ids: Mapping[str, pa.DictionaryArray] = field(default_factory=dict)
    labels: Integers | None = None
    systems: tuple[str, ...] = ()
    scores: tuple[Floats, ...] = ()
    quality: Mapping[str, Floats] = field(default_factory=dict)
    is_corrected: bool = False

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


def read_rows(table: Table, layout: Layout) -> list[FileRows]:
    """The table's columns, each read as its role says. A table that names a system in each row is split."""
    roles = layout.roles
    blank = FileRows(table.name, table.name, (table.name,), roles, table.lines)
    if "matrix" in roles:
        return [_read_matrix(table, blank)]
    if "impostor-count" in roles:
        return [_read_histogram(table, blank)]
    if classes := [role for role in _CLASS_ROLES if role in roles]:
        return [stack([_read_class(table, layout, blank, role) for role in classes])]
    rows = _read_columns(table, layout, blank, "score")
    if "system" not in roles or len(rows.scores) != 1:
        return [rows]
    names = values.parse_names(table.columns[roles.index("system")])
    limits.check_size(table.name, trials=0, systems=len(names.dictionary))
    return [
        replace(rows.take(names.indices.to_numpy() == code), name=f"{rows.name} ({name})", systems=(name,))
        for code, name in enumerate(names.dictionary.to_pylist())
    ]


def stack(lists: Sequence[FileRows]) -> FileRows:
    """Labelled rows of the same systems, end to end. Only the columns that all of them have are kept."""
    first, files = lists[0], tuple(dict.fromkeys(file for rows in lists for file in rows.files))
    name = " + ".join(files)
    if len(lists) == 1:
        return first
    # A lone column's heading names its class, if anything. Several columns go by their headings.
    systems = [rows.systems if len(rows.systems) > 1 else ("",) for rows in lists]
    if any(sorted(names) != sorted(systems[0]) for names in systems):
        raise ReadingError(
            f"The classes in {name} have different systems. Give each the same columns of scores.", files
        )
    limits.check_size(name, trials=sum(map(len, lists)), systems=len(first.scores))
    ordered = [
        [rows.scores[names.index(system) if system else at] for at, system in enumerate(systems[0])]
        for rows, names in zip(lists, systems, strict=True)
    ]
    roles = [role for role in first.ids if all(role in rows.ids for rows in lists)]
    qualities = [quality for quality in first.quality if all(quality in rows.quality for rows in lists)]
    return replace(
        first,
        name=name,
        files=files,
        lines=np.concatenate([rows.lines for rows in lists]),
        ids={role: pa.chunked_array([rows.ids[role] for rows in lists]).combine_chunks() for role in roles},
        labels=np.concatenate([np.asarray(rows.labels) for rows in lists]),
        systems=systems[0],
        scores=tuple(map(np.concatenate, zip(*ordered, strict=True))),
        quality={quality: np.concatenate([rows.quality[quality] for rows in lists]) for quality in qualities},
    )


def users_of(enrolments: pa.DictionaryArray) -> pa.DictionaryArray:
    """Whose each enrolment is: as a known corpus writes it, else its path's first folder, else itself."""
    names = enrolments.dictionary
    for pattern in USER_IN_ENROLMENT.values():
        if (
            re.search(pattern, names[0].as_py()[:1000])
            and not (found := pc.extract_regex(names, pattern)).null_count
        ):
            return values.renamed(enrolments, found.field("user"))
    # Folders that every path shares say where the corpus is, not who speaks.
    first, last = (re.split(r"[/\\]", end.as_py())[:-1] for end in pc.min_max(names).values())
    shared = next((i for i, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))
    users = pc.replace_substring_regex(names, rf"^(?:[^/\\]*[/\\]){{{min(shared, 50)}}}([^/\\]+).*", r"\1")
    return values.renamed(enrolments, users)


def _read_columns(table: Table, layout: Layout, blank: FileRows, score_role: str) -> FileRows:
    roles = layout.roles
    systems = [index for index, role in enumerate(roles) if role == score_role]
    limits.check_size(table.name, trials=len(table.lines), systems=len(systems))
    labels, id_columns = _read_labels(table, roles), _id_columns(table, roles)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        parsed = pool.map(values.parse_names, id_columns.values())
        scores = tuple(pool.map(lambda index: _read_scores(table, index, labels), systems))
        ids = dict(zip(id_columns, parsed, strict=True))
    quality = {
        table.heading(index).removeprefix(PREFIXES["quality"]): _read_scores(table, index, labels)
        for index, role in enumerate(roles)
        if role == "quality"
    }
    if labels is None and "speaker" in ids and {"user", "enrolment"} & set(ids):
        labels = _compare_identities(ids)
    if "attack" in roles and labels is not None and not ("label" in roles and (labels == SPOOF).any()):
        attacks = pc.utf8_lower(table.columns[roles.index("attack")])
        labels = np.where(pc.is_in(attacks, _REAL_SPEECH).to_numpy(), labels, SPOOF)
    has_names = table.header is not None and (layout.name == TABLE or len(systems) > 1)
    names = tuple(table.heading(at).removeprefix(PREFIXES["score"]) if has_names else "" for at in systems)
    return replace(blank, ids=ids, labels=labels, systems=names, scores=scores, quality=quality)


def _id_columns(table: Table, roles: Sequence[str]) -> dict[str, values.Column]:
    columns = dict(zip(roles, table.columns, strict=True))
    if "client-probe" in columns:
        columns["probe"] = columns["client-probe"]
    if "pair" in columns:
        halves = pc.extract_regex(columns["pair"], values.PAIR)
        if halves.null_count:
            row = pc.index(halves.is_null(), True).as_py()
            raise InputError(
                f"{table.locator(roles.index('pair'))(row)}: {values.quoted(columns['pair'], row)} is not "
                "two ids joined by *. Correct or delete the row."
            )
        columns["enrolment"], columns["probe"] = halves.flatten()
    mark = PREFIXES["group"]
    return {role: columns[role] for role in (*ID_ROLES, "attack") if role in columns} | {
        mark + table.heading(index).removeprefix(mark): table.columns[index]
        for index, role in enumerate(roles)
        if role == "group"
    }


def _read_scores(table: Table, index: int, labels: Integers | None) -> Floats:
    if labels is None or not (labels == UNLABELLED).any():
        return table.scores(index)
    # Rows of units or totals have no label, and need not hold numbers.
    column = pc.if_else(labels == UNLABELLED, "nan", table.columns[index])
    return values.parse_scores(column, table.locator(index))


def _read_labels(table: Table, roles: Sequence[str]) -> Integers | None:
    if "client-probe" in roles:
        return np.full(len(table.lines), CLIENT, np.int8)
    return table.labels(roles.index("label")) if "label" in roles else None


def _compare_identities(ids: Mapping[str, pa.DictionaryArray]) -> Integers:
    claimed, real = ids["user"] if "user" in ids else users_of(ids["enrolment"]), ids["speaker"]
    as_claimed = pc.index_in(real.dictionary, claimed.dictionary).fill_null(-1).to_numpy()
    is_attack = pc.match_substring_regex(real.dictionary, r"(?i)^(attack|spoof)(/|$)").to_numpy(False)
    codes = real.indices.to_numpy()
    labels = np.where(as_claimed[codes] == claimed.indices.to_numpy(), CLIENT, IMPOSTOR)
    return np.where(is_attack[codes], SPOOF, labels).astype(np.int8)


def _read_class(table: Table, layout: Layout, blank: FileRows, role: str) -> FileRows:
    """Columns that hold one class. Beside those of the other class, the shorter end in empty cells."""
    rows = _read_columns(table, layout, blank, role)
    rows = replace(rows, labels=np.full(len(rows), _CLASS_ROLES[role], np.int8))
    return rows.take(pc.not_equal(table.columns[layout.roles.index(role)], "").to_numpy())


def _read_histogram(table: Table, blank: FileRows) -> FileRows:
    index = blank.roles.index("impostor-count")
    counts = table.scores(index)
    if (faulty := ~np.isfinite(counts) | (counts < 0) | (counts != np.floor(counts))).any():
        raise InputError(f"{table.locator(index)(int(faulty.argmax()))}: a count must be a whole number.")
    limits.check_size(table.name, trials=int(counts.clip(max=limits.MAX_TRIALS + 1).sum()))
    scores = np.repeat(np.arange(len(counts)), counts.astype(int))
    labels = np.full(len(scores), IMPOSTOR, np.int8)
    return replace(blank, lines=table.lines[scores], labels=labels, systems=("",), scores=(scores * 1.0,))


def _read_matrix(table: Table, blank: FileRows) -> FileRows:
    """Users down the side and speakers along the top. An id that repeats is another recording."""
    if table.header is None or "user" not in blank.roles:
        raise InputError(f"{table.name}: a matrix needs ids along the top and a user column down the side.")
    columns = [index for index, role in enumerate(blank.roles) if role == "matrix"]
    height = len(table.lines)
    limits.check_size(table.name, trials=height * len(columns))
    side = values.parse_names(table.columns[blank.roles.index("user")])
    top = pa.array([table.header[index] for index in columns]).dictionary_encode()
    down, across = np.tile(np.arange(height), len(columns)), np.repeat(np.arange(len(columns)), height)
    ids = {"user": side.take(down), "speaker": top.take(across)}
    if len(side.dictionary) == height and len(top.dictionary) == len(columns):
        ids["probe"] = ids["speaker"]
    scores = np.concatenate([table.scores(index) for index in columns])
    labels = _compare_identities(ids)
    return replace(blank, lines=table.lines[down], ids=ids, labels=labels, systems=("",), scores=(scores,))
