"""The quick half of P2's experiment: every subsystem on every trial."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from tqdm import tqdm

from fusion_core.arrays import Floats
from fusion_core.evaluation.conditions import VARIANTS, Variant
from fusion_core.experiments.multilevel.protocol import Side, SidePlan, User
from fusion_core.scores.trials import Trials
from fusion_core.systems.levels.catalogue import SUBSYSTEMS, Norm, train_subsystem
from fusion_core.systems.levels.speech import BackgroundSides, HeardSide
from fusion_core.systems.levels.subsystem import normalised

_SCORE_DECIMALS, _QUALITY_DECIMALS = 4, 2


class Claim(NamedTuple):
    """One trial: `probe` against a model of `user` made from `enrolment`."""

    user: User
    enrolment: tuple[Side, ...]
    probe: Side


def score_protocol(
    protocol: SidePlan, heard: Mapping[Side, HeardSide], background: BackgroundSides, *, seed: int
) -> dict[Variant, dict[str, Trials]]:
    """For each variant, the tables `dev`, `eval` and `enrol`, with a column for each subsystem."""
    quiet = {
        "dev": list(_test_claims(protocol, "development")),
        "eval": list(_test_claims(protocol, "evaluation")),
        "enrol": list(_enrolment_claims(protocol)),
    }
    noisy_tests = protocol.noisy_tests()
    noisy = {
        table: [claim._replace(probe=noisy_tests.get(claim.probe, claim.probe)) for claim in claims]
        for table, claims in quiet.items()
    }
    everything = [claim for tables in (quiet, noisy) for claims in tables.values() for claim in claims]
    # Every enrolment side is also a probe, when it is the one left out.
    probes = {side: at for at, side in enumerate(dict.fromkeys(claim.probe for claim in everything))}
    models = {sides: at for at, sides in enumerate(dict.fromkeys(claim.enrolment for claim in everything))}
    speech, enrolments = [heard[side] for side in probes], [[probes[s] for s in sides] for sides in models]
    scores = {
        name: _scores(name, speech, enrolments, background, seed)
        for name in tqdm(SUBSYSTEMS, desc="Training and scoring")
    }
    quality = pd.DataFrame([each.quality for each in speech]).round(_QUALITY_DECIMALS)

    def table(claims: Sequence[Claim], variant: Variant) -> Trials:
        rows, columns = np.array([(models[claim.enrolment], probes[claim.probe]) for claim in claims]).T
        values = [
            scores[name][entry.rival_norm if variant.zt_norm else entry.paper_norm][rows, columns]
            for name, entry in SUBSYSTEMS.items()
        ]
        return Trials(
            tuple(SUBSYSTEMS),
            np.column_stack(values).astype(float).round(_SCORE_DECIMALS),
            np.array([claim.user.id == claim.probe.speaker for claim in claims]),
            _ids(claims),
            {name: quality[name].to_numpy()[columns] for name in quality},
        )

    return {
        variant: {name: table(each, variant) for name, each in (noisy if variant.noisy else quiet).items()}
        for variant in VARIANTS
        if noisy_tests or not variant.noisy
    }


def _test_claims(protocol: SidePlan, role: str) -> Iterator[Claim]:
    users = [user for user in protocol.users if user.role == role]
    for user in users:
        tests = (side for caller in users if caller.sex == user.sex for side in caller.tests)
        yield from (Claim(user, user.enrolment, side) for side in tests)


def _enrolment_claims(protocol: SidePlan) -> Iterator[Claim]:
    """Each enrolment side against a model of the others, and the extra impostors against the whole model."""
    for user in protocol.users:
        for side in user.enrolment:
            yield Claim(user, tuple(other for other in user.enrolment if other is not side), side)
        yield from (Claim(user, user.enrolment, side) for side in protocol.impostors if side.sex == user.sex)


def _scores(
    name: str,
    speech: Sequence[HeardSide],
    enrolments: Sequence[list[int]],
    background: BackgroundSides,
    seed: int,
) -> dict[Norm, Floats]:
    """(enrolments, speech) scores under the paper's norm and the rival's. Enrolments index `speech`."""
    subsystem, entry = train_subsystem(name, background, seed=seed), SUBSYSTEMS[name]
    vectors = subsystem.describe_all(speech)
    enrolled = [vectors[rows] for rows in enrolments]
    return {
        norm: normalised(subsystem, background, norm).score(enrolled, vectors)
        for norm in {entry.paper_norm, entry.rival_norm}
    }


def _ids(claims: Sequence[Claim]) -> dict[str, pd.Categorical]:
    ids = {
        "user": [claim.user.id for claim in claims],
        "probe": [claim.probe.name for claim in claims],
        "speaker": [claim.probe.speaker for claim in claims],
        # Recordings that lie directly in a speaker's folder are one chapter, named after it.
        "chapter": [claim.probe.chapter or claim.probe.speaker for claim in claims],
        "sex": [claim.probe.sex or "unknown" for claim in claims],
    }
    return {name: pd.Categorical(column) for name, column in ids.items()}
