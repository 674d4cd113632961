"""A deck as a page of the app."""

from typing import Any

import streamlit as st

from ui import navigation
from ui.deck.numbers import written
from ui.deck.screen import STYLE, outline, screen
from ui.deck.state import read_typed, view_of
from ui.deck.step import Deck, Door
from ui.live.component import mount
from ui.widgets import settings


def show(deck: Deck) -> None:
    """The step that the link names. The browser sends back the whole link, so that no change can be lost."""
    ticket = settings.widget_key("deck.ticket")

    def on_change(event: dict[str, Any]) -> None:
        # A run that was cut short can get here after its successor has.
        if event["ticket"] >= st.session_state.get(ticket, 0):
            settings.replace(event["link"])
            st.session_state.chosen_door = event.get("door")
            st.session_state[ticket] = event["ticket"]

    name = settings.text(deck.key) or ""
    name = name if name in deck.named else next(iter(deck.named))
    step = deck.named[name]
    link, problems = read_typed(step, settings.current())
    if link != settings.current():
        settings.replace(link)
    view = view_of(step, link)
    scene = step.scene(view)
    chosen = st.session_state.pop("chosen_door", None)
    for door in scene.actions:
        if isinstance(door, Door) and door.label == chosen:
            # Switching, and not following the address, keeps the viewer's uploads.
            query = {key: settings.encode(value) for key, value in door.settings.items()}
            st.switch_page(navigation.script(door.page), query_params=query)
    for control in step.controls():
        if control.shown == "never" and control.key in problems:
            problems[""] = f"“{control.label}” could not be read, and stands at {written(view[control.key])}."
    for style in filter(None, (STYLE, deck.style)):
        st.html(style)
    state = {"link": settings.current(), "problems": problems, "ticket": st.session_state.get(ticket, 0)}
    mount("deck", deck.name, screen(deck, name, view, scene) | outline(deck) | state, on_change)
