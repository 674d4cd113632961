"""Likeness: the best system's cosine, as a share of what the client's own speech is expected to reach.

A shared microphone, room or accent raises every cosine, the strangers' too, so a threshold on the cosine
does not travel. It raises the cosine between parts of the enrolment as well. Dividing by that leaves
clients near the same likeness wherever they are recorded.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.systems.supervector_system import FRAMES_PER_SECOND, Band, train_supervector_system
from fusion_core.systems.supervectors import SupervectorSpace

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
    """Some speech as a listener heard it: unit `vectors` (2, C·D), one for each view.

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


@dataclass(frozen=True, eq=False)
class Listener:
    """The best system in one band, with what is usual for the background speakers in each of its views."""

    band: Band
    spaces: tuple[SupervectorSpace, ...]
    usual_settling_seconds: Floats
    usual_fit: Floats
    fit_std: Floats

    def sample(self, views: Floats) -> Sample:
        """Hear the frames that `band.views` gives."""
        strangeness = np.abs(_fit(self.spaces, views) - self.usual_fit) / self.fit_std
        return Sample(_vectors(self.spaces, views), _seconds(views), float(strangeness.max()))

    def profile(self, views: Floats) -> Profile:
        """Hear an enrolment, and how well its parts agree with each other."""
        cosines, part_seconds, pairs = _agreement(self.spaces, views)
        usual = part_seconds / (part_seconds + self.usual_settling_seconds)
        # Few pairs say little, so the usual value counts as one more. It is also the floor: an enrolment
        # that disagrees with itself must not make strangers look close.
        cosines = np.clip((pairs * cosines + usual) / (pairs + 1), usual, 0.99)
        return Profile(self.sample(views), part_seconds * (1 / cosines - 1))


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


def train_listener(
    background: Sequence[Sequence[Floats]], unheard: Sequence[Sequence[Floats]], band: Band, *, seed: int
) -> Listener:
    """Train on a list of clean pieces for each speaker.

    The usual agreement comes from `unheard` speakers, since the spaces are fitted to make the others agree.
    """
    spaces = train_supervector_system(background, seed=seed, band=band).spaces
    fits = np.array([_fit(spaces, band.views(speech)) for speech in background])
    agreements = [_agreement(spaces, band.views(speech)) for speech in unheard]
    settling = np.median([seconds * (1 / cosines - 1) for cosines, seconds, _ in agreements], axis=0)
    return Listener(band, spaces, settling, fits.mean(axis=0), fits.std(axis=0))


def _seconds(views: Floats) -> float:
    return views.shape[1] / FRAMES_PER_SECOND


def _vectors(spaces: Sequence[SupervectorSpace], views: Floats) -> Floats:
    return np.stack(
        [space.compensated(space.supervector(frames)) for space, frames in zip(spaces, views, strict=True)]
    )


def _fit(spaces: Sequence[SupervectorSpace], views: Floats) -> Floats:
    """(2,) the mean log likelihood of a frame."""
    pairs = zip(spaces, views, strict=True)
    return np.array([space.ubm.log_likelihoods(space.coarse(frames)).mean() for space, frames in pairs])


def _agreement(spaces: Sequence[SupervectorSpace], views: Floats) -> tuple[Floats, float, int]:
    """The mean cosine (2,) between equal parts of the speech, a part's seconds, and the number of pairs."""
    count = int(np.clip(round(_seconds(views) / _PART_SECONDS), 2, _MAX_PARTS))
    parts = np.stack([_vectors(spaces, part) for part in np.array_split(views, count, axis=1)], axis=1)
    first, second = np.triu_indices(count, 1)
    return (parts @ parts.mT)[:, first, second].mean(axis=1), _seconds(views) / count, len(first)
