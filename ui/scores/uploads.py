"""One viewer's score files and corrections. They live in memory, for that viewer alone."""

import io
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from threading import BoundedSemaphore

import streamlit as st

from fusion_core.errors import InputError
from fusion_core.scores.reading import limits
from fusion_core.scores.reading.description import FileSummary, ReadingError
from fusion_core.scores.reading.development import Corrections, read_tables
from fusion_core.scores.reading.frames import FrameTables, names_frames, read_frame_tables
from fusion_core.scores.reading.layouts import KNOWN_NAMES
from fusion_core.scores.reading.text.cells import read_table
from ui.scores.score_set import ScoreSet
from ui.widgets.files import check_room, hold

GROUPS = ("trials", "development", "enrolment")
MAX_VIEWER_BYTES = 3 * limits.MAX_UPLOAD_BYTES
MAX_FILES = 3 * (limits.MAX_SYSTEMS + 1)

# Reading takes several times a file's size for a moment, so viewers take turns at it.
_READERS = BoundedSemaphore(2)


@dataclass(frozen=True)
class Upload:
    """A file, and which of GROUPS it belongs to."""

    name: str
    group: str
    data: bytes = field(repr=False)

    def __post_init__(self) -> None:
        hold(self, len(self.data))

    def open(self) -> io.BytesIO:
        file = io.BytesIO(self.data)
        file.name = self.name
        return file

    @cached_property
    def summary(self) -> FileSummary | None:
        """The file's columns and the layouts that fit it, or None if it is no table at all."""
        try:
            with _READERS:
                return FileSummary.of(read_table(self.open(), KNOWN_NAMES))
        except InputError:
            return None


@dataclass(frozen=True)
class Outcome:
    """Trials' scores or frame scores, or why there are none. All are None when nothing was uploaded."""

    scores: ScoreSet | None = None
    frames: FrameTables | None = None
    problem: ReadingError | None = None


@dataclass
class Uploads:
    """`version` rises with every change, so that widgets keyed by it start afresh.

    `replaced` has the files that one of the same name displaced, in case the viewer wants both. `listed`
    has the files' names, with those removed since the last upload. `refusals` says why a file was not
    added. `systems` has those of the trials, from the last time that they could be read.
    """

    files: dict[str, Upload] = field(default_factory=dict)
    replaced: dict[str, Upload] = field(default_factory=dict)
    listed: list[str] = field(default_factory=list)
    refusals: dict[str, str] = field(default_factory=dict)
    corrections: Corrections = field(default_factory=Corrections)
    systems: tuple[str, ...] = ()
    version: int = 0
    _outcome: Outcome | None = None

    def add(self, name: str, group: str, data: bytes) -> None:
        """Keep a file, in place of any of the same name."""
        # As if in a folder, so that it can have the name, and so the system, of a score file.
        name = name if group == "trials" else f"{group}/{name}"
        old = self.files.get(name)
        if old and old.data == data:
            return
        self.replaced.pop(name, None)
        try:
            self._check_room(name, len(data))
        except InputError as error:
            self.refusals[name] = f"{name} was not added. {error}"
            return
        self.refusals.pop(name, None)
        new = self.files[name] = Upload(name, group, data)
        self.listed = list(self.files)
        if old:
            self.replaced[name] = old
        has_moved_columns = old and name in self.corrections.columns and _columns(old) != _columns(new)
        self._files_changed(group, stale=name if has_moved_columns else None)

    def keep_both(self, name: str) -> None:
        """Bring back the file that this one replaced: Kaldi calls every system's file "scores"."""
        if name not in self.replaced:
            return
        head, dot, tail = name.partition(".")
        # No number is used twice, in any group: equal numbers would pair systems by the order of upload.
        numbers = (n for n in count(1) if not any(f" ({n})" in other for other in self.files))
        for upload in (self.replaced.pop(name), self.files.pop(name)):
            numbered = f"{head} ({next(numbers)}){dot}{tail}"
            self.files[numbered] = replace(upload, name=numbered)
        self.listed = list(self.files)
        self._files_changed(upload.group)

    def remove(self, name: str) -> None:
        self.replaced.pop(name, None)
        if upload := self.files.pop(name, None):
            self.refusals.clear()
            self._files_changed(upload.group)

    def correct(self, corrections: Corrections) -> None:
        if self._changes_trials(corrections):
            corrections, self.systems = _for_other_systems(corrections), ()
        self.corrections, self._outcome = corrections, None
        self.version += 1

    def outcome(self) -> Outcome:
        """The files, read once for each change."""
        if self._outcome is None:
            try:
                self._outcome = Outcome(self._read() if self.files else None)
            except InputError as error:
                # A copy, since the error's traceback would keep all that had been read.
                self._outcome = Outcome(problem=ReadingError(str(error), **vars(error)))
            self._outcome = self._as_frames(self._outcome.scores) or self._outcome
        return self._outcome

    def _as_frames(self, scores: ScoreSet | None) -> Outcome | None:
        """None unless the headings are those of frame scores, however the files read as trials."""
        own = {name: each for name, each in self.files.items() if each.group == "trials"}
        summaries = scores.reading.files if scores else (each.summary for each in own.values())
        if self.corrections.columns or not any(each and names_frames(each.headings) for each in summaries):
            return None
        try:
            with st.spinner("Reading your frame scores"), _READERS:
                tables = read_frame_tables(*self._opened())
            if tables is None:
                return None
            check_room(tables.nbytes)
        except InputError as error:
            return Outcome(problem=ReadingError(str(error), own, has_columns=False))
        hold(tables, tables.nbytes)
        return Outcome(frames=tables)

    def _opened(self) -> list[list[io.BytesIO]]:
        return [[each.open() for each in self.files.values() if each.group == group] for group in GROUPS]

    def _check_room(self, name: str, size: int) -> None:
        held = sum(len(upload.data) for upload in (*self.files.values(), *self.replaced.values()))
        if held + size > MAX_VIEWER_BYTES or len(self.files.keys() | {name}) > MAX_FILES:
            raise InputError(
                f"The limit is {MAX_VIEWER_BYTES // limits.MEGABYTE} MB and {MAX_FILES} files in all. "
                "Remove some, gzip them, or use the command."
            )
        check_room(size)

    def _changes_trials(self, corrections: Corrections) -> bool:
        old, new = self.corrections.columns, corrections.columns
        return any(
            old.get(name) != new.get(name) for name, each in self.files.items() if each.group == "trials"
        )

    def _files_changed(self, group: str, stale: str | None = None) -> None:
        old = self.corrections if self.files else Corrections()
        columns = {name: roles for name, roles in old.columns.items() if name in self.files and name != stale}
        if group == "trials":
            old, self.systems = _for_other_systems(old), ()
        self.correct(replace(old, columns=columns))

    def _read(self) -> ScoreSet:
        trials, development, enrolment = self._opened()
        if not trials:
            raise InputError(
                "Development and enrolment scores need trials to go with. Upload the scores too."
            )
        with st.spinner("Reading your files"), _READERS:
            readings = read_tables(trials, development, enrolment, self.corrections)
        size = sum(reading.trials.nbytes for reading in readings if reading)
        check_room(size)
        scores, self.systems = ScoreSet(readings[0].name, "upload", *readings), readings[0].all_systems
        hold(scores, size)
        return scores


def _for_other_systems(corrections: Corrections) -> Corrections:
    """Other score files or columns may mean other systems, or other names for them."""
    return replace(corrections, systems=None, flip=(), pairs={})


def _columns(upload: Upload) -> object:
    return upload.summary and (upload.summary.headings, upload.summary.layouts)


def viewer_uploads() -> Uploads:
    """This viewer's uploads, which outlast a change of page."""
    return st.session_state.setdefault("score_uploads", Uploads())
