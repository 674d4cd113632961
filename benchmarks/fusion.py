"""`train` and `apply`, file to file, beside pandas and scikit-learn: `python -m benchmarks.fusion`.

Each side is a whole process, imports and all. A busy machine matters little to the processor's time, and
only an idle one shows the elapsed time, in which `apply` gains from a second core.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from benchmarks.timing import compare
from fusion_core.scores.simulated import simulate_population

SYSTEMS = 7
TRIALS_OF_A_USER = 500

TRAIN_PEER = """
import sys, warnings, joblib, pandas as pd
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import GroupKFold
warnings.simplefilter("ignore")
table = pd.read_csv(sys.argv[1])
scores, labels = table.filter(like="system"), table["label"] == "client"
folds = list(GroupKFold(5).split(scores, labels, table["user"]))
model = LogisticRegressionCV(cv=folds, class_weight="balanced", scoring="neg_log_loss").fit(scores, labels)
joblib.dump(model, sys.argv[2])
"""
APPLY_PEER = """
import sys, joblib, numpy as np, pandas as pd
table = pd.read_csv(sys.argv[2], dtype={"user": str, "probe": str})
llr = joblib.load(sys.argv[1]).decision_function(table.filter(like="system"))
out = table[["user", "probe"]].assign(llr=llr, decision=np.where(llr >= np.log(99), "accept", "reject"))
out.to_csv(sys.argv[3], index=False)
"""


def write_trials(
    path: Path, count: int, *, labelled: bool, each: int = TRIALS_OF_A_USER, users: int = 0
) -> None:
    users, clients = users or count // each, max(each // 10, 4)
    trials = simulate_population(
        users=users, client_trials=clients, impostor_trials=each - clients, systems=SYSTEMS
    )
    columns = {
        "user": np.char.add("speaker", trials.ids["user"].codes.astype(str)),
        "probe": np.char.add("call", np.arange(len(trials)).astype(str)),
        **({"label": np.where(trials.is_client, "client", "impostor")} if labelled else {}),
        **{f"system{n}": scores.round(6) for n, scores in enumerate(trials.scores.T)},
    }
    table = pa.table(columns).take(np.random.default_rng(0).permutation(len(trials)))
    csv.write_csv(table, path, csv.WriteOptions(quoting_style="none"))


def run(*words: object) -> tuple[float, float, float]:
    """A Python process's seconds of processor time, its peak memory in megabytes, and its seconds elapsed."""
    # A child starts with its parent's peak on record, so a small parent has to stand between.
    parent = (
        "import resource, subprocess, sys; subprocess.check_output(sys.argv[1:]);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used[0] + used[1], used.ru_maxrss)"
    )
    command = [sys.executable, "-c", parent, sys.executable, *map(str, words)]
    start = time.perf_counter()
    seconds, peak = subprocess.check_output(command, env=os.environ | {"OMP_NUM_THREADS": "1"}).split()
    return (
        float(seconds),
        float(peak) / (2**20 if sys.platform == "darwin" else 2**10),
        time.perf_counter() - start,
    )


def race(what: str, words: list[object], peer: tuple[float, float, float], peer_name: str) -> None:
    seconds, peak, elapsed = run("-m", "fusion_core.cli", *words)
    compare(f"{what} ({peak:.0f} MB, against {peer[1]:.0f})", ours=seconds, peer=peer[0], peer_name=peer_name)
    compare("  elapsed", ours=elapsed, peer=peer[2], peer_name=peer_name)


def main(folder: Path) -> None:
    labelled, new, own, out, pickle = (
        folder / name for name in ("dev.csv", "new.csv", "own.csv", "out.csv", "peer")
    )
    for count in (25_000, 1_000_000):
        write_trials(labelled, count, labelled=True)
        peer = run("-c", TRAIN_PEER, labelled, pickle)
        for method in ("auto", "logistic"):
            words = ["train", labelled, "--method", method, "--out", folder / method]
            race(f"train {method}, {count:,} trials", words, peer, "LogisticRegressionCV")
    for count in (25_000, 1_000_000):
        write_trials(new, count, labelled=False)
        write_trials(own, 0, labelled=True, each=13, users=count // TRIALS_OF_A_USER)
        peer = run("-c", APPLY_PEER, pickle, new, out)
        for method, more in (("auto", []), ("logistic", []), ("auto", ["--personal", own])):
            what = f"apply {method}{' with samples' * bool(more)}, {count:,} trials"
            race(what, ["apply", folder / method, new, *more, "--out", out], peer, "pandas and scikit-learn")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
