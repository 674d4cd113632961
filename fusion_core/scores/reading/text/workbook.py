"""An Excel workbook's table as tab-separated text, so that it is read like any other file."""

import csv
import io
import re
import zipfile
from collections import Counter
from typing import Any

from python_calamine import CalamineWorkbook

from fusion_core.errors import InputError
from fusion_core.scores.reading import limits

Sheet = list[list[Any]]

# What the reader allocates for each cell up to the last one used, filled or not.
_CELL_BYTES = 32
_TAG = rb"<(?:\w+:)?"
_UNPLACED_CELL = re.compile(_TAG + rb"c(?![^>]*\sr=)[\s/>]")


def sheet_as_text(data: bytes, name: str, room: int) -> bytes:
    """The one sheet that holds a table, if the workbook opens in `room` bytes. Notes are passed over."""
    sheets = _read_sheets(data, name, room)
    tables = [title for title, rows in sheets.items() if _holds_numbers(rows)]
    if len(tables) > 1:
        raise InputError(
            f"{name} has numbers on several sheets ({', '.join(tables)}). Save the one you mean as its own "
            "file."
        )
    rows = sheets[tables[0]] if tables else max(sheets.values(), key=len, default=[])
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_as_typed, row) for row in rows)
    return text.getvalue().encode()


def _as_typed(cell: object) -> object:
    """A workbook stores the id 7 as 7.0, and a long heading may be broken over lines."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return " ".join(cell.splitlines()) if isinstance(cell, str) else cell


def _holds_numbers(rows: Sheet) -> bool:
    return sum(any(isinstance(cell, float) for cell in row) for row in rows[:100]) > min(len(rows), 100) / 2


def _read_sheets(data: bytes, name: str, room: int) -> dict[str, Sheet]:
    try:
        _check_size(zipfile.ZipFile(io.BytesIO(data)), name, room)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            title: book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            for title in book.sheet_names
        }
    except InputError:
        raise
    except Exception as error:  # A damaged archive fails in a dozen ways, with no common base class.
        raise InputError(
            f"{name} is a zip archive but not a readable .xlsx workbook. Unzip it, or save the table as CSV."
        ) from error


def _check_size(archive: zipfile.ZipFile, name: str, room: int) -> None:
    """The reader allocates all at once and cannot be stopped, so what it will need is counted first."""
    most_bytes = min(room, limits.MAX_UNPACKED_WORKBOOK_BYTES)
    most_cells = min(room // _CELL_BYTES, limits.MAX_WORKBOOK_CELLS)
    too_large = InputError(
        f"{name} is past the limit for a workbook of its size: {most_bytes // limits.MEGABYTE} MB unpacked, "
        f"or {most_cells:,} cells up to the last one used. Save the table as CSV."
    )
    if sum(member.file_size for member in archive.infolist()) > most_bytes:
        raise too_large
    archive.getinfo("xl/workbook.xml")
    members = {member.filename.lower(): archive.read(member) for member in archive.infolist()}
    strings = b"".join(xml for path, xml in members.items() if path.endswith("sharedstrings.xml"))
    lengths = [len(string) for string in re.split(_TAG + rb"si\b", strings)[1:]]
    if sum(_shared_text(xml, lengths) for xml in members.values()) > most_bytes:
        raise too_large
    if sum(map(_area, members.values())) > most_cells:
        raise too_large


def _shared_text(xml: bytes, lengths: list[int]) -> int:
    """The bytes of a sheet's text: a string is stored once, but copied into each cell that refers to it."""
    references = re.finditer(rb"""t=["']s["'](?:[^>]*>\s*""" + _TAG + rb"v>(\d+)<)?", xml)
    longest = max(lengths, default=0)
    return sum(
        count * (lengths[int(index)] if index and int(index) < len(lengths) else longest)
        for index, count in Counter(match[1] for match in references).items()
    )


def _area(xml: bytes) -> int:
    """The cells of a sheet, up to its last row and column. A cell with no address follows the one before."""
    letters = set(re.findall(rb""" r=["']([A-Za-z]+)\d""", xml))
    width = max((sum(26**i * (c % 32) for i, c in enumerate(word[::-1])) for word in letters), default=0)
    height = max((int(match[1]) for match in re.finditer(rb""" r=["'][A-Za-z]*(\d+)""", xml)), default=0)
    if _UNPLACED_CELL.search(xml):
        rows = re.split(_TAG + rb"row\b", xml)
        width += max(len(_UNPLACED_CELL.findall(row)) for row in rows)
        height += len(rows)
    return width * height
