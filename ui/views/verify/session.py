"""One viewer's recordings, and what was made of them. All of it lives in memory, for that viewer alone."""

from dataclasses import dataclass, field

import streamlit as st

from fusion_core.errors import InputError
from fusion_core.verdict.recordings import Recording, gather, load_recording
from fusion_core.verdict.result import Verdict
from fusion_core.verification import Voiceprint, enrol, verify

ROLES = {"enrolment": "Enrolment", "test": "Test", "other": "Other people"}


@dataclass
class Voices:
    """`refusals` says, by role, why the last files were not taken. `played` keeps each player's sound.

    `version` rises with every change, so that widgets keyed by it start afresh.
    """

    held: dict[str, list[Recording]] = field(default_factory=lambda: {role: [] for role in ROLES})
    refusals: dict[str, list[str]] = field(default_factory=dict)
    played: dict[str, tuple[object, bytes]] = field(default_factory=dict)
    version: int = 0
    _voiceprint: Voiceprint | None = None
    _verdicts: dict[str | None, Verdict] = field(default_factory=dict)

    def add(self, role: str, files: list[tuple[str, bytes]]) -> None:
        """Decode named files. One that is refused takes none of the others with it."""
        self.refusals = {role: []}
        for name, data in files:
            try:
                self.held[role] = gather([*self.held[role], load_recording(data, name=name)], role)
            except InputError as error:
                self.refusals[role].append(str(error))
        self._changed(role)

    def remove(self, role: str, place: int) -> None:
        del self.held[role][place : place + 1]
        self.refusals = {}
        self._changed(role)

    def verdict(self, handset: str | None) -> Verdict:
        """Worked out once for each change, so that moving the prior decodes and scores nothing."""
        if handset not in self._verdicts:
            with st.spinner("Listening"):
                self._voiceprint = self._voiceprint or enrol(self.held["enrolment"])
                self._verdicts[handset] = verify(
                    self._voiceprint, self.held["test"], others=self.held["other"], handset=handset
                )
        return self._verdicts[handset]

    def _changed(self, role: str) -> None:
        self.version += 1
        self._verdicts.clear()
        self.played.clear()
        if role == "enrolment":
            self._voiceprint = None


def viewer_voices() -> Voices:
    """This viewer's recordings, which outlast a change of page."""
    return st.session_state.setdefault("voices", Voices())


def forget_voices() -> None:
    st.session_state["voices"] = Voices(version=viewer_voices().version + 1)
