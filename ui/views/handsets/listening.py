"""The example clip through each handset."""

from functools import lru_cache

import numpy as np
import streamlit as st

from fusion_core.audio.decoding import read_recording
from fusion_core.audio.handsets import HANDSETS, phone_line
from fusion_core.audio.samples import wav_bytes
from fusion_core.examples import SAME_VOICE


def players(handset: str) -> None:
    each = HANDSETS[handset]
    traits = [each.kind, "saturating" if each.drive else "no saturation"]
    if np.isfinite(each.signal_to_noise_db):
        traits.append(f"hiss {each.signal_to_noise_db:g} dB under the speech")
    st.markdown(f"**Through {handset} and GSM** ({', '.join(traits)})")
    st.audio(_clip(handset), format="audio/wav")
    st.markdown("**As recorded** (a synthetic voice)")
    st.audio(_clip(None), format="audio/wav")


@lru_cache(maxsize=len(HANDSETS) + 1)
def _clip(handset: str | None) -> bytes:
    samples = read_recording(SAME_VOICE[0].path)
    return wav_bytes(phone_line(samples, handset) if handset else samples)
