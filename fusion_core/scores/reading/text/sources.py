"""A path or an open file, plain, gzipped or a workbook, as UTF-8 text."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import charset_normalizer
import numpy as np

from fusion_core.errors import InputError
from fusion_core.scores.reading import limits
from fusion_core.scores.reading.text.workbook import sheet_as_text

Source = str | os.PathLike[str] | IO[bytes]

# A table of numbers has too few letters to tell one code page from another, so only the commonest is tried.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252", "latin_1"]
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
# Headers, titles and empty rows are lines but not trials.
_SPARE_LINES = 1000
PIECE_BYTES = 2 * limits.MEGABYTE


def source_name(source: Source) -> str:
    """The path as it was given, or the open file's name."""
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return str(getattr(source, "name", "scores"))


def read_text(source: Source) -> bytes:
    """The file's text in UTF-8, with "\\n" for a line end. Its first bytes say whether it is packed."""
    name = source_name(source)
    with _explained(name):
        if isinstance(source, str | os.PathLike):
            with Path(source).open("rb") as file:
                data, saved_size = _unpack(file, name, limits.MAX_UNPACKED_FILE_BYTES)
        else:
            data, saved_size = _unpack(source, name, limits.MAX_UNPACKED_UPLOAD_BYTES)
    if data.startswith(_ZIP):
        return _unix_lines(sheet_as_text(data, name, limits.room_to_unpack(saved_size)))
    return _unix_lines(_as_utf8(data, name))


def read_pieces(source: Source) -> Iterator[bytes]:
    """The same text, a few megabytes of whole rows at a time. A text file on disk can be of any length."""
    name = source_name(source)
    with _explained(name):
        if isinstance(source, str | os.PathLike) and Path(source).is_file():
            with Path(source).open("rb") as file:
                stream = gzip.GzipFile(fileobj=file) if file.peek().startswith(_GZIP) else file
                # Neither a workbook nor UTF-16 can be cut at its line ends, and both have zero bytes.
                if b"\0" not in stream.peek(1000):
                    yield from (_unix_lines(_as_utf8(piece, name)) for piece in _cut(stream, name))
                    return
    yield from _cut(io.BytesIO(read_text(source)), name)


def _cut(stream: io.BufferedIOBase, name: str) -> Iterator[bytes]:
    rest = b""
    while len(more := stream.read(PIECE_BYTES)) == PIECE_BYTES:
        data = rest + more
        end = data.rfind(b"\n") + 1 or data.rfind(b"\r") + 1
        if len(data) - end > limits.MAX_LINE_BYTES:
            raise _long_line(name)
        piece = data[:end]
        if count_lines(piece, ord('"')) % 2:
            # That line end is inside a quoted cell.
            piece = piece[: piece.rfind(b"\n", 0, piece.rfind(b'"')) + 1 or end]
        rest = data[len(piece) :]
        del data, more
        if piece:
            yield piece
    yield rest + more


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged or incomplete gzip file. Pack or copy it again.") from error
    except OSError as error:
        raise InputError(f"{name} cannot be opened: {error.strerror}. Check the path.") from error


def _as_utf8(data: bytes, name: str) -> bytes:
    match = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
    ).best()
    if match is None:
        raise InputError(f"{name} is not a text file or an .xlsx workbook. Save the table as CSV.")
    return data if match.encoding == "ascii" else str(match).encode(errors="replace")


def _unix_lines(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def _unpack(file: IO[bytes], name: str, max_bytes: int) -> tuple[bytes, int]:
    """The contents, and the size as saved. A file past a limit is refused before any more of it is kept."""
    if not file.seekable():
        file = io.BytesIO(file.read(max_bytes + 1))
    size = file.seek(0, os.SEEK_END)
    limits.check_unpacked(name, size, saved=size, most=max_bytes)
    file.seek(0)
    is_gzip = file.read(2) == _GZIP
    file.seek(0)
    if not is_gzip:
        data = file.read()
        if not data.startswith(_ZIP):
            _check_lines(name, data)
        return data, size
    unpacked, lines = io.BytesIO(), 0
    with gzip.GzipFile(fileobj=file, mode="rb") as stream:
        while chunk := stream.read(limits.MAX_LINE_BYTES):
            limits.check_unpacked(name, unpacked.tell() + len(chunk), saved=size, most=max_bytes)
            lines = _check_lines(name, chunk, lines)
            unpacked.write(chunk)
    return unpacked.getvalue(), size


def _check_lines(name: str, text: bytes, earlier: int = 0) -> int:
    """How many lines there are with those read earlier, if they are neither too many nor too long."""
    step = limits.MAX_LINE_BYTES
    for start in range(0, len(text) - step + 1, step):
        if all(text.find(end, start, start + step) < 0 for end in b"\n\r"):
            raise _long_line(name)
    lines = earlier + max(count_lines(text, end) for end in b"\n\r")
    limits.check_size(name, trials=lines - _SPARE_LINES)
    return lines


def _long_line(name: str) -> InputError:
    return InputError(
        f"{name} has a line of over {limits.MAX_LINE_BYTES // limits.MEGABYTE} MB, the limit. "
        "Save it with one row for each trial."
    )


def count_lines(text: bytes, end: int = ord("\n")) -> int:
    """Line ends, counted in cache-sized blocks: several times quicker than `bytes.count`."""
    letters, block = np.frombuffer(text, np.uint8), 2**18
    starts = range(0, len(text), block) if end in text else ()
    return sum(int(np.count_nonzero(letters[at : at + block] == end)) for at in starts)
