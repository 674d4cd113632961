"""P1's Gaussian example: why sorting widens the gap, and when that means fewer errors."""

import streamlit as st

from fusion_core.teaching import simulated_sessions as simulation
from fusion_core.teaching.gaussian_study import GaussianExample
from ui import navigation
from ui.live.slider import slider, steps
from ui.views.dispersion import charts
from ui.views.dispersion.sentences import gap_sentence, gap_tiles, kind_of_prior
from ui.widgets import controls, equations, settings

navigation.guard()

PAPER = GaussianExample()
HEIGHT = 258


def mean(label: str, key: str, default: float) -> float:
    return slider(label, key=key, positions=steps(-3, 3, 0.1), default=default)


st.title("Why sorting widens the gap")
sentence = st.container()
side, pictures = st.columns([1, 2.9], gap="medium")

with side:
    prior = charts.prior_slider()
    numbers = st.container()
    pairing = controls.choice("How frames are paired", charts.PAIRINGS, key="pairing", default="opposite")
    personal = kind_of_prior()
    std = slider(
        "Spread of frame scores", key="std", positions=steps(0.3, 2.5, 0.05), default=PAPER.client_std
    )
    variance = slider(
        "Prior variance", key="variance", positions=steps(0.1, 5, 0.1), default=PAPER.prior_variance
    )
    preset_row = st.container()
    with st.expander("Means and simulation"):
        example = GaussianExample(
            client_means=(
                mean("Client mean, utterance 1", "client1", PAPER.client_means[0]),
                mean("Client mean, utterance 2", "client2", PAPER.client_means[1]),
            ),
            impostor_means=(
                mean("Impostor mean, utterance 1", "impostor1", PAPER.impostor_means[0]),
                mean("Impostor mean, utterance 2", "impostor2", PAPER.impostor_means[1]),
            ),
            client_std=std,
            impostor_std=std
            * slider(
                "Impostors' spread, times clients'", key="ratio", positions=steps(0.5, 2, 0.05), default=1
            ),
            prior_variance=variance,
            seed=int(controls.number("Seed", key="seed", default=PAPER.seed, low=0, high=9999)),
        )

with preset_row:
    controls.presets(
        {
            "The paper's setting": {},
            "Best here": {**settings.current(), "prior": charts.best_prior(example)[0]},
            "Break it": {"ratio": 1.6, "prior": -1.5},
        }
    )
with sentence:
    gap_sentence(example, prior, personal=personal)
with numbers:
    gap_tiles(example, prior, personal=personal)

left, right = pictures.columns(2)
with left:
    charts.gap_chart(example, prior, height=HEIGHT)
    charts.cloud_chart(example, prior, pairing=pairing, height=HEIGHT)
with right:
    charts.eer_chart(example, prior, personal=personal, height=HEIGHT)
    charts.densities_chart(example, prior, height=HEIGHT)

with pictures:
    controls.folded(
        "Show the maths",
        lambda: equations.pair_weights(
            *example.client_means, prior_score=prior.value, prior_variance=variance
        ),
        key="maths",
    )
    st.markdown(
        "**A wider gap is not a lower error rate.** Sorting also stretches the scores of each class. It pays "
        "when the classes differ in spread and the prior lies on the side of the narrower one. On the other "
        "side it does harm: try *Break it*. Personal priors cut the errors because they tell the rule about "
        "the user, and not because of sorting: subtracting them from the plain average cuts more."
    )
    st.caption(
        "The gap (P1's *dispersion*) is the clients' mean fused score less the impostors', for endless "
        "streams; the upright lines in Fig. 3b are the two plain averages. P1 gives the four means "
        "but no variances, so we take 1. "
        f"The error rates come from {simulation.SESSIONS:,} sessions a class, each two "
        f"utterances of {simulation.FRAMES} frames, shifted at random by user (standard deviation "
        f"{simulation.USER_STD}) and by day ({simulation.DAY_STD}). A personal prior knows its user's shift "
        "exactly. Another seed moves the rates by about half a point."
    )
    navigation.door("handsets", "Does it hold on real speech?")
