"""Which layouts a table could be in, judged by its header or else by what its columns hold."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from fusion_core.scores.reading.cells import Table
from fusion_core.scores.reading.headings import TABLE, can_be, layouts_by_header
from fusion_core.scores.reading.layouts import BY_POSITION, COLUMN_NAMES, ID_ROLES, Layout
from fusion_core.scores.reading.values import CLIENT, Contents, label, plain, survey


def possible_layouts(table: Table) -> list[Layout]:
    """Every reading that fits the table: one if it is clear, several if the user has to choose, or none."""
    if _is_matrix(table):
        return [Layout("Similarity matrix", ("user",) + ("matrix",) * (len(table.columns) - 1))]
    contents = [survey(column) for column in table.columns]
    if table.header is None:
        return _by_position(table, contents)
    by_header, is_understood = layouts_by_header(table.header, contents)
    if is_understood:
        return by_header + _with_models_as_systems(table, by_header[0].roles)
    # A header in another language, or a title that happens to have a word for each column.
    return [Layout(TABLE, layout.roles) for layout in _by_position(table, contents)] or by_header


def _is_matrix(table: Table) -> bool:
    top = table.header[1:] if table.header else ()
    return (
        len(top) > 1
        and not {plain(heading) for heading in top} & set(COLUMN_NAMES["label"].split())
        and pc.any(pc.is_in(table.columns[0], pa.array(top))).as_py()
        and all(survey(column).numbers for column in table.columns[1:4])
    )


def _with_models_as_systems(table: Table, roles: Sequence[str]) -> list[Layout]:
    """A second reading, if users share their "models": these may be systems, which must not be pooled."""
    if not {"user", "enrolment"} <= set(roles) or "system" in roles or roles.count("score") != 1:
        return []
    model = roles.index("enrolment")
    if plain(table.heading(model)) not in ("model", "modelname"):
        return []
    models, users = (len(pc.unique(table.columns[index])) for index in (model, roles.index("user")))
    return [Layout(TABLE, (*roles[:model], "system", *roles[model + 1 :]))] if 1 < models < users else []


def _by_position(table: Table, contents: Sequence[Contents]) -> list[Layout]:
    if _starts_with_row_numbers(table, contents):
        rest = _by_position(replace(table, header=None, columns=table.columns[1:]), contents[1:])
        if rest:
            return [Layout(layout.name, ("ignore", *layout.roles)) for layout in rest]
    fits: dict[Layout, int] = {}
    for name, pattern in BY_POSITION.items():
        roles = _roles_of(pattern, contents)
        if roles and all(_fits(role, index, table, contents, roles) for index, role in enumerate(roles)):
            fits[Layout(name, roles)] = _doubts(table, contents, roles)
    return [layout for layout, doubts in fits.items() if doubts == min(fits.values())]


def _starts_with_row_numbers(table: Table, contents: Sequence[Contents]) -> bool:
    """pandas and R write them under an empty heading. Without a header, only pandas' count from 0 is sure."""
    first = contents[0]
    if table.header is not None:
        return len(contents) > 1 and not table.header[0] and first.numbers and not first.fractions
    return len(contents) > 3 and first.counts_rows and table.columns[0][0].as_py() == "0"


def _roles_of(pattern: str, contents: Sequence[Contents]) -> tuple[str, ...] | None:
    """A pattern of BY_POSITION as one role a column, or None if it cannot cover these columns."""
    before, repeats, after = (part.split() for part in pattern.partition("score..."))
    systems = max(len(contents) - len(before) - len(after), 1) if repeats else 0
    roles = (*before, *["score"] * systems, *after)
    if len(roles) != len(contents):
        return None
    # With no label between the ids and the systems, only fractions show where the systems begin.
    has_whole_scores = any(r == "score" and not c.fractions for r, c in zip(roles, contents, strict=True))
    return None if repeats and "label" not in before and has_whole_scores else roles


def _fits(role: str, index: int, table: Table, contents: Sequence[Contents], roles: Sequence[str]) -> bool:
    column = table.columns[index]
    if role == "side":
        return set(pc.unique(column[:1000]).to_pylist()) <= set("abxABX")
    if role == "attack":
        return pc.any(pc.equal(column, "bonafide")).as_py()
    if role == "speaker":
        return pc.any(pc.equal(column, table.columns[roles.index("user")])).as_py()
    in_words = contents[index].labels and not contents[index].numbers
    return can_be(role, contents[index]) and not (role in ID_ROLES and in_words)


def _doubts(table: Table, contents: Sequence[Contents], roles: Sequence[str]) -> int:
    """How many things about a reading are possible but unlikely."""
    doubts = 0
    for role, column, cells in zip(roles, contents, table.columns, strict=True):
        if role in ("score", "probe"):
            doubts += column.labels
        if role == "score":
            doubts += column.zero_padded
        if role == "user":
            doubts += _fits("attack", roles.index(role), table, contents, roles)
        if role == "probe" and len(roles) == 2:
            doubts += column.numbers and not column.zero_padded
        if role == "label" and column.numbers:
            doubts += len(pc.unique(cells)) == 1
    if roles[:3] == ("enrolment", "probe", "label"):
        # A recording tried against itself is no impostor, so these may be Bob's claimed and real ids.
        own = table.columns[2].filter(pc.equal(table.columns[0], table.columns[1]))
        doubts += any(label(cell) != CLIENT for cell in pc.unique(own)[:10].to_pylist())
    return doubts
