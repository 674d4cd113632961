"""Likeness: the best system's cosine, as a share of what the client's own speech is expected to reach.

A shared microphone, room or accent raises every cosine, the strangers' too, so a threshold on the cosine
does not travel. It raises the cosine between parts of the enrolment as well. Dividing by that leaves
clients near the same likeness wherever they are recorded.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.systems.supervector_system import FRAMES_PER_SECOND, SupervectorSystem

_PART_SECONDS = 2.5
_MAX_PARTS = 8
# An impostor's usual likeness. It counts as one more of the other people, since a few say little.
_USUAL_CROWD = 0.15
# Other people who score higher than this are more likely the client than a measure of the set-up.
_MAX_CROWD = 0.5
# A smaller lead over the client is often the noise of one short recording.
_RIVAL_LEAD = 0.1


@dataclass(frozen=True, eq=False)
class Sample:
    """Some speech as the system heard it: unit `vectors` (2, C·D), one for each view.

    `strangeness` is how far its fit to the UBM lies from the background speakers', in standard deviations.
    """

    vectors: Floats
    seconds: float
    strangeness: float


@dataclass(frozen=True, eq=False)
class Profile:
    """An enrolment. With `settling_seconds` (2,) of such speech, a vector is half voice and half noise."""

    sample: Sample
    settling_seconds: Floats

    def likeness(self, first: Sample, second: Sample) -> float:
        """Near 1 for two samples of one voice, and near 0 for unrelated ones (Spearman's correction)."""
        cosines = np.vecdot(first.vectors, second.vectors)
        noise = (1 + self.settling_seconds / first.seconds) * (1 + self.settling_seconds / second.seconds)
        return float((cosines * np.sqrt(noise)).mean())


@dataclass(frozen=True)
class Evidence:
    """All that a decision rests on. `crowd` is the other people's likeness, which `likeness` allows for.

    `has_rival` is true if the test is clearly more like one of those people than like the client.
    """

    likeness: float
    enrolment_seconds: float
    test_seconds: float
    strangeness: float
    crowd: float | None = None
    has_rival: bool = False


def hear_sample(system: SupervectorSystem, views: Floats) -> Sample:
    """Hear the frames that `Band.views` gives."""
    return Sample(system.vectors([views])[:, 0], _seconds(views), system.strangeness(views))


def hear_profile(system: SupervectorSystem, views: Floats, usual_settling_seconds: Floats) -> Profile:
    """Hear an enrolment, and how well its parts agree with each other."""
    cosines, part_seconds, pairs = _agreement(system, views)
    usual = part_seconds / (part_seconds + usual_settling_seconds)
    # Few pairs say little, so the usual value counts as one more. It is also the floor: an enrolment
    # that disagrees with itself must not make strangers look close.
    cosines = np.clip((pairs * cosines + usual) / (pairs + 1), usual, 0.99)
    return Profile(hear_sample(system, views), part_seconds * (1 / cosines - 1))


def weigh(profile: Profile, test: Sample, others: Sequence[Sample] = ()) -> Evidence:
    """Compare a test with an enrolment. Given other people, a likeness of 0 means no closer than they."""
    enrolled = profile.sample
    likeness = profile.likeness(enrolled, test)
    strangeness = max(enrolled.strangeness, test.strangeness)
    if not others:
        return Evidence(likeness, enrolled.seconds, test.seconds, strangeness)
    total = _USUAL_CROWD + sum(profile.likeness(enrolled, other) for other in others)
    crowd = min(max(total / (len(others) + 1), 0.0), _MAX_CROWD)
    has_rival = any(profile.likeness(test, other) > likeness + _RIVAL_LEAD for other in others)
    above_crowd = (likeness - crowd) / (1 - crowd)
    return Evidence(above_crowd, enrolled.seconds, test.seconds, strangeness, crowd, has_rival)


def usual_settling(system: SupervectorSystem, speakers: Sequence[Sequence[Floats]]) -> Floats:
    """The median `settling_seconds` (2,), from a list of clean pieces for each speaker.

    They must be new to the system, since it is fitted to make the parts of its own speakers agree.
    """
    agreements = [_agreement(system, system.band.views(speech)) for speech in speakers]
    return np.median([seconds * (1 / cosines - 1) for cosines, seconds, _ in agreements], axis=0)


def _seconds(views: Floats) -> float:
    return views.shape[1] / FRAMES_PER_SECOND


def _agreement(system: SupervectorSystem, views: Floats) -> tuple[Floats, float, int]:
    """The mean cosine (2,) between equal parts of the speech, a part's seconds, and the number of pairs."""
    count = int(np.clip(round(_seconds(views) / _PART_SECONDS), 2, _MAX_PARTS))
    parts = system.vectors(np.array_split(views, count, axis=1))
    first, second = np.triu_indices(count, 1)
    return (parts @ parts.mT)[:, first, second].mean(axis=1), _seconds(views) / count, len(first)
