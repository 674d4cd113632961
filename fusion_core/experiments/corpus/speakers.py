"""A corpus on disk: its speakers, their roles and their utterances."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, filterfalse
from pathlib import Path

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.decoding import EXTENSIONS, duration, read_recording
from fusion_core.errors import InputError
from fusion_core.experiments.corpus.speaker_list import Listing, read_speaker_list
from fusion_core.experiments.runner import Runner

# Without roles, the speakers with most speech are dealt out as clients. The rest need less.
_CLIENT_SHARE = 0.5
_CLIENT_ROLES = ("evaluation", "development", "evaluation")
_OTHER_ROLES = ("background", "impostor", "background")
# Transcripts and lists lie among the recordings of most corpora.
_NOTES = ("txt", "csv", "tsv", "json", "xml", "md", "pdf", "lab", "textgrid", "phn", "wrd")
_LIBRISPEECH = re.compile(r"(?:^|/)(\d+)/(\d+)/\1-\2-\d+\.\w+$")


@dataclass(frozen=True)
class Utterance:
    """One recording. `name` is its path within the corpus, and `chapter` its session's folder, or "".

    `stamp` (size and time of change) makes cached work on the file stale when the file changes.
    """

    path: Path
    name: str
    speaker: str
    chapter: str
    stamp: tuple[int, int]
    seconds: float = 0.0


@dataclass(frozen=True)
class Speaker:
    """`sex` is "F", "M" or "" if unknown. `role` is background, development, evaluation or impostor."""

    id: str
    sex: str
    role: str
    utterances: tuple[Utterance, ...]

    @property
    def seconds(self) -> float:
        return sum(utterance.seconds for utterance in self.utterances)

    @property
    def chapters(self) -> dict[str, list[Utterance]]:
        """The utterances of each recording session, in order."""
        chapters = defaultdict(list)
        for utterance in self.utterances:
            chapters[utterance.chapter].append(utterance)
        return dict(chapters)


@dataclass(frozen=True)
class Corpus:
    """`roles_given` is false where the roles were drawn by seed."""

    name: str
    speakers: tuple[Speaker, ...]
    roles_given: bool

    def with_role(self, role: str) -> list[Speaker]:
        return [speaker for speaker in self.speakers if speaker.role == role]

    def rotations(self) -> list["Corpus"]:
        """The corpus as it is and, if its roles were drawn, twice more with the thirds changing places.

        The thirds are the evaluation speakers, the background speakers, and the rest. So everybody is an
        evaluation speaker exactly once, and has one role at a time.
        """
        if self.roles_given:
            return [self]
        thirds = [self.with_role("evaluation"), self.with_role("background")]
        thirds.append([each for each in self.speakers if each.role not in ("evaluation", "background")])
        corpora = [self]
        for turn in (1, 2):
            evaluation, background, rest = thirds[turn:] + thirds[:turn]
            roles = _in_cycle(evaluation, ["evaluation"]) | _in_cycle(background, ["background"])
            roles |= _in_cycle(rest, ["development", "impostor"])
            speakers = tuple(replace(each, role=roles[each.id]) for each in self.speakers)
            corpora.append(replace(self, speakers=speakers))
        return corpora


def read_corpus(folder: Path, runner: Runner, *, seed: int = 0) -> Corpus:
    """Read a folder for each speaker, or LibriSpeech as it unpacks. `runner` names what cannot be read."""
    folder = folder.resolve()
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the folder that holds a folder for each speaker.")
    files = _files(folder)
    runner.skip(*_strays(files))
    found = _by_speaker(folder, files)
    listings = read_speaker_list(folder, list(found))
    roles_given = any(listing.role for listing in listings.values())
    speakers = []
    for utterances, problems in runner.map(_measure, list(found.values()), description="Listing recordings"):
        runner.skip(*problems)
        if utterances:
            name = utterances[0].speaker
            listing = listings.get(name, Listing())
            if roles_given and not listing.role:
                runner.skip(f"Speaker {name} has no role in speakers.csv. Add one to use their recordings.")
            else:
                speakers.append(Speaker(name, listing.sex, listing.role, utterances))
    if not speakers:
        raise InputError(
            f"{folder} holds no recordings that can be read. It needs a folder for each speaker, with "
            "recordings at any depth inside."
        )
    return Corpus(folder.name, tuple(speakers if roles_given else _deal_roles(speakers, seed)), roles_given)


def decoded(utterances: Iterable[Utterance], problems: list[str]) -> Iterator[tuple[Utterance, Floats]]:
    """Each readable utterance with its samples, decoded when asked for. The others go into `problems`."""
    for utterance in utterances:
        try:
            yield utterance, read_recording(utterance.path, name=utterance.name)
        except InputError as error:
            problems.append(str(error))


def _files(folder: Path) -> list[Path]:
    """Everything in the corpus that could be speech, by its path within it."""
    # Each top folder is searched by itself, so that one which is a link to elsewhere is followed.
    paths = (path for top in folder.iterdir() for path in (top.rglob("*") if top.is_dir() else [top]))
    files = (path.relative_to(folder) for path in paths if path.is_symlink() or not path.is_dir())
    return sorted(
        file
        for file in files
        if file.suffix[1:].lower() not in _NOTES
        and not any(part.startswith((".", "__MACOSX")) for part in file.parts)
    )


def _is_recording(file: Path) -> bool:
    return len(file.parts) > 1 and file.suffix[1:].lower() in EXTENSIONS


def _strays(files: list[Path]) -> Iterator[str]:
    """A message for each kind of file that is not taken for a speaker's recording."""
    by_kind = defaultdict(list)
    for file in filterfalse(_is_recording, files):
        by_kind[file.suffix.lower()].append(file.as_posix())
    for first, *others in by_kind.values():
        yield (
            f"{first}{f' and {len(others):,} more of its kind' if others else ''}: only recordings inside a "
            "speaker's folder are read, in a known format such as WAV or FLAC. Move or convert any speech."
        )


def _by_speaker(folder: Path, files: list[Path]) -> dict[str, list[Utterance]]:
    found = defaultdict(list)
    for relative in filter(_is_recording, files):
        path = folder / relative
        name = relative.as_posix()
        match = _LIBRISPEECH.search(name)
        speaker, chapter = match.groups() if match else (relative.parts[0], "/".join(relative.parts[1:-1]))
        status = path.stat() if path.exists() else path.lstat()
        found[speaker].append(Utterance(path, name, speaker, chapter, (status.st_size, status.st_mtime_ns)))
    return dict(sorted(found.items()))


def _measure(utterances: list[Utterance]) -> tuple[tuple[Utterance, ...], list[str]]:
    measured, problems = [], []
    for utterance in utterances:
        try:
            measured.append(replace(utterance, seconds=duration(utterance.path, name=utterance.name)))
        except InputError as error:
            problems.append(str(error))
    return tuple(measured), problems


def _deal_roles(speakers: list[Speaker], seed: int) -> list[Speaker]:
    """A third evaluation, a sixth development, a third background and a sixth impostors, level in sex."""
    shuffled = [speakers[index] for index in np.random.default_rng(seed).permutation(len(speakers))]
    enough = 0.5 * np.quantile([speaker.seconds for speaker in speakers], 0.9)
    # Among those with enough speech the order stays random, so that the seed decides.
    by_speech = sorted(shuffled, key=lambda speaker: -min(speaker.seconds, enough))
    clients = round(_CLIENT_SHARE * len(speakers))
    roles = _in_cycle(by_speech[:clients], _CLIENT_ROLES) | _in_cycle(by_speech[clients:], _OTHER_ROLES)
    return [replace(speaker, role=roles[speaker.id]) for speaker in speakers]


def _in_cycle(speakers: list[Speaker], roles: Sequence[str]) -> dict[str, str]:
    """The roles dealt round and round, to one sex after the other."""
    ordered = sorted(speakers, key=lambda speaker: speaker.sex)
    return {speaker.id: role for speaker, role in zip(ordered, cycle(roles))}
