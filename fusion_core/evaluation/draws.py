"""Personal samples, as in P2 section 4.2: other scores of the same user, never the tested one."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.evaluation.ordering import sources
from fusion_core.fusion.adapted import Gaussian, ScoreModel, fit_gaussian
from fusion_core.scores.trials import Trials
from fusion_core.settings import Settings


@dataclass(frozen=True, eq=False)
class Pool:
    """For each of N trials, the rows of one class that it may draw: a run of rows with a gap in it.

    The run starts at row `start` and offers `size` rows. `gap` rows from row `gap_start` are barred.
    """

    start: Integers
    size: Integers
    gap_start: Integers
    gap: Integers

    def draw(self, rows: Integers, count: int, draws: int, rng: np.random.Generator) -> Integers:
        """(count, draws, len(rows)) row numbers, without replacement along the first axis."""
        # Floyd's algorithm: each pick is from one more row than the last, and takes that row on a clash.
        newest = self.size[rows] - np.arange(count, 0, -1, dtype=np.int32)[:, None, None]
        picks = (rng.random((count, draws, len(rows))) * (newest + 1.0)).astype(np.int32)
        for done in range(1, count):
            np.copyto(picks[done], newest[done], where=(picks[:done] == picks[done]).any(axis=0))
        picks += self.start[rows]
        picks += (picks >= self.gap_start[rows]) * self.gap[rows]
        return picks


@dataclass(frozen=True, eq=False)
class Draw:
    """The rows that serve n trials as their personal samples: (samples, draws, n) for each class."""

    client: Integers
    impostor: Integers

    def local_models(self, scores: Floats) -> ScoreModel:
        """The local rules, as (draws, n, R) Gaussians, given the whole table's (N, R) scores."""
        fitted = (fit_gaussian(scores.take(rows, axis=0)) for rows in (self.client, self.impostor))
        return ScoreModel(*(Gaussian(by_system(g.mean), by_system(g.variance), g.count) for g in fitted))


@dataclass(frozen=True, eq=False)
class Sampler:
    """Draws personal samples for the trials of a table that is in `standard_order` and has users."""

    trials: Trials
    settings: Settings
    client: Pool
    impostor: Pool

    @classmethod
    def of(cls, trials: Trials, settings: Settings) -> Self:
        """Find every trial's two pools."""
        user, user_count = trials.ids["user"].codes.astype(np.int32), len(trials.ids["user"].categories)
        cell = user + np.int32(user_count) * trials.is_client
        sizes = np.bincount(cell, minlength=2 * user_count).astype(np.int32)
        starts = np.zeros_like(sizes)
        starts_cell = np.append(True, cell[1:] != cell[:-1])
        starts[cell[starts_cell]] = np.flatnonzero(starts_cell)

        # A recording that was scored against several of its user's enrolments is barred as a whole.
        probe = trials.ids["probe"].codes if "probe" in trials.ids else np.arange(len(trials))
        starts_gap = np.append(True, probe[1:] != probe[:-1])
        if settings.strict_samples:
            source = sources(trials)
            starts_gap[1:] = np.where(source[1:] < 0, starts_gap[1:], source[1:] != source[:-1])
        starts_gap |= starts_cell
        edges = np.append(np.flatnonzero(starts_gap), len(trials)).astype(np.int32)
        gap_start, gap = np.repeat(edges[:-1], np.diff(edges)), np.repeat(np.diff(edges), np.diff(edges))

        def pool(cells: Integers, is_own_class: Booleans) -> Pool:
            return Pool(starts[cells], sizes[cells] - gap * is_own_class, gap_start, gap * is_own_class)

        return cls(trials, settings, pool(user + user_count, trials.is_client), pool(user, ~trials.is_client))

    def testable(self) -> Booleans:
        """Trials with enough samples, of users who have such trials in both classes. By default, ALL5."""
        enough = self.client.size >= self.settings.client_samples
        enough &= self.impostor.size >= self.settings.impostor_samples
        user = self.trials.ids["user"]
        for in_class in (self.trials.is_client, ~self.trials.is_client):
            enough &= (
                np.bincount(user.codes[enough & in_class], minlength=len(user.categories))[user.codes] > 0
            )
        return enough

    def draw(self, rows: Integers, draws: int, rng: np.random.Generator) -> Draw:
        """Fresh samples for these trials."""
        return Draw(
            self.client.draw(rows, self.settings.client_samples, draws, rng),
            self.impostor.draw(rows, self.settings.impostor_samples, draws, rng),
        )


def by_system(values: Floats) -> Floats:
    """The same (..., R) array with each system's values together in memory, where NumPy is quickest."""
    return np.moveaxis(np.ascontiguousarray(np.moveaxis(values, -1, 0)), 0, -1)
