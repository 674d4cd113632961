"""P2's relevance factor: how far to trust a user's own few scores, and how far the crowd's."""

from dataclasses import replace

import streamlit as st

from fusion_core.errors import InputError
from fusion_core.evaluation.conditions import CONDITIONS
from fusion_core.settings import MAX_SAMPLES, PAPER_SETTINGS, Settings
from ui import navigation
from ui.figures.adapting.relevance import det_picture
from ui.live.chart import chart
from ui.live.later import ahead
from ui.live.slider import slider, steps
from ui.scores.choices import condition_choice, system_ticks
from ui.scores.links import MAX_SEED, same_scores
from ui.scores.source import SIMULATION, current_scores, data_choice, upload_notice
from ui.text import MEASURED, SIMULATED, plain
from ui.views.relevance import sentences, sweeps
from ui.views.relevance.ahead import prepare_presets
from ui.views.relevance.user import STARVED, user_section
from ui.widgets import controls, layout, settings
from ui.widgets.score_uploader import upload_fold

navigation.guard()

HEIGHT = 340
VIEWS = {"errors": "All users, and one", "methods": "Other methods", "det": "Every threshold"}


def samples(label: str, key: str, *, most: int, default: int) -> int:
    """One by one up to `most`, and then the few larger numbers that `your_scores` may send."""
    positions = (*steps(0, most, 1), MAX_SAMPLES / 2, MAX_SAMPLES)
    return int(slider(label, key=key, positions=positions, default=default, whole=True))


screen = layout.first_screen("Trust the crowd, or the user?")
with screen.side:
    relevance = sweeps.relevance_slider()
    numbers = st.container()
    clients = samples("Personal client samples", "clients", most=12, default=PAPER_SETTINGS.client_samples)
    impostors = samples(
        "Personal impostor samples", "impostors", most=30, default=PAPER_SETTINGS.impostor_samples
    )
    is_simulated = data_choice(simulation=True) == SIMULATION
    # Its place is always there, or the folds below would move, and close.
    with st.container():
        difference = sweeps.difference_slider() if is_simulated else 0.0
    preset_row = st.container()
    with st.expander("Systems, trials and seed"):
        choices = st.container()
        seed = int(controls.number("Seed", key="seed", default=PAPER_SETTINGS.seed, low=0, high=MAX_SEED))
    upload_fold()

scores = sweeps.simulated_scores(difference, seed) if is_simulated else current_scores()
source = SIMULATED if is_simulated else MEASURED
with choices:
    systems = scores.trials.systems if is_simulated else system_ticks(scores.trials.systems)
    condition = "all5"
    if {"chapter", "speaker"} & set(scores.trials.ids):
        # A link may name strict samples in either way.
        condition = condition_choice("strict_samples" if settings.text("strict") == "1" else condition)
is_strict = CONDITIONS[condition].strict_samples
protocol = Settings(client_samples=clients, impostor_samples=impostors, strict_samples=is_strict, seed=seed)

result = plane = None
with screen.picture:
    if not is_simulated:
        upload_notice()
    view = layout.tabs(VIEWS)
    try:
        scores = scores.under(CONDITIONS[condition])
        extras = sweeps.OTHER_METHODS if view == "methods" else ()
        relevance, result = sweeps.swept_in_time(scores, relevance, systems, extras, protocol)
    except InputError as error:
        st.error(plain(str(error)))

with preset_row:
    controls.presets(
        {
            "Fewest errors": {**settings.current(), "r": result.best_relevance if result else None},
            "Starved of samples": {"r": 0, "clients": STARVED, "impostors": STARVED},
            "All users alike": {"data": SIMULATION, "difference": 0},
        },
        keep=["data"],
    )

if result is not None:
    with screen.sentence:
        sentences.eer_sentence(result, relevance, data=scores.name, source=source)
    with numbers:
        sentences.eer_tiles(result, relevance)
    with screen.picture:
        if view == "errors":
            everyone, one = st.columns(2, gap="small")
            with everyone:
                sweeps.eer_chart(result, relevance, source=source, height=HEIGHT + 60)
                st.caption(sentences.LEVELS)
            with one:
                plane = user_section(scores, result, protocol, relevance, source=source, height=HEIGHT)
        elif view == "methods":
            sweeps.eer_chart(result, relevance, source=source, height=layout.HEIGHT, named=True)
            st.caption(
                f"{sentences.LEVELS} Auto makes every choice on other users. It also knows each call's "
                "quality, where the table has that."
            )
        else:
            chart(det_picture(result, source=source), key="det", height=layout.HEIGHT, sweep=relevance)
            st.caption("Nearer the lower left is better. The thin grey curves are the single systems.")

    at_slider = replace(protocol, relevance=relevance.value)
    controls.folded(
        "Show the maths", lambda: sentences.equations(plane, protocol, relevance.value), key="maths"
    )
    controls.folded(
        "Every method at this r, with intervals",
        lambda: sentences.intervals(scores, systems, at_slider),
        key="figures",
    )
    sentences.reading_guide(result, scores, protocol)
    if not is_simulated:
        same = same_scores(at_slider, systems=systems, condition=condition)
        navigation.door("subsystems", "Which systems, and which users, gain?", view="users", **same)
ahead(prepare_presets)
