"""New trials for a trained model: every row is kept, in order, with its own cells, and needs no label."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fusion_core.arrays import Integers
from fusion_core.errors import InputError
from fusion_core.scores.reading import limits
from fusion_core.scores.reading.description import Answer, FileSummary, ReadingError, blaming
from fusion_core.scores.reading.file_names import describe_pairs, pair_names, with_told_pairs
from fusion_core.scores.reading.joining import find_partners, first_occurrences, without_repeats
from fusion_core.scores.reading.layouts import (
    COLUMN_NAMES,
    ID_ROLES,
    KNOWN_NAMES,
    PREFIXES,
    SCORE_ROLES,
    TABLE,
    USER_IN_ENROLMENT,
    Layout,
)
from fusion_core.scores.reading.reader import OTHER_FILES, Columns, columns_by_file, with_named_systems
from fusion_core.scores.reading.rows import FileRows, read_rows, users_of
from fusion_core.scores.reading.text.cells import Table, read_table_pieces
from fusion_core.scores.reading.text.sources import Source, source_name
from fusion_core.scores.reading.text.values import UNLABELLED, plain, renamed

_CLAIMS = ("user", "enrolment")
# With any of these roles, a row of the file is not one trial.
_RESHAPED = {"system", "impostor-count", *SCORE_ROLES} - {"score"}


@dataclass(frozen=True)
class Wanted:
    """The `systems` and `quality` to read, the `users` who matter, and whether labels do.

    `columns` is as for `read_scores`, and `pairs` gives a file's system the name that it has in `systems`.
    """

    systems: tuple[str, ...]
    quality: tuple[str, ...] = ()
    users: Collection[str] = ()
    labels: bool = False
    columns: Columns = field(default_factory=dict)
    pairs: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Batch:
    """Some trials: their `rows`, with the wanted systems in order, and their other `cells` as written."""

    cells: pa.Table
    rows: FileRows


def read_batches(files: Sequence[Source], wanted: Wanted, notes: list[str]) -> Iterator[Batch]:
    """One table a piece at a time, or several files joined on their ids. A missing score is NaN.

    Joined trials come in the first file's order, followed by those that only later files have. `notes`
    gains a sentence for each name that was not matched letter for letter.
    """
    limits.check_file_count(len(files))
    columns = columns_by_file(wanted.columns, files)
    opened = [_opened(file, columns, wanted) for file in files]
    names = _own_names(opened, wanted, notes)
    if len(opened) == 1 and not wanted.labels and not _RESHAPED & set(opened[0].layout.roles):
        batches = opened[0].batches(names[0], wanted)
    else:
        batches = iter([_joined(opened, names, wanted)])
    for batch in batches:
        scores = tuple(batch.rows.scores[batch.rows.systems.index(name)] for name in wanted.systems)
        found = {plain(name): column for name, column in batch.rows.quality.items()}
        quality = {name: found[plain(name)] for name in wanted.quality if plain(name) in found}
        rows = replace(batch.rows, systems=wanted.systems, scores=scores, quality=quality)
        yield Batch(batch.cells, _with_users(rows, wanted))


@dataclass(frozen=True, eq=False)
class _OpenFile:
    """A file's `layout`, its `pieces`, and `samples`: some of its rows, once for each set of systems."""

    layout: Layout
    samples: list[FileRows]
    pieces: Iterator[Table]
    has_headings: bool

    def batches(self, names: Sequence[str], wanted: Wanted, *, every_id: bool = False) -> Iterator[Batch]:
        """Each piece, with the systems that `names` gives a name. Ids that nothing needs are not parsed."""
        needed = ID_ROLES if every_id else _CLAIMS if wanted.users else ()
        in_turn = iter(names)
        roles = [role if role != "score" or next(in_turn) else "other" for role in self.layout.roles]
        unread = {*ID_ROLES, "pair", "group"} - {*needed, *(["pair"] if needed else [])}
        read = tuple("ignore" if role in unread else role for role in roles)
        for table in self.pieces:
            (rows,) = read_rows(table, replace(self.layout, roles=read))
            yield Batch(_cells(table, roles), replace(rows, systems=tuple(filter(None, names))))

    def whole(self, names: Sequence[str], wanted: Wanted) -> Iterator[Batch]:
        """All its rows, once for each set of systems."""
        pieces = list(self.pieces)
        table = replace(
            pieces[0],
            columns=tuple(
                pa.chunked_array([chunk for column in alike for chunk in column.chunks])
                for alike in zip(*(piece.columns for piece in pieces), strict=True)
            ),
            lines=np.concatenate([piece.lines for piece in pieces]),
        )
        if not _RESHAPED & set(self.layout.roles):
            yield from replace(self, pieces=iter([table])).batches(names, wanted, every_id=True)
            return
        cells, in_turn = _cells(table, self.layout.roles), iter(names)
        for rows in read_rows(table, self.layout):
            own = {name: scores for scores in rows.scores if (name := next(in_turn, ""))}
            its_cells = cells.take(table.lines.searchsorted(rows.lines))
            if "matrix" in self.layout.roles:
                its_cells = its_cells.append_column("probe", rows.ids["speaker"].dictionary_decode())
            yield Batch(its_cells, replace(rows, systems=tuple(own), scores=tuple(own.values())))


def _opened(source: Source, columns: Columns, wanted: Wanted) -> _OpenFile:
    with blaming(name := source_name(source), has_columns=False):
        headings = (*wanted.systems, *wanted.quality, *wanted.pairs)
        pieces = read_table_pieces(source, KNOWN_NAMES | set(map(plain, headings)))
        table = next(pieces)
    with blaming(name):
        layout = _layout(table, columns.get(name, columns.get(OTHER_FILES)), wanted)
        if "system" in layout.roles:
            # Each system's name is wanted, and the last may first appear in the last piece.
            pieces = iter(rest := list(pieces))
            found = {each.systems: each for piece in (table, *rest) for each in read_rows(piece, layout)}
            samples = list(found.values())
        else:
            roles = tuple("ignore" if role in ("label", "quality") else role for role in layout.roles)
            samples = read_rows(_without_cells(table, roles), replace(layout, roles=roles))
    generic = ("", *COLUMN_NAMES["score"].split())
    has_headings = any(plain(system) not in generic for rows in samples for system in rows.systems)
    return _OpenFile(layout, samples, chain([table], pieces), has_headings)


def _without_cells(table: Table, roles: Sequence[str]) -> Table:
    """The first row, with a 0 for each score: enough to name the systems, whatever the unwanted ones hold."""
    zero = pa.chunked_array([["0"]])
    columns = (zero if role in SCORE_ROLES else c[:1] for role, c in zip(roles, table.columns, strict=True))
    return replace(table, columns=tuple(columns), lines=table.lines[:1])


def _layout(table: Table, given: Sequence[str] | None, wanted: Wanted) -> Layout:
    """A column headed by a wanted name has that role whatever it holds, which settles most doubts."""
    summary = FileSummary.of(table)
    headings = [re.sub(f"^({'|'.join(PREFIXES.values())})", "", heading) for heading in table.header or ()]
    systems = {*pair_names(wanted.systems, headings, loosely=False).values(), *wanted.pairs}
    named = {at: "score" for at, heading in enumerate(headings) if heading in systems}
    named |= {
        at: "quality" for at, heading in enumerate(headings) if plain(heading) in map(plain, wanted.quality)
    }
    unused = ("quality",) if wanted.labels else ("quality", "label", "attack")

    def settled(layout: Layout) -> Layout:
        roles = ["ignore" if role in unused else role for role in layout.roles]
        if given is not None:
            return replace(
                layout,
                roles=tuple(roles[at] if named.get(at) != r else r for at, r in enumerate(layout.roles)),
            )
        if all(name in headings for name in wanted.systems) and not wanted.pairs:
            roles = ["ignore" if role in ("score", "system") else role for role in roles]
        roles = [named.get(at, role) for at, role in enumerate(roles)]
        return Layout(TABLE if named else layout.name, tuple(roles))

    if given is not None:
        return settled(summary.layout(given))
    layouts = summary.layouts or ((Layout(TABLE, ("ignore",) * len(headings)),) if named else ())
    by_roles = {settled(each).roles: each for each in layouts}
    # The user's answer names the roles as they were found, labels and all.
    return settled(replace(summary, layouts=tuple(by_roles.values())).layout(None))


def _own_names(files: Sequence[_OpenFile], wanted: Wanted, notes: list[str]) -> list[list[str]]:
    """For each file, the wanted name of each of its systems, or "". A doubt is a question."""
    named = iter(with_named_systems([rows for file in files for rows in file.samples]))
    by_file = [[name for _ in file.samples for name in next(named).systems] for file in files]
    found = [name for names in by_file for name in names]
    paths = [file.samples[0].files[0] for file in files]
    if unknown := [name for name in wanted.pairs.values() if name not in wanted.systems]:
        raise InputError(f"The model uses no system {unknown[0]!r}. It uses {', '.join(wanted.systems)}.")
    # Headings were chosen to name systems. File names also say which data they hold.
    by_name = pair_names(wanted.systems, found, loosely=not any(file.has_headings for file in files))
    pairs = with_told_pairs(by_name, wanted.pairs, found)
    if lacking := [name for name in wanted.systems if name not in pairs]:
        spare = [theirs for theirs in found if theirs not in pairs.values()]
        raise ReadingError(
            f"The model needs the system{'s' * (len(lacking) > 1)} {', '.join(lacking)}, missing from "
            f"{', '.join(paths)} (found: {', '.join(found) or 'no scores'}). Add those scores under the same "
            "name, or train a model on the systems that you have.",
            paths,
            [Answer(f"{theirs} is {lacking[0]}", pairs={theirs: lacking[0]}) for theirs in spare[:5]],
            has_columns=not found,
        )
    notes += describe_pairs(pairs)
    ours = {theirs: name for name, theirs in pairs.items()}
    return [[ours.get(theirs, "") for theirs in names] for names in by_file]


def _cells(table: Table, roles: Sequence[str]) -> pa.Table:
    """The columns that the model does not read, under their headings or else their roles."""
    kept = [at for at, role in enumerate(roles) if role not in (*_RESHAPED, "score", "quality")]
    names = [
        roles[at] if roles[at] in (*ID_ROLES, "pair", "label") and not table.header else table.heading(at)
        for at in kept
    ]
    fields = [
        pa.field(name, pa.string(), metadata={"role": roles[at]})
        for name, at in zip(names, kept, strict=True)
    ]
    return pa.Table.from_arrays([table.columns[at] for at in kept], schema=pa.schema(fields))


def _joined(files: Sequence[_OpenFile], names: Sequence[Sequence[str]], wanted: Wanted) -> Batch:
    """One file is read at a time, and only its scores are kept."""
    batches = (
        batch
        for file, own in zip(files, names, strict=True)
        for batch in file.whole(own, wanted)
        if batch.rows.systems or (wanted.labels and batch.rows.labels is not None)
    )
    joined = next(batches)
    for batch in batches:
        # Arrow would keep what it took to tell the ids apart.
        pa.default_memory_pool().release_unused()
        joined = _with_scores_of(joined, batch)
        del batch
        pa.default_memory_pool().release_unused()
    if len(files) == 1 and "system" in files[0].layout.roles:
        order = np.argsort(joined.rows.lines)
        return Batch(joined.cells.take(order), joined.rows.take(order))
    return joined


def _with_scores_of(left: Batch, right: Batch) -> Batch:
    """Every row on the left, then the trials that only the right has."""
    ours, theirs = left.rows, right.rows
    if "probe" in ours.ids and ours.ids == theirs.ids:
        places: Integers = np.arange(len(ours))
    else:
        theirs, first = without_repeats(theirs, Counter()), first_occurrences(ours)
        distinct, place = (None, None) if first is None else np.unique(first, return_inverse=True)
        places = find_partners(ours if distinct is None else ours.take(distinct), theirs)
        places = places if place is None else places[place]
    extra = np.flatnonzero(np.bincount(places + 1, minlength=len(theirs) + 1)[1:] == 0)
    places, cells, ids = np.append(places, extra), left.cells, ours.ids
    if len(extra):
        cells = _with_rows(cells, right.cells.take(right.rows.lines.searchsorted(theirs.lines[extra])))
        ids = {
            role: pa.chunked_array([column, theirs.ids[same].take(extra)]).combine_chunks()
            for role, column in ids.items()
            if (same := _same_role(role, theirs.ids))
        }

    def longer(column: NDArray[Any], blank: float = np.nan) -> NDArray[Any]:
        return np.append(column, np.full(len(extra), blank, column.dtype))

    def moved(column: NDArray[Any], blank: float = np.nan) -> NDArray[Any]:
        return np.append(column, np.array(blank, column.dtype))[places]

    labels = None if ours.labels is None else longer(ours.labels, UNLABELLED)
    if theirs.labels is not None:
        more = moved(theirs.labels, UNLABELLED)
        labels = more if labels is None else np.where(labels == UNLABELLED, more, labels)
    quality = {name: moved(column) for name, column in theirs.quality.items()}
    rows = replace(
        ours,
        files=ours.files + theirs.files,
        lines=np.append(ours.lines, theirs.lines[extra]),
        ids=ids,
        labels=labels,
        systems=ours.systems + theirs.systems,
        scores=(*map(longer, ours.scores), *map(moved, theirs.scores)),
        quality=quality | {name: longer(column) for name, column in ours.quality.items()},
    )
    return Batch(cells, rows)


def _same_role(role: str, roles: Collection[str]) -> str | None:
    """One file may call the claimed identity a user, and another an enrolment."""
    return next((each for each in (role, *(_CLAIMS if role in _CLAIMS else ())) if each in roles), None)


def _with_rows(cells: pa.Table, more: pa.Table) -> pa.Table:
    """With another file's rows below: its ids in the columns of the same role, and the rest empty."""
    roles = [[(each.metadata or {}).get(b"role", b"").decode() for each in t.schema] for t in (cells, more)]
    ids = {
        role: column
        for role, column in zip(roles[1], more.columns, strict=True)
        if role in (*ID_ROLES, "pair")
    }
    blank = pa.nulls(len(more), pa.string())
    columns = [ids.get(_same_role(role, ids) or "", blank) for role in roles[0]]
    return pa.concat_tables([cells, pa.Table.from_arrays(columns, schema=cells.schema)])


def _with_users(rows: FileRows, wanted: Wanted) -> FileRows:
    """If no column names the users, the enrolments do.

    A few trials cannot show which folder of a path is the user, so it is the one that names a wanted user.
    """
    if "user" in rows.ids or "enrolment" not in rows.ids:
        return rows
    if not wanted.users:
        return (
            replace(rows, ids={**rows.ids, "user": users_of(rows.ids["enrolment"])})
            if wanted.labels
            else rows
        )

    def user_of(enrolment: str) -> str:
        found = (re.search(pattern, enrolment[:1000]) for pattern in USER_IN_ENROLMENT.values())
        names = [enrolment, *(each["user"] for each in found if each), *re.split(r"[/\\]", enrolment)[:-1]]
        return next((name for name in names if name in wanted.users), enrolment)

    enrolments = rows.ids["enrolment"]
    users = renamed(enrolments, pa.array(map(user_of, enrolments.dictionary.to_pylist()), pa.string()))
    return replace(rows, ids={**rows.ids, "user": users})
