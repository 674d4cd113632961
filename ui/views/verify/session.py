"""What one viewer has on this page: their own pair of recordings, and their stage."""

from dataclasses import dataclass, field
from uuid import uuid4

import streamlit as st

from fusion_core.errors import InputError
from fusion_core.verdict.recordings import Recording
from fusion_core.verdict.result import Verdict
from fusion_core.verification import verify
from ui.views.verify.attempts import Stage
from ui.views.verify.voices import Upload, Voices


class Pair(Voices):
    """An enrolment and a test, with other people's recordings if they are given.

    A test that arrives after a settled verdict starts another call, since it may be another person's.
    """

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._calls: dict[str, int] = {}
        self._is_settled = False
        self._verdicts: dict[str | None, tuple[Verdict | None, dict[str, str]]] = {}

    @property
    def call(self) -> int:
        return max((self._calls.get(each.id, 1) for each in self.of("test") if each.recording), default=1)

    def earlier_calls(self) -> list[Upload]:
        with self._lock:
            return [each for each in self.of("test") if each.recording and self._calls[each.id] < self.call]

    def recordings(self, role: str) -> list[Recording]:
        with self._lock:
            earlier = [upload.recording for upload in self.earlier_calls()]
            return [recording for recording in super().recordings(role) if recording not in earlier]

    def join_calls(self, call: int) -> None:
        """Judge this call with the one before it."""
        with self._lock:
            before = max((self._calls[upload.id] for upload in self.earlier_calls()), default=call)
            for upload in self.of("test"):
                if self._calls.get(upload.id) == call:
                    self._calls[upload.id] = before
                    self._changed(upload)

    def verdict(self, handset: str | None) -> tuple[Verdict | None, dict[str, str]]:
        """The verdict if both boxes are ready, and by role any fault that only judging them could find.

        It is worked out once for each change, so that moving the prior decodes and scores nothing.
        """
        with self._lock:
            if not (self.is_ready("enrolment") and self.is_ready("test")):
                return None, {}
            if handset not in self._verdicts:
                self._verdicts[handset] = self._judged(handset, self.recordings("other"))
            verdict, _ = self._verdicts[handset]
            if verdict:
                is_stopped = bool(verdict.replayed or verdict.second_voice)
                self._is_settled = verdict.decision != "unsure" or is_stopped
            return self._verdicts[handset]

    def _judged(self, handset: str | None, others: list[Recording]) -> tuple[Verdict | None, dict[str, str]]:
        try:
            return verify(self._enrolled(), self.recordings("test"), others=others, handset=handset), {}
        except InputError as error:
            if not others:
                return None, {"test": str(error)}
            verdict, faults = self._judged(handset, [])
            return verdict, faults or {"other": f"{error} Until then the verdict leaves them all out."}

    def _changed(self, upload: Upload) -> None:
        super()._changed(upload)
        self._verdicts.clear()
        if upload.role == "test":
            self._calls.setdefault(upload.id, self.call + self._is_settled)
            self._is_settled = False


@dataclass(frozen=True)
class Session:
    """Their names are new each time, so that after forgetting no widget holds anything from before."""

    pair: Pair = field(default_factory=lambda: Pair(uuid4().hex))
    stage: Stage = field(default_factory=lambda: Stage(uuid4().hex))


def session() -> Session:
    """This viewer's recordings, which outlast a change of page."""
    return st.session_state.setdefault("voices", Session())


def forget_voices() -> None:
    st.session_state["voices"] = Session()
