"""Stretches of a corpus's recordings, and a run's record of what it used each for."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.decoding import read_recording
from fusion_core.experiments.corpus.speakers import Utterance

Use = Mapping[str, str | float]


@dataclass(frozen=True)
class Stretch:
    """One of a recording's equal `parts`, counted from 0. By default it is the whole recording."""

    utterance: Utterance
    part: int = 0
    parts: int = 1

    @property
    def seconds(self) -> float:
        return self.utterance.seconds / self.parts

    @property
    def start(self) -> float:
        """Seconds into the recording."""
        return self.part * self.seconds

    def within(self, recording: Floats) -> Floats:
        """This stretch of the whole recording's samples."""
        length = len(recording) // self.parts
        return recording[self.part * length : (self.part + 1) * length]

    def used(self, role: str, use: str, **details: str | float) -> Use:
        """A line for `save_uses`: the role that the speaker had, and what this stretch did."""
        return {
            "role": role,
            "speaker": self.utterance.speaker,
            "use": use,
            "recording": self.utterance.name,
            "start": round(self.start, 2),
            "seconds": round(self.seconds, 2),
            **details,
        }


def cut(utterance: Utterance, parts: int) -> list[Stretch]:
    """A recording as this many equal stretches."""
    return [Stretch(utterance, part, parts) for part in range(parts)]


def read_stretches(stretches: Iterable[Stretch]) -> Floats:
    """The samples of these stretches, end to end."""
    return np.concatenate([stretch.within(_recording(stretch.utterance)) for stretch in stretches])


def save_uses(uses: Iterable[Use], out: Path) -> None:
    """Write `utterances.json` into a results folder, a line for each use."""
    lines = ",\n".join(map(json.dumps, uses))
    (out / "utterances.json").write_text(f"[\n{lines}\n]\n", "utf-8")


# The parts of a long recording come one after another, and would each decode all of it.
@lru_cache(maxsize=1)
def _recording(utterance: Utterance) -> Floats:
    return read_recording(utterance.path, name=utterance.name)
