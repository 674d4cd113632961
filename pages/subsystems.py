"""P2's seven systems: what each hears, whether fusing them beats the best one, and who gains."""

import streamlit as st

from fusion_core.errors import InputError
from fusion_core.evaluation.analyses.level_tables import INDIVIDUAL
from fusion_core.evaluation.conditions import CONDITIONS
from fusion_core.settings import PAPER_SETTINGS
from ui import navigation
from ui.scores.choices import condition_choice, system_ticks
from ui.scores.links import linked_protocol, same_scores
from ui.scores.source import current_scores, data_choice, prepare_calls, upload_notice
from ui.text import plain
from ui.views.subsystems import charts, sentences
from ui.views.subsystems.listening import listening_section
from ui.views.subsystems.payoff import payoff_section
from ui.views.subsystems.study import study_of
from ui.views.subsystems.users import users_section
from ui.widgets import controls, layout, settings
from ui.widgets.score_uploader import upload_fold

navigation.guard()

VIEWS = {
    "clip": "What each hears",
    "fused": "Alone and fused",
    "users": "Who gains",
    "pays": "When it pays",
    "tables": "The paper's tables",
}

screen = layout.first_screen("Do several systems beat the best one?")
with screen.side:
    ticks_place = st.container()
    data_choice()
    condition = condition_choice()
    preset_row = st.container()
    upload_fold()

scores, protocol = current_scores(), linked_protocol()
with screen.picture:
    upload_notice()
    # The clip is of our own systems, and says nothing about a viewer's.
    views = {name: label for name, label in VIEWS.items() if name != "clip" or scores.origin != "upload"}
    view = layout.tabs(views, implied="pays" if settings.text("zt_norm") == "1" else None)
    try:
        study = study_of(scores, condition, protocol)
    except InputError as error:
        condition, study = "all5", study_of(scores, protocol=protocol)
        st.warning(plain(f"{error} Showing all users."))

with ticks_place:
    systems = system_ticks(study.shares.trials.systems)
with screen.sentence:
    sentences.fusion_sentence(study, systems)
with preset_row:
    fusions = [row for row in study.rows if row.kind != INDIVIDUAL] or study.rows
    best = min(fusions, key=lambda row: study.table[row.kind, row.name][study.fullest_fusion])
    weaker_half = sorted(study.system_eers, key=study.system_eers.__getitem__)[len(study.system_eers) // 2 :]
    if protocol != PAPER_SETTINGS:
        st.caption(
            f"From the link that you followed: r = {protocol.relevance:g}, {protocol.client_samples} client "
            f"and {protocol.impostor_samples} impostor samples, seed {protocol.seed}. Reset restores the "
            "paper's."
        )
    controls.presets(
        {
            "Best combination": {**settings.current(), "systems": best.systems},
            "Weak systems only": {**settings.current(), "systems": weaker_half},
        },
        keep=["data", layout.VIEW],
    )

with screen.picture:
    if view == "clip":
        listening_section(study, systems)
    elif view == "fused":
        left, right = st.columns([1.2, 1], gap="medium")
        with left:
            charts.bars_chart(study, systems, height=layout.HEIGHT - 60)
        with right:
            charts.det_chart(study, systems, height=layout.HEIGHT - 60)
        sentences.fusion_tiles(study, systems)
    elif view == "users":
        users_section(study, systems, same_scores(protocol, systems=systems, condition=condition))
    elif view == "pays":
        payoff_section(scores, protocol)
    else:
        charts.tables_chart(
            study, systems, ours="Ours" if scores.origin == "shipped" else "Yours", height=540
        )
        st.caption(
            "Green is fewer errors than the same block's best single system, and orange is more: the corpora "
            "differ, so compare colours across blocks, never rates. Click a row to tick its systems. Levels: "
            "1 spectrum, 2 phones, 3 prosody, 4 words. As in the paper, a single system gets no personal "
            "samples here: the sentence at the top gives it the same ones. ALL5 is all the paper's users. "
            "COMMON5 selects them by language, which our English corpus cannot."
        )
    sentences.warnings(study, scores.trials.systems)

controls.folded("Show the maths", lambda: sentences.equations(study, systems), key="maths")
st.caption(plain(f"{CONDITIONS[condition].description} {sentences.trials_caption(study)}"))
prepare_calls(lambda calls: study_of(calls).prepare())
