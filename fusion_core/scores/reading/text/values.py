"""What the text in a cell means: a number, a missing score, a label or a name."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fusion_core.arrays import Floats, Integers
from fusion_core.errors import InputError

Column: TypeAlias = pa.ChunkedArray
Locate = Callable[[int], str]

IMPOSTOR, CLIENT, SPOOF, UNLABELLED = range(4)
LABEL_WORDS = {
    **dict.fromkeys(["client", "genuine", "target", "tgt", "tar", "true", "yes", "same", "match"], CLIENT),
    **dict.fromkeys(["mated", "positive", "bonafide", "wahr", "vrai"], CLIENT),
    **dict.fromkeys(
        ["impostor", "imposter", "nontarget", "imp", "non", "false", "no", "different"], IMPOSTOR
    ),
    **dict.fromkeys(["nonmatch", "nonmated", "negative", "falsch", "faux"], IMPOSTOR),
    **dict.fromkeys(["spoof", "attack"], SPOOF),
}
_LABEL_NUMBERS = {1.0: CLIENT, 0.0: IMPOSTOR, -1.0: IMPOSTOR}
# ASVspoof 5's fusion tool, under the heading sasv_label. Its files have 0 for a spoof, and its manual has 3.
_SASV_NUMBERS = {1.0: CLIENT, 2.0: IMPOSTOR, 0.0: SPOOF, 3.0: SPOOF}
_IMPOSTOR_HEADING = re.compile("(is)?(impost[oe]r|nontarget)")
PAIR = r"^(?P<enrolment>[^*]+)\*(?P<probe>[^*]+)$"
MISSING = (
    "",
    "-",
    "--",
    "?",
    "nan",
    "-nan",
    "na",
    "n/a",
    "null",
    "none",
    "#n/a",
    "#div/0!",
    "#value!",
    "#num!",
)

_EXPONENT = r"(e[+-]?\d+)?|inf|infinity)$"
_WITH_POINT = r"^[+-]?(((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?|\.\d+)" + _EXPONENT
_WITH_COMMA = r"^[+-]?(((\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?|,\d+)" + _EXPONENT
_NUMBER = re.compile(f"{_WITH_POINT}|{_WITH_COMMA}", re.ASCII)
_THOUSANDS_SPACE = r"(\d) (\d{3})"
_SAMPLE_SIZE = 100
_FIRST_ROWS = 10_000

# A spreadsheet runs a cell that starts with one of these as a formula, unless an apostrophe comes first.
# A name that starts with "#" gets the same guard, or its row could be read back as a comment.
FORMULA_START = r"'*[=+\-@#\t\r]"


def plain(text: str) -> str:
    """Letters and digits only, in lower case: 'Non-Target' and 'nontarget' are one word."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def number(cell: str) -> float | None:
    """The number in a cell, or None. For telling what a column is; `parse_scores` reads whole columns."""
    text = cell.lower().removesuffix("%").rstrip()
    if not text.isascii():
        text = re.sub(_THOUSANDS_SPACE, r"\1\2", unicodedata.normalize("NFKC", text).replace("−", "-"))
    if not _NUMBER.match(text):
        return None
    mark = max(text.rfind("."), text.rfind(","), 0)
    return float(text[:mark].replace(".", "").replace(",", "") + text[mark:].replace(",", "."))


def label(cell: str, numbers: Mapping[float, int] = _LABEL_NUMBERS) -> int | None:
    """The class that a cell names, or None if it names none."""
    if cell.lower() in MISSING:
        return UNLABELLED
    value = number(cell)
    return LABEL_WORDS.get(plain(cell)) if value is None else numbers.get(value)


@dataclass(frozen=True)
class Contents:
    """What a column could be, judged on cells from its whole length."""

    empty: bool
    sparse: bool
    numbers: bool
    fractions: bool
    labels: bool
    mostly_labels: bool
    attacks: bool
    pairs: bool
    counts_rows: bool
    zero_padded: bool

    @property
    def label_words(self) -> bool:
        return self.labels and not self.numbers


def survey(column: Column) -> Contents:
    """Judge a column by most of its cells, so that one mistyped cell is reported, not its column dropped."""
    rows = np.unique(np.linspace(0, len(column) - 1, _SAMPLE_SIZE).astype(int))
    sample = [column[row].as_py() for row in rows.tolist()]
    cells = [cell for cell in sample if cell.lower() not in MISSING]
    sparse = len(cells) < len(sample) / 10
    if not cells:
        present = column.filter(pc.invert(pc.is_in(pc.utf8_lower(column), pa.array(MISSING))))
        cells = present[:_SAMPLE_SIZE].to_pylist()
    values = [value for value in map(number, cells) if value is not None]
    numbers = len(values) > len(cells) / 2
    if numbers:
        mostly_labels = sum(value in _LABEL_NUMBERS for value in values) > len(cells) / 2
    else:
        mostly_labels = sum(label(cell) is not None for cell in cells) > len(cells) / 2
    # ASVspoof's attacks have short codes, such as A07, and real speech has "-" or "bonafide".
    has_codes = "-" in sample and all(re.fullmatch(r"[A-Z]{1,2}\d{0,2}", cell) for cell in cells)
    return Contents(
        empty=not cells,
        sparse=sparse,
        numbers=numbers,
        fractions=numbers and not all(value.is_integer() for value in values),
        labels=mostly_labels and (not numbers or set(values) <= set(_LABEL_NUMBERS)),
        mostly_labels=mostly_labels,
        attacks=has_codes or "bonafide" in sample or pc.index(column[:_FIRST_ROWS], "bonafide").as_py() >= 0,
        pairs=sum("*" in cell[1:-1] for cell in cells) > len(cells) / 2,
        counts_rows=len(values) == len(rows) > 4
        and values[0] >= 0
        and np.array_equal(values, values[0] + rows),
        zero_padded=numbers and any(re.fullmatch(r"0\d+", cell) for cell in cells),
    )


def parse_scores(column: Column, locate: Locate) -> Floats:
    """A column's numbers, with NaN for the missing ones. One column keeps to one decimal mark."""
    try:
        return pc.cast(column, pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        text = column
    # Gaps are common enough to skip the patterns below.
    with suppress(pa.ArrowInvalid):
        return pc.cast(pc.if_else(pc.is_in(text, pa.array(MISSING)), None, text), pa.float64()).to_numpy()
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.replace_substring_regex(pc.utf8_normalize(text, "NFKC"), "−", "-")
        text = pc.replace_substring_regex(text, _THOUSANDS_SPACE, r"\1\2")
    text = pc.ascii_lower(text)
    text = pc.if_else(pc.is_in(text, pa.array(MISSING)), None, text)
    are_percentages = pc.all(pc.ends_with(text, "%")).as_py()
    if are_percentages:
        text = pc.replace_substring_regex(text, " ?%$", "")
    with_point, with_comma = (pc.match_substring_regex(text, form) for form in (_WITH_POINT, _WITH_COMMA))
    fits_point, fits_comma = (pc.all(fits, min_count=0).as_py() for fits in (with_point, with_comma))
    has_comma = pc.match_substring(text, ",")
    if fits_point and fits_comma and pc.any(has_comma).as_py() and not pc.all(has_comma).as_py():
        row = pc.index(has_comma, True).as_py()
        raise InputError(
            f"{locate(row)}: the comma in {quoted(column, row)} could mark decimals or thousands. "
            "Save the scores with a decimal point and no thousands separator."
        )
    if fits_comma and (pc.any(has_comma).as_py() or not fits_point):
        text = pc.replace_substring(pc.replace_substring(text, ".", ""), ",", ".")
    elif fits_point:
        text = pc.replace_substring(text, ",", "")
    else:
        row = pc.index(max(with_point, with_comma, key=lambda fits: pc.sum(fits).as_py()), False).as_py()
        raise InputError(
            f"{locate(row)}: {quoted(column, row)} is not a number written like the column's others. "
            "Correct it, or empty the cell to mark the score as missing."
        )
    return pc.cast(text, pa.float64()).to_numpy() / (100 if are_percentages else 1)


def parse_labels(column: Column, heading: str, locate: Locate) -> Integers:
    """Each row's class: CLIENT, IMPOSTOR, SPOOF or UNLABELLED."""
    encoded = pc.dictionary_encode(column).combine_chunks()
    is_sasv = plain(heading) == "sasvlabel" and 2 in map(number, encoded.dictionary[:10].to_pylist())
    classes, values = [], set()
    for word in encoded.dictionary:
        classes.append(label(word.as_py(), _SASV_NUMBERS if is_sasv else _LABEL_NUMBERS))
        values.add(number(word.as_py()))
        if classes[-1] is None or {0.0, -1.0, 1.0} <= values:
            row = pc.index(column, word).as_py()
            raise InputError(
                f"{locate(row)}: the label {quoted(column, row)} is not clearly client or impostor. "
                "Correct or delete the row. Labels are client/impostor, genuine/imposter, target/nontarget, "
                "true/false, 1/0 or 1/-1, and spoof; or 1/2, and 0 for spoof, under the heading sasv_label."
            )
    labels = np.array(classes, np.int8)
    if _IMPOSTOR_HEADING.fullmatch(plain(heading)):
        answers = pc.match_substring_regex(encoded.dictionary, r"(?i)^([01]|true|false|yes|no$)")
        labels = np.where(answers.to_numpy(False), CLIENT + IMPOSTOR - labels, labels)
    return labels[encoded.indices.to_numpy()]


def parse_names(column: Column) -> pa.DictionaryArray:
    """Ids as text, with accents and spaces in one form, and without the apostrophe that guards a formula."""
    encoded = pc.dictionary_encode(column).combine_chunks()
    names = encoded.dictionary
    if pc.any(pc.starts_with(names, "'")).as_py():
        names = pc.replace_substring_regex(names, f"^'({FORMULA_START})", r"\1")
    if not pc.all(pc.string_is_ascii(names), min_count=0).as_py():
        names = pc.replace_substring_regex(names, r"[\x{200B}\x{200E}\x{200F}\x{2060}\x{FEFF}\xAD]", "")
        names = pc.utf8_trim_whitespace(pc.replace_substring_regex(names, r"\p{Zs}", " "))
        names = pa.array([unicodedata.normalize("NFC", name) for name in names.to_pylist()])
    return encoded if names.equals(encoded.dictionary) else renamed(encoded, names)


def renamed(ids: pa.DictionaryArray, names: pa.Array) -> pa.DictionaryArray:
    """`ids` with each distinct id replaced by its entry in `names`, which may repeat."""
    merged = pc.dictionary_encode(names)
    return pa.DictionaryArray.from_arrays(merged.indices.take(ids.indices), merged.dictionary)


def quoted(column: Column | pa.Array, row: int) -> str:
    """A cell, cut short enough for a message."""
    cell = column[row].as_py()
    return repr(cell if len(cell) <= 60 else cell[:60] + "…")
