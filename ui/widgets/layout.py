"""The first screen of a page: a question, a sentence, one picture at a time, and the controls beside it."""

from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ui.widgets import controls, settings

# The setting that names the chosen tab.
VIEW = "view"
# The tallest chart that a screen of 768 pixels shows whole, with a caption under it.
HEIGHT = 420


@dataclass(frozen=True)
class FirstScreen:
    """The places to fill. On a phone, `picture` comes before `side`."""

    sentence: DeltaGenerator
    side: DeltaGenerator
    picture: DeltaGenerator


def first_screen(question: str) -> FirstScreen:
    st.title(question)
    sentence = st.container(key="two-lines")
    side, picture = st.container(key="first-screen").columns([1, 2.7], gap="medium")
    return FirstScreen(sentence, side, picture)


def tabs(labels: Mapping[str, str], *, implied: str | None = None) -> str:
    """Which picture to draw. A link that names none opens on the first, or on the `implied` one.

    A tab is implied by a setting that it shows best. A viewer who makes that setting stays where they are.
    """
    if implied and settings.text(VIEW) not in labels:
        settings.current()[VIEW] = [next(iter(labels)) if settings.store().changed else implied]
    with st.container(key="tabs"):
        return controls.choice("Picture", labels, key=VIEW, keeps_default=bool(implied))
