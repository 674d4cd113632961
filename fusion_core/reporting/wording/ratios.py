"""The rows of "When does it pay?": a method's errors as a multiple of a rival's, under one condition."""

from collections.abc import Iterable
from dataclasses import dataclass

from fusion_core.metrics.intervals import Interval


@dataclass(frozen=True)
class RatioRow:
    """`group` names what neighbouring rows share, and `label` what is particular to this one."""

    group: str
    label: str
    ratio: Interval


def ratio_text(ratio: Interval) -> str:
    """A ratio with its 95% interval.

    >>> ratio_text(Interval(0.771, 0.58, 0.9))
    '0.77 (0.58 to 0.90)'
    """
    return "{:.2f} ({:.2f} to {:.2f})".format(*ratio)


def markdown_rows(rows: Iterable[RatioRow]) -> list[str]:
    """The lines of a Markdown table's body: group, label and ratio."""
    return [f"| {row.group} | {row.label} | {ratio_text(row.ratio)} |" for row in rows]
