"""One viewer's recordings, and what was made of them. All of it lives in memory, for that viewer alone."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fusion_core.audio.decoding import ChannelQuestion
from fusion_core.errors import InputError
from fusion_core.reporting.wording.verdict import enrolment_question
from fusion_core.verdict.recordings import Recording, gather, load_recording
from fusion_core.verdict.result import Verdict
from fusion_core.verification import Voiceprint, enrol, verify
from ui.widgets.files import check_room, hold, taken

ROLES = {"enrolment": "Enrolment", "test": "Test", "other": "Other people"}


@dataclass(eq=False)
class Upload:
    """A file in one of the boxes, with its `recording` or else its `problem`.

    One with different speech on its `channels` keeps its `content`, so that the choice can be changed.
    `call` counts from 1, and is 0 until the file has been decoded.
    """

    id: str
    role: str
    name: str
    recording: Recording | None = None
    problem: str = ""
    content: bytes = b""
    channels: int = 0
    channel: int | None = None
    call: int = 0


class Voices:
    """A viewer's uploads. `played` keeps each player's sound, and `generation` counts the times they forgot.

    A test that arrives after a settled verdict starts another call, since it may be another person's.
    A run of the page can start while the last is still decoding, so changes take turns under a lock.
    """

    def __init__(self, generation: int = 0) -> None:
        self.generation = generation
        self.uploads: list[Upload] = []
        self.removals = 0
        self.played: dict[str, tuple[object, bytes]] = {}
        self._seen: set[str] = set()
        self._spoken = 0
        self._is_settled = False
        self._voiceprint: Voiceprint | None = None
        self._verdicts: dict[str | None, Verdict] = {}
        self._lock = threading.Lock()

    def of(self, role: str) -> list[Upload]:
        return [upload for upload in self.uploads if upload.role == role]

    @property
    def call(self) -> int:
        return max((upload.call for upload in self.of("test") if upload.recording), default=1)

    def earlier_calls(self) -> list[Upload]:
        return [upload for upload in self.of("test") if upload.recording and upload.call < self.call]

    def recordings(self, role: str) -> list[Recording]:
        """What the verdict hears."""
        earlier = self.earlier_calls()
        return [upload.recording for upload in self.of(role) if upload.recording and upload not in earlier]

    def take(self, role: str, files: Iterable[object], *, is_spoken: bool = False) -> None:
        """Decode those of a widget's files that are new. One that is refused takes no other with it."""
        with self._lock:
            for file in files:
                if not isinstance(file, UploadedFile) or file.file_id in self._seen:
                    continue
                self._seen.add(file.file_id)
                self._spoken += is_spoken
                ((name, content),) = taken([file])
                # The widget's own value would keep the bytes until the viewer next acts.
                file.truncate(0)
                upload = Upload(file.file_id, role, f"Recording {self._spoken}" if is_spoken else name)
                mended = [each for each in self.of(role) if each.name == name and not each.recording]
                self.uploads = [*(each for each in self.uploads if each not in mended), upload]
                self._decode(upload, content)

    def choose_channel(self, upload: Upload, channel: int) -> None:
        with self._lock:
            upload.channel = channel
            self._decode(upload, upload.content)

    def remove(self, upload: Upload) -> None:
        with self._lock:
            self.uploads = [each for each in self.uploads if each is not upload]
            # The button's callback outlives this run, and must not keep the voice.
            upload.recording, upload.content = None, b""
            self.removals += 1
            self._changed(upload.role)

    def join_calls(self, call: int) -> None:
        """Judge this call with the one before it."""
        with self._lock:
            before = max((upload.call for upload in self.earlier_calls()), default=call)
            for upload in self.of("test"):
                upload.call = before if upload.call == call else upload.call
            self._changed("test")

    def enrolment_question(self) -> str:
        """What to ask if the enrolment seems to hold two voices. Any other fault of it stops the verdict."""
        with self._lock:
            try:
                second_voice = self._enrolled().second_voice
            except InputError:
                return ""
        return enrolment_question(second_voice) if second_voice else ""

    def verdict(self, handset: str | None) -> Verdict:
        """Worked out once for each change, so that moving the prior decodes and scores nothing."""
        with st.spinner("Listening"), self._lock:
            if handset not in self._verdicts:
                tests, others = self.recordings("test"), self.recordings("other")
                self._verdicts[handset] = verify(self._enrolled(), tests, others=others, handset=handset)
            verdict = self._verdicts[handset]
            self._is_settled = verdict.decision != "unsure" or bool(verdict.replayed or verdict.second_voice)
        return verdict

    def _enrolled(self) -> Voiceprint:
        self._voiceprint = self._voiceprint or enrol(self.recordings("enrolment"))
        return self._voiceprint

    def _decode(self, upload: Upload, content: bytes) -> None:
        call = upload.call or self.call + self._is_settled
        upload.recording, upload.problem = None, ""
        try:
            check_room(len(content))
            recording = load_recording(content, name=upload.name, channel=upload.channel)
            gather(
                [*(each.recording for each in self.of(upload.role) if each.recording), recording], upload.role
            )
            check_room(recording.samples.nbytes)
            hold(recording, recording.samples.nbytes)
            upload.recording, upload.call = recording, call
        except InputError as error:
            upload.problem = str(error)
            if isinstance(error, ChannelQuestion):
                upload.content, upload.channels = content, error.channels
                hold(upload, len(content))
        if upload.call:
            self._changed(upload.role)

    def _changed(self, role: str) -> None:
        self._is_settled &= role != "test"
        self._verdicts.clear()
        self.played.clear()
        if role == "enrolment":
            self._voiceprint = None


def viewer_voices() -> Voices:
    """This viewer's recordings, which outlast a change of page."""
    return st.session_state.setdefault("voices", Voices())


def forget_voices() -> None:
    st.session_state["voices"] = Voices(viewer_voices().generation + 1)
