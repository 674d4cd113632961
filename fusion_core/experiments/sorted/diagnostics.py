"""Measurements that explain where sorted fusion's gain comes from, and where it is lost."""

import numpy as np
import pandas as pd

from fusion_core.arrays import Booleans, Floats
from fusion_core.evaluation.analyses.sorted_run import MAP
from fusion_core.experiments.sorted.scoring import ScoredTrials
from fusion_core.fusion.baselines import LinearRule
from fusion_core.metrics.rates import SortedScores


def diagnostics(scored: ScoredTrials) -> dict[str, float]:
    """Shares are of trials, over all handsets. docs/sorted-experiment.md defines each figure."""
    is_client, equal, fused = scored.is_client, scored.scores["equal"], scored.scores["sorted"]
    missed, still_missed = ((scores < _thresholds(scores, is_client))[is_client] for scores in (equal, fused))
    figures = {
        "threshold_above_prior": _thresholds(equal, is_client).mean() - scored.each("prior_score").mean(),
        "misses_lowered": (missed & (fused < equal)[is_client]).sum() / max(missed.sum(), 1),
        "misses_mended": (missed & ~still_missed).mean(),
        "misses_made": (~missed & still_missed).mean(),
        "clients_under_zero": (equal[is_client] < 0).mean(),
        "clients_under_zero_map": (scored.scores[MAP][is_client] < 0).mean(),
        "clients_one_recording": scored.each("is_one_recording")[is_client].mean(),
        "impostors_one_recording": scored.each("is_one_recording")[~is_client].mean(),
        "rank_agreement": _rank_agreement(scored),
    }
    for method in ("equal", "sorted"):
        client, impostor = user_means(scored, scored.scores[method])
        gap = (client - impostor).mean()
        figures[f"client_spread_{method}"] = client.std() / gap
        figures[f"midpoint_spread_{method}"] = ((client + impostor) / 2).std() / gap
    return {name: round(float(figure), 5) for name, figure in figures.items()}


def band_shares(scored: ScoredTrials, learned: list[LinearRule]) -> dict[str, list[float]]:
    """The weight on each band of ranks: sorted fusion's mean for each class, and the learned ones' mean.

    Learned weights can be negative, so they are scaled to make their sizes add up to 1.
    """
    weights, is_client = scored.working["weights"].mean(axis=1), scored.is_client
    shares = {"client": weights[is_client].mean(axis=0), "impostor": weights[~is_client].mean(axis=0)}
    if learned:
        mean = np.mean([each.weights for each in learned], axis=0)
        shares["learned"] = mean / np.abs(mean).sum()
    return {name: each.round(5).tolist() for name, each in shares.items()}


def user_means(scored: ScoredTrials, scores: Floats) -> tuple[Floats, Floats]:
    """Each user's mean of (N, H) scores: over their client trials, and over their impostor trials."""
    means = (
        pd.Series(scores.mean(axis=1, dtype=float)).groupby([scored.is_client, scored.each("user")]).mean()
    )
    return means[True].to_numpy(), means[False].to_numpy()


def _thresholds(scores: Floats, is_client: Booleans) -> Floats:
    """(H,) the threshold of equal errors on each handset."""
    return np.array([SortedScores.by_class(row, is_client).equal_error().threshold for row in scores.T])


def _rank_agreement(scored: ScoredTrials) -> float:
    """Spearman's correlation of sorted and equal-weight scores among one user's trials on one handset."""
    users = scored.each("user")
    equal, fused = (pd.DataFrame(scored.scores[name]).groupby(users).rank() for name in ("equal", "sorted"))
    return float(np.mean([equal[users == user].corrwith(fused[users == user]) for user in np.unique(users)]))
