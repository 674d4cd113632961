"""A few personal samples jump about, and their blend with the crowd is steady."""

from dataclasses import replace

from markupsafe import Markup

from fusion_core.fusion.adapted import adapt, fused_score
from fusion_core.reporting.figures.base import LOOKS
from fusion_core.settings import PAPER_SETTINGS
from fusion_core.teaching.user_plane import DRAWS, RULES
from ui.deck.controls import Slider
from ui.deck.step import Answer, Chart, Door, Question, Row, Scene, Step, Text, View
from ui.figures.lesson.draws import draws_picture
from ui.figures.lesson.results import errors_picture
from ui.glossary import explained
from ui.scores.source import default_scores, kinds_of_call
from ui.text import MEASURED, badge, percent
from ui.views.lesson.steps.bells import PAIR, planes

_NAMES = {"local": "User's own", "adapted": "Blend", "global": "Crowd's"}
_LOOKS = {rule: replace(LOOKS[rule], label=_NAMES[rule]) for rule in RULES}
_AXES = ("Spectrum score", "Prosody (tune) score")
_NUMBERS = range(1, DRAWS + 1)
_DRAW = Slider(
    "draw",
    "Draw of samples",
    _NUMBERS,
    DRAWS,
    stops=(1, DRAWS),
    seconds=8,
    names=[f"{number} of {DRAWS}" for number in _NUMBERS],
    shown="revealed",
)
_MATHS = [
    r"s = \log p(\mathbf{x} \mid \text{client}) - \log p(\mathbf{x} \mid \text{impostor})",
    Markup(
        "The paper's equation 1. Each line is where s = 0. An error rate here is the mean of the miss and "
        "false-accept rates at that line, on the calls that are not samples."
    ),
]


def _scene(view: View) -> Scene:
    everyone = planes()
    survey, (user, typical) = everyone.survey, everyone.typical()
    # The typical draw comes last, where the motion rests.
    draws = [(typical + number) % DRAWS for number in _NUMBERS]
    drawn = [everyone.plane(user, draw=draw) for draw in draws]
    plane = Chart("plane", draws_picture(drawn, _LOOKS if view.revealed else {}, names=_AXES))
    if not view.revealed:
        return Scene([plane])
    own = survey.errors[survey.users.index(user)]
    groups = {
        f"This user, all {DRAWS} draws": own.mean(axis=0),
        f"All {len(survey.users)} users": survey.errors.mean(axis=(0, 1)),
    }
    bars = Chart("errors", errors_picture(groups, list(_LOOKS.values()), draws=own[draws]))
    rule = Markup(
        "<small>Errors are the mean of the miss and false-accept rates. The user and the last draw are those "
        "whose results are most like the average, with the rules in the same order.</small>"
    )
    link = {"data": kinds_of_call()[0], "user": user, "draw": draws[view.sweep.index], "systems": PAIR}
    return Scene(
        [Row([plane, bars], (1.7, 1)), Text("typical", rule)],
        lambda _: _MATHS,
        [Door("relevance", "Play with it on the full page", link | {"across": PAIR[0], "up": PAIR[1]})],
    )


def _answer() -> Answer:
    survey = planes().survey
    errors, wins = survey.errors.mean(axis=(0, 1)), survey.wins.mean(axis=0)
    reason = explained(
        "Over all users of {} it errs on {adapted}, the [user's own rule|local fusion] on {local} and the "
        "[crowd's|global fusion] on {global}. {} Each draw picks other calls as the samples, and the user's "
        "own line jumps about. It wins {:.0%} of draws, to the blend's {:.0%}, but its bad draws cost more."
    ).format(
        default_scores().name,
        badge(MEASURED),
        *(wins[RULES.index(rule)] for rule in ("local", "adapted")),
        **{rule: percent(rate, 1) for rule, rate in zip(RULES, errors, strict=True)},
    )
    return Answer(RULES[errors.argmin()], reason)


STEP = Step(
    name="7b",
    title="The crowd, or four samples of you?",
    words="Here is a typical user, and two [systems|system] score each call. The threshold becomes a curved "
    f"line. We can learn it from the crowd, or from this user's {PAPER_SETTINGS.client_samples} client "
    f"and {PAPER_SETTINGS.impostor_samples} impostor samples (the large marks), or blend the two at "
    "r\u00a0=\u00a01.",
    question=Question(
        "Over many users, which rule makes the fewest mistakes?",
        {"global": "The crowd's", "local": "The user's own", "adapted": "The blend"},
        _answer,
    ),
    controls=lambda: [_DRAW],
    scene=_scene,
    code=[adapt, fused_score],
)
