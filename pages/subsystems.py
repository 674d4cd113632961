"""P2's seven subsystems: when fusing them pays, which are worth it, who gains, and what each hears."""

import streamlit as st

from fusion_core.errors import InputError
from fusion_core.evaluation.analyses.level_tables import INDIVIDUAL
from fusion_core.evaluation.conditions import CONDITIONS
from fusion_core.settings import PAPER_SETTINGS
from fusion_core.teaching.zoo import ANIMAL_SHARE, user_zoo
from ui import navigation
from ui.scores.links import linked_protocol, same_scores
from ui.scores.source import UPLOAD, current_scores, data_choice, upload_notice
from ui.text import plain
from ui.views.subsystems import charts, sentences
from ui.views.subsystems.listening import listening_section
from ui.views.subsystems.payoff import payoff_section
from ui.views.subsystems.study import study_of
from ui.widgets import controls, settings
from ui.widgets.score_uploader import score_uploader

navigation.guard()

CLICKED_USER = "subsystems.clicked_user"

st.title("When does it pay?")
lead = st.container()
st.header("Do more systems beat the best one?")
sentence = st.container()
side, pictures = st.columns([1, 3.3], gap="medium")

with side:
    data_choice()
    ticks_place, numbers = st.container(), st.container()
    condition = controls.choice(
        "Trials", {name: each.label for name, each in CONDITIONS.items()}, key="trials", style="menu"
    )
    preset_row = st.container()
    with st.expander("Upload your own scores"):
        score_uploader()
        navigation.door("your_scores", "See how they were read", data=UPLOAD)

scores, protocol = current_scores(), linked_protocol()
with lead:
    upload_notice()
    payoff_section(scores, protocol)
with pictures:
    try:
        study = study_of(scores, condition, protocol)
    except InputError as error:
        condition, study = "all5", study_of(scores, protocol=protocol)
        st.warning(plain(f"{error} Showing ALL5."))

with ticks_place:
    systems = charts.system_ticks(study)
with sentence:
    sentences.fusion_sentence(study, systems)
with numbers:
    sentences.fusion_tiles(study, systems)
with preset_row:
    by_error = sorted(study.rows, key=lambda row: study.table[row.kind, row.name][study.fullest_fusion])
    fusions = [row for row in by_error if row.kind != INDIVIDUAL] or by_error
    weaker_half = sorted(study.system_eers, key=study.system_eers.__getitem__)[len(study.system_eers) // 2 :]
    if protocol != PAPER_SETTINGS:
        st.caption(
            f"From the link that you followed: r = {protocol.relevance:g}, {protocol.client_samples} client "
            f"and {protocol.impostor_samples} impostor samples, seed {protocol.seed}. Reset restores the "
            "paper's."
        )
    controls.presets(
        {
            "The paper's setting": {"trials": None},
            "Best here": {**settings.current(), "systems": fusions[0].systems},
            "Break it": {**settings.current(), "systems": weaker_half},
        },
        keep=["data", "trials"],
    )

with pictures:
    left, right = st.columns([1.5, 1])
    with left:
        charts.tables_chart(
            study, systems, ours="Ours" if scores.origin == "shipped" else "Yours", height=540
        )
    with right:
        charts.bars_chart(study, systems, height=235)
        charts.det_chart(study, systems, height=265)
    st.caption(
        "Green is fewer errors than the same block's best single system, and orange is more: the corpora "
        "differ, so compare colours across blocks, never rates. Click a row to tick its systems. Levels: 1 "
        "spectrum, 2 phones, 3 prosody, 4 words. As in the paper, a single system gets no personal samples "
        "here: the sentence at the top gives it the same ones. COMMON5 selects speakers by language, which "
        "our English corpus cannot, so it is the paper's only."
    )
    st.caption(plain(f"{CONDITIONS[condition].description} {sentences.trials_caption(study)}"))
    if left_out := [name for name in scores.trials.systems if name not in study.system_eers]:
        st.info(plain(f"Left out (constant, copied or no development scores): {', '.join(left_out)}."))
    if worse := [name for name, rate in study.system_eers.items() if rate > 0.5]:
        st.info(
            plain(f"Worse than chance, perhaps reversed in sign: {', '.join(worse)}. Flip it on Your scores.")
        )
    controls.folded("Show the maths", lambda: sentences.equations(study, systems), key="maths")

if systems:
    st.header("Sheep, goats, lambs and wolves")
    try:
        zoo = user_zoo(study.shares, systems)
    except InputError as error:
        st.info(plain(str(error)))
    else:
        same = same_scores(protocol, systems=systems, condition=condition)
        if user := st.session_state.pop(CLICKED_USER, None):
            link = {key: settings.encode(value) for key, value in {"user": user, **same}.items()}
            st.switch_page(navigation.script("relevance"), query_params=link)
        side, picture = st.columns([1, 2], gap="medium")
        with side:
            sentences.zoo_sentence(zoo)
            winner = zoo.users[zoo.gain.argmax()]
            navigation.door("relevance", "Open the user who gains most", user=winner, **same)
        with picture:
            charts.zoo_chart(
                zoo, height=400, on_user=lambda user: st.session_state.update({CLICKED_USER: user})
            )
            st.caption(
                f"Click a user to open their scores. Each animal is the worst {ANIMAL_SHARE:.0%} of users "
                "under global fusion; wolves need a speaker column. A user's error is the mean of their miss "
                "and false-accept rates at the one threshold that serves everyone."
            )

st.header("What each level listens to")
listening_section()
