"""Controls other than sliders. Each keeps its value in the page's settings, and so in its link."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import streamlit as st

from ui.live.component import mount
from ui.text import plain
from ui.widgets import settings


def choice(
    label: str,
    options: Mapping[str, str] | Sequence[str],
    *,
    key: str,
    default: str | None = None,
    style: Literal["buttons", "menu"] = "buttons",
    keeps_default: bool = False,
) -> str:
    """One of several options, given as names or as {name in the link: label}. The default is the first.

    The link leaves out a choice of the default, unless `keeps_default`.
    """
    labels = _labels(options)
    default = next(iter(labels)) if default is None else default
    stored = settings.text(key)
    value = stored if stored is not None and stored in labels else default
    bound = _bound(key, value, None if keeps_default else default)
    if style == "menu":
        st.selectbox(label, list(labels), format_func=labels.__getitem__, **bound)
    else:
        st.segmented_control(
            label,
            list(labels),
            format_func=lambda name: plain(labels[name]),
            required=True,
            wrap=True,
            **bound,
        )
    return value


def ticks(
    label: str, options: Mapping[str, str] | Sequence[str], *, key: str, default: Sequence[str] | None = None
) -> list[str]:
    """Any of several options, in the options' order. The default is all, and the result may be empty."""
    labels = _labels(options)
    default = list(labels if default is None else default)
    stored = settings.current().get(key, [])
    value = [] if stored == [settings.NOTHING] else [name for name in labels if name in stored] or default
    st.pills(
        label,
        list(labels),
        selection_mode="multi",
        wrap=True,
        format_func=lambda name: plain(labels[name]),
        **_bound(key, value, default),
    )
    return value


def switch(label: str, *, key: str, default: bool = False, help: str | None = None) -> bool:
    value = {"0": False, "1": True}.get(settings.text(key) or "", default)
    st.toggle(label, help=help, **_bound(key, value, default))
    return value


def number(
    label: str, *, key: str, default: float, low: float, high: float, step: float = 1.0, format: str = "%g"
) -> float:
    """A typed number."""
    value = float(settings.number(key, default=default, low=low, high=high))
    st.number_input(
        label, float(low), float(high), step=float(step), format=format, **_bound(key, value, default)
    )
    return value


def presets(choices: Mapping[str, Mapping[str, object]], *, keep: Sequence[str] = ()) -> None:
    """A row of prepared states, then Reset and Copy link.

    Each sets its own values and restores the rest, except the settings named in `keep`, which Reset
    leaves too. For a preset that changes one thing only, pass `{**settings.current(), key: value}`.
    """
    kept = {key: value for key, value in settings.current().items() if key in keep}
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="presets"):
        for label, values in {**choices, "Reset": {}}.items():
            st.button(
                label,
                key=settings.widget_key(f"preset.{label}"),
                on_click=settings.replace,
                args=({**kept, **values},),
            )
        with st.container(width=92):
            mount("link", "page", {})


def folded(label: str, contents: Callable[[], None], *, key: str, is_open: bool = False) -> None:
    """A fold, such as "Show the maths", whose contents cost nothing until it is opened.

    Controls belong in a plain `st.expander`, since their values are needed either way. `is_open` is how the
    viewer first finds it.
    """
    name = settings.widget_key(f"fold.{key}")
    if is_open:
        st.session_state.setdefault(name, True)
    fold = st.expander(label, key=name, on_change="rerun")
    if fold.open:
        with fold:
            contents()


def _labels(options: Mapping[str, str] | Sequence[str]) -> dict[str, str]:
    return dict(options) if isinstance(options, Mapping) else {name: name for name in options}


def _bound(key: str, value: object, default: object) -> dict[str, Any]:
    """Arguments that make one of Streamlit's widgets show a setting, and store its changes."""
    name = settings.widget_key(key)

    def on_change() -> None:
        chosen = st.session_state[name]
        settings.update({key: None if chosen == default else chosen})

    if st.session_state.get(name) != value or name not in st.session_state:
        st.session_state[name] = value
    return {"key": name, "on_change": on_change}
