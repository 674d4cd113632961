"""The example clip through each handset, beside its frequency response."""

from functools import lru_cache

import numpy as np
import streamlit as st

from fusion_core.audio.decoding import read_recording
from fusion_core.audio.handsets import HANDSETS, phone_line
from fusion_core.audio.samples import wav_bytes
from fusion_core.examples import SAME_VOICE
from fusion_core.reporting.figures.base import FAINT, OURS, Look, axis, figure, line
from ui.live.chart import chart
from ui.text import SIMULATED

_HZ = np.geomspace(100, 4000, 120).round()


def response_chart(handset: str, *, height: int) -> None:
    """One handset's filter, over the others' as faint lines."""
    others = [
        line(_HZ, each.response_db(_HZ).round(2), Look(name, FAINT), width=1, opacity=0.55)
        for name, each in HANDSETS.items()
        if name != handset
    ]
    chosen = line(_HZ, HANDSETS[handset].response_db(_HZ).round(2), Look(handset, OURS), width=3)
    chart(
        figure(
            [*others, chosen],
            x=axis("Frequency, Hz", tuple(np.log10(_HZ[[0, -1]])), type="log")
            | {"tickvals": [100, 200, 500, 1000, 2000, 4000]},
            y=axis("Gain, dB", (-30, 15)),
            showlegend=False,
        ),
        key="response",
        title=f"Frequency response of {handset}",
        source=SIMULATED,
        height=height,
    )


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
