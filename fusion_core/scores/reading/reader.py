"""Score files in, trials out, with an account of how each file was read."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fusion_core.errors import InputError
from fusion_core.scores.reading import class_files, cleaning, limits
from fusion_core.scores.reading.description import FileSummary, Reading, ReadingError, blaming
from fusion_core.scores.reading.file_names import distinct_names, ever_longer_names, files_meant
from fusion_core.scores.reading.joining import join, without_repeats
from fusion_core.scores.reading.layouts import COLUMN_NAMES, ID_ROLES, KNOWN_NAMES
from fusion_core.scores.reading.rows import FileRows, read_rows
from fusion_core.scores.reading.text.cells import read_table
from fusion_core.scores.reading.text.sources import Source, source_name
from fusion_core.scores.reading.text.values import CLIENT, number, plain
from fusion_core.scores.trials import Trials, system_columns

# In a mapping of columns, this stands for every score file that is not named.
OTHER_FILES = ""

Columns = Mapping[str, Sequence[str]]


def read_scores(
    files: Source | Sequence[Source],
    *,
    key: Source | None = None,
    systems: Sequence[str] | None = None,
    columns: Sequence[str] | Columns | None = None,
    flip: Collection[str] = (),
    include_spoofs: bool = False,
) -> Reading:
    """Read one table, or one file a system, joined on their ids. docs/files.md lists the layouts.

    `key` holds the labels if the scores have none; it can also be one of `files`. `systems` keeps only
    those systems. `columns` overrules the reader with a role for each column (see `layouts.ROLES`): one
    list for all the score files, or a list by any file's name or path. `flip` names the systems whose sign
    to reverse. Spoofs are a third class, in `trials.spoofs`; with `include_spoofs` they count as impostors.

    >>> import io
    >>> reading = read_scores(io.BytesIO(b"user;label;gmm\\nann;client;1,5\\nann;impostor;-0,5"))
    >>> reading.trials.systems, reading.trials.scores.tolist()
    (('gmm',), [[1.5], [-0.5]])
    """
    sources = list(files) if isinstance(files, Sequence) and not isinstance(files, str) else [files]
    limits.check_file_count(len(sources))
    summaries, everything = _read_files(sources, key, columns)
    names = [name for rows in everything for name in rows.systems]
    system_columns(names, [*flip, *(systems or ())])
    chosen = list(dict.fromkeys(systems or names))
    limits.check_size("This set of files", trials=0, systems=len(chosen))

    left_out: Counter[str] = Counter()
    notes: list[str] = []
    needed = _needed(everything, chosen)
    notes += cleaning.missing_scores(needed, chosen)
    joined = join(
        [without_repeats(cleaning.with_usable_ids(rows, left_out, notes), left_out) for rows in needed],
        left_out,
        notes,
    )
    signed = [
        -joined.scores[index] if name in flip else joined.scores[index]
        for name, index in zip(chosen, system_columns(joined.systems, chosen), strict=True)
    ]
    notes += [f"The sign of {name} was reversed, as you asked." for name in chosen if name in flip]
    joined = replace(joined, systems=tuple(chosen), scores=tuple(signed))
    usable = cleaning.usable_trials(joined, left_out, notes, include_spoofs=include_spoofs)
    real = cleaning.with_users(usable, notes)
    trials = _as_trials(real)
    if not include_spoofs and len(spoofs := cleaning.usable_spoofs(joined, usable, notes)):
        spoofs = cleaning.with_users_like(spoofs, real)
        trials = replace(trials, spoofs=_as_trials(spoofs))
    return Reading(trials, tuple(summaries), dict(+left_out), tuple(notes), tuple(names))


def columns_by_file(columns: Sequence[str] | Columns | None, files: Sequence[Source]) -> Columns:
    """The same roles, under the names that the files were given by. A path outranks a base name."""
    if not isinstance(columns, Mapping):
        return {} if columns is None else {OTHER_FILES: columns}
    names = [source_name(file) for file in files]
    return {
        file: columns[name]
        for name in sorted(columns, key=lambda name: len(str(name)))
        for file in ([name] if name == OTHER_FILES else files_meant(name, names))
    }


def _read_files(
    sources: Sequence[Source], key: Source | None, columns: Sequence[str] | Columns | None
) -> tuple[list[FileSummary], list[FileRows]]:
    """Each file's summary, and its rows with their systems named. Files of one class are put end to end."""
    everything = [*sources] if key is None else [*sources, key]
    columns = columns_by_file(columns, everything)
    summaries: list[FileSummary] = []
    files: list[FileRows] = []
    for place, source in enumerate(everything):
        summary, its_rows = _read_file(source, columns, is_key=place == len(sources))
        summaries.append(summary)
        files += its_rows
        if sum(len(rows) * len(rows.scores) for rows in files) > limits.MAX_SCORES:
            raise InputError(
                f"The files hold over {limits.MAX_SCORES:,} scores, the limit. Keep fewer systems."
            )
    if classes := class_files.by_class(files):
        answers = class_files.other_readings(classes)
        if len(answers) == 1:
            return _read_files(sources, key, {**columns, **answers[0].columns})
        if doubtful := list(answers[0].columns if answers else ()):
            options = ", or ".join(answer.meaning.lower() for answer in answers)
            raise ReadingError(
                f"{' and '.join(doubtful)} can be read in two ways: {options}. Which is meant?",
                doubtful,
                answers,
            )
        files = class_files.end_to_end(classes)
    _check_complete(files, [summary.name for summary in summaries])
    return summaries, with_named_systems(files)


def _read_file(source: Source, columns: Columns, *, is_key: bool) -> tuple[FileSummary, list[FileRows]]:
    with blaming(name := source_name(source), has_columns=False):
        table = read_table(source, KNOWN_NAMES)
    with blaming(name):
        summary = FileSummary.of(table, is_key=is_key)
        roles = columns.get(name, None if is_key or _is_plainly_a_key(summary) else columns.get(OTHER_FILES))
        layout = summary.layout(roles)
        if is_key:
            if not layout.has_labels:
                raise InputError(f"The key {name} has no labels. A key's rows read: enrolment, probe, label.")
            layout = replace(layout, roles=tuple("ignore" if r == "score" else r for r in layout.roles))
        its_rows = [replace(rows, is_corrected=roles is not None) for rows in read_rows(table, layout)]
    return summary.read_as(layout), its_rows


def _is_plainly_a_key(summary: FileSummary) -> bool:
    """Whether a file has labels, and no number but in its ids."""
    if len(summary.layouts) != 1 or "label" not in summary.layouts[0].roles:
        return False
    columns = zip(summary.layouts[0].roles, summary.preview, strict=True)
    return all(role in ID_ROLES or number(cell) is None for role, cells in columns for cell in cells)


def _check_complete(files: Sequence[FileRows], names: Sequence[str]) -> None:
    if not any(rows.scores for rows in files):
        raise ReadingError(
            f"No column of scores was found in {', '.join(names)}. Add the score files, or a column of "
            "numbers.",
            names,
        )
    if all(rows.labels is None for rows in files):
        answers = class_files.which_is_which(files)
        raise ReadingError(
            f"Nothing in {', '.join(names)} says which trials are clients and which are impostors. Add the "
            f"key (the trial list) or a label column{', or say which file holds which' * bool(answers)}.",
            names,
            answers,
        )


def with_named_systems(files: Sequence[FileRows]) -> list[FileRows]:
    """Give each system a name of its own: its heading or its file's name, with its folders if need be."""
    several = sum(bool(rows.scores) for rows in files) > 1
    options = []
    for rows in files:
        titles, is_alone = ever_longer_names(rows.title), len(rows.systems) == 1
        for place, heading in enumerate(rows.systems, 1):
            own = [title if is_alone else f"{title} {heading or place}" for title in titles]
            is_generic = is_alone and several and plain(heading) in COLUMN_NAMES["score"].split()
            options.append(own if is_generic or not heading else [heading, *own])
    names = iter(distinct_names(options))
    return [replace(rows, systems=tuple(next(names) for _ in rows.systems)) for rows in files]


def _needed(files: Sequence[FileRows], systems: Collection[str]) -> list[FileRows]:
    """The files to join, scores first. One whose systems are all unwanted is kept only for its labels."""
    wanted = [rows for rows in files if set(rows.systems) & set(systems)]
    wanted += [rows for rows in files if not rows.systems]
    if all(rows.labels is None for rows in wanted):
        wanted.append(next(rows for rows in files if rows.labels is not None))
    return wanted


def _as_trials(rows: FileRows) -> Trials:
    ids = {role: as_categorical(column) for role, column in rows.ids.items()}
    is_client = np.asarray(rows.labels) == CLIENT
    return Trials(rows.systems, np.column_stack(rows.scores), is_client, ids, rows.quality)


def as_categorical(ids: pa.DictionaryArray) -> pd.Categorical:
    """The ids in use, sorted, so that their codes do not depend on the order of the rows."""
    indices = ids.indices.to_numpy()
    order = pc.sort_indices(ids.dictionary).to_numpy()
    order = order[np.bincount(indices, minlength=len(order))[order] > 0]
    codes = np.empty(len(ids.dictionary), np.int32)
    codes[order] = np.arange(len(order))
    return pd.Categorical.from_codes(
        codes[indices], pd.Index(ids.dictionary.take(order).to_pandas()), validate=False
    )
