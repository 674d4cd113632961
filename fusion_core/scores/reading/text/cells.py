"""Any delimited file as a table of text cells."""

import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.errors import InputError
from fusion_core.scores.reading import limits
from fusion_core.scores.reading.text.dialect import Cells, find_header, find_separator, split, usual_width
from fusion_core.scores.reading.text.sources import Source, count_lines, read_pieces, read_text, source_name
from fusion_core.scores.reading.text.values import Column, Locate, parse_labels, parse_names, parse_scores

_HEAD_LINES = 100
_HEAD_BYTES = limits.MEGABYTE
_MAX_COMMENTS = 100_000
_NOT_DATA = re.compile(r"""[\s,;|"\x1a]*$|\s*(#|```)""")


@dataclass(frozen=True, eq=False)
class Table:
    """Trimmed text cells, without empty rows or columns. `lines` is each row's number in the file."""

    name: str
    header: tuple[str, ...] | None
    columns: tuple[Column, ...]
    lines: Integers
    titles: tuple[str, ...]

    def heading(self, index: int) -> str:
        """What to call a column."""
        return (self.header[index] if self.header else "") or f"column {index + 1}"

    def locator(self, index: int) -> Locate:
        """For a message: where a column's cell of any row is in the file."""
        return lambda row: f"{self.name}, row {self.lines[row]}, {self.heading(index)}"

    def scores(self, index: int) -> Floats:
        """A column's numbers, with NaN for the missing ones."""
        return parse_scores(self.columns[index], self.locator(index))

    def labels(self, index: int) -> Integers:
        """The class that each cell of a column names."""
        return parse_labels(self.columns[index], self.heading(index), self.locator(index))


def read_table(source: Source, known_names: Collection[str] = ()) -> Table:
    """Read CSV, TSV, space-separated text or a workbook, gzipped or not.

    `known_names` are column names that the caller expects, as `values.plain` spells them.
    They pick out the header from any titles above it.
    """
    return next(_tables(source_name(source), iter([read_text(source)]), known_names))


def read_table_pieces(source: Source, known_names: Collection[str] = ()) -> Iterator[Table]:
    """The same table a piece at a time, each with the header and the columns of the first."""
    return _tables(source_name(source), read_pieces(source), known_names)


def _tables(name: str, pieces: Iterator[bytes], known_names: Collection[str]) -> Iterator[Table]:
    text = next(pieces)
    if b"\0" in text[:_HEAD_BYTES]:
        raise InputError(f"{name} holds binary data, not a table. Unpack it, or save it as CSV or .xlsx.")
    separator = find_separator(_head(text))
    if separator == " ":
        text = _single_spaces(text)
    head = [split(line, separator) for line in _head(text)]
    width = usual_width([row for row in head if any(row)])[0]
    if not width:
        raise InputError(f"{name} is empty. Choose a file with one row for each trial.")
    if width > limits.MAX_COLUMNS or width * count_lines(text) > 2 * limits.MAX_SCORES:
        raise InputError(
            f"{name} is past the limit of {limits.MAX_COLUMNS:,} columns or {limits.MAX_SCORES:,} scores. "
            "Keep fewer systems or trials."
        )
    header, start = find_header(head, width, known_names)
    if header == ["0"]:
        raise InputError(
            f"{name} starts with a bare 0 above decimals, which may be the heading that pandas writes. "
            "Delete that line, or write 0.0 if it is a score."
        )
    columns, lines = _without_blanks(header, *_parse(text, name, separator, width, start))
    if not len(lines):
        raise InputError(f"{name} has a header but no rows. Add one row for each trial.")
    titles = [" ".join(filter(None, row)) for row in head[: start - (header is not None)] if any(row)]
    used = [i for i, column in enumerate(columns) if (header and header[i]) or _is_filled(column)]
    headings = pa.chunked_array([[header[i] for i in used] if header else []], pa.string())
    names = tuple(parse_names(headings).to_pylist()) if header else None
    first = Table(name, names or None, tuple(columns[i] for i in used), lines, tuple(titles))
    yield first

    earlier = 0
    for piece in filter(None, pieces):
        earlier += count_lines(text)
        text = (_single_spaces(piece) or b"\n") if separator == " " else piece
        columns, lines = _without_blanks(header, *_parse(text, name, separator, width, 0, earlier))
        if len(lines):
            if late := [i for i, column in enumerate(columns) if i not in used and _is_filled(column)]:
                raise InputError(
                    f"{name}: column {late[0] + 1} has no heading, and is empty down to row {earlier:,}. "
                    "Give it a heading, or delete it."
                )
            yield replace(first, columns=tuple(columns[i] for i in used), lines=lines)


def _is_filled(column: Column) -> bool:
    return bool(column[0].as_py() or pc.any(pc.not_equal(column, "")).as_py())


def _head(text: bytes) -> list[str]:
    lines = islice(io.BytesIO(text[:_HEAD_BYTES]), _HEAD_LINES)
    return [line.decode(errors="ignore").rstrip("\n") for line in lines]


def _single_spaces(text: bytes) -> bytes:
    text = text.replace(b"\t", b" ")
    if not text.isascii():
        text = text.replace("\N{NO-BREAK SPACE}".encode(), b" ")
    # Searching for pairs of bytes is slow, and most files have none to replace.
    is_blank = np.frombuffer(text, np.uint8) <= ord(" ")
    if (is_blank[1:] & is_blank[:-1]).any():
        while b"  " in text:
            text = text.replace(b"  ", b" ")
        text = text.replace(b" \n", b"\n").replace(b"\n ", b"\n")
    return text.strip(b" ")


def _parse(
    text: bytes, name: str, separator: str, width: int, start: int, earlier: int = 0
) -> tuple[list[Column], Integers]:
    """The rows below the first `start` lines of a text, which follows `earlier` lines of its file."""
    offset = sum(map(len, islice(io.BytesIO(text), start)))
    if offset == len(text):
        return [pa.chunked_array([], pa.string())] * width, np.empty(0, np.int32)
    names = [str(index) for index in range(width)]
    has_quotes = b'"' in text
    odd_rows: list[arrow_csv.InvalidRow] = []
    # Arrow's threads let go of their input late. Were it Python's, one could abort the process as it exits.
    body = pa.allocate_buffer(len(text) - offset)
    np.frombuffer(body, np.uint8)[:] = np.frombuffer(text, np.uint8, offset=offset)

    def skip_comment(row: arrow_csv.InvalidRow) -> str:
        odd_rows.append(row)
        return "skip" if _NOT_DATA.match(row.text) and len(odd_rows) < _MAX_COMMENTS else "error"

    def parse(*, careful: bool) -> pa.Table:
        return arrow_csv.read_csv(
            pa.BufferReader(body),
            arrow_csv.ReadOptions(
                column_names=names, use_threads=not careful, block_size=limits.MAX_LINE_BYTES
            ),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=skip_comment if careful else None,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )

    try:
        columns = parse(careful=False).columns
    except pa.ArrowInvalid:
        # Only the single-threaded parser knows row numbers.
        try:
            columns = parse(careful=True).columns
        except pa.ArrowInvalid as error:
            if not odd_rows:
                raise InputError(
                    f"{name} has an endless line or an unclosed quote. Save it as CSV."
                ) from error
            row = odd_rows[-1]
            raise InputError(
                f"{name}, row {earlier + start + row.number}: {row.text[:80]!r} has {row.actual_columns} "
                f"cells where the other rows have {width}. Complete or delete the row, or quote a cell that "
                "holds the separator."
            ) from error
    lines = np.arange(start + 1, start + 1 + len(columns[0]) + len(odd_rows), dtype=np.int32)
    if has_quotes and start + len(lines) < count_lines(text) and text.count(b'"', offset) % 2:
        raise InputError(f'{name} has a quotation mark (") that is never closed. Remove or close it.')
    padding = b" \t".replace(separator.encode(), b"")
    if not text.isascii() or any(text.find(space, offset) >= 0 for space in padding):
        columns = [pc.utf8_trim_whitespace(column) for column in columns]
    return columns, np.delete(lines + earlier, [row.number - 1 for row in odd_rows])


def _are_comments(first: Column) -> Booleans:
    """Comments as wide as the table. An id may start with "#" too, but not before a space or another id."""
    marked = pc.starts_with(first, "#").to_numpy()
    if not marked.any():
        return marked
    rest = pc.utf8_slice_codeunits(first, 1)
    return (
        marked & pc.or_(pc.match_substring_regex(rest, "^( |$)"), pc.is_in(rest, pc.unique(first))).to_numpy()
    )


def _without_blanks(
    header: Cells | None, columns: list[Column], lines: Integers
) -> tuple[list[Column], Integers]:
    """Drop empty rows, comments, and the headers that joining files end to end repeats."""
    keep = ~_are_comments(columns[0])
    for cells in ([""] * len(columns), header or []):
        rows = None
        for column, cell in zip(columns, cells, strict=False):
            matches = pc.equal(column, cell).to_numpy()
            rows = matches if rows is None else rows & matches
            if not rows.any():
                break
        keep &= True if rows is None else ~rows
    return (columns, lines) if keep.all() else ([column.filter(keep) for column in columns], lines[keep])
