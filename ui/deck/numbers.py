"""A figure as people type it, in any country."""

import re
import unicodedata

from fusion_core.errors import InputError

_PLAIN = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf(inity)?)")
# Groups of three, or of two before the last as in India, and then perhaps decimals after another mark.
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([ ,.'’])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d*))?")


def read_number(text: str, *, low: float, high: float) -> float:
    """The number that was meant. A comma before three digits marks thousands, as it does on our pages.

    >>> [read_number(text, low=0, high=1e9) for text in ("2,50", "3,000", "€ 1.234,5")]
    [2.5, 3000.0, 1234.5]
    """
    signs = unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("∞", "inf")
    bare = "".join(sign for sign in signs if unicodedata.category(sign) not in ("Sc", "Cf")).strip()
    readings = []
    if grouped := _GROUPED.fullmatch(bare):
        readings.append(float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"))
    if _PLAIN.fullmatch(pointed := bare if grouped else bare.replace(",", ".")):
        readings.append(float(pointed))
    allowed = [value for value in readings if low <= value <= high]
    if len(allowed) > 1:
        thousands, decimal = allowed
        unmistakable = f"{decimal:g}" if bare.endswith("0") else f"{bare}0"
        raise InputError(
            f"The point in {bare} could mark thousands or decimals. Type {thousands:.0f} or {unmistakable}."
        )
    if not allowed:
        raise InputError(f"Type a number from {written(low)} to {written(high)}.")
    return allowed[0]


def written(value: float) -> str:
    """With spaces between the thousands, which nobody takes for a decimal mark."""
    return f"{value + 0.0:,.12g}".replace(",", " ").replace("-", "−").replace("inf", "∞")
