"""Work that waits until the viewer has their answer."""

from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from threading import Lock

import streamlit as st

from fusion_core.errors import InputError
from ui.widgets import settings

Work = Callable[[], object]
_refinement: ContextVar[Work | None] = ContextVar("refinement", default=None)
_preparation: ContextVar[Work | None] = ContextVar("preparation", default=None)
# What one viewer prepares serves them all.
_preparing = Lock()


def refine(work: Work) -> None:
    """Once this run's page has been sent, fill a cache and run the page again."""
    _refinement.set(work)


def ahead(work: Work) -> None:
    """Once it has been sent, fill the shared caches that the next click is likely to need."""
    _preparation.set(work)


def forget() -> None:
    """Start a run with nothing waiting: the last one may have been cut short."""
    _refinement.set(None)
    _preparation.set(None)


def catch_up() -> None:
    """Do what is waiting. An error shows when a page asks for that result."""
    if work := _refinement.get():
        with suppress(InputError):
            work()
        st.rerun()
    if (work := _preparation.get()) and not settings.dragging() and _preparing.acquire(blocking=False):
        try:
            with suppress(InputError):
                work()
        finally:
            _preparing.release()
