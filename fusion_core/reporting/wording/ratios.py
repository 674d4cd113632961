"""The rows of "When does it pay?": a method's errors as a multiple of a rival's, under one condition."""

from dataclasses import dataclass

from fusion_core.metrics.intervals import Estimate, Interval


@dataclass(frozen=True)
class RatioRow:
    """`group` names what neighbouring rows share, and `label` what is particular to this one."""

    group: str
    label: str
    ratio: Interval


def ratio_text(ratio: Interval | Estimate) -> str:
    """A ratio with its 95% interval, for a table.

    >>> ratio_text(Interval(0.771, 0.58, 0.9))
    '0.77 (0.58 to 0.90)'
    """
    return f"{ratio.value:.2f} ({ratio.low:.2f} to {ratio.high:.2f})"


def times_text(ratio: Estimate, what: str = "the errors") -> str:
    """The same for a sentence."""
    return f"{ratio.value:.2f} times {what} (95% interval {ratio.low:.2f} to {ratio.high:.2f})"
