"""Enrol and verify: recordings in, a verdict out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.handsets import phone_line
from fusion_core.errors import InputError
from fusion_core.reporting.wording import verdict as wording
from fusion_core.threads import one_thread
from fusion_core.trained.verdict_fusion import VerdictFusion
from fusion_core.verdict import store
from fusion_core.verdict.bands import TELEPHONE, Sound
from fusion_core.verdict.evidence import compare
from fusion_core.verdict.recordings import Recording, Recordings, check_enough, gather, with_speech
from fusion_core.verdict.replay import Original, is_same
from fusion_core.verdict.result import Findings, Verdict
from fusion_core.verdict.sides import Enrolled, Speech
from fusion_core.verdict.systems import VerdictSystems
from fusion_core.verdict.two_voices import VoiceGates, alike_together


@dataclass(frozen=True, eq=False)
class Voiceprint:
    """An enrolled voice. It holds no audio, but it is personal data.

    `second_voice` names the recordings that seem to hold someone other than the rest do.
    """

    enrolled: Enrolled
    original: Original
    second_voice: tuple[str, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class VerdictModels:
    """All that a verdict needs from `data/models`."""

    systems: VerdictSystems
    fusion: VerdictFusion
    gates: VoiceGates
    typical: Mapping[str, Mapping[str, Floats]]

    def speech(self, recordings: Sequence[Recording]) -> Speech:
        return Speech(self.systems, [Sound(recording.samples) for recording in recordings])


@cache
def shipped_models() -> VerdictModels:
    folder = store.MODELS_FOLDER
    return VerdictModels(
        store.load_systems(folder),
        VerdictFusion.load(folder),
        store.load_gates(folder),
        store.load_typical(folder),
    )


@one_thread()
def enrol(recordings: Recordings) -> Voiceprint:
    """Learn a voice from paths or open files: six sentences are ample.

    >>> from fusion_core.examples import ENROLMENT, SAME_VOICE
    >>> voiceprint = enrol([clip.path for clip in ENROLMENT])
    >>> verify(voiceprint, [clip.path for clip in SAME_VOICE]).decision
    'match'
    """
    models = shipped_models()
    distinct, notes = _without_repeats(gather(recordings, "enrolment"))
    check_enough(distinct, "enrolment")
    speech = models.speech(distinct)
    suspects = models.gates.second_voice(alike_together(speech.blocks(speech.band)))
    second_voice = wording.places(suspects, [recording.name for recording in distinct])
    if second_voice:
        notes.append(wording.enrolment_question(second_voice))
    original = Original(np.concatenate([recording.rhythm for recording in distinct]))
    return Voiceprint(speech.enrolled, original, second_voice, tuple(notes))


@one_thread()
def verify(
    voiceprint: Voiceprint, recordings: Recordings, *, others: Recordings = (), handset: str | None = None
) -> Verdict:
    """Decide whether the test recordings hold the enrolled voice, and no other.

    `others` are recordings of other people in the tests' set-up, which show how alike it makes any two
    voices. `handset`, such as "el1", sends them and the tests through that simulated handset and GSM.
    """
    models, enrolled = shipped_models(), voiceprint.enrolled
    tests, notes = _without_repeats(gather(recordings, "test"))
    check_enough(tests, "test")
    crowd = gather(others, "other people's")
    for other in crowd:
        if voiceprint.original.is_copied_by(other.rhythm):
            raise InputError(f"{other.name} is part of the enrolment. Remove it from the other people.")
    replayed = tuple(test.name for test in tests if voiceprint.original.is_copied_by(test.rhythm))
    if handset is not None:
        tests, crowd = ([by_phone(recording, handset) for recording in group] for group in (tests, crowd))

    fusion, speech, strangers = models.fusion, models.speech(tests), [models.speech([each]) for each in crowd]
    alone = [compare(enrolled, each, each.streams(enrolled.model)) for each in strangers]
    for other, llr in zip(crowd, fusion.llrs(alone), strict=True):
        if llr >= fusion.lines.match:
            notes.append(f"{other.name} matches the enrolled voice. If it is the client's own, remove it.")
    streams = speech.streams(enrolled.model)
    evidence = compare(enrolled, speech, streams, strangers)
    band = evidence.band
    shares = fusion.bands[band].shares(evidence)
    matched = enrolled.samples[band] if sum(shares.values()) >= fusion.lines.match else None
    is_unlike_speech = fusion.is_unlike_speech(evidence)
    suspects = {} if is_unlike_speech else models.gates.second_voice(speech.blocks(band), matched)
    if band == TELEPHONE and handset is None:
        notes.append("The high frequencies are missing, so the telephone band decided.")
    if len(tests) % 2:
        notes.append("Sorting needs an even number of utterances, so the test was cut into two equal parts.")
    findings = Findings(
        evidence=evidence,
        shares=shares,
        unweighted=fusion.bands[band].unweighted,
        lines=fusion.lines,
        most_odds=fusion.most_odds,
        replayed=replayed,
        second_voice=wording.places(suspects, [test.name for test in tests]),
        is_unlike_speech=is_unlike_speech,
        streams=streams,
        prior_score=enrolled.model.prior_score,
        prior_variance=enrolled.model.prior_variance,
        typical=models.typical[band],
    )
    return Verdict(
        **vars(findings),
        odds_words=wording.odds_words(findings.llr, findings.most_odds),
        explanation=wording.explanation(findings),
        advice=wording.advice(findings),
        notes=(*voiceprint.notes, *notes),
    )


def by_phone(recording: Recording, handset: str) -> Recording:
    """The recording as `verify` hears it through a handset and GSM."""
    return with_speech(replace(recording, samples=phone_line(recording.samples, handset)))


def _without_repeats(recordings: list[Recording]) -> tuple[list[Recording], list[str]]:
    """A recording given twice would pass for twice the evidence, and for a very steady voice."""
    kept: list[Recording] = []
    notes = []
    for recording in recordings:
        twin = next((earlier for earlier in kept if is_same(earlier.rhythm, recording.rhythm)), None)
        if twin:
            notes.append(f"{recording.name} repeats {twin.name}, and was counted once.")
        else:
            kept.append(recording)
    return kept, notes
