"""P2's seven subsystems: what each hears, which are worth fusing, and who gains from adaptation."""

import streamlit as st

from fusion_core.errors import InputError
from fusion_core.evaluation.conditions import CONDITIONS
from fusion_core.evaluation.level_tables import INDIVIDUAL
from fusion_core.teaching.zoo import ANIMAL_SHARE, user_zoo
from ui import navigation
from ui.figures.level_tables import tables_chart
from ui.figures.subsystems import bars_chart, det_chart, system_ticks
from ui.figures.zoo import zoo_chart
from ui.scores.source import current_scores
from ui.scores.uploads import viewer_uploads
from ui.text import MEASURED, plain
from ui.views.subsystems import sentences
from ui.views.subsystems.listening import listening_section
from ui.views.subsystems.study import study_of
from ui.widgets import controls, settings
from ui.widgets.score_uploader import score_uploader

navigation.guard()

CLICKED_USER = "subsystems.clicked_user"

st.title("Do more systems beat the best one?")
sentence = st.container()
side, pictures = st.columns([1, 3.3], gap="medium")

with side:
    ticks_place, numbers = st.container(), st.container()
    condition = controls.choice(
        "Trials", {name: each.label for name, each in CONDITIONS.items()}, key="trials", style="menu"
    )
    preset_row = st.container()
    with st.expander("Upload your own scores"):
        score_uploader()
        navigation.door("your_scores", "See how they were read")

scores = current_scores()
with pictures:
    if viewer_uploads().outcome().problem:
        st.warning(plain(f"Your upload could not be read, so this is {scores.name}."))
    try:
        study = study_of(scores, condition)
    except InputError as error:
        condition, study = "all5", study_of(scores)
        st.warning(plain(f"{error} Showing ALL5."))

with ticks_place:
    systems = system_ticks(study)
with sentence:
    sentences.fusion_sentence(study, systems)
with numbers:
    sentences.fusion_tiles(study, systems)
with preset_row:
    by_error = sorted(study.rows, key=lambda row: study.table[row.kind, row.name][study.fullest_fusion])
    fusions = [row for row in by_error if row.kind != INDIVIDUAL] or by_error
    weaker_half = sorted(study.system_eers, key=study.system_eers.__getitem__)[len(study.system_eers) // 2 :]
    controls.presets(
        {
            "The paper's setting": {"trials": None},
            "Best here": {"systems": fusions[0].systems},
            "Break it": {"systems": weaker_half},
        },
        keep=["trials"],
    )

with pictures:
    left, right = st.columns([1.5, 1])
    with left:
        tables_chart(study, systems, ours="Ours" if scores.origin == "shipped" else "Yours")
    with right:
        bars_chart(study, systems, source=MEASURED, height=235)
        det_chart(study, systems, source=MEASURED, height=265)
    st.caption(
        "Green is fewer errors than the same block's best single system, and orange is more: the corpora "
        "differ, so compare colours across blocks, never rates. Click a row to tick its systems. Levels: 1 "
        "spectrum, 2 phones, 3 prosody, 4 words. Adapted fusion has r = 1. P2's COMMON5 selects speakers by "
        "language, which our English corpus cannot, so it is the paper's only."
    )
    st.caption(
        plain(f"Scores: {scores.name}. {CONDITIONS[condition].description} {sentences.trials_caption(study)}")
    )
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
        same = {
            "systems": systems,
            "strict": CONDITIONS[condition].strict_samples,
            "data": "real",
        }
        if user := st.session_state.pop(CLICKED_USER, None):
            link = {key: settings.encode(value) for key, value in {"user": user, **same}.items()}
            st.switch_page(navigation.script("relevance"), query_params=link)
        side, picture = st.columns([1, 2], gap="medium")
        with side:
            sentences.zoo_sentence(zoo)
            winner = zoo.users[zoo.gain.argmax()]
            navigation.door("relevance", "Open the user who gains most", user=winner, **same)
        with picture:
            zoo_chart(
                zoo, source=MEASURED, on_user=lambda user: st.session_state.update({CLICKED_USER: user})
            )
            st.caption(
                f"Click a user to open their scores. Each animal is the worst {ANIMAL_SHARE:.0%} of users "
                "under global fusion; wolves need a speaker column. A user's error is the mean of their miss "
                "and false-accept rates at the one threshold that serves everyone."
            )

st.header("What each level listens to")
listening_section()
