"""The mechanism of adapted fusion: the crowd's bell curves move toward one user's samples."""

import math

from markupsafe import Markup

from fusion_core.evaluation.sweep import RELEVANCES
from fusion_core.fusion.adapted import adapt_gaussian, adaptation_coefficient
from fusion_core.settings import PAPER_SETTINGS
from fusion_core.teaching.user_bells import threshold, user_at
from fusion_core.teaching.user_plane import Planes, UserPlane
from ui.deck.controls import Choice, Slider
from ui.deck.step import Answer, Chart, Door, Question, Scene, Step, Text, View
from ui.figures.adapting.relevance import relevance_text
from ui.figures.lesson.bells import bells_picture
from ui.glossary import explained
from ui.scores.source import default_scores, kinds_of_call
from ui.text import MEASURED, badge
from ui.views.relevance import sweeps

PAIR = ("MFCC_GMM", "PROSODY_GMM")
RELEVANCE = Slider(
    "r",
    "Relevance factor",
    RELEVANCES,
    PAPER_SETTINGS.relevance,
    ends=("Trust the user", "Trust the crowd"),
    stops=(math.inf, PAPER_SETTINGS.client_samples, PAPER_SETTINGS.relevance),
    shown="revealed",
)
_QUANTILES = {"high": 0.75, "low": 0.25}
_USERS = {"high": "Scores high", "low": "Scores low"}


def planes() -> Planes:
    return sweeps.planes(default_scores(), PAIR)


def _user(kind: str) -> UserPlane:
    return default_scores().cached(("bells", kind), lambda: user_at(planes(), _QUANTILES[kind]))


def _mistakes(plane: UserPlane, relevance: float) -> tuple[int, int, int, int]:
    """Among the user's calls that are not samples: impostors let in, out of; clients refused, out of."""
    is_accepted = plane.scores[~plane.is_sample, 0] >= threshold(plane.model(relevance)[0])
    is_client = plane.is_client[~plane.is_sample]
    let_in, refused = is_accepted[~is_client], ~is_accepted[is_client]
    return let_in.sum(), len(let_in), refused.sum(), len(refused)


def _scene(view: View) -> Scene:
    plane, relevances = _user(view["scorer"]), view.sweep.values
    chart = Chart("bells", bells_picture(plane, relevances if view.revealed else ()), 400)
    if not view.revealed:
        return Scene([chart])
    own, crowd = plane.local.client[0], plane.crowd.client[0]

    def sentence(index: int) -> Markup:
        r = relevances[index]
        return Markup(
            "At r = {r}, the {n} client samples make {n} ÷ ({n} + {r}) = <b>{:.0%}</b> of the blue curve. "
            "On this account's other calls, the adapted threshold lets in <b>{} of {}</b> impostors and "
            "refuses {} of {} genuine calls."
        ).format(adaptation_coefficient(own.count, r), *_mistakes(plane, r), r=relevance_text(r), n=own.count)

    def maths(index: int) -> list[str]:
        r = relevances[index]
        share, blend = adaptation_coefficient(own.count, r), plane.model(r).client[0]
        return [
            rf"\alpha = \frac{{N}}{{N + r}} = \frac{{{own.count}}}{{{own.count} + {relevance_text(r)}}}"
            f" = {share:.3f}",
            rf"\mu = \alpha\mu_L + (1-\alpha)\mu_G = {share:.3f} \cdot ({own.mean:.2f})"
            rf" + {1 - share:.3f} \cdot ({crowd.mean:.2f}) = {blend.mean:.2f}",
            r"\sigma^2 = \alpha(\sigma_L^2 + \mu_L^2) + (1-\alpha)(\sigma_G^2 + \mu_G^2) - \mu^2"
            f" = {blend.variance:.2f}",
            Markup(
                "The paper's equations 3 and 2, for the blue curve. L is this user's samples, with variance "
                "{:.2f}, and G the crowd, with {:.2f}."
            ).format(own.variance, crowd.variance),
        ]

    link = {"data": kinds_of_call()[0], "r": view.sweep.value, "systems": PAIR[0]}
    door = Door("relevance", "See all users on the full page", link)
    return Scene([Text("sentence", sentence), chart], maths, [door])


def _answer() -> Answer:
    plane = _user("high")
    before, after = (threshold(plane.model(r)[0]) for r in (math.inf, RELEVANCE.default))
    (many, impostors, _, _), (few, *_) = (_mistakes(plane, r) for r in (math.inf, RELEVANCE.default))
    reason = explained(
        "The crowd counts as r samples, the [relevance factor]. As r falls, each curve slides and narrows "
        "toward its samples. By r\u00a0=\u00a01 the crossing has gone from {:.1f} to {:.1f}, and the "
        "impostors let in from {} to {} of {}. {} Now try a low scorer. [Adapted fusion|adapted "
        "fusion] does this for each system, and adds up their evidence."
    ).format(before, after, many, few, impostors, badge(MEASURED))
    return Answer("up" if after > before else "down" if after < before else "stays", reason)


STEP = Step(
    name="7",
    title="Adapted fusion: learning one user",
    words="Take one [system]. The dotted curves are the scores of the crowd: many other users, and their "
    "impostors. The [threshold] lies where they cross. But users differ, and this one scores higher than "
    "most. Below the curves are samples: the owner's own calls, and other people's, scored on this account.",
    question=Question(
        "For this high scorer, where should the threshold go?",
        {"down": "It goes down", "stays": "It stays put", "up": "It goes up"},
        _answer,
    ),
    controls=lambda: [RELEVANCE, Choice("scorer", "A user who", _USERS, shown="revealed")],
    scene=_scene,
    code=[adaptation_coefficient, adapt_gaussian],
)
