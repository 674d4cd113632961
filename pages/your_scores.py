"""Evaluate a viewer's own score files: every system, every fusion method, and which to use."""

import streamlit as st

from fusion_core.evaluation.analyses.recommendation import cheapest_threshold
from fusion_core.evaluation.results import Comparison
from fusion_core.reporting.evaluation import Evaluation
from fusion_core.scores.reading import limits
from fusion_core.scores.writer import template
from fusion_core.settings import PAPER_SETTINGS
from ui import navigation
from ui.scores.links import same_scores
from ui.scores.score_set import ScoreSet
from ui.scores.source import current_scores, data_choice, prepare_calls, upload_notice
from ui.scores.uploads import viewer_uploads
from ui.text import system_label
from ui.views.your_scores import answer, corrections, frames, measures, spoofs, take_home, threshold
from ui.widgets import controls, layout, settings
from ui.widgets.score_uploader import drop_zone, held_files, show_problem

navigation.guard()

HEIGHT = 330

uploads = viewer_uploads()
screen = layout.first_screen("Which fusion suits your scores?")
side, pictures = screen.side, screen.picture
answer.styles()


def show_threshold(scores: ScoreSet, evaluation: Evaluation) -> tuple[threshold.Threshold, Comparison]:
    """The charts open on the recommended method, at its threshold of least cost."""
    advised = evaluation.recommendation
    beside = [advised.choice.result.name, *(each.rival.result.name for each in advised.against.values())]
    with main_controls:
        labels = {name: system_label(result.label) for name, result in evaluation.main.results.items()}
        shown = controls.choice("System or method", labels, key="show", default=beside[0], style="menu")
        comparison = advised.comparison if shown in advised.comparison.results else evaluation.main
        ordered = scores.cached(
            ("sorted", evaluation.settings, shown), lambda: comparison.sorted_scores(shown)
        )
        cut = threshold.Threshold.slider(
            comparison.results[shown], ordered, start=cheapest_threshold(ordered, chosen)
        )
        threshold.rate_tiles(cut)
        controls.presets(
            {name: {**settings.current(), **preset} for name, preset in cut.presets(ordered).items()}
        )
    left, right = pictures.columns([1, 1.15])
    with left:
        threshold.histogram_chart(cut, height=HEIGHT)
    with right:
        above = st.container()
        everything = controls.switch("Draw every system and method", key="all")
    with above:
        threshold.det_chart(cut, comparison, beside=beside, everything=everything, height=HEIGHT)
    with screen.sentence:
        part = f" ({comparison.title.lower()})" if len(evaluation.comparisons) > 1 else ""
        threshold.sentence(cut, scores.name + part)
    return cut, comparison


def show_results(scores: ScoreSet) -> None:
    is_upload = scores.origin == "upload"
    with pictures:
        with st.container():
            upload_notice()
        evaluation = measures.evaluated(scores, chosen)
        with st.container():
            if is_upload:
                corrections.offer_flip(uploads, evaluation)
        answer.recommendation(evaluation, scores.name)
    cut, comparison = show_threshold(scores, evaluation)
    st.header("Who bears the errors")
    answer.groups(cut, comparison, seed=chosen.seed)
    st.header("How your files were read" if is_upload else "The data")
    corrections.reading_summary(scores)
    if is_upload:
        corrections.system_controls(uploads)
        corrections.column_controls(uploads)

    spoofs.spoof_section(evaluation)
    st.header("All the figures")
    measures.figures(evaluation, scores.name)
    controls.folded("Show the maths", lambda: measures.maths(evaluation), key="maths")
    st.header("Take it away")
    measures.downloads(scores, evaluation)
    take_home.take_home(scores, evaluation)
    link = same_scores(chosen, condition="strict_samples" if chosen.strict_samples else None)
    with st.container(horizontal=True):
        navigation.door("relevance", "Move the relevance factor on these scores", **link)
        navigation.door("subsystems", "See which users gain", view="users", **link)


with side:
    with st.container(gap="xsmall", key="score_files"):
        drop_zone("trials")
        held_files()
        st.download_button(
            "A template to fill in",
            template,
            "fusion-lab-template.csv",
            icon=":material/download:",
            type="tertiary",
            on_click="ignore",
        )
    data_control = st.container()
    main_controls = st.container()
    with st.expander("Costs and fusion settings"):
        chosen = measures.settings_controls()
    with st.expander("Development scores, formats and limits"):
        drop_zone("development")
        drop_zone("enrolment")
        st.caption(
            "A table (CSV, TSV, xlsx) with a user, a label and a column a system; or one file a system from "
            "Kaldi, VoxSRC, WeSpeaker, SpeechBrain, ESPnet, NIST SRE, ASVspoof, Bob or PyEER; or a "
            "similarity matrix. A table of frame scores, headed trial, utterance and score, compares the "
            "ways of fusing utterances. Gzip is fine. "
            f"Up to {limits.MAX_TRIALS:,} trials, {limits.MAX_SYSTEMS} systems and "
            f"{limits.MAX_SCORES:,} scores. Files stay in memory, for you alone, until you reload or leave."
        )

outcome = uploads.outcome()
with pictures, st.container():
    if outcome.problem:
        show_problem(outcome.problem)
        corrections.system_controls(uploads)
        corrections.column_controls(uploads)
if outcome.frames:
    with pictures:
        study = frames.studied(uploads, outcome.frames, chosen)
        frames.answer(outcome.frames, study)
        frames.picture(study, height=HEIGHT + 60)
    frames.details(outcome.frames, study)
else:
    frames.forget()
    if not outcome.problem:
        with data_control:
            data_choice()
        show_results(current_scores())
if not uploads.files:
    prepare_calls(lambda calls: measures.evaluated(calls, PAPER_SETTINGS).advice)
