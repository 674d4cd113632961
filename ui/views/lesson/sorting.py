"""Step 4: sorting in opposite orders widens the gap."""

import streamlit as st

from fusion_core.fusion.utterances import arrange
from fusion_core.teaching.gaussian_study import GaussianExample, same_order_gap
from ui.glossary import explained
from ui.text import SIMULATED, badge, signed
from ui.views.dispersion import charts
from ui.views.dispersion.sentences import gap_tiles
from ui.views.lesson.step import HEIGHT, Answer, Stage, Step, Working
from ui.widgets import controls, equations

EXAMPLE = GaussianExample()


def _picture(stage: Stage) -> Working:
    with stage.first:
        prior = charts.prior_slider()
    pairing = "spoken"
    if stage.revealed:
        with stage.second:
            pairing = controls.choice(
                "How frames are paired", charts.PAIRINGS, key="pairing", default="opposite"
            )
        gap_tiles(EXAMPLE, prior)
        cloud, gap = st.columns(2)
        with cloud:
            charts.cloud_chart(EXAMPLE, prior, pairing=pairing, height=HEIGHT - 60)
        with gap:
            charts.gap_chart(EXAMPLE, prior, height=HEIGHT - 60)
    else:
        charts.cloud_chart(EXAMPLE, prior, pairing=pairing, height=HEIGHT)

    def maths() -> None:
        st.latex(rf"L:\; s^{{(1)}} + s^{{(2)}} = 2\tilde\mu_p = {2 * prior.value:g}")
        st.latex(
            rf"M:\; s^{{(1)}} + s^{{(2)}} = \mu_1 + \mu_2"
            rf" = {sum(EXAMPLE.client_means):g} \text{{ for clients}}"
        )
        st.caption("The pair that lies one standard deviation along M:")
        first, second = EXAMPLE.client_means
        equations.pair_weights(
            first + EXAMPLE.client_std,
            second - EXAMPLE.client_std,
            prior_score=prior.value,
            prior_variance=EXAMPLE.prior_variance,
        )

    return Working(maths, "dispersion", {"prior": prior.value, "pairing": pairing})


def _answer() -> Answer:
    gaps = {method: gap[0] for method, gap in charts.exact_gaps(EXAMPLE, (0.0,)).gap.items()}
    same = same_order_gap(EXAMPLE, 0)
    reason = explained(
        "Each cloud collapses onto its line M, wholly on one side of L: every client pair is pulled up and "
        "every impostor pair down. The [gap] is {equal:.2f} for averaging, {zero:.2f} for weighting, and "
        "{sorted:.2f} with sorting. The same order gives only {same:.2f}, since near-equal scores have "
        "nothing to compete over. Move the prior above {mean} and the clients are pulled down too. {badge}"
    ).format(
        equal=gaps["equal"],
        zero=gaps["zero-sum"],
        sorted=gaps["sorted"],
        same=same,
        mean=signed(sum(EXAMPLE.client_means) / 2, 0),
        badge=badge(SIMULATED),
    )
    return Answer("opposite" if gaps["sorted"] > same else "same", reason)


STEP = Step(
    title="Which frames should meet?",
    setting="Each dot is a pair of [frame scores|frame score]. Above the line L the higher score gets more "
    "weight, and below it the lower. As spoken, each caller's pairs fall on both sides. But we may sort both "
    "utterances before we pair them.",
    question="Which order pulls clients and impostors farther apart?",
    options={"same": "Both in the same order", "opposite": "In opposite orders"},
    picture=_picture,
    answer=_answer,
    code=[arrange],
)
