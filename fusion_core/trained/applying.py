"""Score files in, decisions out, a piece at a time: one row for each trial, with its own cells unchanged."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from fusion_core.arrays import Booleans
from fusion_core.errors import InputError
from fusion_core.fusion.auto import gap_patterns
from fusion_core.scores.reading.joining import without_repeats
from fusion_core.scores.reading.reader import Columns, as_categorical
from fusion_core.scores.reading.rows import FileRows
from fusion_core.scores.reading.text.sources import Source, source_name
from fusion_core.scores.reading.text.values import CLIENT, IMPOSTOR
from fusion_core.scores.reading.unlabelled import Batch, Wanted, read_batches
from fusion_core.scores.trials import Trials
from fusion_core.scores.writer import as_csv, guarded
from fusion_core.settings import Settings
from fusion_core.trained.model import Decisions, Model

_WORKERS = 2
_MOST_ROWS = 100_000


@dataclass
class Tally:
    """How many trials were fused, and how. `notes` says how the files were read."""

    trials: int = 0
    accepted: int = 0
    personal: int = 0
    incomplete: int = 0
    unscored: int = 0
    notes: list[str] = field(default_factory=list)

    def add(self, decisions: Decisions) -> None:
        lacking = decisions.is_missing[
            np.unique(np.flatnonzero(decisions.is_missing) // decisions.is_missing.shape[1])
        ]
        unscored = int(lacking.all(axis=1).sum())
        self.trials += len(decisions.llr)
        self.accepted += int(decisions.is_accepted.sum())
        self.personal += int(decisions.is_personal.sum())
        self.incomplete += len(lacking) - unscored
        self.unscored += unscored

    def describe(self) -> list[str]:
        """In plain sentences."""
        counted = (
            (self.personal, "With their user's personal samples: {}. The rest got the rule for everyone."),
            (self.incomplete, "Lacking a score, and fused from the rest: {}. The last column names the gap."),
            (self.unscored, "With no score at all, and so rejected: {}."),
        )
        return [
            f"Trials fused: {self.trials:,}. Accepted: {self.accepted:,}. "
            f"Rejected: {self.trials - self.accepted:,}.",
            *(sentence.format(f"{count:,}") for count, sentence in counted if count),
            *dict.fromkeys(self.notes),
        ]


def apply_model(
    model: Model,
    files: Sequence[Source],
    write: Callable[[bytes], object],
    *,
    settings: Settings,
    columns: Columns | None = None,
    pairs: Mapping[str, str] | None = None,
    for_spreadsheet: bool = False,
) -> Tally:
    """Pass the CSV table to `write`, in pieces. `for_spreadsheet` guards cells that look like formulas."""
    users = frozenset(model.known_users.names) if model.known_users else frozenset()
    wanted, tally = Wanted(model.used, model.quality, users, False, columns or {}, pairs or {}), Tally()

    def fused(batch: Batch, is_first: bool) -> tuple[Decisions, bytes]:
        decisions = model.decide(_as_trials(batch.rows, ("user",)), settings)
        results, table = decision_columns(decisions, model.used), {}
        for name, cells in zip(batch.cells.column_names, batch.cells.columns, strict=True):
            while name in results or name in table:
                name = f"input {name}"
            table[name] = guarded(cells) if for_spreadsheet else cells
        return decisions, as_csv(table | results, header=is_first)

    def write_all_but(newest: int) -> None:
        while len(waiting) > newest:
            decisions, text = waiting.popleft().result()
            write(text)
            tally.add(decisions)

    # Pieces are fused while the next are read.
    waiting: deque[Future[tuple[Decisions, bytes]]] = deque()
    with ThreadPoolExecutor(_WORKERS) as pool:
        for place, batch in enumerate(read_batches(files, wanted, tally.notes)):
            tally.notes += _lacking_columns(model, batch.rows)
            for start in range(0, len(batch.rows), _MOST_ROWS):
                rows = np.arange(start, min(start + _MOST_ROWS, len(batch.rows)))
                piece = (
                    batch
                    if len(rows) == len(batch.rows)
                    else Batch(batch.cells.slice(start, len(rows)), batch.rows.take(rows))
                )
                waiting.append(pool.submit(fused, piece, place == start == 0))
                write_all_but(_WORKERS)
        write_all_but(0)
    if users and not tally.personal:
        tally.notes.append(
            "No trial names a user who has personal samples, so all got the rule for everyone."
        )
    return tally


def with_personal_files(
    model: Model,
    files: Sequence[Source],
    notes: list[str],
    *,
    columns: Columns | None = None,
    pairs: Mapping[str, str] | None = None,
) -> Model:
    """The model with these files' labelled trials as personal samples. One class alone will do."""
    model.check_adapts()
    names, before = ", ".join(map(source_name, files)), _sample_count(model)
    wanted, given = Wanted(model.used, model.quality, (), True, columns or {}, pairs or {}), 0
    for batch in read_batches(files, wanted, notes):
        rows, given = without_repeats(batch.rows, Counter()), len(batch.rows)
        if rows.labels is None or "user" not in rows.ids:
            raise InputError(
                f"{names} cannot serve as personal samples: each trial needs its user and its label. Add the "
                "missing column, or the key."
            )
        is_named = rows.ids["user"].dictionary_decode().to_numpy(False) != ""
        rows = rows.take(np.isin(rows.labels, (CLIENT, IMPOSTOR)) & is_named)
        model = model.with_samples(_as_trials(rows, ("user", "chapter", "speaker")))
    added = _sample_count(model) - before
    notes.append(f"Personal samples added: {added:,}. Users who have samples: {len(model.samples):,}.")
    if given > added:
        notes.append(
            f"Left out of the samples: {given - added:,} that are spoofs or repeats, or lack a label, a "
            "user or a score."
        )
    return model


def decision_columns(decisions: Decisions, systems: Sequence[str]) -> dict[str, pa.Array]:
    """`llr`, `decision`, the `rule` that gave it, and the systems whose scores were `missing`."""
    names, codes = [""], np.zeros(len(decisions.llr), np.int32)
    for lacking, rows in gap_patterns(decisions.is_missing) if decisions.is_missing.any() else ():
        codes[rows] = len(names)
        names.append("; ".join(np.array(systems)[lacking]))
    return {
        "llr": pa.array(decisions.llr),
        "decision": pa.array(["reject", "accept"]).take(decisions.is_accepted.astype(np.int8)),
        "rule": rule_column(decisions.is_personal),
        "missing": pa.array(names).take(codes),
    }


def rule_column(is_personal: Booleans) -> pa.Array:
    return pa.array(["global", "personal"]).take(is_personal.astype(np.int8))


def _as_trials(rows: FileRows, roles: Sequence[str]) -> Trials:
    ids = {role: as_categorical(rows.ids[role]) for role in roles if role in rows.ids}
    is_client = np.zeros(len(rows), bool) if rows.labels is None else rows.labels == CLIENT
    return Trials(rows.systems, np.column_stack(rows.scores), is_client, ids, rows.quality)


def _lacking_columns(model: Model, rows: FileRows) -> Iterator[str]:
    for name in model.quality:
        if name not in rows.quality:
            yield f"There is no column {name}, which the model reads, so every call counts as typical."


def _sample_count(model: Model) -> int:
    return sum(len(each.is_client) for each in model.samples.values())
