"""The verdict's trained systems, and how they are trained."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fusion_core.arrays import Floats, Integers
from fusion_core.systems.gmm_ubm import PortableGmmUbm
from fusion_core.systems.ivectors import IvectorSystem, train_ivector_system
from fusion_core.systems.prosody import PitchSystem
from fusion_core.systems.supervector_system import Band, SupervectorSystem, system_from_segments


@dataclass(frozen=True, eq=False)
class BandSystems:
    """The supervector system of one band, and an i-vector system for each of its two views."""

    supervectors: SupervectorSystem
    ivectors: tuple[IvectorSystem, ...]


@dataclass(frozen=True, eq=False)
class VerdictSystems:
    """`settling` has each band's `usual_settling`."""

    bands: Mapping[str, BandSystems]
    settling: Mapping[str, Floats]
    gmm_ubm: PortableGmmUbm
    pitch: PitchSystem


def train_band(
    band: Band, segments: Sequence[Floats], speakers: Integers, *, usual: Sequence[Floats], seed: int
) -> BandSystems:
    """Learn from the `Band.views` of sentence-long segments. `usual` speech sets what counts as strange."""
    supervectors = system_from_segments(band, segments, speakers, usual=usual, seed=seed)
    ivectors = (train_ivector_system(pulls, speakers, seed=seed) for pulls in supervectors.pulls(segments))
    return BandSystems(supervectors, tuple(ivectors))
