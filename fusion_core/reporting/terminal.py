"""An evaluation as plain text, for a terminal."""

from collections.abc import Iterator, Sequence

from fusion_core.evaluation.results import Comparison, Evaluation
from fusion_core.reporting.scoreboard import describe_settings, describe_trials, scoreboard


def evaluation_text(evaluation: Evaluation, data: Sequence[str]) -> str:
    """The sentences on the `data`, a table for each comparison, the settings, notes and conclusion."""
    lines = list(data)
    for comparison in evaluation.comparisons:
        lines += ["", describe_trials(comparison), *_table(comparison)]
    lines += ["", describe_settings(evaluation.settings)]
    if learned := evaluation.learned_relevance:
        factors = (f"{name} {r['client']:.3g} and {r['impostor']:.3g}" for name, r in learned.items())
        lines.append(f"Learned r, for client and impostor scores: {'; '.join(factors)}.")
    lines += [*(f"Note: {note}" for note in evaluation.notes), "", evaluation.conclusion]
    return "\n".join(map(printable, lines))


def printable(line: str) -> str:
    """A line in which users' names cannot steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in line)


def _table(comparison: Comparison) -> Iterator[str]:
    headings, rows = scoreboard(comparison)
    # Headings take two lines, which keeps the table narrow.
    halves = [
        heading.replace(" at ", " at\n").rpartition("\n" if " at " in heading else " ")
        for heading in headings
    ]
    table = [[half[0] for half in halves], [half[2] for half in halves], *rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for name, *cells in table:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
