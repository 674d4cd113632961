"""Global, local and adapted fusion of any subset of the systems, from one set of personal samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.errors import InputError
from fusion_core.evaluation.fused import FusedTrials
from fusion_core.evaluation.protocol import Block, Progress, Protocol, Rule, Training
from fusion_core.evaluation.tables import Tables
from fusion_core.fusion.adapted import adapt, fused_score
from fusion_core.metrics.rates import SortedScores, upright
from fusion_core.scores.trials import Trials, system_columns
from fusion_core.settings import PAPER_SETTINGS, Settings

FUSIONS = ("global", "local", "adapted")
# Beyond this many scores, an even sample of the trials is tested: each is kept for every draw and method.
MAX_TESTED_SCORES = 1_000_000


@dataclass(frozen=True, eq=False)
class SystemShares:
    """What each system adds to each trial's fused score. P2 eq. 1 is a sum over systems, so the score of any
    subset is a sum of these.

    `shares` has (R, N) for global fusion, and (R, draws, N) for local and adapted fusion unless `refusal`
    says what those need. `trials` has the N tested trials, and only the R systems that can be fused.
    """

    trials: Trials
    shares: Mapping[str, Floats]
    refusal: str

    @classmethod
    def of(
        cls,
        trials: Trials,
        *,
        development: Trials | None = None,
        settings: Settings = PAPER_SETTINGS,
        progress: Progress | None = None,
    ) -> Self:
        """Run P2 section 4.2 once."""
        tables = Tables.of(trials, development)
        relevances: dict[str, float | None] = {"global": None, "local": 0.0, "adapted": settings.relevance}
        try:
            protocol, refusal = Protocol.with_samples(tables, settings), ""
        except InputError as error:
            protocol, refusal = None, f"Local and adapted fusion are left out: {error}."
            relevances = {"global": None}
        try:
            protocol = (protocol or Protocol.for_everyone(tables, settings)).thinned(
                MAX_TESTED_SCORES // len(trials.systems)
            )
            fits = {name: partial(_fit_shares, relevance=each) for name, each in relevances.items()}
            fused = FusedTrials.of(tables, protocol, fits, progress)
        except InputError as error:
            raise InputError(f"These trials cannot be fused: {error}.") from error
        return cls(fused.trials.select(protocol.tables.trials.systems), fused.scores, refusal)

    def scores(self, method: str, systems: Sequence[str]) -> Floats:
        """(N,) or (draws, N) scores of these systems fused by one of `FUSIONS`."""
        return self.shares[method][system_columns(self.trials.systems, systems)].sum(axis=0)

    def raw_scores(self, system: str) -> Floats:
        """(N,) one system's own scores, with the sign reversed if they are distances."""
        return upright(self.trials.select([system]).scores[:, 0], self.trials.is_client)

    def by_class(self, scores: Floats) -> SortedScores:
        """Scores of these trials, ready to give their EER or DET curve. Draws are pooled."""
        return SortedScores.by_class(scores, self.trials.is_client)

    def eer(self, scores: Floats) -> float:
        return self.by_class(scores).equal_error().rate


def _fit_shares(training: Training, *, relevance: float | None) -> Rule:
    crowd = training.crowd

    def rule(block: Block) -> Floats:
        model = crowd if relevance is None else adapt(block.local, crowd, relevance=relevance)
        columns = (np.s_[..., at : at + 1] for at in range(block.scores.shape[1]))
        return np.array([fused_score(block.scores[one], model[one]) for one in columns])

    return rule
