"""P1's experiment on real speech: when sorting pays, our Table 1 beside the paper's, and why."""

import streamlit as st

from fusion_core.audio.handsets import HANDSETS
from fusion_core.evaluation.analyses.sorted_run import AVERAGE, ONE_THRESHOLD, PER_SPEAKER
from fusion_core.experiments.sorted_results import paper_ratio
from fusion_core.reporting.wording.sorted_run import MEASURE_WORDS, idea_rows, sorting_rows
from ui import navigation
from ui.figures.ratios import ratios_height, ratios_picture
from ui.figures.sorting import prior_sweep
from ui.figures.sorting.handsets import (
    ladder_picture,
    response_picture,
    transformation_picture,
    weights_picture,
    where,
)
from ui.live.chart import chart
from ui.text import plain
from ui.views.handsets import explanation, listening, prior, sentences, table
from ui.views.handsets.run import is_own_run, shown_runs
from ui.widgets import controls, equations, settings

navigation.guard()

HEIGHT = 256
COLUMN_NAMES = {AVERAGE: "Mean of all ten"} | {
    name: f"{name}: {each.kind}" for name, each in HANDSETS.items()
}
runs = {run.corpus: run for run in shown_runs()}


def show_maths() -> None:
    client, impostor = (
        round(float(run.sweep.curve(mean, "equal", column)[0]), 1)
        for mean in ("client_mean", "impostor_mean")
    )
    st.markdown(f"One pair of frames, scoring the clients' mean and the impostors' mean {where(column)}:")
    equations.pair_weights(
        client, impostor, prior_score=slider.value, prior_variance=round(run.prior_variance, 1)
    )


st.title("Does it hold on real speech?")
side, picture = st.columns([1, 1.7], gap="medium")
with side:
    sentences.headlines(list(runs.values()), is_own=is_own_run())
with picture:
    rows = sorting_rows(runs.values())
    pays = ratios_picture(rows, paper=paper_ratio(), title="When does sorting pay?")
    chart(pays, key="pays", height=ratios_height(rows))
st.caption(sentences.RIVALS)

st.header("Move the prior")
side, pictures = st.columns([1, 2.9], gap="medium")
with side:
    run = runs[controls.choice("Speech", list(runs), key="corpus") if len(runs) > 1 else next(iter(runs))]
    slider = prior.prior_slider(run.sweep)
    numbers = st.container()
    column = controls.choice("Simulated handset", COLUMN_NAMES, key="handset", style="menu")
    measure = controls.choice(
        "Threshold", {ONE_THRESHOLD: "One for all", PER_SPEAKER: "One for each speaker"}, key="threshold"
    )
    view = prior_sweep.SweepView(run.sweep, slider.values, column, measure)
    sorted_eers = view.eers("sorted")
    controls.presets(
        {
            "The paper's setting": {"handset": prior_sweep.FIGURE_4_HANDSET, "threshold": PER_SPEAKER},
            "Best here": {**settings.current(), "prior": run.sweep.priors[sorted_eers.argmin()]},
            "Break it": {**settings.current(), "prior": run.sweep.priors[sorted_eers.argmax()]},
        },
        keep=["corpus"],
    )
with numbers:
    prior.prior_tiles(view, slider, run.corpus)

left, right = pictures.columns(2)
with left:
    chart(
        prior_sweep.handsets_picture(view),
        key="handsets",
        height=HEIGHT,
        sweep=slider,
        on_click=lambda point: settings.update({"handset": point[0]}),
    )
    chart(prior_sweep.gap_picture(view), key="gap", height=HEIGHT, sweep=slider)
with right:
    chart(prior_sweep.det_picture(view), key="det", height=HEIGHT, sweep=slider)
    chart(prior_sweep.eer_picture(view), key="eer", height=HEIGHT, sweep=slider)
with pictures:
    controls.folded("Show the maths", show_maths, key="maths")
    st.caption(sentences.sweep_caption(run))

st.header("Our Table 1 beside the paper's")
table.table_1(run, view, slider)
st.caption(
    "The corpora differ, so compare the ratios and not the EERs. The paper's figures are “the average of 100 "
    "speakers”, which may mean a threshold for each. The last two columns describe the shaded one. Away from "
    "the prior from enrolment, the rows that move have no intervals."
)

if run.diagnostics:
    st.header("Where the gain comes from")
    if not is_own_run():
        explanation.reading()
    left, right = st.columns([1.25, 1], gap="medium")
    with left:
        explanation.measurements(list(runs.values()))
    with right:
        chart(weights_picture(run), key="weights", height=320)
        st.caption(sentences.weights_caption(run))

st.header("What each idea gives")
st.caption(f"On {plain(run.corpus)}, with {MEASURE_WORDS[measure]}, at the priors from enrolment.")
rows = idea_rows(run, column, measure=measure)
left, right = st.columns(2, gap="medium")
with left:
    ideas = ratios_picture(rows, title=f"Each idea and its 95% interval, {where(column)}")
    chart(ideas, key="gains", height=ratios_height(rows))
    st.caption(sentences.ideas_caption(run, column, measure))
with right:
    chart(ladder_picture(run, column, measure), key="ladder", height=ratios_height(rows))
    st.caption(sentences.supervector_caption(run, column, measure))

st.header("Hear the handsets")
heard = controls.choice(
    "Listen through", list(HANDSETS), key="listen", default="cb3" if column == AVERAGE else column
)
sound, response, undoing = st.columns([1, 1.2, 1.7], gap="medium")
with sound:
    listening.players(heard)
with response:
    chart(response_picture(heard), key="response", height=270)
with undoing:
    chart(transformation_picture(run, measure), key="transformation", height=270)
st.caption(
    "The handsets are simulations that borrow Table 1's names and kinds; the GSM 06.10 codec is real. "
    "Before scoring, a model of each handset guesses which one a call came through, and that handset's scale "
    "and shift are applied to the features. "
    f"The bars are for {plain(run.corpus)}, at the priors from enrolment."
)
if run.skipped:
    with st.expander(f"Skipped in this run: {len(run.skipped)}"):
        st.text("\n".join(run.skipped))
navigation.door("verify", "Try it on your own voice")
