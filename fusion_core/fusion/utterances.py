"""P1's equations 3 to 5: fusing the frame scores of K utterances into one score."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from fusion_core.arrays import Floats
from fusion_core.errors import InputError

UtteranceMethod = Literal["equal", "zero-sum", "sorted"]
UTTERANCE_METHODS: tuple[UtteranceMethod, ...] = get_args(UtteranceMethod)


@dataclass(frozen=True, eq=False)
class UtteranceFusion:
    """A fused score with its working. `streams` and `weights` are (K, T), `frame_scores` is (T,)."""

    score: float
    frame_scores: Floats
    weights: Floats
    streams: Floats


def fuse_utterances(
    streams: Sequence[ArrayLike] | Floats,
    *,
    method: UtteranceMethod,
    prior_score: float,
    prior_variance: float,
) -> UtteranceFusion:
    """Fuse K streams of frame scores, of any lengths (P1 eq. 3 to 5).

    >>> streams = [(2, -1, 0.5, 1), (1.5, -0.5, 0, 3)]
    >>> round(fuse_utterances(streams, method="sorted", prior_score=0, prior_variance=1).score, 6)
    1.612291
    """
    check_prior(prior_score, prior_variance)
    paired = arrange(equalise_lengths(_checked(streams)), method=method)
    weights = frame_weights(paired, method=method, prior_score=prior_score, prior_variance=prior_variance)
    frame_scores = fuse_frames(paired, weights)
    return UtteranceFusion(float(frame_scores.mean()), frame_scores, weights, paired)


def fused_scores(
    paired: Floats, *, method: UtteranceMethod, prior_score: ArrayLike, prior_variance: ArrayLike
) -> Floats:
    """P1 eq. 4 for a batch: streams (..., K, T) that `arrange` has ordered give scores (...).

    The prior broadcasts against the batch's shape, so one call can cover many trials or many priors.
    """
    weights = frame_weights(paired, method=method, prior_score=prior_score, prior_variance=prior_variance)
    return fuse_frames(paired, weights).mean(axis=-1)


def scores_by_prior(
    streams: Floats, prior_scores: Sequence[float], prior_variance: float
) -> dict[UtteranceMethod, Floats]:
    """Each method's fused score of (K, T) streams at each prior score."""
    # A few priors at a time, so that half an hour of frames needs little memory.
    batches = np.array_split(prior_scores, min(len(prior_scores), 1 + streams.size // 4000))
    scores = {}
    for method in UTTERANCE_METHODS:
        paired = arrange(streams, method=method)
        scores[method] = np.concatenate(
            [
                fused_scores(paired, method=method, prior_score=batch, prior_variance=prior_variance)
                for batch in batches
            ]
        )
    return scores


def even_streams(streams: Sequence[Floats]) -> Floats:
    """(K, T) streams that can be sorted: an odd number is cut again, into two, as P1's footnote allows."""
    return equalise_lengths(np.array_split(np.concatenate(streams), 2) if len(streams) % 2 else streams)


def equalise_lengths(streams: Sequence[Floats]) -> Floats:
    """Move the longer streams' tails to the ends of the shorter ones (P1 section 2).

    Each stream is (..., T_k), and the result is (..., K, T). Fewer than K frames are dropped.
    """
    length = sum(stream.shape[-1] for stream in streams) // len(streams)
    tails = np.concatenate([stream[..., length:] for stream in streams], axis=-1)
    rows = []
    for stream in streams:
        lacking = max(length - stream.shape[-1], 0)
        rows.append(np.concatenate([stream[..., :length], tails[..., :lacking]], axis=-1))
        tails = tails[..., lacking:]
    return np.stack(rows, axis=-2)


def arrange(streams: Floats, *, method: UtteranceMethod) -> Floats:
    """Order streams (..., K, T) for fusion. Sorted: the first half ascend, the rest descend (section 3)."""
    check_method(method)
    if method != "sorted":
        return streams
    count = streams.shape[-2]
    if count % 2:
        raise InputError(
            f"Sorted fusion needs an even number of utterances, not {count}. Add one, or cut one in two."
        )
    ascending = np.sort(streams, axis=-1)
    return np.concatenate([ascending[..., : count // 2, :], ascending[..., count // 2 :, ::-1]], axis=-2)


def frame_weights(
    paired: Floats, *, method: UtteranceMethod, prior_score: ArrayLike, prior_variance: ArrayLike
) -> Floats:
    """P1 eq. 5: the score farther from the prior gets more weight. Streams and weights are (..., K, T)."""
    prior = np.asarray(prior_score, dtype=paired.dtype)[..., None, None]
    variance = np.asarray(prior_variance, dtype=paired.dtype)[..., None, None]
    weights = paired - prior
    if method == "equal":
        return np.full_like(weights, 1 / paired.shape[-2])
    # A softmax, in place. With the largest exponent moved to zero, nothing overflows.
    np.square(weights, out=weights)
    weights -= weights.max(axis=-2, keepdims=True)
    with np.errstate(over="ignore"):
        weights /= 2 * variance
    np.exp(weights, out=weights)
    weights /= weights.sum(axis=-2, keepdims=True)
    return weights


def fuse_frames(paired: Floats, weights: Floats) -> Floats:
    """P1 eq. 3: the weighted sum over utterances, from (..., K, T) to (..., T)."""
    return (weights * paired).sum(axis=-2)


def check_method(method: str) -> None:
    if method not in UTTERANCE_METHODS:
        raise InputError(f"There is no method {method!r}. Choose from: {', '.join(UTTERANCE_METHODS)}.")


def check_prior(prior_score: ArrayLike, prior_variance: float) -> None:
    if not np.isfinite(prior_score).all():
        raise InputError(f"The prior score must be a finite number, not {prior_score!s}.")
    if not 0 < prior_variance < np.inf:
        raise InputError(f"The prior variance must be finite and above zero, not {prior_variance}.")


def _checked(streams: Sequence[ArrayLike] | Floats) -> list[Floats]:
    try:
        arrays: list[Floats] = [np.asarray(stream, dtype=np.float64) for stream in streams]
    except (TypeError, ValueError) as error:
        raise InputError("Give one list of numbers, its frame scores, for each utterance.") from error
    if not arrays:
        raise InputError("There are no utterances to fuse. Give at least one list of frame scores.")
    for number, stream in enumerate(arrays, start=1):
        if stream.ndim != 1 or stream.size == 0:
            raise InputError(f"Utterance {number} must be a flat list of at least one frame score.")
        if not (np.abs(stream) < 1e150).all():
            raise InputError(f"Utterance {number} holds a NaN, infinite or vast frame score. Remove it.")
    return arrays
