"""Made-up scores of three classes."""

import numpy as np
import pandas as pd

from fusion_core.scores.trials import Trials

# Each kind of trial's mean score from the voice check and from the detector, in standard deviations.
MEANS = {"client": (5, 5), "impostor": (0, 5), "A1": (5, 0), "A2": (4, -1), "A3": (4.5, 0.5)}


def spoofed_trials(seed=0, *, users=6, each=30, name="u"):
    """Clones fool the voice check, strangers fool the detector, and each user has a habit."""
    rng = np.random.default_rng(seed)
    user, kind = (a.ravel() for a in np.meshgrid(np.arange(users), np.repeat(list(MEANS), each)))
    scores = np.array([MEANS[k] for k in kind]) + rng.normal(size=(len(kind), 2))
    scores[:, 0] += rng.normal(0, 0.7, users)[user]
    ids = {"user": [f"{name}{u}" for u in user], "probe": [f"p{n}" for n in range(len(kind))], "attack": kind}
    ids = {role: pd.Categorical(column) for role, column in ids.items()}
    flat = Trials(("voice", "detector"), scores, kind == "client", ids)
    return flat.with_spoofs_aside(np.char.startswith(kind, "A"))
