"""How the viewer's files were read, and the controls that correct it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import streamlit as st

from fusion_core.reporting.evaluation import Evaluation
from fusion_core.reporting.figures.base import short_names
from fusion_core.reporting.report import html_list
from fusion_core.scores.reading.description import SPOOFS, FileSummary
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
    # On real speech a spoof detector is at chance, on either side of 50%: only spoofs show its sign.
    if evaluation.spoofs:
        signs = [each.is_reversed for each in evaluation.spoofs.systems]
    else:
        signs = [each.is_reversed for each in evaluation.comparisons[0].results.values()]
    names = list(compress(evaluation.main.fused.trials.systems, signs))
    if not names:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(
            f"{plain(', '.join(names))}: impostors{' or spoofs' * bool(evaluation.spoofs)} outscore clients, "
            "so the EER is over 50%. A distance or a reversed sign does this."
        )
        flip = sorted(set(uploads.corrections.flip) ^ set(names))
        st.button("Flip the sign", on_click=_correct, args=(uploads,), kwargs={"flip": flip})


def reading_summary(scores: ScoreSet) -> None:
    """The trials in each class, and the rows that were left out and why."""
    lines = [scores.trials.describe(), _SHIPPED] if scores.origin == "shipped" else scores.describe()
    readout(html_list(lines), key="reading")


def system_controls(uploads: Uploads) -> None:
    """Which systems to use and to flip, and whether spoofs count. They stay if a choice leads to an error."""
    now, scores = uploads.corrections, uploads.outcome().scores
    labels = dict(zip(uploads.systems, map(plain, short_names(uploads.systems)), strict=True))
    style: dict[str, Any] = {"options": uploads.systems, "selection_mode": "multi", "format_func": labels.get}
    if uploads.systems:
        with st.container(horizontal=True, gap="medium"):
            st.pills(
                "Systems to use",
                default=now.systems or uploads.systems,
                **style,
                **_widget(uploads, "systems"),
            )
            st.pills("Reverse the sign of", default=list(now.flip), **style, **_widget(uploads, "flip"))
    if now.include_spoofs or (scores and SPOOFS in scores.reading.left_out):
        st.toggle("Count spoof trials as impostors", now.include_spoofs, **_widget(uploads, "include_spoofs"))
    if now.pairs:
        st.button("Undo my pairing of the systems", on_click=_correct, args=(uploads,), kwargs={"pairs": {}})


def column_controls(uploads: Uploads) -> None:
    """For each file, its first cells under a menu of roles. A lone file at fault comes unfolded."""
    problem = uploads.outcome().problem
    for name in uploads.files:
        is_in_doubt = problem is not None and problem.has_columns and problem.files == (name,)
        fold = st.expander(
            f"Correct the columns of {plain(name)}",
            expanded=is_in_doubt,
            key=f"score_fold.{name}.{is_in_doubt}",
            on_change="rerun",
        )
        if fold.open:
            with fold:
                if summary := uploads.files[name].summary:
                    _roles_form(uploads, summary)
                else:
                    st.caption("This file could not be cut into columns. Mend it, and upload it again.")


def _roles_form(uploads: Uploads, summary: FileSummary) -> None:
    key = f"score_roles.{uploads.version}.{summary.name}"
    layouts = _as_read(uploads, summary).layouts
    guessed = layouts[0].roles if layouts else ("ignore",) * len(summary.headings)
    roles = uploads.corrections.columns.get(summary.name, guessed)

    def set_roles(chosen: Sequence[str] | None) -> None:
        others = {name: old for name, old in uploads.corrections.columns.items() if name != summary.name}
        _correct(uploads, columns=others | ({summary.name: chosen} if chosen else {}))

    with st.form(key, border=False):
        with st.container(horizontal=True):
            for place, heading in enumerate(summary.headings[:_COLUMNS_SHOWN]):
                with st.container(width=160, gap="xxsmall"):
                    st.selectbox(
                        plain(heading), list(ROLES), list(ROLES).index(roles[place]), key=f"{key}.{place}"
                    )
                    st.text("\n".join(_shortened(cell) for cell in summary.preview[place]))
        with st.container(horizontal=True):
            st.form_submit_button(
                "Read it this way",
                on_click=lambda: set_roles(
                    [st.session_state.get(f"{key}.{n}", old) for n, old in enumerate(roles)]
                ),
            )
            if summary.name in uploads.corrections.columns:
                st.form_submit_button("Undo my corrections", on_click=set_roles, args=(None,))
    st.caption(" · ".join(f"**{role}**: {meaning}" for role, meaning in ROLES.items()))


def _as_read(uploads: Uploads, summary: FileSummary) -> FileSummary:
    """Beside other files, a file can be read otherwise than it would be alone."""
    scores = uploads.outcome().scores
    return (
        next((file for file in scores.reading.files if file.name == summary.name), summary)
        if scores
        else summary
    )


def _shortened(cell: str) -> str:
    return cell if len(cell) <= 20 else f"{cell[:12]}…{cell[-7:]}"


def _correct(uploads: Uploads, **changes: Any) -> None:
    uploads.correct(replace(uploads.corrections, **changes))


def _widget(uploads: Uploads, name: str) -> dict[str, Any]:
    """Arguments that make a widget's new value a correction."""
    key = f"score_correction.{uploads.version}.{name}"
    return {"key": key, "on_change": lambda: _correct(uploads, **{name: st.session_state[key]})}
