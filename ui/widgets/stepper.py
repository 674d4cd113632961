"""Back and Next, for the lesson and the tour. The arrow keys and a presenter's clicker press them too."""

from collections.abc import Callable

import streamlit as st

from ui.live.component import mount
from ui.widgets import settings

_KEYS = {"ArrowLeft": "back", "PageUp": "back", "ArrowRight": "next", "PageDown": "next"}


def position(key: str, count: int) -> int:
    """The step that the link names, counted from 1."""
    return int(settings.number(key, default=1, low=1, high=count))


def back_and_next(number: int, count: int, *, go: Callable[[int], None]) -> None:
    with st.container(
        horizontal=True, horizontal_alignment="right", vertical_alignment="center", gap="small"
    ):
        st.button("Back", key="back", type="tertiary", disabled=number == 1, on_click=go, args=(number - 1,))
        st.markdown(f"{number} of {count}", width="content")
        if number < count:
            st.button("Next", key="next", type="primary", width=110, on_click=go, args=(number + 1,))
        else:
            st.button("Start again", key="again", on_click=go, args=(1,))
        mount("keys", "stepper", {"buttons": _KEYS})
