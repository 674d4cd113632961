"""Noticing a second voice, whether it has recordings of its own or speaks within one.

The speech is cut into blocks of half a second. Every run of blocks is a way to split it into a suspect and
the rest. A logistic model gives each split its odds of being two people, from how alike the blocks are within
and across the sides, and the odds are averaged over all the splits.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.models.svm import unit_length
from fusion_core.verdict.bands import Sound
from fusion_core.verdict.hearing import Sample
from fusion_core.verdict.systems import VerdictSystems

# Where a split's features hold the suspect's cosines with the client. The rest's come last.
SUSPECT_CLOSENESS = slice(-4, -2)
# The feature that is only the weight for the length of the sides.
_SIZE = 4
_BLOCK_FRAMES = 50
_LEAST_SIDE = 2
# Long speech is sampled evenly, so that the work stays small and the evidence within the range that was
# fitted. Every recording has its share, however short it is beside the others.
_MOST_BLOCKS = 60
_LEAST_SHARE = 4


@dataclass(frozen=True, eq=False)
class Blocks:
    """The `vectors` (2, B, C·D) of B blocks in order, and the index of the recording that each is from."""

    vectors: Floats
    sources: Integers


@dataclass(frozen=True, eq=False)
class Splits:
    """N ways to split the blocks, with their `features` (N, F).

    The suspect is the run from `starts` up to `ends`, or everything else where `is_outside`.
    """

    starts: Integers
    ends: Integers
    is_outside: Booleans
    features: Floats


@dataclass(frozen=True)
class VoiceGate:
    """A weight for each feature of a split, and the log odds above which there are two voices."""

    weights: Sequence[float]
    threshold: float

    def log_odds(self, features: Floats) -> float:
        """Of two voices, averaged over the splits. Speech too short to split counts as one voice."""
        if not len(features):
            return -np.inf
        return float(np.logaddexp.reduce(features @ self.weights) - np.log(len(features)))

    def hears_two(self, features: Floats) -> bool:
        return self.log_odds(features) > self.threshold


@dataclass(frozen=True)
class VoiceGates:
    """`alone` hears only the speech. `matched`, for a test that would match, also knows the client."""

    alone: VoiceGate
    matched: VoiceGate

    def second_voice(self, blocks: Blocks, matched: Sample | None = None) -> dict[int, float]:
        """The second voice's share of each recording that holds it, by index. Empty if there is one voice."""
        gate, splits = self.matched if matched else self.alone, split(blocks, matched)
        if not gate.hears_two(splits.features):
            return {}
        log_odds = splits.features @ gate.weights
        # Without a client to go by, the odds favour even splits, which would name innocent recordings too.
        best = (log_odds if matched else (log_odds - gate.weights[-1]) / splits.features[:, _SIZE]).argmax()
        places = np.arange(len(blocks.sources))
        is_suspect = ((splits.starts[best] <= places) & (places < splits.ends[best])) ^ splits.is_outside[
            best
        ]
        sources = np.unique(blocks.sources[is_suspect])
        return {int(source): float(is_suspect[blocks.sources == source].mean()) for source in sources}


def cut_blocks(systems: VerdictSystems, recordings: Sequence[Sound], band: str) -> Blocks:
    share = max(_LEAST_SHARE, _MOST_BLOCKS // len(recordings))
    blocks, sources = [], []
    for source, recording in enumerate(recordings):
        views = recording.views(band)
        cut = np.array_split(views, max(1, round(views.shape[1] / _BLOCK_FRAMES)), axis=1)
        for place in np.linspace(0, len(cut) - 1, min(share, len(cut))).round().astype(int):
            blocks.append(cut[place])
            sources.append(source)
    return Blocks(systems.bands[band].supervectors.vectors(blocks), np.array(sources))


def alike_together(blocks: Blocks) -> Blocks:
    """The recordings in order along the direction in which they differ most.

    Two people who took turns then become two runs. An enrolment needs it, having no client to go by.
    """
    sources, places = np.unique(blocks.sources, return_inverse=True)
    means = np.stack([blocks.vectors[:, blocks.sources == source].mean(axis=1).ravel() for source in sources])
    centred = unit_length(means) - unit_length(means).mean(axis=0)
    order = np.argsort(np.linalg.eigh(centred @ centred.T).eigenvectors[places, -1], kind="stable")
    return Blocks(blocks.vectors[:, order], blocks.sources[order])


def split(blocks: Blocks, client: Sample | None = None) -> Splits:
    """Every split with a second or more on each side.

    Its features are mean cosines in each view: across the sides, within them and, given the `client`, between
    the client and each side. They count for more when both sides are long. A change of speaker is likelier
    between recordings, so the number of cuts inside one is a feature too. The suspect is the shorter side,
    unless the client is there to tell them apart.
    """
    count = len(blocks.sources)
    starts, ends = np.triu_indices(count + 1, _LEAST_SIDE)
    fits = ends - starts <= count - _LEAST_SIDE
    starts, ends = starts[fits], ends[fits]
    run, rest = ends - starts, count - (ends - starts)

    # Running totals give each split's sums at once. A block's cosine with itself is left out.
    cosines = blocks.vectors @ blocks.vectors.mT * (1 - np.eye(count))
    totals = np.pad(cosines, ((0, 0), (1, 0), (1, 0))).cumsum(axis=1).cumsum(axis=2)
    in_run = totals[:, ends, ends] - 2 * totals[:, starts, ends] + totals[:, starts, starts]
    across = totals[:, ends, -1] - totals[:, starts, -1] - in_run
    within = (totals[:, -1:, -1] - 2 * across) / (run * (run - 1) + rest * (rest - 1))
    means = [*(across / (run * rest)), *within, np.ones(len(run))]
    weight = np.sqrt(run * rest / count)
    is_inside = np.pad(np.diff(blocks.sources) == 0, 1).astype(float)
    features = np.column_stack([*(means * weight), is_inside[starts] + is_inside[ends], np.ones(len(run))])
    if client is None:
        return Splits(starts, ends, run > rest, features)

    # The cosine with a short enrolment is lower by its noise, which is allowed for as in the likeness.
    noise = np.sqrt(1 + client.settling_seconds / client.seconds)[:, None]
    closeness = np.pad(np.vecdot(blocks.vectors, client.vectors[:, None]) * noise, ((0, 0), (1, 0)))
    totals = closeness.cumsum(axis=1)
    of_run = totals[:, ends] - totals[:, starts]
    sides = (of_run / run * weight).T, ((totals[:, -1:] - of_run) / rest * weight).T
    both_ways = np.block([[features, *sides], [features, *sides[::-1]]])
    return Splits(np.tile(starts, 2), np.tile(ends, 2), np.repeat([False, True], len(run)), both_ways)
