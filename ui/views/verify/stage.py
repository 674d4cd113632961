"""A stage for a volunteer, legible from the back of a room: enrol, take calls, and keep the score."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from fusion_core.verdict.result import Verdict
from ui.figures.verdict import evidence_picture
from ui.live.chart import chart
from ui.live.readout import readout
from ui.text import plain, signed
from ui.views.verify import scripts
from ui.views.verify.attempts import Attempt, Outcome, Speaker, Stage
from ui.views.verify.microphone import AMPLE_SECONDS
from ui.views.verify.recorder import complaint, contents, inputs, phone_choice, player, what_is_kept
from ui.views.verify.sentences import MARKS
from ui.views.verify.session import session

_SPEAKERS: dict[Speaker, str] = {
    "client": "The volunteer",
    "impostor": "Someone else",
    "recording": "A recording",
}
_RESULTS: dict[tuple[Outcome | None, str], str] = {
    ("right", "match"): ": **right**",
    ("right", "no match"): ": **right**",
    ("right", "unsure"): ": **caught**",
    ("wrong", "match"): ": **:red[fooled]**",
    ("wrong", "no match"): ": **:red[wrongly refused]**",
}


def show_stage() -> None:
    stage = session().stage
    with st.container(key="stage"):
        main, side = st.columns([2.6, 1], gap="large")
    # The side comes first, so that what is kept is said even while the main part is busy.
    with side.container(gap="xsmall", key="scoreboard"):
        _scoreboard(stage)
    with side.container(gap="xsmall"):
        what_is_kept()
    with main.container(gap="xsmall"):
        if not stage.is_taking_calls:
            _enrolment(stage)
        elif stage.shown:
            _attempt(stage, stage.shown)
        else:
            _call(stage)


def _enrolment(stage: Stage) -> None:
    _script("Volunteer: press Record, read these aloud, then press Stop", scripts.ENROLMENT)
    heard = stage.speech_seconds("enrolment")
    inputs(stage, "enrolment", "the volunteer", heard=heard)
    if heard != stage.speech_seconds("enrolment"):
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", key="stage_actions"):
        is_ready = stage.is_ready("enrolment")
        st.button(
            "Take the first call",
            type="primary",
            disabled=not is_ready,
            on_click=stage.take_calls,
            args=(True,),
        )
        player(stage, stage.recordings("enrolment"), key="enrolment")
    if is_ready and heard < AMPLE_SECONDS["enrolment"]:
        st.warning("That is little to know a voice by, so many calls will be unsure. Record some more.")
    contents(stage, "enrolment")


def _call(stage: Stage) -> None:
    number = len(stage.attempts) + 1
    _script(f"Caller {number}: press Record, read these aloud, then press Stop", scripts.call(number))
    inputs(stage, "test", "the caller")
    box = st.container(gap="xsmall")
    handset = _ways_to_fool(stage)
    with box:
        with st.spinner("Listening"):
            if stage.judge(handset):
                st.rerun()
        contents(stage, "test")
        _problem(stage)
    if not stage.attempts:
        st.button("Back to the enrolment", on_click=stage.take_calls, args=(False,))


def _script(heading: str, sentences: Sequence[str]) -> None:
    lines = Markup().join(Markup("<p>{}</p>").format(sentence) for sentence in sentences)
    readout(Markup('<b class="cue">{}</b><div class="script">{}</div>').format(heading, lines), key="script")


def _ways_to_fool(stage: Stage) -> str | None:
    """Gives the handset that the next call goes through."""
    st.subheader("Try to fool it")
    with st.container(key="ways"):
        people, phone, replay = st.columns(3, border=True)
    people.markdown(
        "**A colleague, or an imitation.** A similar voice in the same room is the hard case. "
        "It **cannot detect** an imitation or a cloned voice: close enough is a match."
    )
    with phone.container(gap="xsmall"):
        st.markdown("**The phone line** hides part of a voice, so the volunteer may not get in.")
        handset = phone_choice()
    with replay.container(gap="xsmall"):
        st.markdown("**A replay.** It knows a copy of the enrolment. It **cannot detect** any other.")
        st.button(
            "Replay the enrolment", on_click=stage.replay, args=(stage.recordings("enrolment"), handset)
        )
        matched = [attempt for attempt in stage.attempts if attempt.can_teach]
        if matched:
            last = matched[-1]
            st.button(f"Replay call {last.number}", on_click=stage.replay, args=(last.recordings, handset))
    return handset


def _attempt(stage: Stage, attempt: Attempt) -> None:
    verdict = attempt.verdict
    readout(_headline(attempt), key="verdict")
    chart(evidence_picture(verdict), key="evidence", height=290 if attempt.unlearned else 340)
    if attempt.unlearned:
        readout(_bought(attempt, attempt.unlearned), key="bought")
    with st.container(horizontal=True, vertical_alignment="bottom", key="stage_actions"):
        key = f"voice_speaker.{stage.name}.{attempt.number}"
        st.segmented_control(
            "Who really spoke?",
            list(_SPEAKERS),
            format_func=_SPEAKERS.__getitem__,
            default=attempt.speaker,
            wrap=True,
            key=key,
            on_change=lambda: stage.mark(attempt, st.session_state[key]),
        )
        if attempt.can_teach:
            is_learned = attempt in stage.learned
            st.button(
                "Take it out of the enrolment" if is_learned else "Add it to the enrolment",
                on_click=stage.learn,
                args=(attempt, not is_learned),
            )
        st.button("Next caller", type="primary", key="next_caller", on_click=stage.show, args=(None,))
    _problem(stage)
    for upload in attempt.uploads:
        complaint(upload)
    player(stage, attempt.recordings, attempt.handset, key="test")
    st.caption(plain(" ".join([*verdict.advice[:1], *verdict.notes])))


def _problem(stage: Stage) -> None:
    if stage.problem:
        st.error(plain(stage.problem))


def _headline(attempt: Attempt) -> Markup:
    mark, colour = MARKS[attempt.verdict.decision]
    return Markup(
        '<div class="headline" style="border-color:{colour}"><strong><span aria-hidden="true" '
        'style="color:{colour}">{mark}</span> {decision}</strong> '
        "<span>Call {number}{line}: {reason}.</span></div>"
    ).format(
        colour=colour,
        mark=mark,
        decision=attempt.verdict.decision.capitalize(),
        number=attempt.number,
        line=", by phone" if attempt.handset else "",
        reason=_reason(attempt.verdict),
    )


def _reason(verdict: Verdict) -> str:
    if verdict.decision == "unsure" and verdict.is_gated:
        if verdict.replayed:
            return "a replay of the enrolment"
        return "two voices seem to speak" if verdict.second_voice else "too little like speech to tell"
    return verdict.odds_words.replace("the client", "the volunteer")


def _bought(attempt: Attempt, unlearned: Verdict) -> Markup:
    """The same call against the first voiceprint, and against the one that has learned."""
    before, after = round(unlearned.llr, 1), round(attempt.verdict.llr, 1)
    moved = f"{'raised' if after > before else 'lowered'} the evidence by {abs(after - before):.1f}"
    return Markup(
        '<div class="answer">Learning the volunteer from {} <b>{}</b>.<br>'
        "First enrolment alone: <b>{}, {}</b>. After learning: <b>{}, {}</b>.</div>"
    ).format(
        _calls(attempt.learned_from),
        "changed nothing" if after == before else moved,
        signed(before, 1),
        unlearned.decision,
        signed(after, 1),
        attempt.verdict.decision,
    )


def _calls(numbers: Sequence[int]) -> str:
    *others, last = map(str, sorted(numbers))
    return f"calls {', '.join(others)} and {last}" if others else f"call {last}"


def _scoreboard(stage: Stage) -> None:
    """The latest attempt first. Each is a button that brings it back."""
    st.subheader("Scoreboard")
    readout(_standing(stage), key="standing")
    for attempt in reversed(stage.attempts):
        decision = attempt.verdict.decision
        details = [
            _SPEAKERS[attempt.speaker] if attempt.speaker else "Not marked",
            *(["by phone"] if attempt.handset else []),
            *(["added"] if attempt in stage.learned else []),
        ]
        result = _RESULTS.get((attempt.outcome, decision), "")
        mark, colour = MARKS[decision]
        st.button(
            f'**{attempt.number} :color[{mark}]{{foreground="{colour}"}} {decision.capitalize()}** '
            f"{', '.join(details)}{result}",
            key=f"attempt_{'shown' if attempt is stage.shown else 'listed'}_{attempt.number}",
            on_click=stage.show,
            args=(attempt,),
            width="stretch",
        )


def _standing(stage: Stage) -> str:
    if not stage.attempts:
        return (
            "A volunteer enrols. Then anyone may call and claim to be them, and each verdict is listed here."
        )
    outcomes = Counter(attempt.outcome for attempt in stage.attempts)
    tally = ", ".join(f"{outcomes[name]} {name}" for name in ("right", "unsure", "wrong"))
    standing = f"{tally}." if set(outcomes) != {None} else "Mark who really spoke, to keep the score."
    if stage.learned:
        standing += f" The enrolment includes {_calls([attempt.number for attempt in stage.learned])}."
    return standing
