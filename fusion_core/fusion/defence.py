"""The defence against spoofs: a caller has to pass as the right voice, and also as a live one.

No weighted sum can say "and", since a high score from one system makes up for a low one from another. So
there are two log-likelihood ratios, client against impostor and client against spoof, and Bayes' rule joins
them (Todisco et al., 2018; Wang et al., 2024).
"""

from dataclasses import dataclass

import numpy as np
import scipy  # Its parts load when first used, which applying a model never does.

from fusion_core.arrays import Booleans, Floats
from fusion_core.fusion.baselines import LinearRule, fit_logistic
from fusion_core.metrics.rates import eer

# The ridge penalty, against a total of 1 for each trial of the scarcer class.
_PENALTY = 0.5
# A system also helps with its weaker job if it parts those classes this far, as a share of the best system.
_LEAST_STRENGTH = 0.5
# Training spoofs are moved up to this share of the way to the clients.
_HARDENING = 0.25


@dataclass(frozen=True, eq=False)
class SpoofDefence:
    """For R systems: which judge the voice, and the `detector`'s log-likelihood ratio, client against spoof.

    The detector holds each score between `low` and `high`, and takes a missing one to be `neutral`.
    """

    voice_systems: tuple[int, ...]
    detector: LinearRule
    low: Floats
    high: Floats
    neutral: Floats
    spoof_share: float

    def against_spoofs(self, scores: Floats) -> Floats:
        """Of (N, R) scores."""
        return self.detector(np.where(np.isnan(scores), self.neutral, scores.clip(self.low, self.high)))

    def against_both(self, against_impostors: Floats, against_spoofs: Floats) -> Floats:
        """The log-likelihood ratio of a client against the mixture of impostors and spoofs."""
        share = self.spoof_share
        return -np.logaddexp(np.log1p(-share) - against_impostors, np.log(share) - against_spoofs)


def divide_systems(*, client: Floats, impostor: Floats, spoof: Floats) -> tuple[Booleans, Booleans]:
    """From each class's (N, R) scores, which systems judge the voice and which detect spoofs.

    A system is kept from a job that others do far better. What it seems to know there is a quirk of a few
    speakers or attacks, and misleads on new ones.
    """

    def strength(others: Floats) -> Floats:
        least = 0.5 / max(min(len(client), len(others)), 2)
        rates = [eer(client=a, impostor=b) for a, b in zip(client.T, others.T, strict=True)]
        return np.abs(scipy.special.ndtri(np.clip(rates, least, 1 - least)))

    voice, live = strength(impostor), strength(spoof)
    return (
        voice >= np.minimum(live, _LEAST_STRENGTH * voice.max()),
        live >= np.minimum(voice, _LEAST_STRENGTH * live.max()),
    )


def hardened(*, client: Floats, spoof: Floats) -> Floats:
    """(N, R) spoofs, each moved toward the clients by a different amount.

    A detector has been tuned on the known attacks, so the next ones will fool it more than these do.
    """
    shares = np.random.default_rng(0).uniform(0, _HARDENING, (len(spoof), 1))
    return spoof + shares * (client.mean(axis=0) - spoof.mean(axis=0))


def fit_detector(*, client: Floats, spoof: Floats) -> LinearRule:
    """Logistic regression of clients against spoofs, on (N, R) scores."""
    scores = np.vstack([client, spoof])
    per_scarce_trial = len(scores) / min(len(client), len(spoof))
    return fit_logistic(scores, np.arange(len(scores)) < len(client), penalty=_PENALTY * per_scarce_trial)
