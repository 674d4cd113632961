"""P1's Gaussian example: why sorting widens the gap, and when that means fewer errors."""

import streamlit as st

from fusion_core.teaching import simulated_sessions as simulation
from fusion_core.teaching.gaussian_study import GaussianExample
from ui import navigation
from ui.live.slider import slider, steps
from ui.views.dispersion import charts
from ui.views.dispersion.means import mean_sliders, means_of, variants
from ui.views.dispersion.sentences import gap_sentence
from ui.widgets import controls, equations, layout, settings

navigation.guard()

PAPER = GaussianExample()
VIEWS = {"curves": "Bell curves", "gap": "The gap", "errors": "Error rate", "pairs": "Pairs of frames"}

screen = layout.first_screen("Why does sorting widen the gap?")
personal = settings.text("priors") == "personal"
with screen.picture:
    is_paired = settings.text("pairing") in charts.PAIRINGS
    is_uneven = settings.number("ratio", default=1, low=0.5, high=2) != 1
    view = layout.tabs(VIEWS, implied="pairs" if is_paired else "errors" if personal or is_uneven else None)

with screen.side:
    prior = charts.prior_slider()
    means = mean_sliders(swept=view == "curves")
    preset_row = st.container()
    with st.expander("Spreads and simulation"):
        std = slider(
            "Spread of frame scores", key="std", positions=steps(0.3, 2.5, 0.05), default=PAPER.client_std
        )
        ratio = slider(
            "Impostors' spread, times clients'", key="ratio", positions=steps(0.5, 2, 0.05), default=1
        )
        variance = slider(
            "Prior variance", key="variance", positions=steps(0.1, 5, 0.1), default=PAPER.prior_variance
        )
        seed = int(controls.number("Seed", key="seed", default=PAPER.seed, low=0, high=9999))
example = GaussianExample(*means_of([each.value for each in means]), std, std * ratio, variance, seed)

with screen.picture:
    moved = variants(example, means, prior.value) if view == "curves" else {}
    if view == "curves":
        charts.densities_chart(example, prior, moved, height=layout.HEIGHT)
        st.caption(
            "Drag a handle to move its curve, or the prior. Each caller speaks twice, and each curve holds "
            "one utterance's frame scores. The bars run from the impostors' mean fused score to the clients'."
        )
    elif view == "gap":
        charts.gap_chart(example, prior, height=layout.HEIGHT)
        st.caption(
            "The gap, which the paper calls the *dispersion*, is the clients' mean fused score less the "
            "impostors', for endless speech. The upright lines are the two classes' plain averages."
        )
    elif view == "errors":
        kinds = {"shared": "Shared", "personal": "Personal"}
        controls.choice("One prior for all users, or one each", kinds, key="priors")
        charts.eer_chart(example, prior, personal=personal, height=layout.HEIGHT - 70)
        st.caption(
            "**A wider gap is not a lower error rate:** sorting also stretches each class. It pays when the "
            f"classes differ in spread (now {example.client_std:g} and {example.impostor_std:.3g}) and the "
            "prior lies on the side of the narrower one. Personal priors help because they tell the rule "
            "about the user: subtracting them from the plain average helps more."
        )
    else:
        pairing = controls.choice("How frames are paired", charts.PAIRINGS, key="pairing", default="opposite")
        charts.cloud_chart(example, prior, pairing=pairing, height=layout.HEIGHT - 50)
        st.caption(
            "Each dot is a pair of frames. Above the line L the higher score weighs more, and below it the "
            "lower. Sorting in opposite orders puts a caller's pairs on their line M, all on one side of L."
        )

with screen.sentence:
    gap_sentence(example, prior, personal=personal, moved=moved)
with preset_row:
    controls.presets(
        {
            "Widest gap": {**settings.current(), "prior": charts.best_prior(example)[0]},
            "Prior on the right side": {"ratio": 1.6, "prior": 1.5, layout.VIEW: "errors"},
            "Prior on the wrong side": {"ratio": 1.6, "prior": -1.5, layout.VIEW: "errors"},
        },
        keep=[layout.VIEW],
    )

controls.folded(
    "Show the maths",
    lambda: equations.pair_weights(*example.client_means, prior_score=prior.value, prior_variance=variance),
    key="maths",
)
st.caption(
    "The page opens on the paper's own example, and Reset returns to it. The paper gives the four means but "
    f"no variances, so we take 1. The error rates come from {simulation.SESSIONS:,} sessions a class, each "
    f"two utterances of {simulation.FRAMES} frames, shifted at random by user (standard deviation "
    f"{simulation.USER_STD}) and by day ({simulation.DAY_STD}). A personal prior knows its user's shift "
    "exactly. Another seed moves the rates by about half a point."
)
navigation.door("handsets", "Does it hold on real speech?")
