"""The app, with the sample deck in the lesson's place."""

import streamlit as st

from tests.deck.sample import DECK
from ui import navigation
from ui.deck.page import show
from ui.live import component
from ui.widgets import settings


def sample():
    st.html(navigation.APP_FOLDER / "ui" / "style.css")
    settings.read_link("")
    show(DECK)
    settings.write_link()
    component.acknowledge(0)


st.set_page_config(layout="wide")
st.navigation([st.Page(sample)], position="hidden").run()
