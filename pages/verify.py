"""Enrol a voice, test another recording against it, and see P1's fusion at work on the frames."""

import streamlit as st

from fusion_core.audio.handsets import HANDSETS
from ui import navigation
from ui.views.verify.examples import example_recordings, example_verdict
from ui.views.verify.recorder import player, recorders
from ui.views.verify.session import viewer_voices
from ui.views.verify.working import show_verdict
from ui.widgets import controls

navigation.guard()

CASES = {"same": "Same voice", "different": "Different voice", "yours": "Your own"}

st.title("Verify a voice")
side, main = st.columns([1, 2.9], gap="medium")
top = main.container()

with side:
    case = controls.choice("Who is calling", CASES, key="case")
    listening = st.container(gap="xxsmall")
    handset = None
    if controls.switch("Phone line", key="phone", help="Send the test through a simulated handset and GSM"):
        kinds = {name: f"{name}: {each.kind}" for name, each in HANDSETS.items()}
        handset = controls.choice("Simulated handset", kinds, key="handset", default="el1", style="menu")

if case == "yours":
    voices = viewer_voices()
    with main.container(border=True):
        recorders()
    with listening:
        player("The client enrols", voices.recordings("enrolment"), key="client")
        player("The caller", voices.recordings("test"), handset, key="caller")
    if missing := [f"the {role}" for role in ("enrolment", "test") if not voices.recordings(role)]:
        top.info(f"Upload or record {' and '.join(missing)}, and the verdict appears here.")
    else:
        show_verdict(voices.verdict(handset), side=side, top=top, main=main)
else:
    with listening:
        player("The client enrols (synthetic voice)", example_recordings("enrolment"), key="client")
        player("The caller (synthetic voice)", example_recordings(case), handset, key="caller")
    show_verdict(example_verdict(case, handset), side=side, top=top, main=main)
