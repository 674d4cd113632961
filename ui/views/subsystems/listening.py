"""What each of the four levels hears in one example clip."""

import json
from functools import cache
from typing import Any

import streamlit as st

from fusion_core.shipped import DATA_FOLDER
from fusion_core.systems.levels.catalogue import LEVELS, SUBSYSTEMS
from ui.figures.adapting.levels import levels_picture
from ui.live.chart import chart

_FOLDER = DATA_FOLDER / "multilevel"


def listening_section() -> None:
    """The clip, its four views, and the systems that use each."""
    example = _example()
    side, picture = st.columns([1, 2], gap="medium")
    with side:
        st.audio(_FOLDER / "example.mp3", format="audio/mpeg")
        st.caption(
            f"A synthetic voice says “{example['sentence']}” through the simulated handset "
            f"{example['handset']} and GSM. The phones and words are the recognisers' own, mistakes and all."
        )
        for level, name in LEVELS.items():
            systems = (
                f"{label}: {entry.listens_to}" for label, entry in SUBSYSTEMS.items() if entry.level == level
            )
            st.markdown(f"**{level}. {name}**  \n" + "  \n".join(f":small[{each}]" for each in systems))
    with picture:
        chart(levels_picture(example), key="levels", height=440)


@cache
def _example() -> dict[str, Any]:
    return json.loads((_FOLDER / "example.json").read_text("utf-8"))
