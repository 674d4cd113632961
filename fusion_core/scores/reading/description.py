"""How files were read, in a form that can be shown to the user and corrected."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from fusion_core.errors import InputError
from fusion_core.scores.reading.cells import Table
from fusion_core.scores.reading.headings import TABLE
from fusion_core.scores.reading.layouts import ROLES, Layout
from fusion_core.scores.reading.recognition import possible_layouts
from fusion_core.scores.trials import Trials

_PREVIEW_ROWS = 3
_HOW_TO_CORRECT = (
    "Give each column its role (on the page, or with --columns), "
    "or add a header such as user,probe,label,score."
)


@dataclass(frozen=True)
class FileAccount:
    """One file: its columns' headings and first cells, the lines passed over above them, and what fits it."""

    name: str
    rows: int
    has_header: bool
    headings: tuple[str, ...]
    preview: tuple[tuple[str, ...], ...]
    titles: tuple[str, ...]
    layouts: tuple[Layout, ...]

    def settled(self, roles: Sequence[str] | None) -> Self:
        """With one layout: the user's `roles` if given, else the only one that fits. Never a guess."""
        if roles is not None:
            return replace(self, layouts=(self._chosen(tuple(role.strip().lower() for role in roles)),))
        first_row = " ".join(cells[0] for cells in self.preview)[:100]
        if not self.layouts:
            raise InputError(
                f"{self.name} fits no known layout: its first row is {first_row!r}. {_HOW_TO_CORRECT}"
            )
        if len(self.layouts) > 1:
            options = " or as ".join(f"{','.join(layout.roles)} ({layout.name})" for layout in self.layouts)
            raise InputError(f"{self.name} can be read as {options}. Which is meant? {_HOW_TO_CORRECT}")
        return self

    def _chosen(self, roles: tuple[str, ...]) -> Layout:
        if len(roles) != len(self.headings) or not set(roles) <= set(ROLES):
            raise InputError(
                f"{self.name} has {len(self.headings)} columns, which {','.join(roles)} does not describe. "
                f"Give each column one of: {', '.join(ROLES)}."
            )
        for role in set(roles) - {"score", "quality", "matrix", "ignore"}:
            if roles.count(role) > 1:
                raise InputError(
                    f"{self.name}: only one column can be the {role}. Set the others to 'ignore'."
                )
        own = Layout(TABLE if self.has_header else "Columns as you set them", roles)
        return next((layout for layout in self.layouts if layout.roles == roles), own)

    def describe(self) -> str:
        """One sentence on a settled file."""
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


def inspect_table(table: Table) -> FileAccount:
    """What a table looks like, and every layout that fits it."""
    return FileAccount(
        table.name,
        len(table.lines),
        table.header is not None,
        tuple(table.heading(index) for index in range(len(table.columns))),
        tuple(tuple(column[:_PREVIEW_ROWS].to_pylist()) for column in table.columns),
        table.titles,
        tuple(possible_layouts(table)),
    )


@dataclass(frozen=True, eq=False)
class Reading:
    """The trials, and how they came from the files.

    `left_out` counts rows by the reason. `all_systems` includes the systems that were not asked for.
    """

    trials: Trials
    files: tuple[FileAccount, ...]
    left_out: Mapping[str, int]
    notes: tuple[str, ...]
    all_systems: tuple[str, ...]

    def describe(self) -> list[str]:
        """The whole account as plain sentences."""
        return [*(file.describe() for file in self.files), self.trials.describe(), *self.remarks()]

    def remarks(self) -> list[str]:
        """What was left out or changed."""
        return [*(f"Left out: {count:,} {reason}." for reason, count in self.left_out.items()), *self.notes]
