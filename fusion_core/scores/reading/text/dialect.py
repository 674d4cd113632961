"""What the first lines of a file say about the rest: its separator, its width and its header."""

import csv
import re
from collections import Counter
from collections.abc import Collection
from string import digits

from fusion_core.scores.reading.text.values import LABEL_WORDS, MISSING, label, number, plain

Cells = list[str]

_DECIMAL_COMMA = re.compile(r"(?<!\S)[+−-]?\d+,\d+([eE][+-]?\d+)?(?!\S)")
_ROWS_TO_COMPARE = 40


def find_separator(head: list[str]) -> str:
    """The first of tab, semicolon, bar and comma that cuts most lines alike, or else a space."""
    lines = [line for line in head if line.strip()]
    for separator in "\t;|,":
        if separator == "," and not any("," in _DECIMAL_COMMA.sub("", line) for line in lines):
            continue
        width, share = usual_width([split(line, separator) for line in lines])
        if width > 1 and share > 0.5:
            return " " if separator == "\t" and _mixes_tabs_and_spaces(lines) else separator
    return " "


def split(line: str, separator: str) -> Cells:
    """One line's cells, trimmed."""
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator))]
    except csv.Error:
        return [line]


def usual_width(rows: list[Cells]) -> tuple[int, float]:
    """The commonest number of cells, and the share of rows that have it. Later rows outvote titles."""
    rows = [row for row in rows if not row[0].startswith(("#", "```"))] or rows
    widths = [len(row) for row in rows[len(rows) // 3 :]]
    width = max(set(widths), key=lambda width: (widths.count(width), width), default=0)
    return width, widths.count(width) / max(len(widths), 1)


def find_header(head: list[Cells], width: int, known_names: Collection[str]) -> tuple[Cells | None, int]:
    """The header, if there is one, and the number of lines above the first row of data.

    The data begin with the first row shaped like most others. The header is the row above with the most
    known names. No row that holds a score is passed over unless a header follows it.
    """
    full = [row for row in head if len(row) == width and any(row)]
    shape = Counter(map(_shape, full[::-1][:_ROWS_TO_COMPARE])).most_common(1)[0][0]
    if _numbers_columns(head[0], full[1:]):
        return head[0], 1
    header, most_known, start = None, 0, None
    for index, row in enumerate(head):
        below = [later for later in head[index + 1 :] if len(later) == width and any(later) and later != row]
        cells = _aligned(row, width, below)
        if cells is None or not any(cells):
            continue
        known = _count_known(cells, below, known_names)
        numbers = [value for value in map(number, cells) if value is not None]
        has_score = not all(value.is_integer() for value in numbers)
        is_comment = row[0] == "#" and len(row) == width
        is_names = _heads_matrix(cells, below) or (
            known > max(most_known, 1) and not numbers and ("label" not in shape or known == width)
        )
        if len(row) == width and not is_comment and not is_names:
            if _has_shape(row, shape):
                return header, index if start is None else start
            if start is None and has_score:
                start = index
        is_plausible = not has_score and not is_comment and _names_columns(cells, below)
        if known >= most_known and (known > 1 or is_names or is_plausible):
            header, most_known, start = cells, known, index + 1
    return header, start or 0


def _mixes_tabs_and_spaces(lines: list[str]) -> bool:
    """Whether these are a toolkit's rows, like "enrol test<tab>score": no header, and spaces between ids."""
    words = [line.split() for line in lines]
    return (
        set(_shape(words[0])) != {"text"}
        and all(len(row) == len(words[0]) for row in words)
        and all(" " in line.strip() and not re.search(r" \t|\t ", line) for line in lines)
    )


def _shape(row: Cells) -> tuple[str, ...]:
    return tuple(map(_kind, row))


def _kind(cell: str) -> str:
    if number(cell) is not None:
        return "number"
    return "label" if plain(cell) in LABEL_WORDS else "text" if cell else ""


def _has_shape(row: Cells, shape: tuple[str, ...]) -> bool:
    filled = sum(map(bool, shape))
    labels = [cell for cell, kind in zip(row, shape, strict=True) if kind == "label"]
    return (
        sum(map(bool, row)) >= max(0 if any(labels) else filled - 1, min(filled, 2))
        # Of several columns of label words, one may name attacks.
        and (not labels or any(label(cell) is not None for cell in labels))
        and all(
            kind != "number" or number(cell) is not None or cell.lower() in MISSING
            for cell, kind in zip(row, shape, strict=True)
        )
    )


def _aligned(row: Cells, width: int, below: list[Cells]) -> Cells | None:
    """A possible header, lined up with the columns. NumPy adds a "#"; R and matrices leave out the corner."""
    if len(row) == width + 1 and row[0] == "#":
        return row[1:]
    if len(row) == width - 1 > 1:
        return ["", *row] if any(later[-1] for later in below) else [*row, ""]
    return row[:width] if len(row) >= width and not any(row[width:]) else None


def _count_known(cells: Cells, below: list[Cells], known_names: Collection[str]) -> int:
    """How many known names a row has. "spk1" is an id, and no name, if "spk2" stands below it."""
    names = {
        plain(cell)
        for index, cell in enumerate(cells)
        if plain(cell) in known_names
        and not (
            cell[-1] in digits and any(row[index].rstrip(digits) == cell.rstrip(digits) for row in below)
        )
    }
    return len(names)


def _numbers_columns(row: Cells, below: list[Cells]) -> bool:
    """Whether a row is pandas' default header, "0,1,...", above a column that holds only fractions."""
    return (
        len(below) >= _ROWS_TO_COMPARE / 2
        and row == [str(index) for index in range(len(below[0]))]
        and any(all(re.search(r"\d[.,]\d", cell) for cell in column) for column in zip(*below, strict=True))
    )


def _heads_matrix(cells: Cells, below: list[Cells]) -> bool:
    return not cells[0] and len(cells) > 2 and all(cells[1:]) and any(row[0] in cells[1:] for row in below)


def _names_columns(cells: Cells, below: list[Cells]) -> bool:
    """Whether a row could be a header: it names nearly every column, with words that no cell below has."""
    filled = sum(map(any, zip(*below, strict=True)))
    words = [(index, cell) for index, cell in enumerate(cells) if cell and number(cell) is None]
    return (
        sum(map(bool, cells)) >= max(filled - 1, min(len(cells), 2))
        and bool(words)
        and not any(row[index] == word for row in below for index, word in words)
    )
