"""Simulated verification sessions for P1's Gaussian example, so that its gap can be set beside an error rate.

The example's streams are endless, and would never err. Here a session has few frames, and all its
scores shift by two random amounts: one for the claimed user's model, and one for the day.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fusion_core.arrays import Floats
from fusion_core.fusion.utterances import UtteranceMethod, arrange, fused_scores

SESSIONS = 1500
FRAMES = 12
USER_STD = 0.5
DAY_STD = 0.45


@dataclass(frozen=True, eq=False)
class Sessions:
    """One class's sessions: frame scores (sessions, 2, frames), and each claimed user's shift (sessions,)."""

    streams: Floats
    user_shifts: Floats


def gaussian_streams(
    means: tuple[float, float], std: float, *, shape: tuple[int, ...], rng: np.random.Generator
) -> Floats:
    """Two streams of Gaussian frame scores. `shape` is (..., 2, frames)."""
    return np.array(means)[:, None] + std * rng.standard_normal(shape)


def simulate_sessions(means: tuple[float, float], std: float, *, rng: np.random.Generator) -> Sessions:
    user_shifts = USER_STD * rng.standard_normal(SESSIONS)
    shifts = user_shifts + DAY_STD * rng.standard_normal(SESSIONS)
    streams = gaussian_streams(means, std, shape=(SESSIONS, 2, FRAMES), rng=rng) + shifts[:, None, None]
    return Sessions(streams.astype(np.float32), user_shifts)


def session_scores(
    sessions: Sessions,
    prior_scores: ArrayLike,
    *,
    method: UtteranceMethod,
    prior_variance: float,
    personal: bool,
) -> Floats:
    """Fused scores, (priors, sessions). A personal prior moves with its user's shift."""
    # With the sessions side by side in memory, each sum over a few frames runs along long rows.
    paired = np.asfortranarray(arrange(sessions.streams, method=method))
    shifts = sessions.user_shifts if personal else 0
    return np.array(
        [
            fused_scores(paired, method=method, prior_score=prior + shifts, prior_variance=prior_variance)
            for prior in np.ravel(prior_scores)
        ]
    )
