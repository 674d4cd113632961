"""Reading score files, beside pandas: `python -m benchmarks.reading`."""

import io
from collections.abc import Callable

import numpy as np
import pandas as pd

from benchmarks.timing import best_time, compare
from fusion_core.scores.reading.reader import read_scores

SYSTEMS = 7
USERS = 500


def made_up_trials(count: int) -> pd.DataFrame:
    generator = np.random.default_rng(0)
    rows = generator.permutation(count)
    ids = {
        "user": np.char.add("speaker", (rows % USERS).astype(str)),
        "probe": np.char.add("call", (rows // USERS).astype(str)),
        "label": np.where(generator.random(count) < 0.1, "target", "nontarget"),
    }
    return pd.DataFrame(ids | {f"system{n}": generator.normal(size=count).round(6) for n in range(SYSTEMS)})


def race(what: str, ours: Callable[[], object], peer: Callable[[], object], peer_name: str) -> None:
    compare(what, ours=best_time(ours, repeats=3), peer=best_time(peer, repeats=3), peer_name=peer_name)


def one_table(count: int) -> None:
    table = made_up_trials(count).to_csv(index=False).encode()
    race(
        f"One table, {count:,} trials of {SYSTEMS} systems",
        lambda: read_scores(io.BytesIO(table)),
        lambda: pd.read_csv(io.BytesIO(table)),
        "pandas.read_csv",
    )


def scores_and_key(count: int) -> None:
    trials = made_up_trials(count)
    scores, key = (
        rows[["user", "probe", last]].to_csv(sep=" ", header=False, index=False).encode()
        for rows, last in ((trials, "system0"), (trials[::-1], "label"))
    )

    def with_pandas() -> pd.DataFrame:
        left, right = (pd.read_csv(io.BytesIO(data), sep=" ", header=None) for data in (scores, key))
        return left.merge(right, on=[0, 1])

    race(
        f"Kaldi scores and their key, {count:,} trials",
        lambda: read_scores(io.BytesIO(scores), key=io.BytesIO(key)),
        with_pandas,
        "pandas.read_csv and merge",
    )


if __name__ == "__main__":
    for trials in (25_000, 1_000_000):
        one_table(trials)
        scores_and_key(trials)
