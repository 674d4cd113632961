"""The list of pages, and what happens around each run of one."""

import time
from contextvars import ContextVar
from functools import cache

import streamlit as st

from fusion_core.commands.app import keep_private
from fusion_core.errors import InputError
from fusion_core.shipped import APP_FOLDER
from fusion_core.threads import use_one_thread
from ui.departures import forget_on_leaving
from ui.live import component, later
from ui.text import plain
from ui.widgets import settings

_SECTIONS = {
    "": {
        "home": ("Fusion Lab", "graphic_eq"),
        "tour": ("Tour", "play_circle"),
        "lesson": ("Lesson", "school"),
        "your_scores": ("Your scores", "upload_file"),
    },
    "Sorted fusion": {
        "dispersion": ("Why sorting widens the gap", "swap_vert"),
        "verify": ("Verify a voice", "mic"),
        "handsets": ("Ten handsets", "call"),
    },
    "Adapted fusion": {
        "relevance": ("The relevance factor", "tune"),
        "subsystems": ("Seven systems", "stacks"),
    },
}
_STYLE = APP_FOLDER / "ui" / "style.css"
_keep_private_once = cache(keep_private)
_running = ContextVar("running", default=False)


def run() -> None:
    """Show the menu and run the chosen page."""
    start = time.perf_counter()
    # `streamlit run app.py` does not pass through the command, which does the first two as well.
    use_one_thread()
    _keep_private_once()
    forget_on_leaving()
    st.set_page_config(layout="wide", page_icon=APP_FOLDER / "ui" / "icon.svg")
    menu = {
        section: [_page(name, title, icon) for name, (title, icon) in pages.items()]
        for section, pages in _SECTIONS.items()
    }
    # Streamlit serves its default page at the root only, so /home needs an entry of its own.
    menu[""].append(st.Page(script("home"), title="Fusion Lab", visibility="hidden"))
    page = st.navigation(menu, position="top")
    st.html(_STYLE)
    settings.read_link(page.url_path)
    later.forget()
    token = _running.set(True)
    try:
        page.run()
    except InputError as error:
        st.error(plain(str(error)))
    finally:
        _running.reset(token)
    settings.write_link()
    component.acknowledge(time.perf_counter() - start)
    later.catch_up()


def guard() -> None:
    """The first line of every page.

    On a cold server Streamlit runs a linked file in `pages/` without `app.py`. This sends it through `run`.
    """
    if not _running.get():
        run()
        st.stop()


def script(page: str) -> str:
    """The file to give `st.page_link` and `st.switch_page` for a page's name."""
    return str(APP_FOLDER / "pages" / f"{page}.py")


def door(page: str, label: str, **values: object) -> None:
    """A link to a page, which opens with these settings."""
    query = {key: settings.encode(value) for key, value in values.items()}
    st.page_link(script(page), label=label, icon=":material/arrow_forward:", query_params=query)


def _page(name: str, title: str, icon: str) -> st.Page:
    path = "root" if name == "home" else name
    return st.Page(
        script(name), title=title, icon=f":material/{icon}:", url_path=path, default=name == "home"
    )
