"""Each page's settings, kept for the viewer and mirrored in the URL so that a link restores the picture.

Settings are stored as the URL's text. Each control parses its own, and falls back to its default.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import streamlit as st

# An empty list in a link. A bare "key=" is more likely a link that was cut short.
NOTHING = "(none)"
# The key, in the link of every page, of what a viewer had that a reload loses.
_MARKS = "had"


@dataclass
class _Store:
    pages: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    page: str | None = None
    link: dict[str, list[str]] | None = None
    marks: set[str] = field(default_factory=set)
    changed: bool = False
    dragging: bool = False
    tickets: dict[str, int] = field(default_factory=dict)


def store() -> _Store:
    return st.session_state.setdefault("settings", _Store())


def current() -> dict[str, list[str]]:
    """The settings of this page that differ from their defaults."""
    return store().pages.setdefault(store().page or "", {})


def widget_key(key: str) -> str:
    """A key that no other page's widget has."""
    return f"{store().page}.{key}"


def encode(value: object) -> list[str]:
    """A setting as URL text."""
    if isinstance(value, list | tuple):
        return [text for item in value for text in encode(item)] or [NOTHING]
    if isinstance(value, float):
        return [str(float(value) + 0.0).removesuffix(".0")]
    return [str(int(value) if isinstance(value, bool) else value)]


def text(key: str) -> str | None:
    return current().get(key, [None])[-1]


def number(key: str, *, default: float, low: float, high: float) -> float:
    """A numeric setting, or the default if it is missing, mangled or out of range."""
    try:
        value = float(text(key) or math.nan)
    except ValueError:
        return default
    return value if low <= value <= high else default


def update(values: Mapping[str, object]) -> None:
    """Change some settings, from a callback or before their controls are drawn. None restores a default."""
    for key, value in values.items():
        if value is None:
            current().pop(key, None)
        else:
            current()[key] = encode(value)
    store().changed = True
    store().dragging = False


def replace(values: Mapping[str, object]) -> None:
    """Set these settings, and restore all the others to their defaults."""
    current().clear()
    update(values)


def forget_everywhere(key: str) -> None:
    """Restore one setting's default on every page."""
    for page in store().pages.values():
        page.pop(key, None)


def mark(name: str, is_so: bool) -> None:
    """Note something about the viewer in the link of every page, where it outlasts a reload."""
    (store().marks.add if is_so else store().marks.discard)(name)


def is_marked(name: str) -> bool:
    return name in store().marks


def dragging() -> bool:
    """Whether this run is one frame of a drag. Slow extras can wait for the release."""
    return store().dragging


def read_link(page: str) -> None:
    """Take the settings from the URL when the viewer has followed a link, or gone back."""
    state = store()
    link = {key: st.query_params.get_all(key) for key in st.query_params}
    values = {key: value for key, value in link.items() if key != _MARKS}
    if state.page is None:
        state.marks = set(link.get(_MARKS, ()))
    # The menu's links carry no settings: the viewer finds the page as they left it.
    followed = bool(values) if page != state.page else link != state.link and not state.changed
    if followed:
        state.pages[page] = values
    if page != state.page:
        state.dragging = False
    # A quick second change brings the address from before the first. What the browser has now is unknown.
    is_stale = page == state.page and state.changed and link != state.link
    state.page, state.link = page, None if is_stale else link


def write_link() -> None:
    """Put the settings in the URL. Each write is an entry in the browser's history, so a drag writes once."""
    state = store()
    if state.dragging:
        return
    link = current() | ({_MARKS: sorted(state.marks)} if state.marks else {})
    if link != state.link:
        state.link = link
        st.query_params.from_dict(link)
    state.changed = False
