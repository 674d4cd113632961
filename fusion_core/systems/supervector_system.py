"""The supervector system: channel-compensated supervectors from two views of the speech, scored by cosine.

One view subtracts each recording's average spectrum, and with it most of the microphone. The other keeps
it, and with it much of the voice. They err on different trials, so their scores are averaged.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from fusion_core.arrays import Floats, Integers
from fusion_core.audio.degradation import in_random_room, through_random_phone
from fusion_core.audio.features import FeatureSettings, cepstra, is_speech, mel_energies
from fusion_core.audio.samples import RATE
from fusion_core.errors import InputError
from fusion_core.models.svm import unit_length
from fusion_core.systems.supervectors import (
    STANDARD_SPACE,
    Pulls,
    SpaceSettings,
    SupervectorSpace,
    train_space,
)

FRAMES_PER_SECOND = 100
PIECE_SECONDS = 3
_SLOPES = 12
# Frames kept on either side of the loud ones: weak consonants tell voices apart too.
_MARGIN_FRAMES = 8
# A floor 50 dB under the average band hides what codecs and digital silence do to the faintest sounds.
_ENERGY_FLOOR = 1e-5
_NEAREST_COHORT = 60
_MAX_PHONED_PIECES = 20

Embedding = Floats
Degradation = Callable[[Floats, np.random.Generator], Floats]


@dataclass(frozen=True)
class Band:
    """What a system hears. Each training piece is used as it is, and again after each of `degradations`."""

    features: FeatureSettings
    coarse_cepstra: int
    degradations: tuple[tuple[Degradation, ...], ...]
    space: SpaceSettings = STANDARD_SPACE

    def views(self, recordings: Sequence[Floats]) -> Floats:
        """(2, T, D) speech frames of all the recordings: without their average spectrum, and with it."""
        return np.concatenate([self._views(samples) for samples in recordings], axis=1)

    def copies(self, samples: Floats, generator: np.random.Generator) -> Iterator[Floats]:
        """A training piece as it is, and after each of the `degradations`."""
        yield samples
        for chain in self.degradations:
            copy = samples
            for degrade in chain:
                copy = degrade(copy, generator)
            yield copy

    def _views(self, samples: Floats) -> Floats:
        energies = mel_energies(samples, self.features)
        loud = is_speech(energies)
        count = self.features.cepstra + 1
        if not loud.any():
            return np.empty((2, 0, _SLOPES + count), np.float32)
        frames = cepstra(energies + _ENERGY_FLOOR * energies[loud].mean(), self.features)
        average = frames[loud, :count].mean(axis=0)
        kept = np.convolve(loud, np.ones(2 * _MARGIN_FRAMES + 1))[_MARGIN_FRAMES:-_MARGIN_FRAMES] > 0
        views = np.stack([np.hstack([frames[kept, count : count + _SLOPES], frames[kept, :count]])] * 2)
        views[0, :, _SLOPES:] -= average
        # The average of c0 is only the recording's level.
        views[1, :, _SLOPES] -= average[0]
        return views


def band_features(count: int, filters: int, high_hz: float) -> FeatureSettings:
    """`count` cepstra from `filters` mel bands, between 100 Hz and `high_hz`."""
    return FeatureSettings(
        count, 0.032, 1 / FRAMES_PER_SECOND, filters, 100, high_hz, with_energy=True, deltas=1
    )


TELEPHONE_BAND = Band(
    band_features(25, 40, 3800),
    coarse_cepstra=12,
    degradations=((through_random_phone,), (in_random_room, through_random_phone), (in_random_room,)),
)


@dataclass(frozen=True, eq=False)
class SupervectorSystem:
    """A space for each view, and what is usual for the background speakers in each.

    `usual_fit` and `fit_std` (2,) are the mean and the spread of their fit to the UBM. `cohort`
    (2, speakers, C·D) is their `vectors`, which only `score` needs.
    """

    band: Band
    spaces: tuple[SupervectorSpace, ...]
    usual_fit: Floats
    fit_std: Floats
    cohort: Floats = field(default_factory=lambda: np.empty(0))

    def pulls(self, stretches: Sequence[Floats]) -> list[Pulls]:
        """For each view, from the `Band.views` of N stretches of speech."""
        return [space.pulls([views[view] for views in stretches]) for view, space in enumerate(self.spaces)]

    def supervectors(self, pulls: Sequence[Pulls]) -> Floats:
        """(2, N, C·D)."""
        return np.stack([space.supervectors(each) for space, each in zip(self.spaces, pulls, strict=True)])

    def compensated(self, supervectors: Floats) -> Floats:
        """Unit vectors from supervectors, both (2, ..., C·D)."""
        return np.stack(
            [space.compensated(rows) for space, rows in zip(self.spaces, supervectors, strict=True)]
        )

    def vectors(self, stretches: Sequence[Floats]) -> Floats:
        """The compensated supervectors of N stretches."""
        return self.compensated(self.supervectors(self.pulls(stretches)))

    def misfit(self, views: Floats) -> Floats:
        """(2,) how much better the UBM fits this speech than the usual, in standard deviations."""
        return (_fit(self.spaces, views) - self.usual_fit) / self.fit_std

    def embed(self, recordings: Sequence[Floats]) -> Embedding:
        """One test, for `score`. Half precision is ample, and an experiment holds thousands."""
        return self.supervectors(self.pulls([self.band.views(recordings)]))[:, 0].astype(np.float16)

    def enrol(self, recordings: Sequence[Floats]) -> Embedding:
        """One client, for `score`: their speech as it is, and as it might sound by telephone."""
        return np.stack([self.embed(recordings), self.embed(phoned(recordings))], axis=1)

    def score(self, enrolled: Sequence[Embedding], tests: Sequence[Embedding]) -> dict[str, Floats]:
        """(clients, tests) scores after each step that builds the system. The last is the system itself."""
        raw_clients = np.stack(enrolled, axis=1, dtype=np.float32)
        raw_tests = np.stack(tests, axis=1, dtype=np.float32)
        clients, probes = self.compensated(raw_clients), self.compensated(raw_tests)
        clean, both = clients[:, :, 0], unit_length(clients.sum(axis=2))
        normalised = s_norm(clean, probes, self.cohort)
        return {
            "Richer features, supervectors": unit_length(raw_clients[0, :, 0]) @ unit_length(raw_tests[0]).T,
            "Nuisance directions shrunk": clean[0] @ probes[0].T,
            "S-norm": normalised[0],
            "A second view, with the average spectrum": normalised.mean(axis=0),
            "Enrolment also heard by telephone": s_norm(both, probes, self.cohort).mean(axis=0),
        }


def s_norm(clients: Floats, tests: Floats, cohort: Floats) -> Floats:
    """(..., clients, tests) cosines, in standard deviations above each side's nearest cohort speakers."""
    cosines = clients @ tests.mT
    (client_mean, client_std), (test_mean, test_std) = (_nearest(side, cohort) for side in (clients, tests))
    return ((cosines - client_mean) / client_std + (cosines - test_mean.mT) / test_std.mT) / 2


def _nearest(vectors: Floats, cohort: Floats) -> tuple[Floats, Floats]:
    cosines = np.sort(vectors @ cohort.mT)[..., -_NEAREST_COHORT:]
    return cosines.mean(axis=-1, keepdims=True), cosines.std(axis=-1, keepdims=True)


def pieces(recordings: Sequence[Floats]) -> list[Floats]:
    """The recordings, each cut into equal parts of about `PIECE_SECONDS`."""
    return [
        piece
        for samples in recordings
        for piece in np.array_split(samples, max(1, round(len(samples) / RATE / PIECE_SECONDS)))
    ]


def phoned(recordings: Sequence[Floats]) -> list[Floats]:
    """Up to a minute of the speech, each piece through another random telephone, the same ones each time."""
    generator = np.random.default_rng(0)
    parts = pieces(recordings)
    step = -(-len(parts) // _MAX_PHONED_PIECES)
    return [through_random_phone(piece, generator) for piece in parts[::step]]


def train_supervector_system(
    background: Sequence[Sequence[Floats]], *, seed: int, band: Band = TELEPHONE_BAND
) -> SupervectorSystem:
    """Train on clean speech: a list of pieces of a few seconds for each background speaker."""
    if len(background) < 2:
        raise InputError("The best system needs at least two background speakers. Add more to the corpus.")
    generator = np.random.default_rng(seed)
    segments, speakers = [], []
    for speaker, speech in enumerate(background):
        for piece in speech:
            for copy in band.copies(piece, generator):
                segments.append(band.views([copy]))
                speakers.append(speaker)
    heard = [band.views(speech) for speech in background]
    system = system_from_segments(band, segments, np.array(speakers), usual=heard, seed=seed)
    return replace(system, cohort=np.concatenate([system.vectors([views]) for views in heard], axis=1))


def system_from_segments(
    band: Band, segments: Sequence[Floats], speakers: Integers, *, usual: Sequence[Floats], seed: int
) -> SupervectorSystem:
    """A system without a cohort, from `Band.views`: of the training segments, and of some `usual` speech."""
    spaces = tuple(
        train_space(
            [segment[view] for segment in segments],
            speakers,
            coarse_features=_SLOPES + band.coarse_cepstra,
            seed=seed,
            settings=band.space,
        )
        for view in range(2)
    )
    fits = np.array([_fit(spaces, views) for views in usual])
    return SupervectorSystem(band, spaces, fits.mean(axis=0), fits.std(axis=0))


def _fit(spaces: Sequence[SupervectorSpace], views: Floats) -> Floats:
    """(2,) the mean log likelihood of a frame."""
    pairs = zip(spaces, views, strict=True)
    return np.array([space.ubm.log_likelihoods(space.coarse(frames)).mean() for space, frames in pairs])
