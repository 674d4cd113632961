"""Matching trials by their ids: repeats within a file, and partners between files."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fusion_core.arrays import Integers
from fusion_core.scores.reading.description import ReadingError
from fusion_core.scores.reading.rows import FileRows
from fusion_core.scores.reading.text.values import CLIENT, IMPOSTOR, UNLABELLED, quoted, renamed

_IDENTITY = ("user", "enrolment", "probe", "side", "speaker")
_AUDIO_EXTENSION = r"(?i)\.(wav|flac|sph|m4a|mp3|ogg|opus|pcm)$"


def without_repeats(rows: FileRows, left_out: Counter[str]) -> FileRows:
    """Each trial once. Only a probe id can tell a repeated trial from two trials with equal scores."""
    first = first_occurrences(rows)
    if first is None:
        return rows
    is_first = first == np.arange(len(rows))
    left_out[f"repeated in {rows.name}, so counted once"] += int((~is_first).sum())
    return rows.take(is_first)


def first_occurrences(rows: FileRows) -> Integers | None:
    """For each row, the first that holds the same trial, or None if no trial is repeated."""
    if "probe" not in rows.ids or not len(rows):
        return None
    codes = _trial_codes([rows.ids[role] for role in _IDENTITY if role in rows.ids])
    if _all_differ(codes):
        return None
    _, firsts, groups = np.unique(codes, return_index=True, return_inverse=True)
    first = firsts[groups]
    differs = np.zeros(len(rows), bool)
    for column in rows.scores if rows.labels is None else (*rows.scores, rows.labels):
        differs |= (column != column[first]) & ~(np.isnan(column) & np.isnan(column[first]))
    if differs.any():
        row = int(differs.argmax())
        raise ReadingError(
            f"{rows.name}, rows {rows.lines[first[row]]} and {rows.lines[row]}: the trial "
            f"{_example(rows, row)} is repeated with different scores or labels ({differs.sum():,} such in "
            "all). Delete the wrong rows or, if they are different trials, give the probe column the role "
            "'ignore'.",
            rows.files,
        )
    return first


def join(files: Sequence[FileRows], left_out: Counter[str], notes: list[str]) -> FileRows:
    """The trials that every file has, in the first file's order, with all their scores and ids."""
    joined = files[0]
    for count, rows in enumerate(files[1:], 1):
        partners = find_partners(joined, rows)
        found = partners >= 0
        earlier = joined.name if count == 1 else "the other files"
        left_out[f"in {rows.name} with no partner in {earlier}"] += len(rows) - int(found.sum())
        if "client-probe" in rows.roles:
            notes.append(f"{rows.name} lists the client trials, so every other trial counts as an impostor.")
            left, right = joined, replace(joined, name=rows.name, files=rows.files, systems=(), scores=())
            right = replace(right, labels=np.where(found, CLIENT, IMPOSTOR))
        else:
            left_out[f"in {earlier} with no partner in {rows.name}"] += int((~found).sum())
            left, right = joined.take(found), rows.take(partners[found])
        joined = replace(
            left,
            files=left.files + right.files,
            ids={**right.ids, **left.ids},
            quality={**right.quality, **left.quality},
            labels=_agreed_labels(left, right),
            systems=left.systems + right.systems,
            scores=left.scores + right.scores,
        )
    return joined


def _trial_codes(columns: Sequence[pa.DictionaryArray]) -> Integers:
    """One integer a row, equal where all the ids are."""
    codes, span = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        if span * len(column.dictionary) >= 2**63:
            codes, span = np.unique(codes, return_inverse=True)[1], len(codes)
        codes = codes * len(column.dictionary) + column.indices.to_numpy()
        span *= len(column.dictionary)
    return codes


def _all_differ(codes: Integers) -> bool:
    return bool(np.diff(np.sort(codes)).all())


def find_partners(left: FileRows, right: FileRows) -> Integers:
    """For each row on the left, its row on the right, or -1."""
    are_apart = bool(left.scores and right.scores)
    for rows, other in ((left, right), (right, left)):
        if "probe" not in rows.ids:
            raise ReadingError(
                f"{rows.name} has no probe ids, so its rows cannot be matched with those of {other.name}; "
                "row order is never trusted. Add enrolment and probe ids, or evaluate the files one at a "
                "time.",
                rows.files + other.files * are_apart,
                are_apart=are_apart,
            )
    pairs = [
        (left.ids[role], right.ids[role]) for role in _IDENTITY if role in left.ids and role in right.ids
    ]
    for one, another in (("user", "enrolment"), ("enrolment", "user")):
        if one in left.ids and another in right.ids and one not in right.ids and another not in left.ids:
            pairs.append((left.ids[one], right.ids[another]))
    # SpeechBrain and NIST's keys drop the extension that other files keep.
    for spelling in (lambda ids: ids, _without_extension):
        columns = [pa.chunked_array(map(spelling, pair)).combine_chunks() for pair in pairs]
        ours, theirs = np.split(_trial_codes(columns), [len(left)])
        if not (_all_differ(ours) and _all_differ(theirs)):
            raise ReadingError(
                f"The ids that {left.name} and {right.name} share do not tell their trials apart. "
                "Give both the same id columns.",
                left.files + right.files,
            )
        partners = pd.Index(theirs).get_indexer(ours)
        if (partners >= 0).any():
            return partners
    raise ReadingError(
        f"{left.name} and {right.name} have no trial in common: one starts with {_example(left, 0)} and the "
        f"other with {_example(right, 0)}. Check that they cover the same trials, with ids in the same "
        "order.",
        left.files + right.files,
        are_apart=are_apart,
    )


def _without_extension(ids: pa.DictionaryArray) -> pa.DictionaryArray:
    return renamed(ids, pc.replace_substring_regex(ids.dictionary, _AUDIO_EXTENSION, ""))


def _agreed_labels(left: FileRows, right: FileRows) -> Integers | None:
    if left.labels is None or right.labels is None:
        return right.labels if left.labels is None else left.labels
    differs = (left.labels != right.labels) & (left.labels != UNLABELLED) & (right.labels != UNLABELLED)
    if differs.any():
        row = int(differs.argmax())
        raise ReadingError(
            f"{right.name}, row {right.lines[row]}: the label of {_example(right, row)} differs from the "
            f"other files' ({differs.sum():,} such in all). Correct it, or give one label column the role "
            "'ignore'.",
            right.files,
        )
    return np.where(left.labels == UNLABELLED, right.labels, left.labels)


def _example(rows: FileRows, row: int) -> str:
    return " ".join(quoted(rows.ids[role], row) for role in _IDENTITY if role in rows.ids)
