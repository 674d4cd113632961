"""A verdict in plain words, and the tables of its measured error rates."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fusion_core.verdict.bands import TELEPHONE
from fusion_core.verdict.result import OTHERS, QUALITY, Findings

SHARE_NAMES = {
    "ivector": "i-vector",
    "ivector_centred": "i-vector, centred",
    "supervector": "Supervector",
    "supervector_centred": "Supervector, centred",
    "sorted": "Sorted fusion",
    "pitch": "Pitch",
    QUALITY: "Length and quality",
    OTHERS: "Other people",
}
# A split seldom falls on the very block where a recording starts.
_WHOLE_SHARE, _SLIVER_SHARE = 0.75, 0.25
# Advice only: seconds of speech, pauses left out, in about six sentences and in about two.
_AMPLE_ENROLMENT_SECONDS, _AMPLE_TEST_SECONDS = 14.0, 4.5
_FAMILIAR_STRANGENESS = 2.0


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


def odds_words(llr: float, most_odds: float) -> str:
    """The odds are rounded down, so that they never seem to reach a line that they miss.

    >>> odds_words(5.33, most_odds=300)
    'about 200 times likelier to be the client than someone else'
    >>> odds_words(-40, most_odds=300)
    'over 300 times likelier to be someone else than the client'
    """
    odds = math.floor(round(math.exp(min(abs(llr), math.log(2 * most_odds))), 6))
    if odds < 2:
        return "about as likely to be the client as someone else"
    times = f"over {most_odds:,.0f}" if odds > most_odds else f"about {odds - (odds > 100) * (odds % 10):,}"
    likelier, other = ("the client", "someone else")[:: 1 if llr > 0 else -1]
    return f"{times} times likelier to be {likelier} than {other}"


def explanation(findings: Findings) -> str:
    """What the decision rests on."""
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
    if findings.is_unlike_speech and findings.decision == "unsure":
        return (
            "The test or the enrolment holds too few sounds, or too little like speech, to tell a voice by."
        )
    sentences = [f"This voice is {odds_words(findings.llr, findings.most_odds)}."]
    if findings.decision == "unsure":
        match, no_match = math.exp(findings.lines.match), math.exp(-findings.lines.no_match)
        sentences.append(
            f"A match needs {match:.0f} to 1 for the client, and no match {no_match:.0f} to 1 against."
        )
    if findings.evidence.has_rival and findings.decision != "match":
        sentences.append("The caller sounds more like one of the other people than like the client.")
    return " ".join(sentences)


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
            evidence.enrolment_seconds < _AMPLE_ENROLMENT_SECONDS
        ),
        f"Add test sentences: there is only {evidence.test_seconds:.1f} s of speech.": (
            evidence.test_seconds < _AMPLE_TEST_SECONDS
        ),
        "Record in a quieter room, nearer the microphone: this is unlike the speech that the models "
        "learned from.": evidence.strangeness > _FAMILIAR_STRANGENESS,
        "Use recordings of 16 kHz or more, with no phone line, hiss or heavy compression.": (
            findings.band == TELEPHONE
        ),
        "Test again with more sentences, on the enrolment's microphone and in its room.": True,
        "Add a sentence each from a few other people, recorded in the same way.": evidence.crowd is None,
    }
    return tuple(remedy for remedy, applies in remedies.items() if applies)


def rates_table(corpora: Mapping[str, Mapping[str, Any]]) -> str:
    """The `rates` of `measured.json` in Markdown: how each class was decided, by condition and corpus."""
    conditions = dict.fromkeys(name for rows in corpora.values() for name in rows)
    return _markdown(
        "Condition | Speakers | Clients matched | Clients refused | Impostors matched | Impostors refused | "
        "EER (95% interval) | Cllr (minimum)",
        (
            [
                name,
                corpus,
                *(
                    f"{row[who][what]:.1%}"
                    for who in ("client", "impostor")
                    for what in ("match", "no match")
                ),
                "{:.1%} ({:.1%} to {:.1%})".format(*row["eer"]),
                f"{row['cllr']:.2f} ({row['min_cllr']:.2f})",
            ]
            for name in conditions
            for corpus, rows in corpora.items()
            if (row := rows.get(name))
        ),
    )


def systems_table(corpora: Mapping[str, Mapping[str, Any]], condition: str) -> str:
    """The EER of each system by itself, and of their fusion, in one condition."""
    rows = [rows[condition] for rows in corpora.values()]
    alone = ([SHARE_NAMES[name], *(f"{row['alone'][name]:.1%}" for row in rows)] for name in rows[0]["alone"])
    return _markdown(
        " | ".join(["System", *corpora]), [*alone, ["Fused", *(f"{row['eer'][0]:.1%}" for row in rows)]]
    )


def gate_table(rows: Mapping[str, Any]) -> str:
    """The same for the two-voices gate: in each condition, what it does to one voice and to two."""
    return _markdown(
        "Condition | Two voices matched | One voice matched | Two enrolled, questioned | One, questioned",
        (
            [
                name,
                *(_change(row[key]) for key in ("mixed_matched", "single_matched")),
                *(f"{row[key]:.1%}" for key in ("mixed_questioned", "single_questioned")),
            ]
            for name, row in rows.items()
        ),
    )


def _change(shares: Sequence[float]) -> str:
    """Without the gate, and with it."""
    return "{:.1%} → {:.1%}".format(*shares)


def _markdown(headings: str, rows: Iterable[Sequence[str]]) -> str:
    rule = "|---" * (headings.count("|") + 1) + "|"
    return "\n".join([f"| {headings} |", rule, *(f"| {' | '.join(row)} |" for row in rows)])
