"""Taking the fusion home: its model, the fused scores, and decisions on new trials that have no labels."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice

import pandas as pd
import streamlit as st

from fusion_core.errors import InputError
from fusion_core.evaluation.fused import one_row_a_trial
from fusion_core.evaluation.methods import METHODS
from fusion_core.reporting.evaluation import Evaluation
from fusion_core.reporting.report import html_list
from fusion_core.scores.reading.description import Answer, ReadingError
from fusion_core.scores.reading.development import Corrections
from fusion_core.scores.writer import as_csv, score_columns
from fusion_core.trained import summary
from fusion_core.trained.applying import apply_model, rule_column
from fusion_core.trained.model import Model
from fusion_core.trained.storage import model_text
from fusion_core.trained.training import train_model
from ui.live.readout import readout
from ui.scores.score_set import ScoreSet
from ui.scores.uploads import MAX_VIEWER_BYTES, Upload, viewer_uploads
from ui.text import plain
from ui.views.your_scores.publication import download
from ui.widgets import controls
from ui.widgets.files import check_room, hold, taken

_PREVIEW_ROWS = 5
_PREVIEW_BYTES = 100_000


@dataclass(frozen=True, eq=False)
class _FusedFile:
    """What a model made of the new files."""

    model: Model
    table: bytes
    sentences: list[str]

    def first_rows(self) -> list[list[str]]:
        """The headings and a few trials, with the ratios rounded."""
        text = io.StringIO(self.table[:_PREVIEW_BYTES].decode(errors="ignore"))
        headings, *rows = islice(csv.reader(text), _PREVIEW_ROWS + 1)
        at = headings.index("llr") if "llr" in headings else 0
        whole = (row for row in rows if len(row) == len(headings) and row[at])
        return [headings, *([*row[:at], f"{float(row[at]):.2f}", *row[at + 1 :]] for row in whole)]


@dataclass
class _NewTrials:
    """One viewer's unlabelled files, which stay in memory. Widgets keyed by `version` start afresh."""

    files: dict[str, Upload] = field(default_factory=dict)
    corrections: Corrections = field(default_factory=Corrections)
    refusal: str = ""
    fused: _FusedFile | None = None
    version: int = 0

    def add(self, key: str) -> None:
        self.answer(Answer(""))
        for name, data in taken(st.session_state[key] or ()):
            try:
                if sum(len(each.data) for each in self.files.values()) + len(data) > MAX_VIEWER_BYTES:
                    raise InputError(f"The limit is {MAX_VIEWER_BYTES >> 20} MB in all. Use the command.")
                check_room(len(data))
                self.files[name] = Upload(name, "new", data)
            except InputError as error:
                self.refusal = f"{name} was not added. {error}"

    def answer(self, answer: Answer) -> None:
        self.corrections, self.refusal, self.fused = self.corrections.with_answer(answer), "", None
        self.version += 1

    def clear(self) -> None:
        self.files, self.corrections = {}, Corrections()
        self.answer(Answer(""))

    def fused_by(self, model: Model) -> _FusedFile:
        if self.fused is None or self.fused.model is not model:
            self.fused, table = None, io.BytesIO()

            def write(piece: bytes) -> None:
                check_room(table.tell() + len(piece))
                table.write(piece)

            files, told = [each.open() for each in self.files.values()], self.corrections
            tally = apply_model(
                model,
                files,
                write,
                settings=model.settings,
                columns=told.columns,
                pairs=told.pairs,
                for_spreadsheet=True,
            )
            self.fused = _FusedFile(
                model, table.getvalue(), [*tally.describe(), summary.decision(model.settings)]
            )
            hold(self.fused, table.tell())
        return self.fused


def take_home(scores: ScoreSet, evaluation: Evaluation) -> None:
    """The whole section. A model is trained only when the viewer asks for something that needs it."""
    labels = {name: each.label for name, each in evaluation.main.results.items() if each.is_fusion}
    if not labels:
        return
    flipped = viewer_uploads().corrections.flip if scores.origin == "upload" else ()
    source = scores.development_reading or scores.reading
    st.subheader("Use the fusion on new calls")
    left, right = st.columns(2, gap="medium")
    with left:
        advised = evaluation.recommendation.choice.result.name
        # Auto holds its rule for everyone too, and is the method that defends against spoofs.
        preferred = ["auto"] if evaluation.spoofs or advised == "auto_global" else [advised, "auto"]
        default = next(name for name in (*preferred, *labels) if name in labels)
        method = controls.choice("Method to train", labels, key="train", default=default, style="menu")

        def train() -> Model:
            return train_model(
                source.trials,
                method=method,
                settings=evaluation.settings,
                enrolment=scores.enrolment if METHODS[method].needs_enrolment else None,
                flipped=flipped,
                files=[file.name for file in source.files],
            )

        def model() -> Model:
            return scores.cached(("model", method, evaluation.settings), train)

        st.caption(
            f"The model learns from {'the development set' if scores.development else 'all these trials'}, "
            "and decides at the prior and costs set on this page. `fusion-lab apply` and `Fusion.load` read "
            f"it{', and can add personal samples' * METHODS[method].personal}."
        )
        with st.container(horizontal=True):
            download("Model (JSON)", lambda: model_text(model()), "model.json")
            download("Fused scores (CSV)", lambda: _fused_scores(evaluation), "fused-scores.csv")
    with right:
        new: _NewTrials = st.session_state.setdefault("new_trials", _NewTrials())
        key = f"new_trials.{new.version}"
        label = "New scores to fuse, with no labels: one table, or one file a system"
        st.file_uploader(label, accept_multiple_files=True, key=key, on_change=new.add, args=(key,))
        if new.refusal:
            st.error(plain(new.refusal))
        if new.files:
            st.button(plain(f"Remove {', '.join(new.files)}"), icon=":material/close:", on_click=new.clear)
    with st.container():
        if new.files:
            _explained(lambda: _show_decisions(new.fused_by(model())), new)
    controls.folded(
        "What the model learned", lambda: _explained(lambda: _show_model(model()), new), key="model"
    )


def _explained(show: Callable[[], None], new: _NewTrials) -> None:
    """Show something that takes a while, or else why it cannot be shown, with a button for each answer."""
    try:
        with st.spinner("Training and fusing"):
            show()
    except InputError as error:
        answers = error.answers if isinstance(error, ReadingError) else ()
        st.error(plain(str(error)))
        with st.container(horizontal=True):
            for place, answer in enumerate(answers):
                key = f"new_trials.{new.version}.{place}"
                st.button(plain(answer.meaning), key=key, on_click=new.answer, args=(answer,))


def _show_decisions(fused: _FusedFile) -> None:
    readout(html_list(fused.sentences), key="decisions")
    _table(fused.first_rows())
    download("Decisions (CSV)", lambda: fused.table, "decisions.csv")


def _show_model(model: Model) -> None:
    figures = " ".join(line.strip() for line in summary.held_out_figures(model))
    readout(html_list([*summary.choice(model), figures]), key="model")
    _table(summary.weights_table(model))
    readout(html_list(summary.idle_systems(model)), key="idle-systems")


def _table(table: Sequence[Sequence[str]]) -> None:
    headings, *rows = table
    st.dataframe(pd.DataFrame(rows, columns=headings), hide_index=True, width="content")


def _fused_scores(evaluation: Evaluation) -> bytes:
    """Every method's score of every trial, with the rule that the personal methods could use for it."""
    trials, has_samples = one_row_a_trial(evaluation.comparisons[0].fused, evaluation.main.fused)
    return as_csv(score_columns(trials) | {"rule": rule_column(has_samples)})
