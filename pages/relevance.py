"""P2's relevance factor: how far to trust a user's own few scores, and how far the crowd's."""

from dataclasses import replace

import streamlit as st

from fusion_core.errors import InputError
from fusion_core.evaluation.conditions import CONDITIONS
from fusion_core.settings import MAX_SAMPLES, PAPER_SETTINGS, Settings
from ui import navigation
from ui.figures.adapting.relevance import det_picture
from ui.figures.adapting.user_plane import plane_picture
from ui.live.chart import chart
from ui.live.slider import slider, steps
from ui.scores.links import MAX_SEED, same_scores
from ui.scores.source import SIMULATION, UPLOAD, current_scores, data_choice, upload_notice
from ui.text import MEASURED, SIMULATED, plain
from ui.views.relevance import sentences, sweeps
from ui.views.relevance.user import chosen_plane
from ui.widgets import controls, settings
from ui.widgets.score_uploader import score_uploader

navigation.guard()

HEIGHT = 272
# The usual rule, the paper's idea for doing without samples, the simple rival with the same ones, and ours.
OTHER_METHODS = ("logistic", "enrolment", "best_adapted", "auto")


def samples(label: str, key: str, *, most: int, default: int) -> int:
    """One by one up to `most`, and then the few larger numbers that `your_scores` may send."""
    positions = (*steps(0, most, 1), MAX_SAMPLES / 2, MAX_SAMPLES)
    return int(slider(label, key=key, positions=positions, default=default, whole=True))


st.title("Trust the crowd, or the user?")
sentence = st.container(key="two-lines")
side, pictures = st.columns([1, 2.9], gap="medium")

with side:
    relevance = sweeps.relevance_slider()
    numbers = st.container()
    is_simulated = data_choice(simulation=True) == SIMULATION
    difference = sweeps.difference_slider() if is_simulated else 0.0
    systems_place = st.container()
    clients = samples("Personal client samples", "clients", most=12, default=PAPER_SETTINGS.client_samples)
    impostors = samples(
        "Personal impostor samples", "impostors", most=30, default=PAPER_SETTINGS.impostor_samples
    )
    preset_row = st.container()
    with st.expander("More settings"):
        show_others = controls.switch("Show the other methods", key="others", default=True)
        condition_place = st.container()
        seed = int(controls.number("Seed", key="seed", default=PAPER_SETTINGS.seed, low=0, high=MAX_SEED))
    with st.expander("Upload your own scores"):
        score_uploader()
        navigation.door("your_scores", "See how they were read", data=UPLOAD)

scores = sweeps.simulated_scores(difference, seed) if is_simulated else current_scores()
source = SIMULATED if is_simulated else MEASURED
with systems_place:
    systems = list(scores.trials.systems)
    if not is_simulated:
        systems = controls.ticks("Systems fused", systems, key="systems")
with condition_place:
    condition = "all5"
    if {"chapter", "speaker"} & set(scores.trials.ids):
        labels = {name: each.label for name, each in CONDITIONS.items()}
        # A link may name strict samples in either way.
        default = "strict_samples" if settings.text("strict") == "1" else condition
        condition = controls.choice("Trials", labels, key="trials", default=default, style="menu")
is_strict = CONDITIONS[condition].strict_samples
protocol = Settings(client_samples=clients, impostor_samples=impostors, strict_samples=is_strict, seed=seed)

result = None
with pictures:
    if not is_simulated:
        upload_notice()
    try:
        scores = scores.under(CONDITIONS[condition])
        # Auto takes too long to train at every step of a drag, and comes back on release.
        methods = [
            name for name in OTHER_METHODS if show_others and not (name == "auto" and settings.dragging())
        ]
        result = sweeps.swept(scores, relevance, systems=systems, methods=methods, settings=protocol)
    except InputError as error:
        st.error(plain(str(error)))

with preset_row:
    controls.presets(
        {
            "The paper's setting": {},
            "Best here": {**settings.current(), "r": result.best_relevance if result else None},
            "Break it": {"r": 0, "clients": 2, "impostors": 2},
            "All users alike": {"data": SIMULATION, "difference": 0},
        },
        keep=["data"],
    )

if result is not None:
    with sentence:
        sentences.eer_sentence(result, relevance, data=scores.name, source=source)
    with numbers:
        sentences.eer_tiles(result, relevance)
    with pictures:
        left, right = st.columns([1.55, 1])
        with left:
            sweeps.eer_chart(result, relevance, source=source, height=HEIGHT)
        with right:
            chart(det_picture(result, source=source), key="det", height=HEIGHT, sweep=relevance)

        left, right = st.columns([1.55, 1])
        plane = None
        with right:
            try:
                plane = chosen_plane(scores, result, protocol)
                sentences.plane_sentence(plane, relevance)
            except InputError as error:
                st.info(plain(str(error)))
        if plane is not None:
            with left:
                picture = plane_picture(plane, relevance.values, source=source)
                chart(picture, key="plane", height=HEIGHT, sweep=relevance)

        controls.folded(
            "Show the maths", lambda: sentences.equations(plane, protocol, relevance.value), key="maths"
        )
        at_slider = replace(protocol, relevance=relevance.value)
        controls.folded(
            "Every method at this r, with intervals",
            lambda: sentences.intervals(scores, systems, at_slider),
            key="figures",
        )
        sentences.reading_guide(result, scores, protocol)
        if not is_simulated:
            same = same_scores(at_slider, systems=systems, condition=condition)
            navigation.door("subsystems", "Which systems, and which users, gain?", **same)
