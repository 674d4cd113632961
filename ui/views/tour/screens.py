"""The tour's six screens. No equations, and no word that a manager would have to look up."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st
from markupsafe import Markup

from fusion_core.examples import DIFFERENT_VOICE, ENROLMENT, SAME_VOICE
from fusion_core.reporting.figures.base import CLIENT, IMPOSTOR
from fusion_core.reporting.report import html_list
from fusion_core.reporting.templating import render
from fusion_core.teaching.call_centre import Business, per_thousand, strictness_thresholds
from fusion_core.teaching.contest import SINGLE
from ui import navigation
from ui.evidence import speech_of
from ui.figures.ways import costs_picture, mistakes_picture
from ui.live.chart import chart
from ui.live.readout import readout
from ui.live.slider import main_slider, steps
from ui.scores.source import default_scores, kinds_of_call
from ui.scores.ways import contest_on
from ui.text import MEASURED, badge
from ui.views.handsets.run import shown_runs
from ui.views.tour import findings, summary
from ui.views.verify.examples import example_verdict
from ui.widgets import controls, settings

HEIGHT = 340
CALLERS = {"A": "different", "B": "same"}
_CLIPS = {"different": DIFFERENT_VOICE[0], "same": SAME_VOICE[0]}
_VERDICTS = {"match": "✓ Same voice", "unsure": "? Not sure", "no match": "✕ Someone else"}
# For each of the audience's figures: its label, default, least and most, and the step of its buttons.
_FIGURES = {
    "calls": ("Calls a month", 100_000, 1, 1e9, 10_000),
    "impostors_per_thousand": ("Impostors in 1,000 calls", 5, 0, 1000, 1),
    "lockout_cost": ("Cost of locking out a customer", 5, 0, 1e9, 1),
    "fraud_cost": ("Cost of letting in an impostor", 1000, 0, 1e9, 100),
}


def call() -> None:
    readout(
        "A bank knows one customer's voice. Two people ring, and both claim to be her. Listen.", key="lead"
    )
    guess = settings.text("guess")
    customer, *callers = st.columns(3, gap="medium")
    with customer.container(border=True, height="stretch"):
        st.header("The customer")
        st.audio(ENROLMENT[0].path, format="audio/mpeg")
        st.markdown(f"“{ENROLMENT[0].sentence}”")
    for column, (name, case) in zip(callers, CALLERS.items(), strict=True):
        with column.container(border=True, height="stretch"):
            st.header(f"Caller {name}")
            st.audio(_CLIPS[case].path, format="audio/mpeg")
            st.markdown(f"“{_CLIPS[case].sentence}”")
            if guess in CALLERS:
                verdict = Markup('The machine says:<strong class="verdict">{}</strong>')
                readout(verdict.format(_VERDICTS[example_verdict(case).decision]), key=f"verdict-{name}")
            else:
                st.button(
                    f"{name} is the customer",
                    width="stretch",
                    on_click=settings.update,
                    args=({"guess": name},),
                )
    if guess in CALLERS:
        truth = next(name for name, case in CALLERS.items() if case == "same")
        opening = "Well heard" if guess == truth else "Not so easy"
        sentence = Markup("{}: the customer is <b>caller {}</b>. But no machine is right every time.")
        readout(sentence.format(opening, truth), key="sentence")
    st.caption(
        "These voices are synthetic, and the machine hears a little more of each. The numbers that follow "
        "come from real people's speech."
    )


def strictness() -> None:
    lead = (
        f"A machine makes two kinds of mistake, here on {kinds_of_call()[0]} calls. Be stricter, and one "
        "turns into the other."
    )
    readout(lead, key="lead")
    _, middle, _ = st.columns([1, 2, 1])
    with middle:
        sweep = main_slider(
            "Strictness",
            key="strictness",
            positions=steps(0, 100, 1),
            default=50,
            ends=("Easy-going", "Suspicious"),
        )
    scores = contest_on(default_scores()).scores[SINGLE]
    rates = scores.rates(strictness_thresholds(scores, sweep.values))

    def crowds(index: int) -> Markup:
        both = (
            (per_thousand(rates.miss[index]), "customers locked out", CLIENT),
            (per_thousand(rates.false_accept[index]), "impostors let in", IMPOSTOR),
        )
        return render(Path(__file__).with_name("crowds.html"), crowds=both)

    readout(crowds, key="crowds", sweep=sweep)
    readout(
        Markup("To shrink both at once, it has to listen better. {}").format(badge(MEASURED)), key="sentence"
    )


def moments() -> None:
    lead = (
        "Some moments give a voice away, and most say little. These bars are for other people, reading "
        f"{speech_of(shown_runs()[0])}."
    )
    _finding(lead, findings.moments(), key="moments")


def persons() -> None:
    lead = (
        f"Back to the {kinds_of_call()[0]} calls. Seven systems score the sound of the voice, its accent, "
        "its tune and its words. Fusion joins their scores."
    )
    _finding(lead, findings.persons(), key="persons")


def costs() -> None:
    readout("These four figures are only an example. Type your own, in any currency.", key="lead")
    figures, picture = st.columns([1, 2.6], gap="large")
    with figures:
        for key, (label, default, low, high, step) in _FIGURES.items():
            controls.number(label, key=key, default=default, low=low, high=high, step=step, format="%.10g")
    months = summary.months(_business())
    with picture:
        chart(costs_picture(months), key="costs", height=HEIGHT)
    readout(summary.cost_sentence(months), key="sentence")


def limits() -> None:
    lists = {"What we found": summary.found(), **summary.limits()}
    for column, (heading, points) in zip(st.columns([2.3, 1, 1.2], gap="medium"), lists.items(), strict=True):
        with column:
            st.header(heading)
            readout(html_list(points), key=heading)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the one-page summary",
            summary.one_page(_business()),
            file_name="fusion-lab-summary.html",
            mime="text/html",
            type="primary",
            on_click="ignore",
        )
        navigation.door("verify", "Try your own voice", case="yours")


def _finding(lead: str, finding: findings.Finding, *, key: str) -> None:
    readout(lead, key="lead")
    chart(mistakes_picture(finding.rates), key=key, height=HEIGHT)
    readout(finding.sentence, key="sentence")


def _business() -> Business:
    return Business(
        **{
            key: settings.number(key, default=default, low=low, high=high)
            for key, (_, default, low, high, _) in _FIGURES.items()
        }
    )


SCREENS: dict[str, Callable[[], None]] = {
    "Who is really calling?": call,
    "Locked out, or let in": strictness,
    "Give decisive moments more say": moments,
    "Start from the crowd, then learn the person": persons,
    "What would it mean for you?": costs,
    "Before you decide": limits,
}
