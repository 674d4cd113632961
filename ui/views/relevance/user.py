"""One user's plane, and the controls that choose whose it is and with which samples."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from fusion_core.errors import InputError
from fusion_core.evaluation.sweep import RelevanceSweep
from fusion_core.settings import PAPER_SETTINGS, Settings
from fusion_core.teaching.user_plane import UserPlane
from ui.figures.adapting.user_plane import plane_picture
from ui.live.chart import chart
from ui.live.slider import Sweep
from ui.scores.score_set import ScoreSet
from ui.text import plain, system_label
from ui.views.relevance.sentences import plane_sentence
from ui.views.relevance.sweeps import DIFFERENCE, planes, simulated_scores
from ui.widgets import controls, settings

# This many samples of each class, or fewer, starve local fusion.
STARVED = 2
_MAX_LISTED_USERS = 500
_DRAWS = 1_000_000


def _redraw_button(default: int) -> int:
    """A button that draws other personal samples. Returns the number of the draw, which the link keeps."""
    draw = int(settings.number("draw", default=default, low=0, high=_DRAWS))
    st.button(
        "Redraw the samples",
        key=settings.widget_key("redraw"),
        icon=":material/casino:",
        on_click=settings.update,
        args=({"draw": (draw + 1) % _DRAWS},),
    )
    return draw


def user_section(
    scores: ScoreSet,
    result: RelevanceSweep,
    protocol: Settings,
    relevance: Sweep,
    *,
    source: str,
    height: int,
) -> UserPlane | None:
    """One user's plane with its sentence and controls, or why there is none."""
    above = st.container()
    try:
        with st.container(horizontal=True, gap="xsmall"):
            plane, is_typical = _chosen_plane(scores, result, protocol)
    except InputError as error:
        above.info(plain(str(error)))
        return None
    with above:
        title = f"{'A typical user' if is_typical else f'User {plane.user}'}, on two systems"
        picture = replace(plane_picture(plane, relevance.values, source=source), title=title)
        chart(picture, key="plane", height=height, sweep=relevance)
        plane_sentence(plane, relevance)
    return plane


def best_pair(scores: ScoreSet, result: RelevanceSweep) -> list[str]:
    return sorted(scores.trials.systems, key=lambda name: result.system_eers.get(name, 1))[:2]


def typical_user(scores: ScoreSet, pair: Sequence[str], protocol: Settings) -> tuple[str, int]:
    """A user and a draw by `Planes.typical`.

    They are chosen for the paper's numbers of samples, so that one person stays while those sliders move.
    Starved of samples, local fusion is another matter, and they are chosen for that. A simulation has
    the same people however much they differ, so they are chosen at the usual difference.
    """
    if scores.score_range is not None:
        scores = simulated_scores(DIFFERENCE, protocol.seed)
    everyone = planes(scores, pair, settings=protocol)
    if max(protocol.client_samples, protocol.impostor_samples) > STARVED:
        with suppress(InputError):
            user, draw = planes(scores, pair, settings=replace(PAPER_SETTINGS, seed=protocol.seed)).typical()
            if user in everyone.users:
                return user, draw
    return everyone.typical()


def _chosen_plane(scores: ScoreSet, result: RelevanceSweep, protocol: Settings) -> tuple[UserPlane, bool]:
    """It starts with the best two of the systems fused, for a typical user and draw; and whether it is so."""
    names = {name: system_label(name) for name in scores.trials.systems}
    if len(names) < 2:
        raise InputError("One user's plane needs two systems, and these scores have one.")
    first, second = best_pair(scores, result)
    button, menus = st.container(width="content"), st.popover("Another user")
    with menus:
        top = st.container()
        if len(names) > 2:
            across = controls.choice("Across", names, key="across", default=first, style="menu")
            others = {name: label for name, label in names.items() if name != across}
            default = first if across == second else second
            first, second = across, controls.choice("Up", others, key="up", default=default, style="menu")
    everyone = planes(scores, (first, second), settings=protocol)
    typical, usual_draw = typical_user(scores, (first, second), protocol)
    wanted = (typical, settings.text("user"))
    listed = [user for at, user in enumerate(everyone.users) if at < _MAX_LISTED_USERS or user in wanted]
    with top:
        user = controls.choice("User", listed, key="user", default=typical, style="menu")
    with button:
        draw = _redraw_button(usual_draw if user == typical else 0)
    return everyone.plane(user, draw=draw), user == typical
