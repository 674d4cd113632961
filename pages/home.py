"""What Fusion Lab is, and the way in to each page."""

import streamlit as st
from markupsafe import Markup

from fusion_core.reporting.report import html_list
from fusion_core.settings import PAPER_SETTINGS
from ui import navigation
from ui.evidence import adapting_evidence, sorting_evidence
from ui.figures.ways import CROWD, lockouts_picture
from ui.glossary import explained
from ui.live.chart import chart
from ui.live.readout import readout
from ui.live.slider import main_slider
from ui.scores.source import calls_choice, calls_name
from ui.scores.ways import LET_IN, WAYS, lockouts
from ui.text import MEASURED, badge
from ui.views.cloned_voices import cloned_voices_section
from ui.widgets import controls, diagrams, layout, settings

navigation.guard()


def evidence(rival: str, sentences: list[Markup], *, key: str) -> None:
    readout(Markup("{}: {}").format(rival, badge(MEASURED)) + html_list(sentences), key=key)


screen = layout.first_screen("Is the caller who they say they are?")
with screen.sentence:
    readout(
        explained(
            "A machine gives each voice a [score], and sometimes turns away a [customer|client] or lets in "
            "an [impostor]. [Fusion|fusion] makes one score out of several. Does it help?"
        ),
        key="introduction",
    )
    with st.container(horizontal=True, gap="xsmall", key="ways-in"):
        navigation.door("tour", "Take the 5-minute tour")
        navigation.door("lesson", "Start the lesson")
        navigation.door("verify", "Try your own voice", case="yours")
with screen.side:
    let_in = main_slider(
        f"Impostors let in, of {CROWD}", key="let_in", positions=LET_IN, default=5, ends=("Strict", "Lenient")
    )
    result = st.container()
    calls = calls_choice()
    controls.presets({})
users, locked_out = lockouts(calls, let_in.values)
sentence = explained(
    "On {data}, the best single [system] locks out **{single}** customers in {crowd}, or **{best_adapted}** "
    "if it is adapted to each customer. [Adapted fusion|adapted fusion] of seven systems locks out "
    "**{adapted}**, and [auto fusion|auto] **{auto}**."
)


def at(index: int) -> Markup:
    counts = {way: each[index] for way, each in locked_out.items()}
    return sentence.format(data=data, crowd=CROWD, **counts)


data = calls_name(calls)
with result:
    readout(at, key="sentence", sweep=let_in)
with screen.picture:
    rows = {WAYS[way]: counts for way, counts in locked_out.items()}
    chart(lockouts_picture(rows, let_in=let_in.values), key="lockouts", height=layout.HEIGHT, sweep=let_in)
    st.caption(
        f"Real voices of {users} people, over simulated phone lines. Each of seven systems scores the same "
        "calls by their sound, tune or words, and every row is just strict enough to let in the same number "
        f"of impostors. Each adapted row learns from the same {PAPER_SETTINGS.client_samples} calls by the "
        f"customer and {PAPER_SETTINGS.impostor_samples} by other people. Auto also knows how long and how "
        "noisy each call is."
    )

first, second = st.columns(2, gap="large")
with first:
    st.header("One voice, several utterances")
    st.markdown(
        "**Sorted fusion** sorts two utterances' scores in opposite orders, and gives decisive moments more "
        "say."
    )
    evidence("Against a plain average", sorting_evidence(), key="sorting")
    diagrams.show(diagrams.SORTED_FUSION, key="sorted")
with second:
    st.header("One caller, several systems")
    st.markdown(
        "**Adapted fusion** starts from one fusion rule for everyone, and adapts it to each user from a "
        "few scores."
    )
    evidence("Against the best single system", adapting_evidence(), key="adapting")
    diagrams.show(diagrams.ADAPTED_FUSION, key="adapted")

with st.container(key="second-slider"):
    is_linked = settings.text("clone_lockouts") is not None
    controls.folded("Cloned voices", cloned_voices_section, key="clones", is_open=is_linked)

st.caption(
    "**Sorted fusion (P1):** Cheung, Mak and Kung, *Multi-sample data-dependent fusion of sorted score "
    "sequences for biometric verification*, 2004. **Adapted fusion (P2):** Fierrez-Aguilar, Garcia-Romero, "
    "Ortega-Garcia and Gonzalez-Rodriguez, *Speaker verification using adapted user-dependent multilevel "
    "fusion*, 2005."
)
st.caption(
    "Every number here is marked as reported in a paper, measured here, or simulated. Recordings and scores "
    "that you upload stay in this server's memory, and no other viewer sees them."
)
