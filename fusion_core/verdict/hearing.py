"""One person's recordings, as the verdict's systems hear them in one band."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from fusion_core.arrays import Floats
from fusion_core.systems.supervector_system import FRAMES_PER_SECOND, SupervectorSystem
from fusion_core.systems.supervectors import Pulls
from fusion_core.verdict.bands import Sound
from fusion_core.verdict.systems import VerdictSystems

_PART_SECONDS = 2.5
_MAX_PARTS = 8


@dataclass(frozen=True, eq=False)
class Sample:
    """Unit supervectors (2, C·D) and i-vectors (2, R), one for each view, and the pitch system's point.

    The rest says how far they can be trusted. `misfit` (2,) is how much better than usual the background
    model fits the frames, in standard deviations. With `settling_seconds` (2,) of such speech, a supervector
    is half signal and half noise. `steadiness` is how much better than usual the parts of the speech agree.
    `variety` is how many of the background model's sounds it holds, in effect: about 40 in a sentence.
    """

    vectors: Floats
    ivectors: Floats
    pitch: Floats
    seconds: float
    clarity_db: float
    misfit: Floats
    settling_seconds: Floats
    steadiness: float
    variety: float


def hear(systems: VerdictSystems, sounds: Sequence[Sound], band: str) -> Sample:
    own, views = systems.bands[band], np.concatenate([sound.views(band) for sound in sounds], axis=1)
    parts, cosines, part_seconds = _agreement(own.supervectors, views)
    whole = [each.pooled() for each in parts]
    usual = part_seconds / (part_seconds + systems.settling[band])
    # Few pairs say little, so the usual value counts as one more. It is also the floor: speech that
    # disagrees with itself must not make strangers look close.
    steady = np.clip((cosines.sum(axis=1) + usual) / (cosines.shape[1] + 1), usual, 0.99)
    lengths = [len(sound.samples) for sound in sounds]
    return Sample(
        vectors=own.supervectors.compensated(own.supervectors.supervectors(whole))[:, 0],
        ivectors=np.stack([each.points(pulls)[0] for each, pulls in zip(own.ivectors, whole, strict=True)]),
        pitch=systems.pitch.point(np.concatenate([sound.voiced for sound in sounds])),
        seconds=views.shape[1] / FRAMES_PER_SECOND,
        clarity_db=float(np.average([sound.clarity_db[band] for sound in sounds], weights=lengths)),
        misfit=own.supervectors.misfit(views),
        settling_seconds=part_seconds * (1 / steady - 1),
        steadiness=float(np.maximum(cosines.mean(axis=1) - usual, 0).sum()),
        variety=float(np.exp(entr(whole[0].counts / whole[0].counts.sum()).sum())),
    )


def expected_cosines(first: Sample, second: Sample, settling_seconds: Floats) -> Floats:
    """(2,) what two samples of one voice reach at these durations (Spearman's correction)."""
    return ((1 + settling_seconds / first.seconds) * (1 + settling_seconds / second.seconds)) ** -0.5


def likeness(first: Sample, second: Sample, client: Sample) -> float:
    """The cosine over the one expected of the `client`: near 1 for one voice, near 0 for two."""
    cosines = np.vecdot(first.vectors, second.vectors)
    return float((cosines / expected_cosines(first, second, client.settling_seconds)).mean())


def usual_settling(system: SupervectorSystem, speakers: Sequence[Sequence[Floats]]) -> Floats:
    """The median `settling_seconds` (2,), from a list of clean pieces for each speaker.

    They must be new to the system, since it is fitted to make the parts of its own speakers agree.
    """
    agreements = [_agreement(system, system.band.views(speech)) for speech in speakers]
    return np.median([seconds * (1 / cosines.mean(axis=1) - 1) for _, cosines, seconds in agreements], axis=0)


def _agreement(system: SupervectorSystem, views: Floats) -> tuple[list[Pulls], Floats, float]:
    """Equal parts of the speech: their pulls, the cosines (2, pairs) between them, and a part's seconds."""
    seconds = views.shape[1] / FRAMES_PER_SECOND
    count = int(np.clip(round(seconds / _PART_SECONDS), 2, _MAX_PARTS))
    pulls = system.pulls(np.array_split(views, count, axis=1))
    parts = system.compensated(system.supervectors(pulls))
    first, second = np.triu_indices(count, 1)
    return pulls, (parts @ parts.mT)[:, first, second], seconds / count
