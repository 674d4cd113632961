"""Forgetting the viewers who have left.

Streamlit keeps a closed tab's state, recordings included, until something next touches its cache of them.
Here a timer does it, so that no other visitor is needed.
"""

import gc
import time

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

# Of Streamlit's time to reconnect: past that, it no longer finds the session to close.
_GRACE_SHARE = 0.9
_LOOKS_IN_GRACE = 30


def forget_on_leaving() -> None:
    """Have all that this viewer holds dropped, within `server.disconnectedSessionTTL` of their leaving."""
    context = get_script_run_ctx()
    if context is None or "is_watched" in st.session_state or st.get_option("global.appTest"):
        return
    st.session_state.is_watched = True
    runtime, session = Runtime.instance(), context.session_id
    grace = _GRACE_SHARE * st.get_option("server.disconnectedSessionTTL")
    pause = grace / _LOOKS_IN_GRACE
    loop = runtime._get_async_objs().eventloop

    def look(last_seen: float) -> None:
        now = time.monotonic()
        if runtime.is_active_session(session):
            last_seen = now
        if now - last_seen < grace:
            loop.call_later(pause, look, last_seen)
        else:
            runtime.close_session(session)
            loop.call_later(pause, release)

    def release() -> None:
        gc.collect()
        # Downloads outlast their session by one such sweep.
        runtime.media_file_mgr.remove_orphaned_files()

    loop.call_soon_threadsafe(look, time.monotonic())
