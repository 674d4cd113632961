"""Taking recordings from files and the microphone, and playing them."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from fusion_core.audio.handsets import phone_line
from fusion_core.audio.samples import RATE, seconds, wav_bytes
from fusion_core.verdict.recordings import Recording
from ui.text import plain
from ui.views.verify.session import ROLES, forget_voices, viewer_voices
from ui.widgets.files import taken

_HINTS = {
    "enrolment": "The client's voice. Six sentences are ample.",
    "test": "The caller. Two new sentences, or one recording, which is cut in two.",
    "other": "Optional. A sentence each from a few others, on the test's microphone.",
}
PLAYED_SECONDS = 60


def recorders() -> None:
    """A column for each of the enrolment, the test and other people."""
    for role, column in zip(ROLES, st.columns(len(ROLES)), strict=True):
        with column:
            _recorder(role)
    caption, button = st.columns([3.4, 1], vertical_alignment="center")
    caption.caption(
        "Recordings stay in this server's memory, for you alone, and are never saved. "
        "Browsers offer the microphone only on localhost or HTTPS."
    )
    is_empty = not any(viewer_voices().held.values())
    button.button("Forget my recordings", on_click=forget_voices, disabled=is_empty, width="stretch")


def _recorder(role: str) -> None:
    """A drop zone, a microphone, and the recordings held."""
    voices = viewer_voices()
    files_key, microphone_key = (f"voice_{kind}.{role}.{voices.version}" for kind in ("files", "microphone"))

    def take_files() -> None:
        voices.add(role, taken(st.session_state[files_key] or ()))

    def take_microphone() -> None:
        if recorded := st.session_state[microphone_key]:
            ((_, data),) = taken([recorded])
            voices.add(role, [(f"Recording {voices.version + 1}", data)])

    st.file_uploader(
        f"**{ROLES[role]}.** {_HINTS[role]}", accept_multiple_files=True, key=files_key, on_change=take_files
    )
    st.audio_input(
        f"{ROLES[role]} by microphone",
        key=microphone_key,
        on_change=take_microphone,
        label_visibility="collapsed",
    )
    for refusal in voices.refusals.get(role, ()):
        st.error(plain(refusal))
    with st.container(horizontal=True, gap="xsmall"):
        for place, recording in enumerate(voices.held[role]):
            st.button(
                plain(f"{recording.name}, {seconds(recording.samples):.0f} s"),
                key=f"voice_remove.{role}.{voices.version}.{place}",
                icon=":material/close:",
                help="Remove this recording",
                on_click=voices.remove,
                args=(role, place),
            )


def player(label: str, recordings: Sequence[Recording], handset: str | None = None, *, key: str) -> None:
    """The recordings one after another, as the verdict heard them."""
    if not recordings:
        return
    played, wanted = viewer_voices().played, (tuple(recordings), handset)
    if key not in played or played[key][0] != wanted:
        played[key] = wanted, _sound(recordings, handset)
    is_cut = sum(seconds(recording.samples) for recording in recordings) > PLAYED_SECONDS
    st.caption(label + (f", first {PLAYED_SECONDS} s" if is_cut else ""))
    st.audio(played[key][1], format="audio/wav")


def _sound(recordings: Sequence[Recording], handset: str | None) -> bytes:
    room, parts = PLAYED_SECONDS * RATE, []
    for recording in recordings:
        part = recording.samples[:room]
        parts.append(phone_line(part, handset) if handset else part)
        room -= len(part)
        if not room:
            break
    return wav_bytes(np.concatenate(parts))
