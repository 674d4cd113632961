"""P1's experiment on real speech: ten handsets, our Table 1 beside the paper's, and what goes beyond it."""

import streamlit as st

from fusion_core.audio.handsets import HANDSETS
from fusion_core.experiments.sorted_results import (
    AVERAGE,
    BEST,
    ONE_THRESHOLD,
    OTHER_CHAPTER,
    PER_SPEAKER,
    SORTED_LOW_PRIOR,
)
from ui import navigation
from ui.results import is_shipped
from ui.text import percent, plain
from ui.views.handsets import gains, listening, prior, table
from ui.views.handsets.run import current_run, run_folder, where
from ui.widgets import controls, equations, settings

navigation.guard()

HEIGHT = 244
COLUMN_NAMES = {AVERAGE: "Mean of all ten"} | {
    name: f"{name}: {each.kind}" for name, each in HANDSETS.items()
}
run = current_run()
size = run.protocol


def show_maths() -> None:
    client, impostor = (
        round(float(run.sweep.curve(mean, "equal", column)[0]), 1)
        for mean in ("client_mean", "impostor_mean")
    )
    st.markdown(f"One pair of frames, scoring the clients' mean and the impostors' mean {where(column)}:")
    equations.pair_weights(
        client, impostor, prior_score=view.prior.value, prior_variance=round(run.prior_variance, 1)
    )


st.title("Does it hold on real speech?")
if not is_shipped(run_folder()):
    st.info(f"Your own run, on {plain(run.corpus)}.")
table.claims_sentence(run)
side, pictures = st.columns([1, 2.9], gap="medium")

with side:
    slider = prior.prior_slider(run)
    numbers = st.container()
    column = controls.choice("Simulated handset", COLUMN_NAMES, key="handset", style="menu")
    measure = controls.choice(
        "Threshold", {ONE_THRESHOLD: "One for all", PER_SPEAKER: "One for each speaker"}, key="threshold"
    )
    view = prior.View(run, slider, column, measure)
    sorted_eers = view.eers("sorted")
    controls.presets(
        {
            "The paper's setting": {"handset": prior.FIGURE_4_HANDSET, "threshold": PER_SPEAKER},
            "Best here": {**settings.current(), "prior": run.sweep.priors[sorted_eers.argmin()]},
            "Break it": {**settings.current(), "prior": run.sweep.priors[sorted_eers.argmax()]},
        }
    )
    low = run.ratio(SORTED_LOW_PRIOR, "equal", column, measure=measure)
    st.markdown(
        "**Drag the prior far left.** A *low prior*, under all scores, keeps the higher half of the frames, "
        f"and makes **{low.value:.2f}** times the errors of averaging ({low.low:.2f} to {low.high:.2f})."
    )
with numbers:
    prior.prior_tiles(view)

left, right = pictures.columns(2)
with left:
    prior.handsets_chart(view, height=HEIGHT, on_click=lambda name: settings.update({"handset": name}))
    prior.gap_chart(view, height=HEIGHT)
with right:
    prior.det_chart(view, height=HEIGHT)
    prior.eer_chart(view, height=HEIGHT)
with pictures:
    controls.folded("Show the maths", show_maths, key="maths")
    st.caption(
        f"{size.clients} clients and {size.impostors} impostors from {plain(run.corpus)}: "
        f"{size.client_trials:,} client and {size.impostor_trials:,} impostor trials a handset, seed "
        f"{run.seed}. Each client has a prior of their own. The slider moves them all by the same amount and "
        "shows their mean; at each step every trial's frame scores were fused again. *Best here* is picked "
        "with hindsight: the ring marks the priors from enrolment, which the figures below use. The gap is "
        "the clients' mean fused score less the impostors', and the upright lines are their plain averages. "
        "Marks on the DET curves are equal errors, and 1% false accepts."
    )

st.header("Our Table 1 beside the paper's")
table.table_1(run, chosen=column)
st.caption(
    "The corpora differ, so compare the ratios and not the EERs. P1's figures are “the average of 100 "
    "speakers”, most likely with a threshold for each. Intervals resample the clients, and those of ratios "
    "are paired. Both describe the shaded column."
)

st.header("What each idea gives")
left, right = st.columns(2, gap="medium")
with left:
    gains.gains_chart(run, column=column, measure=measure, height=340)
    st.caption(
        "An interval that crosses 1 is within noise. Prior adaptation is our reading of a method that P1 "
        f"only names, with λ = {run.adaptation_strength:g} chosen on {size.development_speakers} development "
        "speakers. *Smoothed* client models have wider variances: a check on whether sorting only makes up "
        "for models that overfit."
    )
with right:
    gains.ladder_chart(run, column=column, measure=measure, height=340)
    best = run.ratio(BEST, "equal", column, measure=measure)
    caption = (
        f"On the same trials, our best system makes {best.value:.2f} times the errors of equal weight "
        f"({best.low:.2f} to {best.high:.2f}). It is trained through random telephones, never these ten."
    )
    if OTHER_CHAPTER in run.measures:
        equal, ours = (run.eer(system, column, measure=OTHER_CHAPTER).value for system in ("equal", BEST))
        caption += (
            f" For the {size.other_chapter_clients} clients tested on another recording session than their "
            f"enrolment, one threshold gives {percent(equal, 1)} for equal weight and "
            f"{percent(ours, 1)} for ours."
        )
    st.caption(caption)

st.header("Hear the handsets")
heard = controls.choice(
    "Listen through", list(HANDSETS), key="listen", default="cb3" if column == AVERAGE else column
)
sound, response, undoing = st.columns([1, 1.2, 1.7], gap="medium")
with sound:
    listening.players(heard)
with response:
    listening.response_chart(heard, height=270)
with undoing:
    gains.transformation_chart(run, measure=measure, height=270)
st.caption(
    "The handsets are simulations that borrow Table 1's names and kinds; the GSM 06.10 codec is real. "
    "Before scoring, a model of each handset guesses which one a call came through, and that handset's scale "
    "and shift are applied to the features."
)
if run.skipped:
    with st.expander(f"Skipped in this run: {len(run.skipped)}"):
        st.text("\n".join(run.skipped))
navigation.door("verify", "Try it on your own voice")
