"""Taking recordings from files and the microphone, and playing them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import streamlit as st

from fusion_core.audio.handsets import phone_line
from fusion_core.audio.samples import RATE, seconds, wav_bytes
from fusion_core.verdict.recordings import Recording
from ui.text import plain
from ui.views.verify.session import ROLES, Upload, Voices, forget_voices, viewer_voices

_HINTS = {
    "enrolment": "The client's voice. Six sentences are ample.",
    "test": "One caller. Two new sentences, or one recording, which is cut in two.",
    "other": "Optional. A sentence each from a few others, on the test's microphone.",
}
PLAYED_SECONDS = 60


def recorders() -> None:
    """A column for each of the enrolment, the test and other people."""
    voices = viewer_voices()
    st.html(Path(__file__).with_suffix(".css"))
    for role, column in zip(ROLES, st.columns(len(ROLES)), strict=True):
        with column:
            _inputs(voices, role)
            with st.container(gap="xsmall"):
                _contents(voices, role)
    caption, button = st.columns([3.4, 1], vertical_alignment="center")
    caption.caption(
        "Recordings stay in this server's memory, for you alone, and are never saved. "
        "Browsers offer the microphone only on localhost or HTTPS."
    )
    button.button(
        "Forget my recordings",
        key=f"voice_remove.all.{voices.removals}",
        on_click=forget_voices,
        disabled=not voices.uploads,
        width="stretch",
    )


def _inputs(voices: Voices, role: str) -> None:
    """A drop zone and a microphone. A new key would drop what is on its way, so only forgetting gives one."""
    files_key, microphone_key = (
        f"voice_{kind}.{role}.{voices.generation}" for kind in ("files", "microphone")
    )
    st.file_uploader(f"**{ROLES[role]}.** {_HINTS[role]}", accept_multiple_files=True, key=files_key)
    st.audio_input(f"{ROLES[role]} by microphone", key=microphone_key, label_visibility="collapsed")
    voices.take(role, st.session_state[files_key] or ())
    voices.take(role, [st.session_state[microphone_key]], is_spoken=True)


def _contents(voices: Voices, role: str) -> None:
    earlier = voices.earlier_calls() if role == "test" else []
    for upload in voices.of(role):
        if upload not in earlier:
            _upload(voices, upload)
    if earlier:
        st.caption("Earlier calls, left out of this verdict:")
        for upload in earlier:
            _upload(voices, upload)
        st.button("Same caller: judge together", on_click=voices.join_calls, args=(voices.call,))
    if role == "enrolment" and (question := voices.enrolment_question()):
        st.warning(plain(question))


def _upload(voices: Voices, upload: Upload) -> None:
    """A button that removes it, and any question or refusal."""
    length = f", {seconds(upload.recording.samples):.0f} s" if upload.recording else ""
    st.button(
        plain(upload.name + length),
        key=f"voice_remove.{upload.id}.{voices.removals}",
        icon=":material/close:",
        help="Remove this recording",
        on_click=voices.remove,
        args=(upload,),
    )
    if upload.problem:
        (st.warning if upload.channels and not upload.channel else st.error)(plain(upload.problem))
    if upload.channels:
        key = f"voice_channel.{upload.id}"
        st.segmented_control(
            "Channel to hear",
            range(1, upload.channels + 1),
            default=upload.channel,
            required=True,
            wrap=True,
            key=key,
            on_change=lambda: voices.choose_channel(upload, st.session_state[key]),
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
