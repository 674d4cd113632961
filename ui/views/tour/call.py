"""The first screen: hear a customer and two callers, guess, and see the verdict."""

from markupsafe import Markup

from fusion_core.examples import DIFFERENT_VOICE, ENROLMENT, SAME_VOICE
from ui.deck.step import Answer, Clip, Door, Question, Row, Scene, Step, Text, View
from ui.views.verify.examples import example_verdict

STAGE = Door("verify", "Try it with a volunteer", {"case": "stage"})
CALLERS = {"A": "different", "B": "same"}
_CLIPS = {"different": DIFFERENT_VOICE[0], "same": SAME_VOICE[0]}
_VERDICTS = {"match": "✓ Same voice", "unsure": "? Not sure", "no match": "✕ Someone else"}


def _call(view: View) -> Scene:
    def verdict(name: str) -> Markup:
        said = _VERDICTS[example_verdict(CALLERS[name]).decision]
        return Markup('Of caller {}, the check says <strong class="verdict">{}</strong>').format(name, said)

    clips = {"The customer": ENROLMENT[0]} | {
        f"Caller {name}": _CLIPS[case] for name, case in CALLERS.items()
    }
    cards = Row([Clip(title, clip.path, f"“{clip.sentence}”") for title, clip in clips.items()])
    verdicts = [Text(f"verdict-{name}", verdict(name)) for name in CALLERS if view.revealed]
    known = Text("known", "The bank keeps her voice on file, and compares each caller with it.")
    note = Text(
        "note", "Computer voices stand in for people here. The check hears more than these sentences."
    )
    return Scene([cards, *[Row([known, *verdicts])] * view.revealed, note], actions=[STAGE])


def _customer() -> Answer:
    return Answer(
        next(name for name, case in CALLERS.items() if case == "same"),
        "A voice check gives each caller a score for how much they sound like the customer, and lets in "
        "those who score high enough. It is not right every time.",
    )


CALL = Step(
    "Who is really calling?",
    "A bank knows one customer's voice. Two people ring, and both claim to be her. Listen.",
    _call,
    question=Question(
        "Which is the customer?", {name: f"{name} is the customer" for name in CALLERS}, _customer
    ),
    layout="above",
)
