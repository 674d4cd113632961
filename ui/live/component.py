"""The bridge to `browser/`, whose modules draw what Python sends and pass back what the viewer does."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec
import streamlit as st
from streamlit.components.v1 import declare_component

from ui.widgets import settings

# Declaring a folder is Streamlit's one public way to serve files from it. Inline code would travel
# again with every element of every run.
FOLDERS = {
    "browser": Path(__file__).with_name("browser"),
    "plotly": Path(str(getattr(find_spec("plotly"), "origin", ""))).with_name("package_data"),
}
_LOADER = """
export default function (component) {
  const ready = import(new URL(`component/ui.live.component.browser/main.js`, location.href));
  ready.then((main) => main.render(component));
  return () => ready.then((main) => main.remove(component));
}
"""
_mount = st.components.v2.component("live", js=_LOADER, isolate_styles=False)


def mount(
    kind: str, key: str, content: dict[str, Any], on_event: Callable[[Any], None] | None = None
) -> None:
    """Show `content` with the browser module `kind`. `on_event` gets what that module sends back."""
    if "live_folders" not in st.session_state:
        for name, folder in FOLDERS.items():
            declare_component(name, path=folder)
        st.session_state.live_folders = True
    name = settings.widget_key(f"{kind}.{key}")
    # Given anything but a dictionary of text, Streamlit would import pandas to ask whether it is a table.
    data = {"json": to_json({"kind": kind, "name": key, **content}).decode()}
    if on_event is None:
        _mount(key=name, data=data)
    else:
        _mount(key=name, data=data, on_event_change=lambda: on_event(st.session_state[name]["event"]))


def acknowledge(seconds: float) -> None:
    """Tell the sliders that this run's charts have been sent, and how long it took, which sets their pace."""
    ticket = max(settings.store().tickets.values(), default=0)
    mount("acknowledge", "run", {"ticket": ticket, "milliseconds": 1000 * seconds})


def to_json(content: object) -> bytes:
    """JSON, with arrays as lists and NaN as null, which a chart draws as a gap."""
    return msgspec.json.encode(content, enc_hook=_built_in)


def _built_in(value: Any) -> object:
    return str(value) if isinstance(value, str) else value.tolist()
