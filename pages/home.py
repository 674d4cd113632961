"""What Fusion Lab is, and the way in to each page."""

import streamlit as st
from markupsafe import Markup

from fusion_core.metrics.intervals import outcome
from fusion_core.teaching.gaussian_study import GaussianExample
from ui import navigation
from ui.figures import gaussian
from ui.figures.ridges import ridges_chart
from ui.glossary import explained
from ui.live.readout import readout
from ui.text import MEASURED, SIMULATED, badge, percent
from ui.views.handsets.run import current_run
from ui.widgets import controls, diagrams

navigation.guard()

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
    prior = gaussian.prior_slider()
    with picture:
        ridges_chart(prior, height=400)
    eers = gaussian.simulated_eers(GaussianExample(), prior.values, personal=True)
    lead = explained(
        "Weigh each moment of speech by its distance from this [prior score], and sorted fusion gets "
    )
    readout(
        lambda index: (
            lead
            + Markup("<b>{}</b> of calls wrong, where a plain average gets {} wrong. {}").format(
                percent(eers["sorted"][index], 1), percent(eers["equal"][index], 1), badge(SIMULATED)
            )
        ),
        key="sentence",
        sweep=prior,
    )
    run = current_run()
    readout(
        Markup("On real speech it gets {} against {}, which is {}. {}").format(
            *(percent(run.eer(method).value, 1) for method in ("sorted", "equal")),
            outcome(run.ratio("sorted", "equal")),
            badge(MEASURED),
        ),
        key="measured",
    )
    controls.presets({"Break it": {"prior": -2.5}})

first, second = st.columns(2, gap="large")
with first:
    st.header("One voice, several utterances")
    st.markdown(
        "**P1** sorts two utterances' scores in opposite orders, and gives decisive moments more say."
    )
    diagrams.show(diagrams.SORTED_FUSION, key="sorted")
with second:
    st.header("One caller, several systems")
    st.markdown(
        "**P2** starts from one fusion rule for everyone, and adapts it to each user from a few scores."
    )
    diagrams.show(diagrams.ADAPTED_FUSION, key="adapted")

st.caption(
    "**P1:** Cheung, Mak and Kung, *Multi-sample data-dependent fusion of sorted score sequences for "
    "biometric verification*, 2004. **P2:** Fierrez-Aguilar, Garcia-Romero, Ortega-Garcia and "
    "Gonzalez-Rodriguez, *Speaker verification using adapted user-dependent multilevel fusion*, 2005."
)
st.caption(
    "Every number here is marked as reported in a paper, measured here, or simulated. Recordings and scores "
    "that you upload stay in this server's memory, and no other viewer sees them."
)
