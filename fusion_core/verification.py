"""Enrol and verify: recordings in, a verdict out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from fusion_core.audio.handsets import phone_line
from fusion_core.errors import InputError
from fusion_core.fusion.utterances import even_streams
from fusion_core.reporting.wording import verdict as wording
from fusion_core.systems.gmm_ubm import ClientModel, centred_features
from fusion_core.threads import one_thread
from fusion_core.verdict.bands import TELEPHONE, WIDE, band_views, compare, hear, profiles
from fusion_core.verdict.calibration import decide
from fusion_core.verdict.likeness import Profile
from fusion_core.verdict.recordings import Recording, Recordings, check_enough, gather, with_speech
from fusion_core.verdict.replay import Original, is_same
from fusion_core.verdict.result import Findings, Verdict
from fusion_core.verdict.store import calibration_name, shipped
from fusion_core.verdict.two_voices import alike_together, cut_blocks


@dataclass(frozen=True, eq=False)
class Voiceprint:
    """An enrolled voice, for our system and for P1's. It holds no audio, but it is personal data.

    `second_voice` names the recordings that seem to hold someone other than the rest do.
    """

    profiles: Mapping[str, Profile]
    model: ClientModel
    original: Original
    second_voice: tuple[str, ...]
    notes: tuple[str, ...]


@one_thread()
def enrol(recordings: Recordings) -> Voiceprint:
    """Learn a voice from paths or open files: six sentences are ample.

    >>> from fusion_core.examples import ENROLMENT, SAME_VOICE
    >>> voiceprint = enrol([clip.path for clip in ENROLMENT])
    >>> verify(voiceprint, [clip.path for clip in SAME_VOICE]).decision
    'match'
    """
    models, _, gates = shipped()
    distinct, notes = _without_repeats(gather(recordings, "enrolment"))
    check_enough(distinct, "enrolment")
    speech = [band_views(recording.samples) for recording in distinct]
    enrolled = profiles(models.systems, models.settling, speech)
    blocks = alike_together(cut_blocks(models.systems, speech, WIDE if WIDE in enrolled else TELEPHONE))
    second_voice = wording.places(gates.second_voice(blocks), [recording.name for recording in distinct])
    if second_voice:
        notes.append(wording.enrolment_question(second_voice))
    return Voiceprint(
        enrolled,
        models.gmm_ubm.enrol([centred_features(recording.samples) for recording in distinct]),
        Original(np.concatenate([recording.rhythm for recording in distinct])),
        second_voice,
        tuple(notes),
    )


@one_thread()
def verify(
    voiceprint: Voiceprint, recordings: Recordings, *, others: Recordings = (), handset: str | None = None
) -> Verdict:
    """Decide whether the test recordings hold the enrolled voice, and no other.

    `others` are recordings of other people in the tests' set-up, which show how alike it makes any two
    voices. `handset`, such as "el1", sends them and the tests through that simulated handset and GSM.
    """
    models, reference, gates = shipped()
    tests, notes = _without_repeats(gather(recordings, "test"))
    check_enough(tests, "test")
    crowd = gather(others, "other people's")
    for other in crowd:
        if voiceprint.original.is_copied_by(other.rhythm):
            raise InputError(f"{other.name} is part of the enrolment. Remove it from the other people.")
    replayed = tuple(test.name for test in tests if voiceprint.original.is_copied_by(test.rhythm))
    if handset is not None:
        tests, crowd = ([by_phone(recording, handset) for recording in group] for group in (tests, crowd))

    strangers = [hear(models.systems, [band_views(other.samples)]) for other in crowd]
    for other, heard in zip(crowd, strangers, strict=True):
        band, alone = compare(voiceprint.profiles, heard)
        if decide(reference.calibrations[band].score(alone)) == "match":
            notes.append(f"{other.name} matches the enrolled voice. If it is the client's own, remove it.")
    speech = [band_views(test.samples) for test in tests]
    heard = hear(models.systems, speech)
    band, evidence = compare(voiceprint.profiles, heard, strangers)
    calibration = reference.calibrations[calibration_name(band, evidence)]
    matched = voiceprint.profiles[band] if decide(calibration.score(evidence)) == "match" else None
    suspects = gates.second_voice(cut_blocks(models.systems, speech, band), matched)
    if band == TELEPHONE and handset is None:
        notes.append("The high frequencies are missing or differ, so the telephone band decided.")
    if len(tests) % 2:
        notes.append("Sorting needs an even number of utterances, so the test was cut into two equal parts.")
    model = voiceprint.model
    findings = Findings(
        evidence=evidence,
        band=band,
        calibration=calibration,
        replayed=replayed,
        second_voice=wording.places(suspects, [test.name for test in tests]),
        streams=even_streams([model.frame_scores(centred_features(test.samples)) for test in tests]),
        prior_score=model.prior_score,
        prior_variance=model.prior_variance,
        typical=reference.typical[WIDE if WIDE in heard else TELEPHONE],
    )
    return Verdict(
        **vars(findings),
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
