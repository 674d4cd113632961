"""The controls that choose whose plane is shown, and with which samples."""

import streamlit as st

from fusion_core.errors import InputError
from fusion_core.evaluation.sweep import RelevanceSweep
from fusion_core.settings import Settings
from fusion_core.teaching.user_plane import UserPlane
from ui.scores.score_set import ScoreSet
from ui.views.relevance.sweeps import planes
from ui.widgets import controls, settings

_MAX_LISTED_USERS = 500
_DRAWS = 1_000_000


def redraw_button() -> int:
    """A button that draws other personal samples. Returns the number of the draw, which the link keeps."""
    draw = int(settings.number("draw", default=0, low=0, high=_DRAWS))
    st.button(
        "Redraw the samples",
        key=settings.widget_key("redraw"),
        icon=":material/casino:",
        on_click=settings.update,
        args=({"draw": (draw + 1) % _DRAWS},),
    )
    return draw


def chosen_plane(scores: ScoreSet, result: RelevanceSweep, protocol: Settings) -> UserPlane:
    """Menus for the user and the two systems, which start as the best two of those fused."""
    names = scores.trials.systems
    if len(names) < 2:
        raise InputError("One user's plane needs two systems, and these scores have one.")
    first, second = sorted(names, key=lambda name: result.system_eers.get(name, 1))[:2]
    top = st.container(horizontal=True, vertical_alignment="bottom")
    if len(names) > 2:
        with st.container(horizontal=True):
            across = controls.choice("Across", names, key="across", default=first, style="menu")
            others = [name for name in names if name != across]
            default = first if across == second else second
            first, second = across, controls.choice("Up", others, key="up", default=default, style="menu")
    everyone = planes(scores, (first, second), settings=protocol)
    listed = list(everyone.users[:_MAX_LISTED_USERS])
    if (linked := settings.text("user")) in everyone.users[_MAX_LISTED_USERS:]:
        listed.append(str(linked))
    with top:
        user = controls.choice("User", listed, key="user", style="menu")
        return everyone.plane(user, draw=redraw_button())
