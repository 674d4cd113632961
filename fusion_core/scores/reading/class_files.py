"""Scores that come as a file of client trials and a file of impostor trials."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from string import digits

import numpy as np
import pyarrow.compute as pc

from fusion_core.scores.reading.description import Answer, ReadingError
from fusion_core.scores.reading.file_names import WORD, pair_names, shared_words, stem, words
from fusion_core.scores.reading.layouts import CLASS_WORDS
from fusion_core.scores.reading.rows import FileRows, stack
from fusion_core.scores.reading.text.values import CLIENT, IMPOSTOR, SPOOF

# A histogram's last line with a count is its highest score, which cannot lie far beyond the clients'.
_HISTOGRAM_REACH = 10


def by_class(files: Sequence[FileRows]) -> dict[int, list[FileRows]]:
    """The files of each class, if each holds scores of one class, by its labels or else by its name."""
    classes: dict[int, list[FileRows]] = {}
    for rows in files:
        if rows.labels is None:
            found = _classes_in_name(rows.name, [other.name for other in files])
        else:
            found = {int(rows.labels.min()), int(rows.labels.max())} if len(rows) else set()
        if len(found) != 1 or not rows.scores:
            return {}
        classes.setdefault(found.pop(), []).append(rows)
    have_names = all(len({rows.name for rows in group}) == len(group) for group in classes.values())
    return classes if CLIENT in classes and len(classes) > 1 and have_names else {}


def _classes_in_name(name: str, names: Sequence[str]) -> set[int]:
    """The classes that a file's name states, or else its folder's."""
    idle = shared_words(names)
    for place in (PurePath(name).name, PurePath(name).parent.name):
        own = [word for word in words(place) if word not in idle]
        if found := {label for label, form in CLASS_WORDS.items() if any(map(form.fullmatch, own))}:
            return found
    return set()


def end_to_end(classes: dict[int, list[FileRows]]) -> list[FileRows]:
    """Each system's files as one, with their labels."""
    labelled = {
        label: {rows.name: replace(rows, labels=np.full(len(rows), label, np.int8)) for rows in files}
        for label, files in classes.items()
    }
    clients = labelled.pop(CLIENT)
    groups = {name: [rows] for name, rows in clients.items()}
    for files in (labelled[label] for label in (IMPOSTOR, SPOOF) if label in labelled):
        pairs = pair_names(list(clients), list(files))
        if unpaired := [name for name in (*clients, *files) if name not in (*pairs, *pairs.values())]:
            raise ReadingError(
                f"Each file holds one class, but no file of the other class goes with {', '.join(unpaired)}. "
                "Give each system two files that are named alike, such as gmm_true.txt and gmm_false.txt.",
                unpaired,
            )
        for name, partner in pairs.items():
            groups[name].append(files[partner])
    return [replace(stack(group), title=_shared_title(group)) for group in groups.values()]


def _shared_title(group: Sequence[FileRows]) -> str:
    """The first file's name, less the words that the others lack."""
    shared = shared_words(rows.name for rows in group)
    title = re.sub(
        rf"({WORD.pattern})[ ._-]?", lambda word: word[0] * (word[1].lower() in shared), stem(group[0].name)
    )
    title = title.strip(" ._-")
    return str(PurePath(group[0].name).with_name(title if title.strip(digits) else f"score {title}".strip()))


def other_readings(classes: dict[int, list[FileRows]]) -> list[Answer]:
    """The readings that remain open, or the one that is certain, once the files are seen together."""
    clients, impostors = classes.get(CLIENT, []), classes.get(IMPOSTOR, [])
    if not impostors:
        return []
    return _as_identities(clients, impostors) or _as_histograms(clients, impostors)


def _as_identities(clients: Sequence[FileRows], impostors: Sequence[FileRows]) -> list[Answer]:
    """Two ids that are equal in every client trial name people. The claimed one has client trials."""
    files = [*clients, *impostors]
    if any(rows.is_corrected or rows.roles[:2] != ("enrolment", "probe") for rows in files) or not all(
        rows.ids["enrolment"].equals(rows.ids["probe"]) for rows in clients
    ):
        return []
    users = clients[0].ids["enrolment"].dictionary
    orders = {"enrolment": ("user", "speaker"), "probe": ("speaker", "user")}
    claims = [role for role in orders if pc.all(pc.is_in(impostors[0].ids[role].dictionary, users)).as_py()]
    return [
        Answer(
            f"The {'first' if role == 'enrolment' else 'second'} column is the claimed user",
            {rows.files[0]: (*orders[role], *rows.roles[2:]) for rows in files},
        )
        for role in claims or orders
    ]


def _as_histograms(clients: Sequence[FileRows], impostors: Sequence[FileRows]) -> list[Answer]:
    """PyEER can give whole impostor scores as counts: line 1 counts the scores of 0, line 2 those of 1..."""
    if any((rows.scores[0] % 1).any() for rows in clients):
        return []
    reach = _HISTOGRAM_REACH * (max(rows.scores[0].max() for rows in clients) + 1)
    for rows in impostors:
        counts = rows.scores[0]
        are_counts = rows.roles == ("score",) and counts.min() >= 0 and not (counts % 1).any()
        if are_counts and not rows.is_corrected and 0 < len(np.trim_zeros(counts, "b")) <= reach:
            return [
                Answer("Each line is one impostor score", {rows.files[0]: ("impostor-score",)}),
                Answer(
                    "The lines count the scores of 0, 1, 2 and so on", {rows.files[0]: ("impostor-count",)}
                ),
            ]
    return []


def which_is_which(files: Sequence[FileRows]) -> list[Answer]:
    """For two files with no labels and not the same trials, the two ways in which each can be one class."""
    if len(files) != 2 or files[0].name == files[1].name:
        return []
    if len(files[0]) == len(files[1]) and all("enrolment" in rows.ids for rows in files):
        return []
    return [
        Answer(
            f"{client.name} holds the clients and {impostor.name} the impostors",
            {
                rows.files[0]: tuple(new if role == "score" else role for role in rows.roles)
                for rows, new in ((client, "client-score"), (impostor, "impostor-score"))
            },
        )
        for client, impostor in (files, files[::-1])
    ]
