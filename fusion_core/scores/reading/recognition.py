"""Which layouts a table could be in, judged by its header or else by what its columns hold."""

import re
from collections.abc import Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from fusion_core.scores.reading import limits
from fusion_core.scores.reading.layouts import (
    ATTACK_NAMES,
    BY_HEADER,
    BY_POSITION,
    CERTAIN_LABEL_NAMES,
    COLUMN_NAMES,
    ID_ENDINGS,
    ID_ROLES,
    PREDICTION_NAMES,
    PREFIXES,
    SCORE_ROLES,
    TABLE,
    Layout,
)
from fusion_core.scores.reading.text.cells import Table
from fusion_core.scores.reading.text.values import CLIENT, SPOOF, Column, Contents, label, plain, survey

_LISTS = {"client-score", "impostor-score"}
_CLAIMS = {"user", "enrolment"}
_MOST_LABEL_WORDS = 100
_MOST_GROUPS = 20
_FIRST_ROWS = 1000
_ID_HEADING = re.compile(r"(^|[\W_])(id|index|no|nr|num|number)$|^#?$", re.IGNORECASE)


def possible_layouts(table: Table, *, is_key: bool = False) -> list[Layout]:
    """Every reading that fits the table: one if it is clear, several if the user has to choose, or none."""
    header = table.header or ()
    if any(heading.startswith(PREFIXES["score"]) for heading in header):
        return [Layout(TABLE, _with_attack(table, tuple(map(_marked_role, header))))]
    if _is_matrix(table):
        return [Layout("Similarity matrix", ("user",) + ("matrix",) * (len(table.columns) - 1))]
    if len(table.columns) > limits.MAX_JUDGED_COLUMNS:
        return []
    contents = [survey(column) for column in table.columns]
    if not header:
        return _by_position(table, contents, is_key=is_key)
    words = [plain(heading) for heading in header]
    for name, (required, names) in BY_HEADER.items():
        if all(set(names[role].split()) & set(words) for role in required):
            return [Layout(name, tuple(role or "ignore" for role in _named_roles(words, contents, names)))]
    named = _named_roles(words, contents, COLUMN_NAMES)
    named = ["group" if h.startswith(PREFIXES["group"]) else r for h, r in zip(header, named, strict=True)]
    options = _by_header(table, contents, named)
    # One "speaker" or "time" among unknown words may be part of a title, or of a header in another language.
    if not {"label", "probe", *_CLAIMS, *_LISTS} & set(named) and (
        "label" not in options[0] or set(named) <= {"", "score", "group"}
    ):
        options = [layout.roles for layout in _by_position(table, contents, is_key=is_key)] or options
    groups = [i for i, column in enumerate(table.columns) if _is_group(column, contents[i], named[i])]
    options = [_with_attack(table, roles) for roles in options]
    return [
        Layout(TABLE, _with(roles, {i: "group" for i in groups if roles[i] == "ignore"})) for roles in options
    ]


def _is_group(column: Column, contents: Contents, named: str) -> bool:
    """Whether a column with an unknown name holds a few words that repeat."""
    if named or contents.numbers or contents.labels or contents.empty:
        return False
    most = min(_MOST_GROUPS, len(column) // 2)
    return len(pc.unique(column[:_FIRST_ROWS])) <= most and 1 < len(pc.unique(column)) <= most


def _with_attack(table: Table, roles: tuple[str, ...]) -> tuple[str, ...]:
    """A spare column can name the attacks, but only the labels say which trials are spoofs."""
    spare = [
        i for i, role in enumerate(roles) if role == "ignore" and plain(table.heading(i)) in ATTACK_NAMES
    ]
    if not spare or "label" not in roles or "attack" in roles:
        return roles
    words = pc.unique(table.columns[roles.index("label")])[:_MOST_LABEL_WORDS].to_pylist()
    return _with(roles, {spare[0]: "attack"}) if SPOOF in map(label, words) else roles


def _marked_role(heading: str) -> str:
    """In a table whose systems are marked with a prefix, nothing is inferred."""
    marked = (role for role, prefix in PREFIXES.items() if heading.startswith(prefix))
    return next(marked, plain(heading) if plain(heading) in (*ID_ROLES, "label") else "ignore")


def _is_matrix(table: Table) -> bool:
    top = table.header[1:] if table.header else ()
    return (
        len(top) > 1
        and not {plain(heading) for heading in top} & set(COLUMN_NAMES["label"].split())
        and pc.any(pc.is_in(table.columns[0], pa.array(top))).as_py()
        and all(survey(column).numbers for column in table.columns[1:4])
    )


def _can_be(role: str, column: Contents) -> bool:
    """Whether a column's cells allow a role. A column of fractions named "speaker" is a system."""
    if role == "label":
        return column.mostly_labels and not column.fractions
    if role in (*SCORE_ROLES, "quality"):
        return column.numbers
    if role == "group" and column.mostly_labels:
        return False
    if role == "system":
        return not (column.numbers or column.empty)
    return role == "ignore" or not (column.fractions or column.empty)


def _named_roles(words: Sequence[str], contents: Sequence[Contents], names: Mapping[str, str]) -> list[str]:
    """The role that each column's name gives it, or ""."""
    roles = [
        "score" if w in PREDICTION_NAMES and c.fractions else "" for w, c in zip(words, contents, strict=True)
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
            and (_can_be(role, contents[i]) or (word.startswith("user") and contents[i].fractions))
        ]
        found.sort(key=lambda index: ranks[words[index]])
        for index in found if role in ("score", "quality", "group", "ignore") else found[:1]:
            roles[index] = role
    if "label" not in roles and not any(column.label_words for column in contents):
        # Then an error can quote the cell at fault.
        named = [i for i, word in enumerate(words) if word in CERTAIN_LABEL_NAMES and not contents[i].empty]
        for index in named[:1]:
            roles[index] = "label"
    return roles


def _by_header(table: Table, contents: Sequence[Contents], named: Sequence[str]) -> list[tuple[str, ...]]:
    """The readings of a table of one's own: one, unless an unnamed column could have two roles."""
    in_words = [i for i, column in enumerate(contents) if column.label_words and not named[i]]
    if in_words or not set(named) <= {*_LISTS, "group", "ignore", ""}:
        named = ["" if role in _LISTS else role for role in named]
    roles = _completed(named, table.header or (), contents)
    if "label" not in roles and (in_words or "speaker" not in roles):
        candidates = in_words or [i for i, column in enumerate(contents) if column.labels and not named[i]]
        if len(candidates) > 1:
            return [_with(roles, {index: "label"}) for index in candidates]
        roles = _with(roles, dict.fromkeys(candidates, "label"))
    # Whole numbers before the label, with all the fractions after it, may be ids.
    before = range(roles.index("label") if "label" in roles else 0)
    whole = [index for index in before if roles[index] == "score"]
    if (
        whole
        and not any(contents[i].fractions or named[i] for i in whole)
        and any(c.fractions for c in contents)
    ):
        as_user = {} if _CLAIMS & set(roles) else {whole[0]: "user"}
        return [roles, _with(roles, dict.fromkeys(whole, "ignore") | as_user)]
    # "Models" that the users share may be systems, which must not be pooled.
    if set(roles) >= _CLAIMS and "system" not in roles and roles.count("score") == 1:
        model, user = roles.index("enrolment"), roles.index("user")
        is_model = plain(table.heading(model)) in ("model", "modelname")
        if is_model and 1 < len(pc.unique(table.columns[model])) < len(pc.unique(table.columns[user])):
            return [roles, _with(roles, {model: "system"})]
    return [roles]


def _completed(named: Sequence[str], header: Sequence[str], contents: Sequence[Contents]) -> tuple[str, ...]:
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
    return tuple(roles)


def _with(roles: Sequence[str], changes: Mapping[int, str]) -> tuple[str, ...]:
    return tuple(changes.get(index, role) for index, role in enumerate(roles))


def _by_position(table: Table, contents: Sequence[Contents], *, is_key: bool) -> list[Layout]:
    """The rows of BY_POSITION that fit with the fewest doubts, after any row numbers."""
    first = contents[0]
    # pandas and R write row numbers under an empty heading. With no header, only a count from 0 is sure.
    if table.header:
        is_numbered = not table.header[0] and first.numbers and not first.fractions
    else:
        is_numbered = len(contents) > 3 and first.counts_rows and table.columns[0][0].as_py() == "0"
    for skipped in (("ignore",), ()) if is_numbered else ((),):
        doubts = {}
        for name, pattern in BY_POSITION.items():
            rest = _roles_of(pattern, contents[len(skipped) :])
            layout = Layout(name, (*skipped, *rest))
            if rest and (layout.has_labels or not is_key) and _fits(table, contents, layout.roles, is_key):
                doubts[layout] = _doubts(table, contents, layout.roles)
        if doubts:
            return [layout for layout, count in doubts.items() if count == min(doubts.values())]
    return []


def _roles_of(pattern: str, contents: Sequence[Contents]) -> tuple[str, ...]:
    """A pattern of BY_POSITION as one role a column, or () if it cannot cover these columns."""
    words = pattern.split()
    repeats = max(len(contents) - len(words) + 1, 1)
    roles = [word for word in words for _ in range(repeats if word.endswith("...") else 1)]
    if len(roles) != len(contents):
        return ()
    # With no label between the ids and the systems, only fractions show where the systems begin.
    needs_fractions = "score..." in words and "label" not in words[: words.index("score...")]
    for role, column in zip(roles, contents, strict=True):
        if (role == "ignore..." and column.numbers) or (
            role.startswith("score") and needs_fractions and not column.fractions
        ):
            return ()
    return tuple(role.removesuffix("...") for role in roles)


def _fits(table: Table, contents: Sequence[Contents], roles: Sequence[str], is_key: bool) -> bool:
    def fits(role: str, column: Contents, cells: pa.ChunkedArray) -> bool:
        match role:
            case "label":
                return column.labels
            case "attack":
                return column.attacks or (not column.numbers and "-" in cells[:1000].to_pylist())
            case "pair":
                return column.pairs
            case "side":
                return set(pc.unique(cells[:1000]).to_pylist()) <= set("abxABX")
            case "speaker":
                return pc.any(pc.equal(cells, table.columns[roles.index("user")])).as_py()
            case "client-probe" if column.numbers and not is_key:
                return False
            case "user" | "enrolment" | "probe" | "client-probe":
                return _can_be(role, column) and not (column.label_words or column.attacks or column.pairs)
        return _can_be(role, column)

    return all(map(fits, roles, contents, table.columns))


def _doubts(table: Table, contents: Sequence[Contents], roles: Sequence[str]) -> int:
    """How many things about a reading are possible but unlikely."""
    doubts = roles.count("ignore")
    for role, column, cells in zip(roles, contents, table.columns, strict=True):
        doubts += role in ("score", "probe", "client-probe") and column.labels
        doubts += role == "score" and column.zero_padded
        doubts += role == "probe" and len(roles) == 2 and column.numbers and not column.zero_padded
        doubts += role == "label" and column.numbers and len(pc.unique(cells)) == 1
    if roles[:3] == ("enrolment", "probe", "label"):
        # A recording tried against itself is no impostor, so these may be Bob's claimed and real ids.
        own = table.columns[2].filter(pc.equal(table.columns[0], table.columns[1]))
        doubts += any(label(cell) != CLIENT for cell in pc.unique(own)[:10].to_pylist())
    return doubts
