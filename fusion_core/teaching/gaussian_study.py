"""P1's Gaussian example over a range of priors: its exact gaps, beside simulated error rates."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.fusion.utterances import UTTERANCE_METHODS, UtteranceMethod, arrange, fused_scores
from fusion_core.metrics.rates import eer
from fusion_core.teaching.gaussian_example import mean_fused_score, mean_fused_scores
from fusion_core.teaching.simulated_sessions import gaussian_streams, session_scores, simulate_sessions

CLOUD_FRAMES = 150
# The fair rival wherever priors are personal: it is told the same, and neither weighs nor sorts.
LESS_PRIOR = "equal-less-prior"


@dataclass(frozen=True)
class GaussianExample:
    """The settings of P1 Fig. 3. The paper states the means; the variances are our reading."""

    client_means: tuple[float, float] = (1.2, 0.8)
    impostor_means: tuple[float, float] = (-1.3, -0.7)
    client_std: float = 1.0
    impostor_std: float = 1.0
    prior_variance: float = 1.0
    seed: int = 0

    @property
    def classes(self) -> tuple[tuple[tuple[float, float], float], ...]:
        """The two means and the spread: the clients' first, then the impostors'."""
        return (self.client_means, self.client_std), (self.impostor_means, self.impostor_std)


@dataclass(frozen=True, eq=False)
class Gaps:
    """Each method's exact mean fused scores for clients and impostors, and their gap, at each prior."""

    client: dict[UtteranceMethod, Floats]
    impostor: dict[UtteranceMethod, Floats]
    gap: dict[UtteranceMethod, Floats]


@dataclass(frozen=True, eq=False)
class Cloud:
    """One caller's (2, frames) scores as spoken and as paired, and the sum of the two utterances' means."""

    spoken: Floats
    paired: Floats
    total: float


def exact_gaps(example: GaussianExample, priors: Sequence[float] | Floats) -> Gaps:
    return _gaps({method: _class_means(example, priors, method) for method in UTTERANCE_METHODS})


def gaps_at_means(example: GaussianExample, means: Floats, prior_score: float) -> Gaps:
    """The gaps at one prior, with each of these (n, 2 classes, 2 utterances) means in place of its own."""
    fuse = partial(mean_fused_scores, prior_score=prior_score, prior_variance=example.prior_variance)
    spreads = (example.client_std, example.impostor_std)
    return _gaps(
        {
            method: [fuse(means[:, side], method=method, std=std) for side, std in enumerate(spreads)]
            for method in UTTERANCE_METHODS
        }
    )


def _gaps(means: dict[UtteranceMethod, list[Floats]]) -> Gaps:
    client, impostor = ({method: means[method][side] for method in UTTERANCE_METHODS} for side in (0, 1))
    return Gaps(client, impostor, {method: client[method] - impostor[method] for method in UTTERANCE_METHODS})


def best_prior(example: GaussianExample, *, low: float, high: float) -> tuple[float, float]:
    """The prior in this range, to 0.01, that gives sorted fusion its widest gap; and that gap."""

    def widest(priors: Floats) -> tuple[float, float]:
        gaps = np.subtract(*_class_means(example, priors, "sorted"))
        return float(priors[gaps.argmax()].round(2)), float(gaps.max())

    rough, _ = widest(np.arange(low, high + 0.1, 0.2))
    return widest(np.clip(rough + np.linspace(-0.2, 0.2, 41), low, high))


def simulated_eers(example: GaussianExample, priors: Sequence[float], *, personal: bool) -> dict[str, Floats]:
    """Each method's EER at each prior and, if the priors are personal, that of `LESS_PRIOR`.

    The seed alone fixes the sessions, so every method and prior hears the same ones.
    """
    rng = np.random.default_rng(example.seed)
    sessions = [simulate_sessions(means, std, rng=rng) for means, std in example.classes]
    fuse = partial(session_scores, prior_variance=example.prior_variance, personal=personal)
    # Equal weights ignore the prior, so one row of scores serves for all.
    scores: dict[str, list[Floats]] = {
        method: [fuse(one, priors[:1] if method == "equal" else priors, method=method) for one in sessions]
        for method in UTTERANCE_METHODS
    }
    if personal:
        scores[LESS_PRIOR] = [
            average - one.user_shifts for average, one in zip(scores["equal"], sessions, strict=True)
        ]
    return {
        name: np.resize([eer(client=a, impostor=b) for a, b in zip(*classes, strict=True)], len(priors))
        for name, classes in scores.items()
    }


def pairing_means(example: GaussianExample, priors: Sequence[float]) -> dict[str, Floats]:
    """For each pairing of `frame_clouds`, the clients' and the impostors' mean fused scores: (2, priors)."""
    # Sorting both streams the same way pairs each quantile with itself.
    quantiles = np.array([NormalDist().inv_cdf((rank + 0.5) / 500) for rank in range(500)])
    same = [
        fused_scores(
            np.add.outer(means, std * quantiles),
            method="zero-sum",
            prior_score=priors,
            prior_variance=example.prior_variance,
        )
        for means, std in example.classes
    ]
    return {
        "spoken": np.array(_class_means(example, priors, "zero-sum")),
        "same": np.array(same),
        "opposite": np.array(_class_means(example, priors, "sorted")),
    }


def frame_clouds(example: GaussianExample, pairing: str) -> list[Cloud]:
    """P1 Fig. 2, for one client and then one impostor. `pairing` is "spoken", "same" or "opposite"."""
    rng = np.random.default_rng(example.seed)
    clouds = []
    for means, std in example.classes:
        frames = gaussian_streams(means, std, shape=(2, CLOUD_FRAMES), rng=rng)
        orders = {"spoken": frames, "same": np.sort(frames), "opposite": arrange(frames, method="sorted")}
        clouds.append(Cloud(frames, orders[pairing], sum(means)))
    return clouds


def _class_means(
    example: GaussianExample, priors: Sequence[float] | Floats, method: UtteranceMethod
) -> list[Floats]:
    return [
        mean_fused_score(priors, method=method, means=means, std=std, prior_variance=example.prior_variance)
        for means, std in example.classes
    ]
