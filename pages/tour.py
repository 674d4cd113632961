"""A five-minute tour for people who have never heard of an error rate."""

import streamlit as st

from fusion_core.shipped import APP_FOLDER
from ui import navigation
from ui.views.tour import findings
from ui.views.tour.screens import CALLERS, SCREENS
from ui.views.verify.examples import example_verdict
from ui.widgets import settings, stepper

navigation.guard()

st.html(APP_FOLDER / "ui" / "views" / "tour" / "tour.css")
number = stepper.position("screen", len(SCREENS))
heading, screen = list(SCREENS.items())[number - 1]
with st.container(key="tour"):
    title, buttons = st.columns([2.8, 1], vertical_alignment="center")
    title.title(heading)
    with buttons:
        stepper.back_and_next(
            number, len(SCREENS), go=lambda to: settings.update({"screen": to, "guess": None})
        )
    screen()

# While the audience listens to the first screen, the rest is made ready.
for case in CALLERS.values():
    example_verdict(case)
findings.persons()
