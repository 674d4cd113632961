"""Detection costs and Cllr: what scores cost as they are, and after the best possible calibration."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fusion_core.arrays import Floats
from fusion_core.metrics.rates import ErrorRates, SortedScores
from fusion_core.settings import PAPER_SETTINGS, Settings

_CHUNK = 32768


@dataclass(frozen=True)
class Costs:
    """Costs are normalised so that 1 is no better than ignoring the scores. Cllr is in bits.

    `actual_cost` and `cllr` read the scores as natural log-likelihood ratios; the minima depend on their
    order only. `hull_eer` is the EER of the ROC's convex hull: never over 0.5, so it hides a reversed sign.
    """

    min_cost: float
    actual_cost: float
    cllr: float
    min_cllr: float
    hull_eer: float

    @property
    def looks_calibrated(self) -> bool:
        """Whether Cllr is close enough to its minimum for the scores to pass as log-likelihood ratios."""
        return self.cllr <= 1.25 * self.min_cllr + 0.05


def detection_costs(*, client: ArrayLike, impostor: ArrayLike, settings: Settings = PAPER_SETTINGS) -> Costs:
    """The costs of two classes of scores, at the prior and the costs in `settings`.

    >>> detection_costs(client=[0, 0], impostor=[0, 0, 0])
    Costs(min_cost=1.0, actual_cost=1.0, cllr=1.0, min_cllr=1.0, hull_eer=0.5)
    """
    return sorted_costs(SortedScores.of(client=client, impostor=impostor), settings)


def sorted_costs(scores: SortedScores, settings: Settings) -> Costs:
    """The same, of scores that are already sorted."""
    hull = convex_hull(scores)
    return Costs(
        min_cost=float(detection_cost(hull, settings).min()),
        actual_cost=float(detection_cost(scores.rates(settings.threshold), settings)),
        cllr=(_mean_surprise(scores.client, sign=-1) + _mean_surprise(scores.impostor, sign=1)) / 2,
        min_cllr=_min_cllr(hull),
        hull_eer=float(np.interp(0, hull.miss - hull.false_accept, hull.miss)),
    )


def detection_cost(rates: ErrorRates, settings: Settings) -> Floats:
    """What these rates cost, over the cost of accepting or of refusing everyone, whichever is less."""
    miss = settings.client_prior * settings.miss_cost
    false_accept = (1 - settings.client_prior) * settings.false_accept_cost
    return (miss * rates.miss + false_accept * rates.false_accept) / min(miss, false_accept)


def miss_at_false_accept(scores: SortedScores, false_accept: float) -> float:
    """The lowest miss rate of any threshold that accepts at most this fraction of the impostors."""
    allowed = int(round(false_accept * len(scores.impostor), 6))
    if allowed >= len(scores.impostor):
        return 0.0
    return int(scores.client.searchsorted(scores.impostor[-allowed - 1], "right")) / len(scores.client)


def convex_hull(scores: SortedScores) -> ErrorRates:
    """The ROC's hull, from accepting everyone to rejecting everyone, by pooling adjacent violators.

    Only a threshold at a client's score can be a corner, so the impostors between them come ready pooled.
    """
    from scipy.optimize import isotonic_regression  # Slow to import, and most pages never need it.

    client, impostor = scores.client, scores.impostor
    firsts = np.flatnonzero(np.append(True, client[1:] != client[:-1]))
    misses = np.concatenate([[0], firsts, [len(client)]])
    rejected = np.concatenate([[0], impostor.searchsorted(client[firsts]), [len(impostor)]])
    if rejected[1] == 0:
        misses, rejected = misses[1:], rejected[1:]
    sizes = np.diff(misses + rejected)
    corners = isotonic_regression(np.diff(misses) / sizes, weights=sizes).blocks
    return ErrorRates(misses[corners] / len(client), 1 - rejected[corners] / len(impostor))


def _min_cllr(hull: ErrorRates) -> float:
    """Along each edge of the hull, the best likelihood ratio is its share of clients over its impostors'."""
    shares = np.array([np.diff(hull.miss), -np.diff(hull.false_accept)])
    mixed = shares[:, (shares > 0).all(axis=0)]
    return float((mixed * np.log2(mixed.sum(axis=0) / mixed)).sum() / 2)


def _mean_surprise(scores: Floats, *, sign: int) -> float:
    """The mean of log2(1 + exp(sign · score)), in chunks that stay in the processor's cache."""
    mean = 0.0
    for start in range(0, len(scores), _CHUNK):
        wrongness = sign * scores[start : start + _CHUNK]
        surprise = np.log1p(np.exp(-np.abs(wrongness))) + np.maximum(wrongness, 0)
        mean += float((surprise / len(scores)).sum())
    return mean / float(np.log(2))
