"""A 20-minute lesson, from a threshold to adapted fusion. Each step asks before it shows."""

import streamlit as st

from ui import navigation
from ui.views.lesson import alike, balance, blend, errors, order, seven, sorting, step, threshold
from ui.widgets import settings, stepper

navigation.guard()

STEPS = [module.STEP for module in (threshold, order, balance, sorting, errors, seven, blend, alike)]

number = stepper.position("step", len(STEPS))
title, buttons = st.columns([2.4, 1], vertical_alignment="center")
title.title(STEPS[number - 1].title)
with buttons:
    stepper.back_and_next(number, len(STEPS), go=lambda to: settings.replace({"step": to}))
step.show(STEPS[number - 1])
