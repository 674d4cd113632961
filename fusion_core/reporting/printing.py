"""Users' text in a terminal. This imports little, so a command that only needs it starts quickly."""

from collections.abc import Iterable, Sequence


def printable(line: str) -> str:
    """A line in which users' names cannot steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in line)


def printable_lines(lines: Iterable[str]) -> str:
    """Such lines as one text."""
    return "\n".join(map(printable, lines))


def aligned(table: Sequence[Sequence[str]]) -> list[str]:
    """Rows of cells as lines, with names to the left and figures to the right."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in table]
