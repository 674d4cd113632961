"""P2's protocol for 41 values of r beside a literal loop, and `evaluate` on a million trials.

Usage: python -m benchmarks.protocol [--sasv FOLDER] [--trials N]
Without the SASV folder, a simulated table of the same size stands in.
"""

import argparse
import resource
import sys
from pathlib import Path

import numpy as np

from benchmarks.timing import best_time, compare
from fusion_core.arrays import Floats, Integers
from fusion_core.assessment import evaluate
from fusion_core.evaluation.sweep import RELEVANCES, sweep_relevance
from fusion_core.scores.reading.reader import read_scores
from fusion_core.scores.simulated import simulate_population
from fusion_core.scores.trials import Trials

LOOPED_TRIALS = 400


def literal_loop(trials: Trials, development: Trials, rows: Integers) -> Floats:
    """The paper, line by line. It too draws once for all values of r, and it computes no error rate."""
    rng, users = np.random.default_rng(0), trials.ids["user"].codes
    fused = np.zeros((len(RELEVANCES), 5, len(rows)))
    for is_client, count, sign in ((True, 4, 1), (False, 9, -1)):
        crowd = development.scores[development.is_client == is_client]
        crowd_mean, crowd_variance = crowd.mean(axis=0), crowd.var(axis=0)
        pools = {
            user: np.flatnonzero((users == user) & (trials.is_client == is_client))
            for user in np.unique(users)
        }
        for place, row in enumerate(rows):
            pool = pools[users[row]]
            for draw in range(5):
                samples = trials.scores[rng.choice(pool[pool != row], count, replace=False)]
                own_mean, own_variance = samples.mean(axis=0), samples.var(axis=0)
                for at, relevance in enumerate(RELEVANCES):
                    share = count / (count + relevance)
                    mean = share * own_mean + (1 - share) * crowd_mean
                    squares = share * (own_variance + own_mean**2) + (1 - share) * (
                        crowd_variance + crowd_mean**2
                    )
                    variance = squares - mean**2
                    terms = (trials.scores[row] - mean) ** 2 / variance + np.log(variance)
                    fused[at, draw, place] -= sign * terms.sum() / 2
    return fused


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sasv", type=Path, help="a folder with SASV 2022 scores, as dev.csv and eval.csv")
    parser.add_argument("--trials", type=int, default=1_000_000)
    args = parser.parse_args()

    if args.sasv:
        source = "SASV"
        trials, development = (
            read_scores(args.sasv / name, systems=["asv_ecapa", "asv_xvector"]).trials
            for name in ("eval.csv", "dev.csv")
        )
    else:
        source = "a simulated table"
        trials = simulate_population(users=48, client_trials=112, impostor_trials=694)
        development = simulate_population(seed=1, prefix="other")
    rows = np.random.default_rng(0).choice(len(trials), LOOPED_TRIALS, replace=False)
    compare(
        f"Protocol on {source}, {len(RELEVANCES)} values of r, with EERs and DET curves",
        ours=best_time(lambda: sweep_relevance(trials, development=development)),
        peer=best_time(lambda: literal_loop(trials, development, rows), repeats=2) * len(trials) / len(rows),
        peer_name=f"a literal loop (scaled up from {LOOPED_TRIALS} trials)",
    )

    large = simulate_population(users=args.trials // 500, client_trials=50, impostor_trials=450, systems=7)
    seconds = best_time(lambda: evaluate(large), repeats=1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        f"evaluate, {len(large):,} trials of 7 systems, cross-validated: {seconds:.1f} s, {peak / 1e9:.2f} GB"
    )


if __name__ == "__main__":
    main()
