"""P1's experiment on real speech: whether sorting cuts errors, our Table 1 beside the paper's, and why."""

from functools import partial

import streamlit as st

from fusion_core.audio.handsets import HANDSETS
from fusion_core.evaluation.analyses.sorted_run import AVERAGE, ONE_THRESHOLD, PER_SPEAKER
from ui import navigation
from ui.figures.sorting import prior_sweep
from ui.live.chart import chart
from ui.live.later import ahead
from ui.views.handsets import explanation, listening, prior, sections, sentences, table
from ui.views.handsets.run import shown_runs
from ui.widgets import controls, layout, settings

navigation.guard()

VIEWS = {"handsets": "Each handset", "prior": "Each prior", "det": "Every threshold", "table": "Table 1"}
COLUMN_NAMES = {AVERAGE: "Mean of all ten"} | {
    name: f"{name}: {each.kind}" for name, each in HANDSETS.items()
}
runs = {run.corpus: run for run in shown_runs()}

screen = layout.first_screen("Does sorting cut errors on real speech?")
with screen.side:
    run = runs[controls.choice("Speech", list(runs), key="corpus") if len(runs) > 1 else next(iter(runs))]
    slider = prior.prior_slider(run.sweep)
    numbers = st.container()
    column = controls.choice("Simulated handset", COLUMN_NAMES, key="handset", style="menu")
    measure = controls.choice(
        "Threshold", {ONE_THRESHOLD: "One for all", PER_SPEAKER: "One for each speaker"}, key="threshold"
    )
    view = prior_sweep.SweepView(run.sweep, slider.values, column, measure)
    sorted_eers = view.eers("sorted")
    paper = {"handset": prior_sweep.FIGURE_4_HANDSET, "threshold": PER_SPEAKER}
    controls.presets(
        {
            "Fewest errors": {**settings.current(), "prior": run.sweep.priors[sorted_eers.argmin()]},
            "Most errors": {**settings.current(), "prior": run.sweep.priors[sorted_eers.argmax()]},
            "The paper's setting": paper,
        },
        keep=["corpus", layout.VIEW],
    )
with numbers:
    prior.prior_tiles(view, slider)
with screen.sentence:
    prior.prior_sentence(run, view, slider)

with screen.picture:
    tab = layout.tabs(VIEWS)
    draw = partial(chart, height=layout.HEIGHT, sweep=slider)
    if tab == "handsets":
        picture = prior_sweep.handsets_picture(view)
        draw(picture, key="handsets", on_click=lambda point: settings.update({"handset": point[0]}))
        st.caption(sentences.elsewhere([each for each in runs.values() if each is not run], view))
    elif tab == "prior":
        left, right = st.columns(2, gap="medium")
        with left:
            draw(prior_sweep.eer_picture(view), key="eer")
        with right:
            draw(prior_sweep.gap_picture(view), key="gap")
        st.caption(
            "The ring marks the priors from enrolment. The upright lines are the two classes' plain averages."
        )
    elif tab == "det":
        draw(prior_sweep.det_picture(view), key="det")
        st.caption("Nearer the lower left is better. The marks are equal errors, and 1% false accepts.")
    else:
        table.table_1(run, view, slider)

controls.folded("When does sorting pay? Against every rival", sections.rivals, key="pays")
if run.diagnostics:
    controls.folded("Where the gain comes from", lambda: explanation.section(run), key="reasons")
controls.folded("What each idea gives", lambda: sections.ideas(run, column, measure), key="ideas")
controls.folded(
    "Hear the handsets",
    lambda: listening.section(run, column, measure),
    key="listen",
    is_open=settings.text("listen") in HANDSETS,
)
controls.folded("Show the maths", lambda: sections.maths(run, column, slider.value), key="maths")
if run.skipped:
    with st.expander(f"Skipped in this run: {len(run.skipped)}"):
        st.text("\n".join(run.skipped))
st.caption(sentences.sweep_caption(run))
navigation.door("verify", "Try it on your own voice", case="yours")
ahead(listening.prepare)
