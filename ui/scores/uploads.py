"""One viewer's score files and corrections. They live in memory, for that viewer alone."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import streamlit as st

from fusion_core.errors import InputError
from fusion_core.scores.reading import limits
from fusion_core.scores.reading.cells import read_table
from fusion_core.scores.reading.description import FileAccount, inspect_table
from fusion_core.scores.reading.development import read_companion
from fusion_core.scores.reading.layouts import KNOWN_NAMES
from fusion_core.scores.reading.reader import read_scores
from ui.scores.score_set import ScoreSet

GROUPS = ("trials", "development", "enrolment")
MAX_VIEWER_BYTES = 3 * limits.MAX_UPLOAD_BYTES
MAX_FILES = 3 * (limits.MAX_SYSTEMS + 1)


@dataclass(frozen=True)
class Upload:
    """A file, and which of GROUPS it belongs to."""

    name: str
    group: str
    data: bytes = field(repr=False)

    def open(self) -> io.BytesIO:
        file = io.BytesIO(self.data)
        file.name = self.name
        return file


@dataclass(frozen=True)
class Corrections:
    """What the viewer has told the reader: the arguments of `read_scores`."""

    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    systems: Sequence[str] | None = None
    flip: Sequence[str] = ()
    include_spoofs: bool = False


@dataclass(frozen=True)
class Outcome:
    """The scores, or why there are none. Both are None when nothing was uploaded."""

    scores: ScoreSet | None = None
    problem: str | None = None


@dataclass
class Uploads:
    """`version` rises with every change, so that widgets keyed by it start afresh."""

    files: dict[str, Upload] = field(default_factory=dict)
    corrections: Corrections = field(default_factory=Corrections)
    refusal: str | None = None
    version: int = 0
    _outcome: Outcome | None = None
    _accounts: dict[str, FileAccount | None] = field(default_factory=dict)

    def add(self, name: str, group: str, data: bytes) -> None:
        """Keep a file. Another with the same name gets a number: Kaldi calls them all "scores"."""
        # As if in a folder, so that it can have the name, and so the system, of a score file.
        name = name if group == "trials" else f"{group}/{name}"
        if any(upload == Upload(name, group, data) for upload in self.files.values()):
            return
        if self._outcome and (self._outcome.problem or "").startswith((f"{name},", f"{name} ")):
            # The file at fault, put right.
            self.remove(name)
        held = sum(len(upload.data) for upload in self.files.values())
        if held + len(data) > MAX_VIEWER_BYTES or len(self.files) >= MAX_FILES:
            self.refusal = (
                f"{name} was not added: the limit is {MAX_VIEWER_BYTES // limits.MEGABYTE} MB and "
                f"{MAX_FILES} files in all. Remove some, gzip them, or use the command."
            )
            return
        head, dot, tail = name.partition(".")
        numbered = (f"{head} ({number}){dot}{tail}" for number in range(2, MAX_FILES + 2))
        name = next(option for option in (name, *numbered) if option not in self.files)
        self.files[name] = Upload(name, group, data)
        self._files_changed(group)

    def remove(self, name: str) -> None:
        self._accounts.pop(name, None)
        if upload := self.files.pop(name, None):
            self._files_changed(upload.group)

    def correct(self, corrections: Corrections) -> None:
        self.corrections, self._outcome, self.refusal = corrections, None, None
        self.version += 1

    def outcome(self) -> Outcome:
        """The files, read once for each change."""
        if self._outcome is None:
            try:
                self._outcome = Outcome(self._read() if self.files else None)
            except InputError as error:
                self._outcome = Outcome(problem=str(error))
        return self._outcome

    def account(self, name: str) -> FileAccount | None:
        """A file's columns and the layouts that fit it, or None if it is no table at all."""
        if name not in self._accounts:
            try:
                self._accounts[name] = inspect_table(read_table(self.files[name].open(), KNOWN_NAMES))
            except InputError:
                self._accounts[name] = None
        return self._accounts[name]

    def _files_changed(self, group: str) -> None:
        old = self.corrections
        columns = {name: roles for name, roles in old.columns.items() if name in self.files}
        # Other score files may mean other systems, or other names for them.
        systems, flip = (None, ()) if group == "trials" else (old.systems, old.flip)
        self.correct(Corrections(columns, systems, flip, old.include_spoofs and bool(self.files)))

    def _read(self) -> ScoreSet:
        files = {
            group: [each.open() for each in self.files.values() if each.group == group] for group in GROUPS
        }
        if not files["trials"]:
            raise InputError(
                "Development and enrolment scores need trials to go with. Upload the scores too."
            )
        options = dict(vars(self.corrections))
        systems = options.pop("systems")
        with st.spinner("Reading your files"):
            reading = read_scores(files["trials"], systems=systems, **options)
            development, enrolment = (
                read_companion(files[group], reading, **options) if files[group] else None
                for group in ("development", "enrolment")
            )
        first, *others = files["trials"]
        name = f"{first.name} and {len(others)} more" if others else first.name
        return ScoreSet(name, "upload", reading, development, enrolment)


def viewer_uploads() -> Uploads:
    """This viewer's uploads, which outlast a change of page."""
    return st.session_state.setdefault("score_uploads", Uploads())
