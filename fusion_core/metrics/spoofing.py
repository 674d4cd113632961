"""Error rates with spoofs as a third class, as the SASV 2022 and ASVspoof 5 challenges define them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from fusion_core.arrays import Floats
from fusion_core.metrics.costs import detection_cost
from fusion_core.metrics.rates import ErrorRates, SortedScores, checked_scores
from fusion_core.settings import ASVSPOOF5_SETTINGS, Settings


@dataclass(frozen=True)
class SpoofRates:
    """The EERs of clients against impostors (SV), spoofs (SPF) and both (SASV), and the a-DCF.

    The minimum a-DCF takes the best threshold in hindsight. The actual one reads the scores as natural
    log-likelihood ratios. A cost of 1 is no better than accepting or refusing everyone.
    """

    sv_eer: float
    spf_eer: float
    sasv_eer: float
    min_a_dcf: float
    actual_a_dcf: float


@dataclass(frozen=True, eq=False)
class ThreeClasses:
    """Each class's scores in ascending order."""

    client: Floats
    impostor: Floats
    spoof: Floats

    @classmethod
    def of(cls, *, client: ArrayLike, impostor: ArrayLike, spoof: ArrayLike) -> Self:
        """Check and sort the three classes."""
        given = {"client": client, "impostor": impostor, "spoof": spoof}
        return cls(*(np.sort(checked_scores(scores, name)) for name, scores in given.items()))

    def errors(self, thresholds: ArrayLike) -> tuple[Floats, Floats, Floats]:
        """At each threshold, the shares of clients rejected, of impostors accepted and of spoofs accepted."""
        impostors, spoofs = (
            SortedScores(self.client, s).rates(thresholds) for s in (self.impostor, self.spoof)
        )
        return impostors.miss, impostors.false_accept, spoofs.false_accept

    def costs(self, settings: Settings) -> tuple[float, float]:
        """The minimum and the actual a-DCF, at the priors and costs in `settings`."""

        def cost(thresholds: ArrayLike) -> float:
            miss, impostor, spoof = self.errors(thresholds)
            false_accept = (1 - settings.spoof_share) * impostor + settings.spoof_share * spoof
            return float(detection_cost(ErrorRates(miss, false_accept), settings).min())

        # The best threshold is at a client's score, or else it refuses everyone, which costs 1 or more.
        return min(cost(self.client), 1.0), cost(settings.threshold)

    def rates(self, settings: Settings = ASVSPOOF5_SETTINGS) -> SpoofRates:
        """All the figures."""
        both = np.sort(np.concatenate([self.impostor, self.spoof]), kind="stable")
        sv, spf, sasv = (
            SortedScores(self.client, s).equal_error().rate for s in (self.impostor, self.spoof, both)
        )
        return SpoofRates(sv, spf, sasv, *self.costs(settings))


def spoof_rates(
    *, client: ArrayLike, impostor: ArrayLike, spoof: ArrayLike, settings: Settings = ASVSPOOF5_SETTINGS
) -> SpoofRates:
    """The three EERs and the a-DCF, by default at the priors and costs of ASVspoof 5.

    >>> rates = spoof_rates(client=[2, 4], impostor=[-2, -1], spoof=[1, 3])
    >>> rates.sv_eer, rates.spf_eer, rates.sasv_eer, round(rates.min_a_dcf, 3)
    (0.0, 0.5, 0.25, 0.42)
    """
    return ThreeClasses.of(client=client, impostor=impostor, spoof=spoof).rates(settings)
