"""What a step of the lesson is made of, and how it is shown."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from ui import navigation
from ui.glossary import explained
from ui.live.readout import readout
from ui.widgets import controls, settings

HEIGHT = 390
SKIP = "skip"


@dataclass(frozen=True)
class Stage:
    """Where a step puts its two controls at most. Until `revealed`, its picture must not give the answer."""

    first: DeltaGenerator
    second: DeltaGenerator
    revealed: bool


@dataclass(frozen=True)
class Working:
    """What lies behind the picture as it stands: its equations, and the full page with the same settings.

    `further` maps other pages that bear on the answer to the words on their doors.
    """

    maths: Callable[[], None]
    page: str
    settings: Mapping[str, object] = field(default_factory=dict)
    further: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Answer:
    """The option that the core's results bear out, and why."""

    option: str
    reason: Markup


@dataclass(frozen=True)
class Step:
    """`setting` and `question` may mark glossary terms. `options` maps a name in the link to its label."""

    title: str
    setting: str
    question: str
    options: Mapping[str, str]
    picture: Callable[[Stage], Working]
    answer: Callable[[], Answer]
    code: Sequence[Callable[..., object]]


def show(step: Step) -> None:
    guess = settings.text("guess")
    revealed = guess == SKIP or guess in step.options
    words, picture = st.columns([1, 1.75], gap="large")
    with words:
        question = Markup('{}<p class="question">{}</p>').format(
            explained(step.setting), explained(step.question)
        )
        readout(question, key="question")
        if revealed:
            readout(_verdict(step, str(guess)), key="answer")
        else:
            with st.container(key="guesses"):
                for option, label in step.options.items():
                    st.button(label, width="stretch", on_click=settings.update, args=({"guess": option},))
            st.button(
                "Show me without a guess", type="tertiary", on_click=settings.update, args=({"guess": SKIP},)
            )
    with picture:
        first, second = st.columns(2, gap="medium")
        working = step.picture(Stage(first, second, revealed))
    if revealed:
        with words:
            with st.container(horizontal=True, gap="xsmall"):
                navigation.door(working.page, "Play with it on the full page", **working.settings)
                for page, label in working.further.items():
                    navigation.door(page, label)
            controls.presets({"Ask again": {"guess": None}}, keep=["step", "guess"])
        with picture:
            controls.folded("Show the maths", working.maths, key="maths")
            controls.folded("Show the code", lambda: _show_source(step.code), key="code")


def _verdict(step: Step, guess: str) -> Markup:
    answer = step.answer()
    if guess == SKIP:
        lead = Markup()
    elif guess == answer.option:
        lead = Markup("<small>You guessed right.</small>")
    else:
        lead = Markup("<small>You guessed “{}”.</small>").format(step.options[guess])
    return Markup('<div class="answer">{}<b>{}.</b> {}</div>').format(
        lead, step.options[answer.option], answer.reason
    )


def _show_source(functions: Sequence[Callable[..., object]]) -> None:
    for function in functions:
        st.caption(f"`{function.__module__}`")
        st.code(inspect.cleandoc("\n" + inspect.getsource(function)), language="python")
