"""The drop zone for score files, for any page that can use them."""

import streamlit as st

from ui.scores.uploads import viewer_uploads
from ui.text import plain
from ui.widgets.files import taken

_LABELS = {
    "trials": "Your score files, and their key if they have one",
    "development": "Development scores: other users, to train the fusion",
    "enrolment": "Enrolment scores: what each user's enrolment alone gives",
}


def score_uploader() -> None:
    """A drop zone, the files held, and why they cannot be read if they cannot."""
    drop_zone("trials")
    held_files()
    if problem := viewer_uploads().outcome().problem:
        st.error(plain(problem))


def drop_zone(group: str) -> None:
    """Files dropped here move to the viewer's uploads, because a widget forgets them on a change of page."""
    round_key = f"score_drop_round.{group}"
    key = f"score_drop.{group}.{st.session_state.setdefault(round_key, 0)}"

    def take() -> None:
        for name, data in taken(st.session_state[key] or ()):
            viewer_uploads().add(name, group, data)
        st.session_state[round_key] += 1

    st.file_uploader(_LABELS[group], accept_multiple_files=True, key=key, on_change=take)


def held_files() -> None:
    """A button for each file, which removes it."""
    uploads = viewer_uploads()
    if uploads.refusal:
        st.error(plain(uploads.refusal))
    if not uploads.files:
        return
    with st.container(horizontal=True, gap="xsmall"):
        for place, upload in enumerate(uploads.files.values()):
            st.button(
                plain(upload.name),
                key=f"score_remove.{uploads.version}.{place}",
                icon=":material/close:",
                help="Remove this file",
                on_click=uploads.remove,
                args=(upload.name,),
            )
