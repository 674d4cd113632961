"""Scores that come as a file of clients and a file of impostors, told apart by the files' names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import PurePath

import numpy as np

from fusion_core.scores.reading.score_file import Part, stack, stem
from fusion_core.scores.reading.values import CLIENT, IMPOSTOR, SPOOF

# "nontarget" contains "target", so the order matters.
_CLASS_WORDS = (
    (IMPOSTOR, "non[ _-]?(tar(get)?|mated|match)|impost[oe]r|imp|false|neg(ative)?|diff(erent)?|i(?=scores)"),
    (SPOOF, "spoof|attack"),
    (CLIENT, "tar(get)?|tgt|mated|match|client|genuine|gen|true|pos(itive)?|same|g(?=scores)"),
    (IMPOSTOR, "non"),
)


def pair_lists(parts: Sequence[Part]) -> list[Part]:
    """Put each system's one-class files end to end. Other sets of files come back as they are."""
    systems: defaultdict[str, list[Part]] = defaultdict(list)
    for part in parts:
        label, system = _class_in_name(part.name)
        if len(part.scores) != 1:
            return list(parts)
        if part.labels is None and label is not None:
            part = replace(part, labels=np.full(len(part), label, np.int8))
        if part.labels is None or part.labels.min() != part.labels.max():
            return list(parts)
        systems[system].append(part)
    # Two files with unrelated names are still one system, if they hold the two classes.
    groups = (
        {"score": [p for group in systems.values() for p in group]}
        if len(parts) == len(systems) == 2
        else systems
    )
    if any(len({p.labels[0] for p in group if p.labels is not None}) < 2 for group in groups.values()):
        return list(parts)
    return [
        replace(stack(group, " + ".join(part.name for part in group)), systems=(system,))
        for system, group in groups.items()
    ]


def _class_in_name(name: str) -> tuple[int | None, str]:
    """The class that a file's name states, or else its extension or its folder, and the rest of the name."""
    path = PurePath(name)
    places = (stem(name), path.name.removesuffix(".gz"), f"{path.parent.name} {stem(name)}")
    for place, (label, words) in product(places, _CLASS_WORDS):
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", place)
        rest, found = re.subn(
            rf"(?i)(?<![a-z])({words})(s|(?=scores))?((?![a-z])|(?=scores))[ ._-]?", "", spaced
        )
        if found:
            return label, rest.strip(" ._-") or "score"
    return None, stem(name)
