"""The parts of a box: taking recordings from files and the microphone, listing them, and playing them."""

from collections.abc import Sequence

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fusion_core.audio.handsets import HANDSETS, phone_line
from fusion_core.audio.samples import RATE, seconds, wav_bytes
from fusion_core.verdict.recordings import Recording
from ui.text import plain
from ui.views.verify.microphone import LEVELS, microphone
from ui.views.verify.session import forget_voices
from ui.views.verify.voices import Upload, Voices
from ui.widgets import controls

PLAYED_SECONDS = 60


def inputs(voices: Voices, role: str, label: str, *, heard: float = 0) -> None:
    """A microphone and a drop zone. A new key or place on the page would drop what is on its way."""
    key = f"voice_files.{role}.{voices.name}"
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"voice_inputs_{role}"):
        microphone(voices, role, label, heard=heard)
        st.file_uploader(f"Files: {label}", accept_multiple_files=True, key=key, label_visibility="collapsed")
    voices.take(role, st.session_state[key] or ())


def contents(voices: Voices, role: str, *, without: Sequence[Upload] = ()) -> DeltaGenerator:
    """What a box holds, and all that is known to be wrong with it. Gives the row of its recordings."""
    row = listing(voices, [upload for upload in voices.of(role) if upload not in without])
    if fault := voices.fault(role):
        st.error(plain(fault))
    if role == "enrolment" and (question := voices.enrolment_question()):
        st.warning(plain(question))
    return row


def listing(voices: Voices, uploads: Sequence[Upload]) -> DeltaGenerator:
    """A button that removes each upload, and then any question or refusal."""
    row = st.container(horizontal=True, vertical_alignment="center", gap="xxsmall")
    with row:
        for upload in uploads:
            length = f", {seconds(upload.recording.samples):.0f} s" if upload.recording else ""
            st.button(
                plain(upload.name + length),
                key=f"voice_remove.{upload.id}.{voices.removals}",
                icon=":material/close:",
                help="Remove this recording",
                on_click=voices.remove,
                args=(upload,),
            )
    for upload in uploads:
        complaint(upload)
        if upload.channels:
            _channel_choice(voices, upload)
    return row


def complaint(upload: Upload) -> None:
    if upload.problem:
        (st.warning if upload.channels and not upload.channel else st.error)(plain(upload.problem))
    elif upload.level and upload.level != "good":
        st.warning(f"{upload.name}. {LEVELS[upload.level]}.")


def _channel_choice(voices: Voices, upload: Upload) -> None:
    key = f"voice_channel.{upload.id}"
    st.segmented_control(
        f"Channel to hear in {plain(upload.name)}",
        range(1, upload.channels + 1),
        default=upload.channel,
        required=True,
        wrap=True,
        key=key,
        on_change=lambda: voices.choose_channel(upload, st.session_state[key]),
    )


def what_is_kept() -> None:
    """What becomes of a recording, and the button that forgets them all."""
    st.caption(
        "Recordings and voiceprints stay in this server's memory, for this tab alone, and are never saved. "
        f"They go within {st.get_option('server.disconnectedSessionTTL')} seconds of closing the tab, or at "
        "once with this button."
    )
    st.button("Forget everything", icon=":material/delete:", key="voice_forget", on_click=forget_voices)


def phone_choice() -> str | None:
    """The simulated handset that calls go through, if any."""
    if not controls.switch(
        "Phone line", key="phone", help="Send the call through a simulated handset and GSM"
    ):
        return None
    kinds = {name: f"{name}: {each.kind}" for name, each in HANDSETS.items()}
    return controls.choice("Simulated handset", kinds, key="handset", default="el1", style="menu")


def player(voices: Voices, recordings: Sequence[Recording], handset: str | None = None, *, key: str) -> None:
    """The recordings one after another, as the verdict heard them."""
    if not recordings:
        return
    played, wanted = voices.played, (tuple(recordings), handset)
    if key not in played or played[key][0] != wanted:
        played[key] = wanted, _sound(recordings, handset)
    st.audio(played[key][1], format="audio/wav")
    if sum(seconds(recording.samples) for recording in recordings) > PLAYED_SECONDS:
        st.caption(f"The player has the first {PLAYED_SECONDS} s.")


def _sound(recordings: Sequence[Recording], handset: str | None) -> bytes:
    room, parts = PLAYED_SECONDS * RATE, []
    for recording in recordings:
        part = recording.samples[:room]
        parts.append(phone_line(part, handset) if handset else part)
        room -= len(part)
        if not room:
            break
    return wav_bytes(np.concatenate(parts))
