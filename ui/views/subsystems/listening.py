"""What each of the four levels hears in one example clip."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

import streamlit as st

from fusion_core.shipped import DATA_FOLDER
from fusion_core.systems.levels.catalogue import LEVELS, SUBSYSTEMS
from ui.figures.adapting.levels import levels_picture
from ui.live.chart import chart
from ui.text import percent, system_label
from ui.views.subsystems.study import Study
from ui.widgets import layout

_FOLDER = DATA_FOLDER / "multilevel"


def listening_section(study: Study, systems: Sequence[str]) -> None:
    """The clip and its four views, each with the systems that use it. A level with none ticked is faint."""
    example = _example()
    notes = {
        level: [
            f"{system_label(name).removeprefix(title).strip(' ()')} {percent(study.system_eers[name], 1)}"
            for name, entry in SUBSYSTEMS.items()
            if entry.level == level and name in study.system_eers
        ]
        for level, title in LEVELS.items()
    }
    fused = {SUBSYSTEMS[name].level for name in systems if name in SUBSYSTEMS}
    chart(levels_picture(example, notes, fused=fused), key="levels", height=layout.HEIGHT - 20)
    sound, words = st.columns([1, 2.2], vertical_alignment="center")
    sound.audio(_FOLDER / "example.mp3", format="audio/mpeg")
    words.caption(
        f"A synthetic voice says “{example['sentence']}” through the simulated handset {example['handset']} "
        "and GSM. The phones and words are the recognisers' own, mistakes and all. Prosody shows pitch in "
        "colour, and loudness in grey."
    )
    with st.expander("What each system listens to"):
        st.markdown(
            "\n".join(
                f"- **{system_label(name)}**: {entry.listens_to}. The paper calls it {name}."
                for name, entry in SUBSYSTEMS.items()
            )
        )


@cache
def _example() -> dict[str, Any]:
    return json.loads((_FOLDER / "example.json").read_text("utf-8"))
