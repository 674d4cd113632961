"""A verdict in plain words, and the tables of its measured error rates."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fusion_core.verdict.bands import TELEPHONE
from fusion_core.verdict.calibration import (
    AMPLE_ENROLMENT_SECONDS,
    AMPLE_TEST_SECONDS,
    FAMILIAR_STRANGENESS,
    is_scant,
)
from fusion_core.verdict.result import Findings

# A split seldom falls on the very block where a recording starts.
_WHOLE_SHARE, _SLIVER_SHARE = 0.75, 0.25
_READINGS = {
    "match": "That is as close as a client's own speech usually comes.",
    "unsure": "The client on another day or microphone and a stranger with a similar voice can both "
    "land here.",
    "no match": "A client's own speech is seldom this far off.",
}


def places(shares: Mapping[int, float], names: Sequence[str]) -> tuple[str, ...]:
    """Where a second voice is, from its share of each recording that holds it."""
    least = min(_SLIVER_SHARE, max(shares.values(), default=0))
    return tuple(
        names[index] if share >= _WHOLE_SHARE and len(names) > 1 else f"part of {names[index]}"
        for index, share in shares.items()
        if share >= least
    )


def enrolment_question(second_voice: Sequence[str]) -> str:
    return (
        f"Is the enrolment all one person? The voice in {', '.join(second_voice)} sounds unlike the rest. "
        "Remove anyone but the client, or they may match too."
    )


def explanation(findings: Findings) -> str:
    """What the score means."""
    evidence, lines = findings.evidence, findings.lines
    if findings.replayed:
        return (
            f"This is the enrolment played again: {', '.join(findings.replayed)} copies it. A copy is bound "
            "to be alike, and says nothing of who is speaking now."
        )
    if findings.second_voice:
        return (
            f"The test seems to hold two voices: the one in {', '.join(findings.second_voice)} sounds unlike "
            "the rest. A test can match only if one person speaks."
        )
    if findings.decision == "unsure" and is_scant(evidence):
        return "There is too little speech to tell: over a few words, any two voices can seem alike."
    reading = _READINGS[findings.decision]
    if evidence.has_rival:
        reading = "The caller sounds more like one of the other people than like the client."
    zero = "an unrelated voice" if evidence.crowd is None else "one of the other people"
    return (
        f"Likeness to the enrolled voice is {evidence.likeness:z.2f}, on a scale from 0 for {zero} to 1 "
        f"for a perfect likeness. A match needs {lines.match:.2f}, and {lines.no_match:z.2f} or less is no "
        f"match. {reading}"
    ).replace("-", "−")


def advice(findings: Findings) -> tuple[str, ...]:
    """What would settle an unsure case, the most useful first."""
    if findings.replayed:
        return ("Record new sentences for the test.",)
    if findings.second_voice:
        return ("Test each person by themselves. If it is one person, record the whole test in one sitting.",)
    if findings.decision != "unsure":
        return ()
    evidence = findings.evidence
    remedies = {
        f"Enrol about six sentences: there is only {evidence.enrolment_seconds:.0f} s of speech.": (
            evidence.enrolment_seconds < AMPLE_ENROLMENT_SECONDS
        ),
        f"Add test sentences: there is only {evidence.test_seconds:.1f} s of speech.": (
            evidence.test_seconds < AMPLE_TEST_SECONDS
        ),
        "Record in a quieter room, nearer the microphone: this is unlike the speech that the models "
        "learned from.": evidence.strangeness > FAMILIAR_STRANGENESS,
        "Use recordings of 16 kHz or more, with no phone line, hiss or heavy compression.": (
            findings.band == TELEPHONE
        ),
        "Test again with more sentences, on the enrolment's microphone and in its room.": True,
        "Add a sentence each from a few other people, recorded in the same way.": evidence.crowd is None,
    }
    return tuple(remedy for remedy, applies in remedies.items() if applies)


def rates_table(rows: Mapping[str, Any]) -> str:
    """A table of `measured.json` in Markdown: how each class was decided, in each condition."""
    headings = "Condition | Clients matched | Clients refused | Impostors matched | Impostors refused"
    return _markdown(
        f"{headings} | EER (95% interval)",
        (
            [
                name,
                *(
                    f"{row[who][what]:.1%}"
                    for who in ("client", "impostor")
                    for what in ("match", "no match")
                ),
                "{:.1%} ({:.1%} to {:.1%})".format(*row["eer"]),
            ]
            for name, row in rows.items()
        ),
    )


def gate_table(rows: Mapping[str, Any]) -> str:
    """The same for the two-voices gate: in each condition, what it does to one voice and to two."""
    return _markdown(
        "Condition | Two voices matched | Clients matched | Enrolments of two questioned | Of one questioned",
        (
            [
                name,
                *(_change(row[key]) for key in ("mixed_matched", "clients_matched")),
                *(f"{row[key]:.1%}" for key in ("mixed_questioned", "single_questioned")),
            ]
            for name, row in rows.items()
        ),
    )


def layout_table(rows: Mapping[str, Any]) -> str:
    """The same for each layout of a test."""
    return _markdown(
        "Test | Matched, as recorded | Matched, over all conditions",
        ([f"`{layout}`", *map(_change, changes)] for layout, changes in rows.items()),
    )


def _change(shares: Sequence[float]) -> str:
    """Without the gate, and with it."""
    return "{:.1%} → {:.1%}".format(*shares)


def _markdown(headings: str, rows: Iterable[Sequence[str]]) -> str:
    rule = "|---" * (headings.count("|") + 1) + "|"
    return "\n".join([f"| {headings} |", rule, *(f"| {' | '.join(row)} |" for row in rows)])
