"""Each speaker's sex and role, from `speakers.csv` or LibriSpeech's `SPEAKERS.TXT`."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fusion_core.errors import InputError
from fusion_core.scores.reading.text.cells import read_table
from fusion_core.scores.reading.text.values import plain

SPEAKER_ROLES = ("background", "development", "evaluation", "impostor")
_ROLE_WORDS = {role: role for role in (*SPEAKER_ROLES, "")} | {
    "dev": "development",
    "eval": "evaluation",
    "imposter": "impostor",
}
_SEX_WORDS = {"f": "F", "female": "F", "m": "M", "male": "M"}


@dataclass(frozen=True)
class Listing:
    """What the list says of one speaker: "" where it says nothing."""

    sex: str = ""
    role: str = ""


def read_speaker_list(folder: Path, speakers: Sequence[str]) -> dict[str, Listing]:
    """The listings of those of `speakers` (folder names) that the corpus lists."""
    files = {path.name.lower(): path for path in folder.iterdir()}
    listings: dict[str, Listing] = {}
    # LibriSpeech keeps its list above the subsets, and unpacks into a folder of its own.
    for path in (folder / place / "SPEAKERS.TXT" for place in ("..", "LibriSpeech", ".")):
        if path.is_file():
            rows = re.findall(r"^(\d+)\s*\|\s*([FM])\s*\|", path.read_text("latin-1"), re.MULTILINE)
            listings = {speaker: Listing(sex) for speaker, sex in rows}
    if "speakers.csv" in files:
        for speaker, listing in _read_table(files["speakers.csv"], speakers).items():
            listings[speaker] = Listing(listing.sex or listings.get(speaker, listing).sex, listing.role)
    return listings


def _read_table(path: Path, speakers: Sequence[str]) -> dict[str, Listing]:
    exact = set(speakers)
    loose = {_loosely(speaker): speaker for speaker in speakers}
    listings: dict[str, Listing] = {}
    for row in _rows(path):
        name, role = row["speaker"], row.get("role", "").lower()
        speaker = name if name in exact else loose.get(_loosely(name))
        if speaker is None:
            continue
        if role not in _ROLE_WORDS:
            raise InputError(
                f"{path.name} gives {name} the role {role!r}. Choose from: {', '.join(SPEAKER_ROLES)}."
            )
        listing = Listing(
            _SEX_WORDS.get(row.get("sex", row.get("gender", "")).lower(), ""), _ROLE_WORDS[role]
        )
        if listings.setdefault(speaker, listing) != listing:
            raise InputError(f"{path.name} lists {name} twice, differently. Keep one of the rows.")
    if speakers and not listings:
        raise InputError(
            f"{path.name} names none of the speakers' folders, such as {speakers[0]}. "
            "Put the folder names in its speaker column."
        )
    return listings


def _loosely(name: str) -> str:
    """A spreadsheet saves 0024 as 24, and macOS spells an accented letter as two characters."""
    return unicodedata.normalize("NFC", name).lower().lstrip("0")


def _rows(path: Path) -> list[dict[str, str]]:
    table = read_table(path, known_names=("speaker", "sex", "gender", "role"))
    header = [plain(name) for name in table.header or ()]
    if "speaker" not in header:
        raise InputError(f"{path.name} has no column named speaker. Give it the header: speaker,sex,role.")
    cells = zip(*(column.to_pylist() for column in table.columns), strict=True)
    return [dict(zip(header, row, strict=True)) for row in cells]
