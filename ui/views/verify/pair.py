"""Two recordings side by side, the viewer's own or an example's, and the verdict on them."""

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from ui.live.readout import readout
from ui.text import plain
from ui.views.verify import scripts
from ui.views.verify.examples import example_recordings, example_verdict
from ui.views.verify.recorder import contents, inputs, listing, phone_choice, player, what_is_kept
from ui.views.verify.sentences import verdict_card
from ui.views.verify.session import Pair, session
from ui.views.verify.working import Places, show_working

_BOXES = {
    "enrolment": ("First recording", "the client enrols", scripts.ENROLMENT[:2]),
    "test": ("Second recording", "who is calling?", scripts.call(1)),
}


def show_example(case: str) -> None:
    """`case` is "same" or "different"."""
    client, caller = st.columns(2, border=True)
    places = Places.lay_out()
    with places.phone:
        handset = phone_choice()
    with client.container(gap="xsmall"):
        st.markdown("**The client enrols** (synthetic voice)")
        player(session().pair, example_recordings("enrolment"), key="enrolment")
    with caller.container(gap="xsmall"):
        st.markdown("**The caller** (synthetic voice)")
        player(session().pair, example_recordings(case), handset, key="test")
    verdict = example_verdict(case, handset)
    with places.card:
        readout(verdict_card(verdict), key="verdict")
    show_working(verdict, places)


def show_own() -> None:
    pair = session().pair
    columns = st.columns(len(_BOXES), border=True)
    before_recording = st.container()
    places = Places.lay_out()
    with places.phone:
        handset = phone_choice()
    boxes = {role: _box(pair, role, column, handset) for role, column in zip(_BOXES, columns, strict=True)}
    with places.more.expander("Add other people's recordings"):
        st.caption(
            "A sentence each from a few others, on the caller's microphone. It helps in a shared room."
        )
        inputs(pair, "other", "other people")
        boxes["other"] = st.container(gap="xsmall")
    with boxes["other"]:
        contents(pair, "other")
    # Once it has been read, this gives its room on the first screen to the verdict.
    kept = places.more if pair.uploads else before_recording
    with kept.container(horizontal=True, vertical_alignment="center", key="kept"):
        what_is_kept()
    with places.card:
        with st.spinner("Listening"):
            verdict, faults = pair.verdict(handset)
        readout(verdict_card(verdict) if verdict else _waiting(pair), key="verdict")
    for role, fault in faults.items():
        boxes[role].error(plain(fault))
    show_working(verdict or example_verdict("same", handset), places, is_stand_in=not verdict)


def _box(pair: Pair, role: str, column: DeltaGenerator, handset: str | None) -> DeltaGenerator:
    """Gives the place for anything more that is found to be wrong."""
    title, purpose, sentences = _BOXES[role]
    with column.container(gap="xsmall"):
        st.markdown(f"**{title}:** {purpose}")
        inputs(pair, role, title.lower())
        box = st.container(gap="xsmall")
    with box:
        earlier = pair.earlier_calls() if role == "test" else []
        with contents(pair, role, without=earlier):
            player(pair, pair.recordings(role), handset if role == "test" else None, key=role)
        if not pair.recordings(role):
            st.caption(f"Say anything, such as: “{' '.join(sentences)}”")
        if earlier:
            st.caption("Earlier calls, left out of this verdict:")
            listing(pair, earlier)
            st.button("Same caller: judge together", on_click=pair.join_calls, args=(pair.call,))
    return box


def _waiting(pair: Pair) -> Markup:
    wanted = [title.lower() for role, (title, *_) in _BOXES.items() if not pair.is_ready(role)]
    return Markup(
        '<div class="answer"><b>The verdict is waiting for the {}.</b> Until then, the '
        "charts show an example with a synthetic voice.</div>"
    ).format(" and the ".join(wanted or ["second recording"]))
