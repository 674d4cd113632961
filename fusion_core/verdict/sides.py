"""The two sides of a trial. Each is heard once in a band, however often it is compared."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from fusion_core.arrays import Floats
from fusion_core.fusion.utterances import even_streams
from fusion_core.systems.gmm_ubm import ClientModel
from fusion_core.verdict.bands import TELEPHONE, WIDE, Sound
from fusion_core.verdict.hearing import Sample, hear
from fusion_core.verdict.systems import VerdictSystems
from fusion_core.verdict.two_voices import Blocks, cut_blocks


@dataclass(frozen=True, eq=False)
class Enrolled:
    """An enrolment without its audio: its `samples` in each band that it has, and P1's model of it."""

    samples: dict[str, Sample]
    model: ClientModel

    def band_for(self, *speech: "Speech") -> str:
        """The widest band that it shares with them all."""
        return WIDE if WIDE in self.samples and all(each.band == WIDE for each in speech) else TELEPHONE


@dataclass(frozen=True, eq=False)
class Speech:
    """One person's recordings."""

    systems: VerdictSystems
    sounds: Sequence[Sound]
    _samples: dict[str, Sample] = field(default_factory=dict, init=False)
    _blocks: dict[str, Blocks] = field(default_factory=dict, init=False)

    @property
    def band(self) -> str:
        """The widest band that they all have."""
        return WIDE if all(sound.is_wide for sound in self.sounds) else TELEPHONE

    def sample(self, band: str) -> Sample:
        if band not in self._samples:
            self._samples[band] = hear(self.systems, self.sounds, band)
        return self._samples[band]

    def blocks(self, band: str) -> Blocks:
        """For the two-voices gate."""
        if band not in self._blocks:
            self._blocks[band] = cut_blocks(self.systems, self.sounds, band)
        return self._blocks[band]

    def streams(self, model: ClientModel) -> Floats:
        """(K, T) frame scores for P1's methods, with K even."""
        return even_streams([model.frame_scores(sound.paper_features) for sound in self.sounds])

    @cached_property
    def enrolled(self) -> Enrolled:
        model = self.systems.gmm_ubm.enrol([sound.paper_features for sound in self.sounds])
        return Enrolled({band: self.sample(band) for band in (self.band, TELEPHONE)}, model)
