"""Who gains from adaptation: Doddington's zoo, in which each user leads to their own scores."""

from collections.abc import Mapping

import streamlit as st

from fusion_core.errors import InputError
from fusion_core.reporting.figures.base import chart_text
from fusion_core.teaching.zoo import ANIMAL_SHARE, user_zoo
from ui import navigation
from ui.figures.adapting.zoo import zoo_picture
from ui.live.chart import chart
from ui.text import MEASURED, plain
from ui.views.subsystems.sentences import zoo_sentence
from ui.views.subsystems.study import Study
from ui.widgets import layout, settings

_CLICKED_USER = "subsystems.clicked_user"


def users_section(study: Study, systems: tuple[str, ...], link: Mapping[str, object]) -> None:
    """`link` opens `relevance` on the same scores."""
    if not systems:
        return
    try:
        zoo = user_zoo(study.shares, systems)
    except InputError as error:
        st.info(plain(str(error)))
        return
    if user := st.session_state.pop(_CLICKED_USER, None):
        query = {key: settings.encode(value) for key, value in {"user": user, **link}.items()}
        st.switch_page(navigation.script("relevance"), query_params=query)

    def on_click(point: list[str]) -> None:
        st.session_state[_CLICKED_USER] = next(
            (user for user in zoo.users if chart_text(user) == point[0]), ""
        )

    picture, side = st.columns([2.4, 1], gap="medium")
    with picture:
        chart(zoo_picture(zoo, source=MEASURED), key="zoo", height=layout.HEIGHT, on_click=on_click)
        st.caption(
            f"Click a user to open their scores. Each animal is the worst {ANIMAL_SHARE:.0%} of users under "
            "global fusion; wolves need a speaker column. A user's error is the mean of their miss and "
            "false-accept rates at the one threshold that serves everyone."
        )
    with side:
        zoo_sentence(zoo)
        navigation.door(
            "relevance", "Open the user who gains most", user=zoo.users[zoo.gain.argmax()], **link
        )
