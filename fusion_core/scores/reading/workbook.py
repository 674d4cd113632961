"""An Excel workbook's table as tab-separated text, so that it is read like any other file."""

import csv
import io
import re
import zipfile
from typing import Any

from python_calamine import CalamineWorkbook

from fusion_core.errors import InputError
from fusion_core.scores.reading import limits

Sheet = list[list[Any]]


def sheet_as_text(data: bytes, name: str) -> bytes:
    """The one sheet that holds a table. Sheets of notes are passed over."""
    sheets = _read_sheets(data, name)
    tables = [title for title, rows in sheets.items() if _holds_numbers(rows)]
    if len(tables) > 1:
        raise InputError(
            f"{name} has numbers on several sheets ({', '.join(tables)}). Save the one you mean as its own "
            "file."
        )
    rows = sheets[tables[0]] if tables else max(sheets.values(), key=len, default=[])
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(map(_as_typed, row) for row in rows)
    return text.getvalue().encode()


def _as_typed(cell: object) -> object:
    """A workbook stores the id 7 as 7.0, and a long heading may be broken over lines."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return " ".join(cell.splitlines()) if isinstance(cell, str) else cell


def _holds_numbers(rows: Sheet) -> bool:
    return sum(any(isinstance(cell, float) for cell in row) for row in rows[:100]) > min(len(rows), 100) / 2


def _read_sheets(data: bytes, name: str) -> dict[str, Sheet]:
    try:
        _check_size(zipfile.ZipFile(io.BytesIO(data)), name)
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


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    too_large = InputError(
        f"{name} is past the limit for a workbook: {limits.MAX_UNPACKED_WORKBOOK_BYTES // limits.MEGABYTE} "
        f"MB unpacked, or {limits.MAX_WORKBOOK_CELLS:,} cells up to the last one used. Save the table as CSV."
    )
    if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNPACKED_WORKBOOK_BYTES:
        raise too_large
    archive.getinfo("xl/workbook.xml")
    # One stray cell in a far corner makes the reader allocate the whole rectangle.
    cells = 0
    for member in archive.infolist():
        xml = archive.read(member)
        letters = set(re.findall(rb""" r=["']([A-Za-z]+)\d""", xml))
        width = max((sum(26**i * (c % 32) for i, c in enumerate(word[::-1])) for word in letters), default=0)
        cells += width * max(map(int, set(re.findall(rb""" r=["'][A-Za-z]*(\d+)""", xml))), default=0)
    if cells > limits.MAX_WORKBOOK_CELLS:
        raise too_large
