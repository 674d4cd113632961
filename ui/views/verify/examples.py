"""The finished examples. They go through `enrol` and `verify` like any upload, once for all viewers."""

from functools import cache

from fusion_core.examples import DIFFERENT_VOICE, ENROLMENT, SAME_VOICE
from fusion_core.verdict.recordings import Recording, load_recording
from fusion_core.verdict.result import Verdict
from fusion_core.verification import Voiceprint, enrol, verify

_CLIPS = {"enrolment": ENROLMENT, "same": SAME_VOICE, "different": DIFFERENT_VOICE}


@cache
def example_recordings(name: str) -> tuple[Recording, ...]:
    """`name` is "enrolment", "same" or "different"."""
    return tuple(load_recording(clip.path) for clip in _CLIPS[name])


@cache
def example_verdict(case: str, handset: str | None = None) -> Verdict:
    """`case` is "same" or "different"."""
    return verify(_voiceprint(), example_recordings(case), handset=handset)


@cache
def _voiceprint() -> Voiceprint:
    return enrol(example_recordings("enrolment"))
