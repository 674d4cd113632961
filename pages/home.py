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
from ui.live.slider import main_slider, steps
from ui.scores.source import calls_choice, default_scores
from ui.scores.ways import WAYS, contest_on
from ui.text import MEASURED, badge, plain
from ui.views.cloned_voices import cloned_voices_section
from ui.widgets import controls, diagrams

navigation.guard()


def evidence(rival: str, sentences: list[Markup], *, key: str) -> None:
    readout(Markup("{}: {}").format(rival, badge(MEASURED)) + html_list(sentences), key=key)


words, picture = st.columns([1, 1.55], gap="large")
with words:
    st.title("Is the caller who they say they are?")
    readout(
        explained(
            "A machine gives each voice a [score], and sometimes turns away a [client] or lets in an "
            "[impostor]. Fusion Lab lets you see, hear and test two ways to make fewer mistakes by "
            "[fusing|fusion] several scores into one."
        ),
        key="introduction",
    )
    with st.container(horizontal=True, gap="xsmall", key="ways-in"):
        navigation.door("tour", "Take the 5-minute tour")
        navigation.door("lesson", "Start the 20-minute lesson")
    let_in = main_slider(
        f"Impostors let in, of {CROWD}",
        key="let_in",
        positions=steps(1, 20, 1),
        default=5,
        ends=("Strict", "Lenient"),
    )
    scores = default_scores(calls_choice())
    contest = contest_on(scores)
    locked_out = {way: contest.locked_out(way, let_in=let_in.values, among=CROWD) for way in WAYS}
    sentence = explained(
        "On {data}, the best single [system] locks out {single} customers in {crowd}, or {best_adapted} if "
        "it is adapted to each customer. Seven systems, fused and adapted, lock out {adapted} by the "
        "paper's method and {auto} by [ours|auto]."
    )

    def at(index: int) -> Markup:
        return sentence.format(
            data=scores.name,
            crowd=CROWD,
            **{way: Markup("<b>{}</b>").format(counts[index]) for way, counts in locked_out.items()},
        )

    readout(at, key="sentence", sweep=let_in)
    controls.presets({})
with picture:
    rows = {WAYS[way].label: counts for way, counts in locked_out.items()}
    chart(lockouts_picture(rows, let_in=let_in.values), key="lockouts", height=420, sweep=let_in)
    st.caption(
        plain(
            f"Real voices of {contest.users} people, over simulated phone lines. Each of seven systems "
            "scores the same calls by their sound, tune or words, and every row is just strict enough to "
            "let in the same number of impostors. Each adapted row learns from the same "
            f"{PAPER_SETTINGS.client_samples} calls by the customer and {PAPER_SETTINGS.impostor_samples} "
            "by other people. Auto also knows how long and how noisy each call is."
        )
    )

first, second = st.columns(2, gap="large")
with first:
    st.header("One voice, several utterances")
    st.markdown(
        "**Sorted fusion** (P1) sorts two utterances' scores in opposite orders, and gives decisive "
        "moments more say."
    )
    evidence("Against a plain average", sorting_evidence(), key="sorting")
    diagrams.show(diagrams.SORTED_FUSION, key="sorted")
with second:
    st.header("One caller, several systems")
    st.markdown(
        "**Adapted fusion** (P2) starts from one fusion rule for everyone, and adapts it to each user from "
        "a few scores."
    )
    evidence("Against the best single system", adapting_evidence(), key="adapting")
    diagrams.show(diagrams.ADAPTED_FUSION, key="adapted")

with st.container(key="second-slider"):
    cloned_voices_section()

st.caption(
    "**P1:** Cheung, Mak and Kung, *Multi-sample data-dependent fusion of sorted score sequences for "
    "biometric verification*, 2004. **P2:** Fierrez-Aguilar, Garcia-Romero, Ortega-Garcia and "
    "Gonzalez-Rodriguez, *Speaker verification using adapted user-dependent multilevel fusion*, 2005."
)
st.caption(
    "Every number here is marked as reported in a paper, measured here, or simulated. Recordings and scores "
    "that you upload stay in this server's memory, and no other viewer sees them."
)
