"""The record button and its meter. Streamlit's own cannot switch off the browser's processing."""

import json
from contextlib import suppress
from pathlib import Path

import msgspec
import streamlit as st

from ui.views.verify.take import BITS_PER_SECOND, MAX_SECONDS, Piece
from ui.views.verify.voices import Voices

UNPROCESSED = {"echoCancellation": False, "noiseSuppression": False, "autoGainControl": False}
LEVELS = {
    "good": "Good level",
    "quiet": "Too quiet: come closer, or speak up",
    "clipped": "Clipped: move back, or turn the microphone down",
}
# The seconds of speech in about six sentences, and in two.
AMPLE_SECONDS = {"enrolment": 12, "test": 4, "other": 2}
_mount = st.components.v2.component(
    "microphone", js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8"), isolate_styles=False
)


@st.fragment
def microphone(voices: Voices, role: str, label: str, *, heard: float = 0) -> None:
    """Record into one box, with the meter starting from `heard` seconds. Only this reruns for each piece."""
    key = f"voice_microphone.{role}.{voices.name}"
    before = voices.takes.get(role)
    was_over = before is not None and before.is_over
    # The piece is read here, since the callback of a run that is cut short would be lost.
    with suppress(msgspec.ValidationError):
        voices.hear(role, msgspec.convert(st.session_state.get(key, {}).get("piece"), Piece))
    take = voices.takes.get(role)
    if take and take.is_over and not (take is before and was_over):
        st.rerun()
    reading = take.reading if take and not take.is_over else None
    heard += reading.speech_seconds if reading else 0
    ample = AMPLE_SECONDS[role]
    content = {
        "label": label,
        "audio": UNPROCESSED,
        "bitsPerSecond": BITS_PER_SECOND,
        "maxSeconds": MAX_SECONDS,
        "answer": take and {"take": take.id, "received": take.received, "isOver": take.is_over},
        "share": min(heard / ample, 1),
        "speech": f"{int(heard)} s of speech: enough"
        if heard >= ample
        else f"{int(heard)} of {ample} s of speech",
        "level": reading and {"name": reading.level_now, "words": LEVELS[reading.level_now]},
    }
    _mount(key=key, data={"json": json.dumps(content)}, on_piece_change=lambda: None)
