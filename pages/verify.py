"""Enrol a voice and test another recording against it: on an example, your own pair, or a volunteer."""

import streamlit as st

from fusion_core.shipped import APP_FOLDER
from ui import navigation
from ui.views.verify.pair import show_example, show_own
from ui.views.verify.stage import show_stage
from ui.widgets import controls

navigation.guard()

CASES = {"same": "Same voice", "different": "Different voice", "yours": "Your own", "stage": "On stage"}

st.html(APP_FOLDER / "ui" / "views" / "verify" / "verify.css")
with st.container(horizontal=True, vertical_alignment="center", key="verify_heading"):
    st.title("Is it the same voice?")
    case = controls.choice("Who is calling", CASES, key="case")

if case == "stage":
    show_stage()
elif case == "yours":
    show_own()
else:
    show_example(case)
