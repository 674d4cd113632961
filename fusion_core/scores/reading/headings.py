"""The roles that a table's header gives its columns."""

import re
from collections.abc import Mapping, Sequence

from fusion_core.scores.reading.layouts import (
    BY_HEADER,
    COLUMN_NAMES,
    DECISIONS,
    ID_ENDINGS,
    ID_ROLES,
    SCORE_ROLES,
    Layout,
)
from fusion_core.scores.reading.values import Contents, plain

TABLE = "Table with a header"
# In a table with this prefix, nothing is inferred: it marks the systems, and other headings are roles.
SYSTEM_PREFIX = "score: "
QUALITY_PREFIX = "quality: "

_LISTS = {"client-score", "impostor-score"}
_CLAIMS = {"user", "enrolment"}
_ID_HEADING = re.compile(r"(^|[\W_])(id|index|no|nr|num|number)$|^#?$", re.IGNORECASE)


def layouts_by_header(header: Sequence[str], contents: Sequence[Contents]) -> tuple[list[Layout], bool]:
    """The layouts that fit, and whether the header named enough columns for them to be trusted."""
    words = [plain(heading) for heading in header]
    if any(heading.startswith(SYSTEM_PREFIX) for heading in header):
        marked = (
            "score"
            if heading.startswith(SYSTEM_PREFIX)
            else "quality"
            if heading.startswith(QUALITY_PREFIX)
            else word
            if word in (*ID_ROLES, "label")
            else "ignore"
            for heading, word in zip(header, words, strict=True)
        )
        return [Layout(TABLE, tuple(marked))], True
    for name, (required, names) in BY_HEADER.items():
        if required <= set(words):
            return [
                Layout(name, tuple(role or "ignore" for role in _named_roles(words, contents, names)))
            ], True

    named = _named_roles(words, contents, COLUMN_NAMES)
    in_words = [i for i, column in enumerate(contents) if column.labels and not (column.numbers or named[i])]
    if in_words or not set(named) <= {*_LISTS, "ignore", ""}:
        named = ["" if role in _LISTS else role for role in named]
    roles = _completed(named, header, contents)
    options = [roles]
    if "label" not in roles and (in_words or "speaker" not in roles):
        candidates = in_words or [i for i, column in enumerate(contents) if column.labels and not named[i]]
        # If nothing else holds labels, the error should quote the cells of a column that is so named.
        candidates = candidates or [
            i for i, word in enumerate(words) if word == "label" and not contents[i].empty
        ]
        options = [[*roles[:i], "label", *roles[i + 1 :]] for i in candidates] or options
    if len(options) == 1:
        options += _with_whole_numbers_as_ids(options[0], named, contents)
    # One "speaker" or "time" among unknown words may be part of a title.
    is_understood = bool({"label", "probe", *_CLAIMS, *_LISTS} & set(named)) or (
        "label" in options[0] and not set(named) <= {"", "score"}
    )
    return [Layout(TABLE, tuple(option)) for option in options], is_understood


def can_be(role: str, column: Contents) -> bool:
    """Whether a column's cells allow a role. A column of fractions named "speaker" is a system."""
    if role == "label":
        return column.labels
    if role in (*SCORE_ROLES, "quality"):
        return column.numbers
    if role == "system":
        return not (column.numbers or column.empty)
    return role == "ignore" or not (column.fractions or column.empty)


def _named_roles(words: Sequence[str], contents: Sequence[Contents], names: Mapping[str, str]) -> list[str]:
    """The role that each column's name gives it, or "". Only scores and ignored columns can be several."""
    roles = [
        "score" if word in DECISIONS and column.fractions else ""
        for word, column in zip(words, contents, strict=True)
    ]
    for role, spellings in names.items():
        endings = ID_ENDINGS if role in ID_ROLES else ("",)
        ranks = {name + end: rank for rank, name in enumerate(spellings.split()) for end in endings}
        found = [
            i
            for i, word in enumerate(words)
            if word in ranks
            and not roles[i]
            # No system is named "user", so fractions there are ids, such as 1.1 and 1.2.
            and (can_be(role, contents[i]) or (word.startswith("user") and contents[i].fractions))
        ]
        found.sort(key=lambda index: ranks[words[index]])
        for index in found if role in ("score", "quality", "ignore") else found[:1]:
            roles[index] = role
    return roles


def _completed(named: Sequence[str], header: Sequence[str], contents: Sequence[Contents]) -> list[str]:
    """Columns with unknown names are systems if they hold numbers that are neither ids nor side notes."""
    # A NIST key counts segments and such, and whole numbers there are not scores.
    is_key = "targettype" in map(plain, header)
    roles = []
    for role, heading, column in zip(named, header, contents, strict=True):
        is_id = is_key or column.counts_rows or column.zero_padded or _ID_HEADING.search(heading)
        is_system = (column.fractions or (column.numbers and not is_id)) and not column.sparse
        roles.append(role or ("score" if is_system else "ignore"))
    if "system" in roles and roles.count("score") != 1:
        roles[roles.index("system")] = "ignore"
    if "speaker" in roles and not _CLAIMS & set(roles):
        roles[roles.index("speaker")] = "user"
    return roles


def _with_whole_numbers_as_ids(
    roles: Sequence[str], named: Sequence[str], contents: Sequence[Contents]
) -> list[list[str]]:
    """A second reading, if whole numbers stand before the label while all the fractions stand after it."""
    if "label" not in roles:
        return []
    label = roles.index("label")
    doubtful = [index for index in range(label) if roles[index] == "score"]
    has_fractions = [column.fractions for column in contents]
    if not doubtful or any(has_fractions[i] or named[i] for i in doubtful) or not any(has_fractions[label:]):
        return []
    other = ["ignore" if index in doubtful else role for index, role in enumerate(roles)]
    if not _CLAIMS & set(roles):
        other[doubtful[0]] = "user"
    return [other]
