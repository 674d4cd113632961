"""A path or an open file, plain, gzipped or a workbook, as UTF-8 text."""

import gzip
import io
import os
import zlib
from pathlib import Path
from typing import IO

import charset_normalizer
import numpy as np

from fusion_core.errors import InputError
from fusion_core.scores.reading import limits
from fusion_core.scores.reading.workbook import sheet_as_text

Source = str | os.PathLike[str] | IO[bytes]

_CHUNK_BYTES = 16 * limits.MEGABYTE
# A table of numbers has too few letters to tell one code page from another, so only the commonest is tried.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252", "latin_1"]
_BEST_GZIP_RATIO = 1032
# Headers, titles and empty rows are lines but not trials.
_SPARE_LINES = 1000


def source_name(source: Source) -> str:
    """The path as it was given, or the open file's name."""
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return str(getattr(source, "name", "scores"))


def read_text(source: Source) -> bytes:
    """The file's text in UTF-8. Its first bytes, not its name, say whether it is packed."""
    name = source_name(source)
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).open("rb") as file:
                data = _unpack(file, name, limits.MAX_UNPACKED_FILE_BYTES)
        else:
            data = _unpack(source, name, limits.MAX_UNPACKED_UPLOAD_BYTES)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged or incomplete gzip file. Pack or copy it again.") from error
    except OSError as error:
        raise InputError(f"{name} cannot be opened: {error.strerror}. Check the path.") from error
    if data.startswith(b"PK\x03\x04"):
        return sheet_as_text(data, name)
    match = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
    ).best()
    if match is None:
        raise InputError(f"{name} is not a text file or an .xlsx workbook. Save the table as CSV.")
    return data if match.encoding == "ascii" else str(match).encode(errors="replace")


def _unpack(file: IO[bytes], name: str, max_bytes: int) -> bytes:
    if not file.seekable():
        file = io.BytesIO(file.read(max_bytes + 1))
    size = file.seek(0, os.SEEK_END)
    _check_bytes(name, size, max_bytes)
    file.seek(0)
    is_gzip = file.read(2) == b"\x1f\x8b"
    if is_gzip and size * _BEST_GZIP_RATIO > max_bytes:
        # A gzip file ends with its unpacked size. That can lie, so the loop below counts too.
        file.seek(-4, os.SEEK_END)
        _check_bytes(f"{name} was cut short, or", int.from_bytes(file.read(4), "little"), max_bytes)
    file.seek(0)
    if not is_gzip:
        data = file.read()
        limits.check_size(name, trials=count_lines(data) - _SPARE_LINES)
        return data
    unpacked, lines = io.BytesIO(), 0
    with gzip.GzipFile(fileobj=file, mode="rb") as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            unpacked.write(chunk)
            lines += count_lines(chunk)
            _check_bytes(name, unpacked.tell(), max_bytes)
            limits.check_size(name, trials=lines - _SPARE_LINES)
    return unpacked.getvalue()


def _check_bytes(what: str, size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise InputError(
            f"{what} holds more than {max_bytes // limits.MEGABYTE:,} MB once unpacked, the limit. "
            "Use a complete file with fewer trials or fewer digits."
        )


def count_lines(text: bytes) -> int:
    """Line ends, counted in cache-sized blocks: several times quicker than `bytes.count`."""
    letters, block = np.frombuffer(text, np.uint8), 2**18
    return sum(int(np.count_nonzero(letters[at : at + block] == 10)) for at in range(0, len(text), block))
