"""A viewer's recordings, from files and the microphone, and what is wrong with them."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass

from streamlit.runtime.uploaded_file_manager import UploadedFile

from fusion_core.audio.decoding import ChannelQuestion
from fusion_core.errors import InputError
from fusion_core.reporting.wording.verdict import enrolment_question
from fusion_core.verdict.meter import Level
from fusion_core.verdict.recordings import Recording, check_enough, gather, load_recording
from fusion_core.verification import Voiceprint, enrol
from ui.views.verify.take import Piece, Take
from ui.widgets.files import check_room, hold, taken


@dataclass(eq=False)
class Upload:
    """A file in one of the boxes, with its `recording` or else its `problem`.

    `role` is "enrolment", "test" or "other". One with different speech on its `channels` keeps its `content`,
    so that the choice can be changed. Only one from the microphone has a `level`.
    """

    id: str
    role: str
    name: str
    level: Level | None = None
    recording: Recording | None = None
    problem: str = ""
    content: bytes = b""
    channels: int = 0
    channel: int | None = None


class Voices:
    """Boxes of uploads, by role. `takes` has each box's latest from the microphone, and `played` each
    player's sound. `name` is part of their widgets' keys.

    A run of the page can start while the last is still decoding, so changes take turns under a lock.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.uploads: list[Upload] = []
        self.takes: dict[str, Take] = {}
        self.removals = 0
        self.played: dict[str, tuple[object, bytes]] = {}
        self._seen: set[str] = set()
        self._spoken = 0
        self._voiceprint: Voiceprint | None = None
        self._lock = threading.RLock()

    def of(self, role: str) -> list[Upload]:
        return [upload for upload in self.uploads if upload.role == role]

    def recordings(self, role: str) -> list[Recording]:
        """What a verdict hears."""
        return [upload.recording for upload in self.of(role) if upload.recording]

    def speech_seconds(self, role: str) -> float:
        return sum(recording.speech_seconds for recording in self.recordings(role))

    def take(self, role: str, files: Iterable[object]) -> None:
        """Decode those of a widget's files that are new. One that is refused takes no other with it."""
        with self._lock:
            new = [
                file for file in files if isinstance(file, UploadedFile) and file.file_id not in self._seen
            ]
            if new:
                self._make_way(role, [file.name for file in new])
            for file in new:
                self._seen.add(file.file_id)
                ((name, content),) = taken([file])
                # The widget's own value would keep the bytes until the viewer next acts.
                file.truncate(0)
                self.uploads.append(Upload(file.file_id, role, name))
                self._decode(self.uploads[-1], content)

    def hear(self, role: str, piece: Piece) -> None:
        """Add a piece from the microphone. With the last, the whole is decoded like any file."""
        with self._lock:
            if piece.take not in self._seen:
                self._seen.add(piece.take)
                self.takes[role] = Take(piece.take)
            take = self.takes.get(role)
            if take is None or take.id != piece.take or take.is_over:
                return
            problem = ""
            try:
                take.add(piece)
            except InputError as error:
                problem = str(error)
            if problem or piece.last:
                self._make_way(role, [upload.name for upload in self.of(role) if upload.level])
                self._spoken += 1
                level = take.reading.level if take.reading else "quiet"
                upload = Upload(take.id, role, f"Recording {self._spoken}", level, problem=problem)
                self.uploads.append(upload)
                content = take.end()
                if not problem:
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
            self._changed(upload)

    def fault(self, role: str) -> str:
        """Why a box's recordings, each of them sound, will not do together."""
        with self._lock:
            try:
                if role != "other" and (recordings := self.recordings(role)):
                    check_enough(recordings, role)
                    if role == "enrolment":
                        self._enrolled()
            except InputError as error:
                return str(error)
            return ""

    def is_ready(self, role: str) -> bool:
        return bool(self.recordings(role)) and not self.fault(role)

    def enrolment_question(self) -> str:
        """What to ask if the enrolment seems to hold two voices."""
        with self._lock:
            second_voice = self.is_ready("enrolment") and self._enrolled().second_voice
        return enrolment_question(second_voice) if second_voice else ""

    def _enrolled(self) -> Voiceprint:
        self._voiceprint = self._voiceprint or enrol(self.recordings("enrolment"))
        return self._voiceprint

    def _make_way(self, role: str, names: list[str]) -> None:
        """A refusal goes when what it refused is given again."""
        mended = [each for each in self.of(role) if each.name in names and not each.recording]
        self.uploads = [each for each in self.uploads if each not in mended]

    def _decode(self, upload: Upload, content: bytes) -> None:
        was_heard = upload.recording is not None
        upload.recording, upload.problem = None, ""
        try:
            check_room(len(content))
            recording = load_recording(content, name=upload.name, channel=upload.channel)
            gather(
                [*(each.recording for each in self.of(upload.role) if each.recording), recording], upload.role
            )
            check_room(recording.samples.nbytes)
            hold(recording, recording.samples.nbytes)
            upload.recording = recording
        except InputError as error:
            upload.problem = str(error)
            if isinstance(error, ChannelQuestion):
                upload.content, upload.channels = content, error.channels
                hold(upload, len(content))
        if was_heard or upload.recording:
            self._changed(upload)

    def _changed(self, upload: Upload) -> None:
        """This upload has come to be heard, or has ceased to be."""
        self.played.clear()
        if upload.role == "enrolment":
            self._voiceprint = None
