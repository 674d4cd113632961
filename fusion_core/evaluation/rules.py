"""What the methods learn, as plain frozen data: `evaluate` measures these rules, and a saved model holds one.

A model's file names their fields, so renaming one changes its format.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.evaluation.protocol import Block
from fusion_core.evaluation.training.auto_training import SampleBank, read_calls
from fusion_core.fusion.adapted import Gaussian, ScoreModel, adapt, fused_score
from fusion_core.fusion.auto import AutoRule
from fusion_core.fusion.baselines import LinearRule, normalise_for_user
from fusion_core.fusion.learned import UserVariation, adapt_learned
from fusion_core.scores.trials import Trials


@dataclass(frozen=True, eq=False)
class GlobalFusion:
    crowd: ScoreModel

    def __call__(self, block: Block) -> Floats:
        return fused_score(block.scores, self.crowd)


@dataclass(frozen=True, eq=False)
class LinearFusion:
    linear: LinearRule

    def __call__(self, block: Block) -> Floats:
        return self.linear(block.scores)


@dataclass(frozen=True, eq=False)
class AutoGlobalFusion:
    auto: AutoRule

    def __call__(self, block: Block) -> Floats:
        return self.auto.fuse(read_calls(self.auto, block.table, block.rows))


class PersonalFusion(ABC):
    """A rule in two steps, so that a user's samples can be learned once and serve many trials."""

    @abstractmethod
    def learn(self, block: Block) -> Any:
        """What the block's personal samples teach: dataclasses or tuples of (draws, n, ...) arrays."""

    @abstractmethod
    def fuse(self, block: Block, learned: Any) -> Floats:
        """The block's fused scores, given what was learned of each trial's user."""

    @property
    @abstractmethod
    def for_everyone(self) -> GlobalFusion | AutoGlobalFusion:
        """The rule for a user with no samples."""

    @property
    def relies_on_samples(self) -> tuple[bool, bool]:
        """Whether the crowd cannot make up for too few client samples, and for too few impostor samples."""
        return False, False

    def __call__(self, block: Block) -> Floats:
        return self.fuse(block, self.learn(block)) if block.draw else self.for_everyone(block)


@dataclass(frozen=True, eq=False)
class GaussianFusion(PersonalFusion):
    """P2 eq. 1, with a model that starts from the crowd's."""

    crowd: ScoreModel

    @abstractmethod
    def adapted(self, local: ScoreModel) -> ScoreModel:
        """The model of a user whose samples alone give `local`."""

    def learn(self, block: Block) -> ScoreModel:
        return self.adapted(block.local)

    def fuse(self, block: Block, learned: ScoreModel) -> Floats:
        return fused_score(block.scores, learned)

    @property
    def for_everyone(self) -> GlobalFusion:
        return GlobalFusion(self.crowd)


@dataclass(frozen=True, eq=False)
class AdaptedFusion(GaussianFusion):
    relevance: float

    def adapted(self, local: ScoreModel) -> ScoreModel:
        return adapt(local, self.crowd, relevance=self.relevance)

    @property
    def relies_on_samples(self) -> tuple[bool, bool]:
        return self.relevance == 0, self.relevance == 0


@dataclass(frozen=True, eq=False)
class BestAdaptedFusion(AdaptedFusion):
    """`best` is the place of the one system that it uses for a user with samples."""

    best: int

    def adapted(self, local: ScoreModel) -> ScoreModel:
        alone = np.s_[..., self.best : self.best + 1]
        return adapt(local[alone], self.crowd[alone], relevance=self.relevance)

    def fuse(self, block: Block, learned: ScoreModel) -> Floats:
        return fused_score(block.scores[:, self.best : self.best + 1], learned)


@dataclass(frozen=True, eq=False)
class LearnedFusion(GaussianFusion):
    client: UserVariation
    impostor: UserVariation

    def adapted(self, local: ScoreModel) -> ScoreModel:
        return ScoreModel(
            adapt_learned(local.client, self.client), adapt_learned(local.impostor, self.impostor)
        )


@dataclass(frozen=True, eq=False)
class NormalisedFusion(PersonalFusion):
    """`normalised` is the global model of scores after Z-norm."""

    crowd: ScoreModel
    normalised: ScoreModel

    def learn(self, block: Block) -> Gaussian:
        return block.local.impostor

    def fuse(self, block: Block, learned: Gaussian) -> Floats:
        return fused_score(normalise_for_user(block.scores, learned, self.crowd), self.normalised)

    @property
    def for_everyone(self) -> GlobalFusion:
        return GlobalFusion(self.crowd)

    @property
    def relies_on_samples(self) -> tuple[bool, bool]:
        return False, True


@dataclass(frozen=True, eq=False)
class AutoFusion(PersonalFusion):
    auto: AutoRule

    def learn(self, block: Block) -> Any:
        assert block.draw is not None
        bank = self._last_bank.get(block.table)
        if bank is None:
            self._last_bank.clear()
            bank = self._last_bank[block.table] = SampleBank(self.auto, block.table)
        return bank.summaries(block.draw)

    def fuse(self, block: Block, learned: Any) -> Floats:
        return self.auto.fuse(read_calls(self.auto, block.table, block.rows), learned)

    @property
    def for_everyone(self) -> AutoGlobalFusion:
        return AutoGlobalFusion(self.auto)

    @cached_property
    def _last_bank(self) -> dict[Trials, SampleBank]:
        return {}
