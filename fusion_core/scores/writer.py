"""Trials as a CSV table that `read_scores` reads back, and that a spreadsheet opens without running it."""

import gzip
import io
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from secrets import token_hex
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from fusion_core.errors import InputError
from fusion_core.scores.reading.layouts import COLUMN_NAMES, ID_ROLES, KNOWN_NAMES, PREFIXES
from fusion_core.scores.reading.text.values import FORMULA_START, MISSING, number, plain
from fusion_core.scores.trials import Trials


def write_scores(trials: Trials) -> bytes:
    """The ids, the label, the qualities and a column a system, in UTF-8, with every digit of each score."""
    return as_csv(score_columns(trials))


def score_columns(trials: Trials, *, like: Trials | None = None) -> dict[str, Any]:
    """That table's columns. A later piece of a table has the headings of the one that it is `like`."""
    real, spoofs, trials = len(trials), trials.spoofs, trials.pooled()
    columns = {role: _text_cells(trials.ids[role]) for role in ID_ROLES if role in trials.ids}
    columns["label"] = pc.if_else(trials.is_client, "client", "impostor")
    if spoofs:
        columns["label"] = pa.chunked_array([columns["label"][:real], pa.repeat("spoof", len(spoofs))])
        if "attack" in spoofs.ids:
            columns["attack"] = pa.chunked_array([pa.repeat("", real), _text_cells(spoofs.ids["attack"])])
    groups = (name for name in trials.ids if name.startswith(PREFIXES["group"]))
    columns |= {name: _text_cells(trials.ids[name]) for name in groups}
    prefix, quality_prefix = (
        (PREFIXES["score"], PREFIXES["quality"]) if _could_be_misread(like or trials) else ("", "")
    )
    columns |= {quality_prefix + name: column for name, column in trials.quality.items()}
    return columns | {
        prefix + name: scores for name, scores in zip(trials.systems, trials.scores.T, strict=True)
    }


def write_rows(rows: Sequence[Mapping[str, object]]) -> bytes:
    """Any small table, such as one of results, with its text guarded in the same way."""
    table = pa.Table.from_pylist(rows)
    columns = (guarded(column) if column.type == pa.string() else column for column in table.columns)
    return as_csv(dict(zip(table.column_names, columns, strict=True)))


def save_scores(trials: Trials, path: Path) -> None:
    """Write the table to a file, gzipped if its name ends in `.gz`. The same trials give the same bytes."""
    save_tables([trials], path)


def save_tables(pieces: Iterable[Trials], path: Path) -> None:
    """The same for a table that comes in pieces, of which one at a time is held."""
    pieces = iter(pieces)
    first = next(pieces)
    with whole_file(path, packed=path.suffix == ".gz") as file:
        for piece in chain([first], pieces):
            file.write(as_csv(score_columns(piece, like=first), header=piece is first))


@contextmanager
def whole_file(path: Path, *, packed: bool = False) -> Iterator[io.BufferedIOBase]:
    """A file to write, gzipped if `packed`. It takes the place of `path` only once it is complete."""
    try:
        # A pipe or a device has nothing to replace.
        is_stream = path.exists() and not path.is_file()
        target = path if is_stream else path.resolve()
        draft = path if is_stream else target.with_name(f".{token_hex(8)}.partial")
        with ExitStack() as cleaning:
            with draft.open("wb") as file:
                if not is_stream:
                    cleaning.callback(draft.unlink, missing_ok=True)
                    if target.exists():
                        shutil.copymode(target, draft)
                with gzip.GzipFile("", "wb", 6, file, mtime=0) if packed else file as stream:
                    yield stream
            if not is_stream:
                draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Choose another file.") from error


def template() -> bytes:
    """A small table of made-up scores to fill in."""
    return (
        b"user,probe,label,system_a,system_b\n"
        b"user1,call01,client,2.31,0.74\n"
        b"user1,call02,client,0.42,0.66\n"
        b"user1,call03,impostor,-1.20,0.18\n"
        b"user1,call04,impostor,0.65,0.31\n"
        b"user2,call03,client,1.87,0.45\n"
        b"user2,call04,client,3.05,0.81\n"
        b"user2,call01,impostor,-0.33,0.52\n"
        b"user2,call02,impostor,-2.14,0.09\n"
    )


def as_csv(columns: Mapping[str, object], *, header: bool = True) -> bytes:
    """Columns of numbers, or of text that is already guarded, under guarded headings."""
    file = io.BytesIO()
    table = pa.table(list(columns.values()), names=guarded(pa.array(list(columns))).to_pylist())
    csv.write_csv(table, file, csv.WriteOptions(include_header=header, batch_size=16384))
    return file.getvalue()


def _could_be_misread(trials: Trials) -> bool:
    """Whether a system looks like an id, by its name or its whole numbers, or an id like a score."""
    some_ids = [str(name) for ids in trials.ids.values() for name in ids.categories[:100]]
    return (
        any(
            plain(name) in KNOWN_NAMES - {"score"} or name.startswith(tuple(PREFIXES.values()))
            for name in trials.systems
        )
        or any(plain(name) not in COLUMN_NAMES["quality"].split() for name in trials.quality)
        or bool(((trials.scores % 1 == 0).mean(axis=0) > 0.5).any())
        or any(name.lower() in MISSING or (number(name) or 0) % 1 for name in some_ids)
    )


def _text_cells(ids: pd.Categorical) -> pa.Array:
    ids = ids.remove_unused_categories() if len(ids.categories) > len(ids) else ids
    return guarded(pa.array(ids.categories.astype(str).tolist(), pa.string())).take(ids.codes)


def guarded(names: pa.Array) -> pa.Array:
    """Text that a spreadsheet will not run as a formula."""
    return pc.replace_substring_regex(names, f"^({FORMULA_START})", r"'\1")
