"""Step 8: adaptation pays only where users differ."""

from fusion_core.fusion.adapted import adapt
from fusion_core.settings import PAPER_SETTINGS
from ui.glossary import explained
from ui.text import SIMULATED, badge, percent
from ui.views.lesson.blend import PAPER_AND_ENDS
from ui.views.lesson.step import HEIGHT, Answer, Stage, Step, Working
from ui.views.relevance import sentences, sweeps


def _picture(stage: Stage) -> Working:
    with stage.first:
        relevance = sweeps.relevance_slider()
    difference = sweeps.DIFFERENCE
    if stage.revealed:
        with stage.second:
            difference = sweeps.difference_slider(default=0)
    scores = sweeps.simulated_scores(difference)
    result = sweeps.swept(scores, relevance)
    sentences.eer_sentence(result, relevance, data=scores.name, source=SIMULATED)
    sweeps.eer_chart(result, relevance, source=SIMULATED, height=HEIGHT - 40)
    return Working(
        lambda: sentences.equations(None, PAPER_SETTINGS, relevance.value),
        "relevance",
        {"r": relevance.value, "data": "simulated", "difference": difference},
    )


def _answer() -> Answer:
    result = sweeps.swept(sweeps.simulated_scores(0.0), PAPER_AND_ENDS, methods=["auto"])
    _, adapted, crowd = result.eers
    reason = explained(
        "Here the users are all alike, and the dip has gone: drag them apart to bring it back. With "
        "nothing to adapt to, a few personal samples add only noise: r = 1 gives {}, and [global fusion] "
        "{}. So how far to trust them should be learned from other users. [Auto|auto] does that, and gives "
        "{}. {}"
    ).format(*(percent(rate, 1) for rate in (adapted, crowd, result.method_eers["auto"])), badge(SIMULATED))
    return Answer("helps" if adapted < crowd else "harms" if adapted > crowd else "same", reason)


STEP = Step(
    title="What if all users are alike?",
    setting="The [relevance factor] r runs from trusting only the user's samples to trusting only the "
    "crowd. We start from simulated users who differ, and the errors dip in between. [P2] chose r = 1.",
    question="If all users were alike, what would adapting at r\u00a0=\u00a01 do?",
    options={"helps": "It would still help", "same": "It would change nothing", "harms": "It would do harm"},
    picture=_picture,
    answer=_answer,
    code=[adapt],
)
