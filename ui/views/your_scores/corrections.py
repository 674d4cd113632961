"""How the viewer's files were read, and the controls that correct it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from fusion_core.evaluation.results import Evaluation
from fusion_core.reporting.report import html_list
from fusion_core.scores.reading.cleaning import SPOOFS
from fusion_core.scores.reading.description import FileAccount
from fusion_core.scores.reading.layouts import ROLES
from ui.live.readout import readout
from ui.scores.score_set import ScoreSet
from ui.scores.uploads import Uploads
from ui.text import plain

_COLUMNS_SHOWN = 80
_SHIPPED = (
    "These are our own scores on LibriSpeech (Panayotov, Chen, Povey and Khudanpur, 2015; CC BY 4.0), heard "
    "through simulated handsets. Upload yours to replace them here and on the adapted-fusion pages."
)


def offer_flip(uploads: Uploads, evaluation: Evaluation) -> None:
    """A reversed sign is pointed out, and changes only at a click."""
    names = [
        system
        for system, result in zip(
            evaluation.main.fused.trials.systems, evaluation.comparisons[0].results.values(), strict=False
        )
        if result.is_reversed
    ]
    if not names:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(
            f"{plain(', '.join(names))}: impostors outscore clients, so the EER is over 50%. "
            "A distance or a reversed sign does this."
        )
        flip = sorted(set(uploads.corrections.flip) ^ set(names))
        st.button("Flip the sign", on_click=_correct, args=(uploads,), kwargs={"flip": flip})


def reading_summary(scores: ScoreSet) -> None:
    """The trials in each class, and the rows that were left out and why."""
    lines = [scores.trials.describe(), _SHIPPED] if scores.origin == "shipped" else scores.describe()
    readout(html_list(lines), key="reading")


def system_controls(uploads: Uploads, scores: ScoreSet) -> None:
    """Which systems to use, which to flip, and whether spoofs count."""
    now, everything = uploads.corrections, scores.reading.all_systems
    style: dict[str, Any] = {"selection_mode": "multi", "format_func": plain}
    with st.container(horizontal=True, gap="medium"):
        st.pills(
            "Systems to use",
            everything,
            default=scores.trials.systems,
            **style,
            **_widget(uploads, "systems"),
        )
        st.pills("Reverse the sign of", everything, default=now.flip, **style, **_widget(uploads, "flip"))
    if now.include_spoofs or SPOOFS in scores.reading.left_out:
        spoof_switch(uploads)


def spoof_switch(uploads: Uploads) -> None:
    st.toggle(
        "Count spoof trials as impostors",
        uploads.corrections.include_spoofs,
        **_widget(uploads, "include_spoofs"),
    )


def column_controls(uploads: Uploads) -> None:
    """For each file, its first cells under a menu of roles. A file that could not be read comes unfolded."""
    problem = uploads.outcome().problem or ""
    for name in uploads.files:
        is_in_doubt = name in problem
        fold = st.expander(
            f"Correct the columns of {plain(name)}",
            expanded=is_in_doubt,
            key=f"score_fold.{name}.{is_in_doubt}",
            on_change="rerun",
        )
        if fold.open:
            with fold:
                if account := uploads.account(name):
                    _roles_form(uploads, account)
                else:
                    st.caption("This file could not be cut into columns. Remove it, and upload it again.")


def _roles_form(uploads: Uploads, account: FileAccount) -> None:
    key = f"score_roles.{uploads.version}.{account.name}"
    guessed = account.layouts[0].roles if account.layouts else ("ignore",) * len(account.headings)
    roles = uploads.corrections.columns.get(account.name, guessed)

    def set_roles(chosen: Sequence[str] | None) -> None:
        others = {name: old for name, old in uploads.corrections.columns.items() if name != account.name}
        _correct(uploads, columns=others | ({account.name: chosen} if chosen else {}), systems=None, flip=())

    if len(account.layouts) > 1:
        with st.container(horizontal=True):
            for place, layout in enumerate(account.layouts):
                label = f"Read as {', '.join(layout.roles)}"
                st.button(
                    label, key=f"{key}.as{place}", on_click=set_roles, args=(layout.roles,), type="primary"
                )
    with st.form(key, border=False):
        with st.container(horizontal=True):
            for place, heading in enumerate(account.headings[:_COLUMNS_SHOWN]):
                with st.container(width=160, gap="xxsmall"):
                    st.selectbox(
                        plain(heading), list(ROLES), list(ROLES).index(roles[place]), key=f"{key}.{place}"
                    )
                    st.text("\n".join(_shortened(cell) for cell in account.preview[place]))
        with st.container(horizontal=True):
            st.form_submit_button(
                "Read it this way",
                on_click=lambda: set_roles(
                    [st.session_state.get(f"{key}.{n}", old) for n, old in enumerate(roles)]
                ),
            )
            if account.name in uploads.corrections.columns:
                st.form_submit_button("Undo my corrections", on_click=set_roles, args=(None,))
    st.caption(" · ".join(f"**{role}**: {meaning}" for role, meaning in ROLES.items()))


def _shortened(cell: str) -> str:
    return cell if len(cell) <= 20 else f"{cell[:12]}…{cell[-7:]}"


def _correct(uploads: Uploads, **changes: Any) -> None:
    uploads.correct(replace(uploads.corrections, **changes))


def _widget(uploads: Uploads, name: str) -> dict[str, Any]:
    """Arguments that make a widget's new value a correction."""
    key = f"score_correction.{uploads.version}.{name}"
    return {"key": key, "on_change": lambda: _correct(uploads, **{name: st.session_state[key]})}
