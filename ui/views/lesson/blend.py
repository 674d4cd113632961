"""Step 7: a few personal samples jump about, and the blend with the crowd is steady."""

import math

from fusion_core.evaluation.analyses.level_tables import ALL_PER_LEVEL, paper_tables
from fusion_core.fusion.adapted import adapt_gaussian, adaptation_coefficient
from fusion_core.settings import PAPER_SETTINGS
from ui.figures.adapting.user_plane import plane_picture
from ui.glossary import explained
from ui.live.chart import chart
from ui.live.slider import Sweep
from ui.scores.source import default_scores, kinds_of_call
from ui.text import MEASURED, PAPER, badge, percent
from ui.views.lesson.step import HEIGHT, Answer, Stage, Step, Working
from ui.views.relevance import sentences, sweeps
from ui.views.relevance.user import redraw_button

PAIR = ("MFCC_GMM", "PROSODY_GMM")
PAPER_AND_ENDS = Sweep("", (0.0, 1.0, math.inf), 1)
_RULES = ("local", "adapted", "global")


def _picture(stage: Stage) -> Working:
    relevance, draw = PAPER_AND_ENDS, 0
    if stage.revealed:
        with stage.first:
            relevance = sweeps.relevance_slider()
        with stage.second:
            draw = redraw_button()
    scores = default_scores()
    everyone = sweeps.planes(scores, PAIR)
    plane = everyone.plane(everyone.typical()[0], draw=draw)
    if stage.revealed:
        sentences.eer_tiles(
            sweeps.swept(scores, relevance, systems=PAIR), relevance, note="EER over all users"
        )
        sentences.plane_sentence(plane, relevance)
    picture = plane_picture(plane, relevance.values if stage.revealed else (), source=MEASURED)
    chart(picture, key="plane", height=HEIGHT - 110 * stage.revealed, sweep=relevance)
    return Working(
        lambda: sentences.equations(plane, PAPER_SETTINGS, relevance.value),
        "relevance",
        {
            "data": kinds_of_call()[0],
            "r": relevance.value,
            "draw": draw,
            "user": plane.user,
            "systems": PAIR,
            "across": PAIR[0],
            "up": PAIR[1],
        },
    )


def _answer() -> Answer:
    result = sweeps.swept(default_scores(), PAPER_AND_ENDS, systems=PAIR)
    ours = dict(zip(_RULES, result.eers, strict=True))
    theirs = paper_tables()["ALL5"][ALL_PER_LEVEL, "1234"]
    reason = explained(
        "For one user it can go either way: redraw the samples, and the [local|local fusion] line jumps "
        "about. The paper blends it with the [global|global fusion] rule, and this [adapted|adapted "
        "fusion] line is steadier. Over all {} users of {}, the [equal error rate] is {} local, {} "
        "adapted and {} global. {} On the paper's calls, with seven systems, it was {}, {} and {}. {}"
    ).format(
        result.users,
        default_scores().name,
        *(percent(ours[rule], 1) for rule in _RULES),
        badge(MEASURED),
        *(percent(theirs[rule], 1) for rule in _RULES),
        badge(PAPER),
    )
    return Answer(min(ours, key=ours.__getitem__), reason)


STEP = Step(
    title="The crowd, or four samples of you?",
    setting="Each dot is a call to a typical user's account, scored by two [systems|system]: its spectrum "
    "across, and its tune up. A fusion rule is a line between accept and reject. We can learn it from "
    f"other people's calls, or from this user's own {PAPER_SETTINGS.client_samples} client and "
    f"{PAPER_SETTINGS.impostor_samples} impostor samples, the large marks.",
    question="Over many users, which rule makes the fewest mistakes?",
    options={"global": "The crowd's", "local": "The user's own", "adapted": "A blend of the two"},
    picture=_picture,
    answer=_answer,
    code=[adaptation_coefficient, adapt_gaussian],
)
