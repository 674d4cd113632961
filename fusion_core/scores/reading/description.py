"""How files were read, or why they could not be, in a form that can be shown to the user and corrected."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Self

from fusion_core.errors import InputError
from fusion_core.scores.reading.layouts import ROLES, SCORE_ROLES, TABLE, Layout
from fusion_core.scores.reading.recognition import possible_layouts
from fusion_core.scores.reading.text.cells import Table
from fusion_core.scores.trials import Trials

SPOOFS = "spoof trials, a third class"
_PREVIEW_ROWS = 3
_HOW_TO_CORRECT = "Give each column its role, or add a header such as user,probe,label,score."


@dataclass(frozen=True)
class Answer:
    """One way to settle a question: what it means, and the options of `read_tables` that say so."""

    meaning: str
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    pairs: Mapping[str, str] = field(default_factory=dict)
    include_spoofs: bool = False


class ReadingError(InputError):
    """A refusal that knows the `files` at fault and, if it is a question, its `answers`.

    `has_columns` is false if the file is no table at all, so that no roles could help. `are_apart` says
    that the files cannot be joined, as if one of them held development scores.
    """

    def __init__(
        self,
        message: str,
        files: Iterable[str] = (),
        answers: Iterable[Answer] = (),
        has_columns: bool = True,
        are_apart: bool = False,
    ) -> None:
        super().__init__(message)
        self.files, self.answers = tuple(dict.fromkeys(files)), tuple(answers)
        self.has_columns, self.are_apart = has_columns, are_apart


@contextmanager
def blaming(*files: str, has_columns: bool = True) -> Iterator[None]:
    """Lay any refusal that names no files on these."""
    try:
        yield
    except ReadingError:
        raise
    except InputError as error:
        raise ReadingError(str(error), files, has_columns=has_columns) from error


@dataclass(frozen=True)
class FileSummary:
    """One file: its columns' headings and first cells, the lines passed over above them, and what fits it."""

    name: str
    rows: int
    has_header: bool
    headings: tuple[str, ...]
    preview: tuple[tuple[str, ...], ...]
    titles: tuple[str, ...]
    layouts: tuple[Layout, ...]

    @classmethod
    def of(cls, table: Table, *, is_key: bool = False) -> Self:
        """What a table looks like, and every layout that fits it."""
        return cls(
            table.name,
            len(table.lines),
            table.header is not None,
            tuple(table.heading(index) for index in range(len(table.columns))),
            tuple(tuple(column[:_PREVIEW_ROWS].to_pylist()) for column in table.columns),
            table.titles,
            tuple(possible_layouts(table, is_key=is_key)),
        )

    def layout(self, roles: Sequence[str] | None) -> Layout:
        """The user's `roles` if given, else the only layout that fits. Never a guess."""
        if roles is not None:
            return self._chosen(tuple(role.strip().lower() for role in roles))
        if not self.layouts:
            first_row = " ".join(cells[0] for cells in self.preview)[:100]
            raise ReadingError(
                f"{self.name} fits no known layout: its first row is {first_row!r}. {_HOW_TO_CORRECT}",
                [self.name],
            )
        if len(self.layouts) > 1:
            options = " or as ".join(f"{','.join(layout.roles)} ({layout.name})" for layout in self.layouts)
            raise ReadingError(
                f"{self.name} can be read as {options}. Which is meant?",
                [self.name],
                (
                    Answer(f"Read as {', '.join(each.roles)}", {self.name: each.roles})
                    for each in self.layouts
                ),
            )
        return self.layouts[0]

    def _chosen(self, roles: tuple[str, ...]) -> Layout:
        if len(roles) != len(self.headings) or not set(roles) <= set(ROLES):
            raise InputError(
                f"{self.name} has {len(self.headings)} columns, which {','.join(roles)} does not describe. "
                "Give each column one known role."
            )
        for role in set(roles) - {*SCORE_ROLES, "quality", "group", "ignore"}:
            if roles.count(role) > 1:
                raise InputError(
                    f"{self.name}: only one column can be the {role}. Set the others to 'ignore'."
                )
        own = Layout(TABLE if self.has_header else "Columns as you set them", roles)
        return next((layout for layout in self.layouts if layout.roles == roles), own)

    def read_as(self, layout: Layout) -> Self:
        """With only the layout that was used."""
        return replace(self, layouts=(layout,))

    def describe(self) -> str:
        """One sentence on a file that was read."""
        layout = self.layouts[0]
        by_role: dict[str, list[str]] = {}
        for heading, role in zip(self.headings, layout.roles, strict=True):
            by_role.setdefault(role, []).append(heading)
        roles = "; ".join(
            f"{role}: {', '.join(names) if role != 'matrix' else f'{len(names):,} columns'}"
            for role, names in by_role.items()
        )
        above = f" Lines passed over above the table: {len(self.titles)}." if self.titles else ""
        return f"{self.name}: {layout.name}, {self.rows:,} rows ({roles}).{above}"


@dataclass(frozen=True, eq=False)
class Reading:
    """The trials, and how they came from the files.

    `left_out` counts the rows that are not among the trials, by the reason: the spoofs too, which are in
    `trials.spoofs`. `all_systems` includes the systems that were not asked for.
    """

    trials: Trials
    files: tuple[FileSummary, ...]
    left_out: Mapping[str, int]
    notes: tuple[str, ...]
    all_systems: tuple[str, ...]

    @property
    def name(self) -> str:
        """What to call these data in a headline."""
        first, *others = [PurePath(file.name).name for file in self.files] or ["your scores"]
        return f"{first} and {len(others)} more" if others else first

    def describe(self) -> list[str]:
        """The whole account as plain sentences."""
        return [*(file.describe() for file in self.files), self.trials.describe(), *self.remarks()]

    def remarks(self) -> list[str]:
        """What was left out or changed."""
        lost = ((reason, count) for reason, count in self.left_out.items() if reason != SPOOFS)
        return [*(f"Left out: {count:,} {reason}." for reason, count in lost), *self.notes]
