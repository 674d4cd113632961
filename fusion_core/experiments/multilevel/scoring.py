"""The quick half of P2's experiment: every subsystem on every trial."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from tqdm import tqdm

from fusion_core.arrays import Floats
from fusion_core.experiments.multilevel.protocol import Protocol, Side, User
from fusion_core.scores.trials import Trials
from fusion_core.systems.levels.catalogue import SUBSYSTEMS, train_subsystem
from fusion_core.systems.levels.speech import Background, Speech

_DECIMALS = 4


class Trial(NamedTuple):
    """`probe` against a model of `user` made from `enrolment`."""

    user: User
    enrolment: tuple[Side, ...]
    probe: Side


def score_protocol(
    protocol: Protocol, heard: Mapping[Side, Speech], background: Background, *, seed: int
) -> dict[str, Trials]:
    """The tables `dev`, `eval` and `enrol`, with a column for each subsystem."""
    lists = {
        "dev": list(_test_trials(protocol, "development")),
        "eval": list(_test_trials(protocol, "evaluation")),
        "enrol": list(_enrolment_trials(protocol)),
    }
    trials = [trial for each in lists.values() for trial in each]
    names = tqdm(SUBSYSTEMS, desc="Training and scoring")
    scores = np.column_stack([_scores(name, trials, heard, background, seed) for name in names])
    parts = np.split(scores.astype(float).round(_DECIMALS), np.cumsum([len(each) for each in lists.values()]))
    return {name: _table(each, part) for (name, each), part in zip(lists.items(), parts, strict=False)}


def _test_trials(protocol: Protocol, role: str) -> Iterator[Trial]:
    users = [user for user in protocol.users if user.role == role]
    for user in users:
        tests = (side for caller in users if caller.sex == user.sex for side in caller.tests)
        yield from (Trial(user, user.enrolment, side) for side in tests)


def _enrolment_trials(protocol: Protocol) -> Iterator[Trial]:
    """Each enrolment side against a model of the others, and the extra impostors against the whole model."""
    for user in protocol.users:
        for side in user.enrolment:
            yield Trial(user, tuple(other for other in user.enrolment if other is not side), side)
        yield from (Trial(user, user.enrolment, side) for side in protocol.impostors if side.sex == user.sex)


def _scores(
    name: str, trials: Sequence[Trial], heard: Mapping[Side, Speech], background: Background, seed: int
) -> Floats:
    subsystem = train_subsystem(name, background, seed=seed)
    # Every enrolment side is also a probe, when it is the one left out.
    probes = {side: at for at, side in enumerate(dict.fromkeys(trial.probe for trial in trials))}
    models = {sides: at for at, sides in enumerate(dict.fromkeys(trial.enrolment for trial in trials))}
    vectors = subsystem.describe_all([heard[side] for side in probes])
    scores = subsystem.score([vectors[[probes[side] for side in sides]] for sides in models], vectors)
    return scores[[models[trial.enrolment] for trial in trials], [probes[trial.probe] for trial in trials]]


def _table(trials: Sequence[Trial], scores: Floats) -> Trials:
    ids = {
        "user": [trial.user.id for trial in trials],
        "probe": [trial.probe.name for trial in trials],
        "speaker": [trial.probe.speaker for trial in trials],
        # Recordings that lie directly in a speaker's folder are one chapter, named after it.
        "chapter": [trial.probe.chapter or trial.probe.speaker for trial in trials],
        "sex": [trial.probe.sex or "unknown" for trial in trials],
    }
    is_client = np.array([trial.user.id == trial.probe.speaker for trial in trials])
    return Trials(tuple(SUBSYSTEMS), scores, is_client, {name: pd.Categorical(ids[name]) for name in ids})
