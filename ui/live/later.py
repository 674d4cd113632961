"""Work that waits until the viewer has their answer."""

from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar

import streamlit as st

from fusion_core.errors import InputError

_waiting: ContextVar[tuple[tuple[Callable[[], object], bool], ...]] = ContextVar("waiting", default=())


def later(work: Callable[[], object], *, redraw: bool = False) -> None:
    """Fill a cache once this run's page has been sent. With `redraw`, the page then runs again."""
    _waiting.set((*_waiting.get(), (work, redraw)))


def forget() -> None:
    """Start a run with nothing waiting: the last one may have been cut short."""
    _waiting.set(())


def catch_up() -> None:
    """Do what is waiting. An error shows when a page asks for that result."""
    for work, redraw in sorted(_waiting.get(), key=lambda each: not each[1]):
        with suppress(InputError):
            work()
        if redraw:
            st.rerun()
