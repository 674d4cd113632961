"""A user's recordings, decoded once and checked for speech."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from fusion_core.arrays import Floats
from fusion_core.audio.decoding import Source, read_recording, recording_name
from fusion_core.audio.features import PAPER_FEATURES, is_speech, mel_energies
from fusion_core.audio.samples import seconds
from fusion_core.errors import InputError
from fusion_core.systems.supervector_system import TELEPHONE_BAND
from fusion_core.verdict.replay import rhythm

MAX_RECORDINGS = 100
MAX_TOTAL_MINUTES = 60
MIN_TOTAL_SPEECH_SECONDS = 0.6
_MIN_SPEECH_SECONDS = 0.15


@dataclass(frozen=True, eq=False)
class Recording:
    """Mono samples at 16 kHz, and what to call them in a message."""

    name: str
    samples: Floats

    @cached_property
    def speech_seconds(self) -> float:
        """The less of what P1's features and ours find, since both must have something to work on."""
        return min(
            int(is_speech(mel_energies(self.samples, settings)).sum()) * settings.hop_seconds
            for settings in (PAPER_FEATURES, TELEPHONE_BAND.features)
        )

    @cached_property
    def rhythm(self) -> Floats:
        return rhythm(self.samples)


Recordings = Source | Recording | Iterable[Source | Recording]


def load_recording(source: Source, *, name: str | None = None, channel: int | None = None) -> Recording:
    """Decode a path, an open binary file or bytes, for use in several calls. It must hold speech.

    `channel`, counted from 1, picks one channel of a file that has several. A mono file ignores it.
    """
    name = name or recording_name(source)
    return with_speech(Recording(name, read_recording(source, name=name, channel=channel)))


def with_speech(recording: Recording) -> Recording:
    if recording.speech_seconds < _MIN_SPEECH_SECONDS:
        raise InputError(
            f"{recording.name} holds no speech: it is too short, or only steady noise, a tone or silence. "
            "Record a whole sentence, close to the microphone."
        )
    return recording


def gather(
    recordings: Recordings, role: str, *, load: Callable[..., Recording] = load_recording
) -> list[Recording]:
    """One recording or several, within the limits. `role` names them in messages, as in "test"."""
    # A name, bytes and an open file can all be iterated over, yet each is one recording.
    is_one = isinstance(recordings, str | bytes | os.PathLike | Recording) or hasattr(recordings, "read")
    sources: list[Any] = [recordings] if is_one else list(cast("Iterable[Any]", recordings))
    if len(sources) > MAX_RECORDINGS:
        raise InputError(
            f"{len(sources)} {role} recordings are over the limit of {MAX_RECORDINGS}. Use fewer."
        )
    gathered: list[Recording] = []
    for number, source in enumerate(sources, start=1):
        is_nameless = recording_name(source) == recording_name(b"")
        name = f"{role.capitalize()} recording {number}" if is_nameless else None
        gathered.append(source if isinstance(source, Recording) else load(source, name=name))
        if sum(seconds(recording.samples) for recording in gathered) > 60 * MAX_TOTAL_MINUTES:
            raise InputError(
                f"The {role} recordings are over the limit of {MAX_TOTAL_MINUTES} minutes in all. Use fewer."
            )
    return gathered


def check_enough(recordings: list[Recording], role: str) -> None:
    if not recordings:
        raise InputError(f"There is no {role} recording. Give at least one, of a sentence or more.")
    total = sum(recording.speech_seconds for recording in recordings)
    if total < MIN_TOTAL_SPEECH_SECONDS:
        names = ", ".join(recording.name for recording in recordings)
        raise InputError(
            f"The {role} is too short: there is {total:.1f} s of speech in {names}. Record a whole sentence."
        )
