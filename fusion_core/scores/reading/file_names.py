"""What names say: which file is meant, what to call a system, and which two names mean the same system."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath

from fusion_core.scores.reading.layouts import SPLIT_WORDS

# "Non-target" is one word, since it contains "target". A capital starts a new one.
WORD = re.compile(r"(?i:non[ _-]?(?:tar(?:get)?|mated|match))[a-z]*|[A-Z]?[^\W\d_A-Z]+|[A-Z]+|\d+")


def stem(name: str) -> str:
    """A file's name without its folder, its extension or `.gz`."""
    return re.sub(r"(\.[a-z]{2,6})?(\.gz)?$", "", PurePath(name).name, count=1, flags=re.IGNORECASE) or name


def words(name: str) -> tuple[str, ...]:
    """A name's words and numbers, in lower case."""
    return tuple(word.lower() for word in WORD.findall(name))


def shared_words(names: Iterable[str]) -> set[str]:
    """The words that all the names have, which tell none from another."""
    return set.intersection(*(set(words(name)) for name in names))


def files_meant(name: str, files: Collection[str]) -> list[str]:
    """The files that a user means by `name`: the one at that path, or else all whose paths end with it."""
    parts = PurePath(name).parts
    same = [file for file in files if os.path.realpath(file) == os.path.realpath(name)]
    return same or [file for file in files if parts and PurePath(file).parts[-len(parts) :] == parts]


def ever_longer_names(file: str) -> list[str]:
    """What a file's system can be called, the shortest first: "scores", "scores.txt", "plda/scores"..."""
    folders = PurePath(file).parent.parts
    longer = ("/".join((*folders[start:], stem(file))) for start in reversed(range(len(folders))))
    return [stem(file), PurePath(file).name, *longer]


def distinct_names(options: Sequence[Sequence[str]]) -> list[str]:
    """For each list of options, the first that no other list has in that place."""
    depth = max(map(len, options), default=0)
    padded = [[*option, *[option[-1]] * (depth - len(option))] for option in options]
    counts = [Counter(level) for level in zip(*padded, strict=True)]
    names: list[str] = []
    for option in padded:
        name = next((n for n, count in zip(option, counts, strict=True) if count[n] == 1), option[0])
        while name in names:
            name += " (again)"
        names.append(name)
    return names


def pair_names(ours: Sequence[str], theirs: Sequence[str], *, loosely: bool = True) -> dict[str, str]:
    """Which of `theirs` goes with each of `ours`, where the names settle it. Order counts for nothing.

    Names pair if they are equal, or equal but for words such as "dev". `loosely`, they also pair if they
    are equal but for the words that all of one side have, or if each side has only one.

    >>> pair_names(["ecapa", "xvector", "gmm"], ["xvector_dev", "dev-ECAPA", "other"])
    {'ecapa': 'dev-ECAPA', 'xvector': 'xvector_dev'}
    """
    if loosely and len(ours) == len(theirs) == 1:
        return {ours[0]: theirs[0]}
    pairs: dict[str, str] = {}
    for our_keys, their_keys in zip(_keys(ours, loosely), _keys(theirs, loosely), strict=True):
        for name, key in zip(ours, our_keys, strict=True):
            if key and our_keys.count(key) == their_keys.count(key) == 1:
                partner = theirs[their_keys.index(key)]
                if partner not in pairs.values():
                    pairs.setdefault(name, partner)
    return pairs


def with_told_pairs(
    pairs: Mapping[str, str], told: Mapping[str, str], theirs: Collection[str]
) -> dict[str, str]:
    """The pairs as the user corrects them. `told` gives one of `theirs` our name for it, or "" for none."""
    kept = {ours: name for ours, name in pairs.items() if name not in told}
    return kept | {ours: name for name, ours in told.items() if ours and name in theirs}


def describe_pairs(pairs: Mapping[str, str]) -> list[str]:
    """A sentence for each pair that is not the same letter for letter."""
    return [f"{theirs} is taken to be the system {ours}." for ours, theirs in pairs.items() if ours != theirs]


def _keys(names: Sequence[str], loosely: bool) -> Iterator[list[tuple[str, ...]]]:
    yield [(name,) for name in names]
    for idle in (SPLIT_WORDS, SPLIT_WORDS | shared_words(names)) if loosely else (SPLIT_WORDS,):
        yield [tuple(word for word in words(name) if word not in idle) for name in names]
