"""The drop zone for score files, for any page that can use them."""

import streamlit as st

from fusion_core.scores.reading.description import ReadingError
from ui import navigation
from ui.scores.source import UPLOAD
from ui.scores.uploads import viewer_uploads
from ui.text import plain
from ui.widgets.files import taken

_LABELS = {
    "trials": "Your score files, and their key if they have one",
    "development": "Development scores to train on (optional)",
    "enrolment": "Enrolment scores: what each user's enrolment alone gives",
}
_HELP = {"development": "The same systems' scores of other users. Without them, your users take turns."}


def upload_fold() -> None:
    """A drop zone, the files held, and why they cannot be read if they cannot."""
    with st.expander("Upload your own scores"):
        drop_zone("trials")
        held_files()
        if problem := viewer_uploads().outcome().problem:
            show_problem(problem)
        navigation.door("your_scores", "See how they were read", data=UPLOAD)


def drop_zone(group: str) -> None:
    """Files dropped here move to the viewer's uploads, because a widget forgets them on a change of page."""
    round_key = f"score_drop_round.{group}"
    key = f"score_drop.{group}.{st.session_state.setdefault(round_key, 0)}"

    def take() -> None:
        for name, data in taken(st.session_state[key] or ()):
            viewer_uploads().add(name, group, data)
        st.session_state[round_key] += 1

    st.file_uploader(
        _LABELS[group], accept_multiple_files=True, key=key, on_change=take, help=_HELP.get(group)
    )


def held_files() -> None:
    """A button for each file, which removes it, and a word on each that was replaced or refused."""
    uploads = viewer_uploads()
    with st.container(horizontal=True, gap="xsmall"):
        # A removed file keeps its place, or the second half of a double click would remove the next one.
        for name in uploads.listed:
            is_held = name in uploads.files
            st.button(
                plain(name) if is_held else f"~~{plain(name)}~~",
                key=f"score_{'remove' if is_held else 'removed'}.{name}",
                icon=":material/close:",
                help="Remove this file" if is_held else "Removed",
                disabled=not is_held,
                on_click=uploads.remove,
                args=(name,),
            )
    for name in uploads.replaced:
        st.caption(f"{plain(name)} replaced the earlier file of that name.")
        st.button("Keep both", key=f"score_keep.{name}", on_click=uploads.keep_both, args=(name,))
    for refusal in uploads.refusals.values():
        st.error(plain(refusal))


def _use_for_development(name: str) -> None:
    uploads = viewer_uploads()
    if upload := uploads.files.get(name):
        uploads.remove(name)
        uploads.add(name, "development", upload.data)


def show_problem(problem: ReadingError) -> None:
    """Why the files cannot be read, with a button for each answer, or else which file to mend or remove."""
    uploads = viewer_uploads()
    advice = ""
    if problem.are_apart:
        advice = " If one file holds other users, to train the fusion, it belongs under development scores."
    elif problem.files and not problem.answers:
        at_fault = problem.files[0] if len(problem.files) == 1 else f"one of {', '.join(problem.files)}"
        advice = f" Or remove {at_fault} with its button. A mended file of the same name replaces it."
    (st.warning if problem.answers else st.error)(plain(f"{problem}{advice}"))
    with st.container(horizontal=True):
        for place, answer in enumerate(problem.answers):
            st.button(
                plain(answer.meaning),
                key=f"score_answer.{uploads.version}.{place}",
                on_click=uploads.correct,
                args=(uploads.corrections.with_answer(answer),),
                type="primary",
            )
        for name in problem.files if problem.are_apart else ():
            if name in uploads.files and uploads.files[name].group == "trials":
                label = f"Use {plain(name)} as development scores"
                st.button(label, key=f"score_move.{name}", on_click=_use_for_development, args=(name,))
        if not problem.files:
            st.button("Try again", on_click=uploads.correct, args=(uploads.corrections,))
