"""The example clip through each handset, and what undoing the handset gives."""

from functools import lru_cache

import numpy as np
import streamlit as st

from fusion_core.audio.decoding import read_recording
from fusion_core.audio.handsets import HANDSETS, phone_line
from fusion_core.audio.samples import wav_bytes
from fusion_core.evaluation.analyses.sorted_run import AVERAGE, SortedRun
from fusion_core.examples import SAME_VOICE
from ui.figures.sorting.handsets import response_picture, transformation_picture
from ui.live.chart import chart
from ui.text import plain
from ui.widgets import controls

_WORST = "cb3"


def section(run: SortedRun, column: str, measure: str) -> None:
    default = _WORST if column == AVERAGE else column
    heard = controls.choice("Listen through", list(HANDSETS), key="listen", default=default)
    sound, response, undoing = st.columns([1, 1.2, 1.7], gap="medium")
    with sound:
        _players(heard)
    with response:
        chart(response_picture(heard), key="response", height=270)
    with undoing:
        chart(transformation_picture(run, measure), key="transformation", height=270)
    st.caption(
        "The handsets are simulations that borrow Table 1's names and kinds; the GSM 06.10 codec is real. "
        "Before scoring, a model of each handset guesses which one a call came through, and that handset's "
        f"scale and shift are applied to the features. The bars are for {plain(run.corpus)}, at the priors "
        "from enrolment."
    )


def prepare() -> None:
    """The first clip waits for the decoder and the filters to load."""
    for handset in (None, _WORST):
        _clip(handset)


def _players(handset: str) -> None:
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
