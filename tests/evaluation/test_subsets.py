from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fusion_core.errors import InputError
from fusion_core.evaluation.analyses.level_tables import (
    best_individual,
    paper_tables,
    ranked_systems,
    table_rows,
)
from fusion_core.evaluation.conditions import other_chapter_trials
from fusion_core.evaluation.fused import fuse_trials
from fusion_core.evaluation.subsets import FUSIONS, SystemShares
from fusion_core.scores.trials import Trials
from fusion_core.systems.levels.catalogue import SUBSYSTEMS
from fusion_core.teaching.zoo import user_zoo

GOAT, LAMB, WOLF = 2, 5, 7


def population(prefix, *, odd_users):
    user, speaker, take = (each.ravel() for each in np.indices((10, 10, 8)))
    is_client = user == speaker
    scores = np.random.default_rng(ord(prefix)).normal(size=(len(user), 3)) + np.outer(is_client, [2, 3, 1])
    if odd_users:
        scores -= 2.0 * (is_client & (user == GOAT))[:, None]
        scores += 1.5 * (~is_client & ((user == LAMB) | (speaker == WOLF)))[:, None]
    ids = {"user": user, "speaker": speaker, "probe": 8 * speaker + take, "chapter": take // 4}
    return Trials(
        tuple("abc"),
        scores,
        is_client,
        {k: pd.Categorical([f"{prefix}{x}" for x in v]) for k, v in ids.items()},
    )


TRIALS, DEVELOPMENT = population("u", odd_users=True), population("d", odd_users=False)


@pytest.mark.parametrize("development", [DEVELOPMENT, None])
@pytest.mark.parametrize("systems", [["b"], ["a", "c"], ["a", "b", "c"]])
def test_a_sum_of_shares_is_the_fusion_of_those_systems(systems, development):
    shares = SystemShares.of(TRIALS, development=development)
    fused = fuse_trials(TRIALS.select(systems), development=development)
    for method in FUSIONS:
        assert shares.scores(method, systems) == pytest.approx(fused.scores[method], rel=1e-6, abs=1e-6)


def test_without_users_there_is_global_fusion_and_a_reason():
    shares = SystemShares.of(replace(TRIALS, ids={}))
    assert list(shares.shares) == ["global"]
    with pytest.raises(InputError, match="user column"):
        user_zoo(shares, ("a",))


def test_the_zoo_finds_the_planted_animals_and_counts_their_errors():
    shares = SystemShares.of(TRIALS, development=DEVELOPMENT)
    zoo = user_zoo(shares, TRIALS.systems)
    found = {kind: np.flatnonzero(is_kind).tolist() for kind, is_kind in zoo.animals.items()}
    assert found == {"sheep": [0, 1, 3, 4, 6, 8, 9], "goat": [GOAT], "lamb": [LAMB], "wolf": [WOLF]}
    scores = shares.scores("adapted", TRIALS.systems)
    accepted = scores >= shares.by_class(scores).equal_error().threshold
    own, is_client = shares.trials.ids["user"] == f"u{LAMB}", shares.trials.is_client
    errors = (~accepted[:, own & is_client]).mean() + accepted[:, own & ~is_client].mean()
    assert zoo.adapted_error[LAMB] == pytest.approx(errors / 2)


def test_other_chapter_drops_enrolled_chapters_and_users_with_no_other():
    ids = TRIALS.ids
    enrolment = TRIALS.take(TRIALS.is_client & ((ids["chapter"] == "u0") | (ids["user"] == "u3")))
    kept = other_chapter_trials(TRIALS, enrolment)
    assert set(kept.ids["chapter"][kept.is_client]) == {"u1"}
    assert "u3" not in set(kept.ids["user"])
    assert (kept.is_client.sum(), (~kept.is_client).sum()) == (9 * 4, 9 * 72)
    with pytest.raises(InputError, match="No user has a test from another chapter"):
        other_chapter_trials(TRIALS, TRIALS)


def test_our_rows_are_the_papers():
    names = list(SUBSYSTEMS)
    rows = {(row.kind, row.name): row.systems for row in table_rows(names, ranking=names[::-1])}
    assert list(rows) == list(paper_tables()["ALL5"])
    assert rows["best per level", "134"] == ("MFCC_SVM", "PROSODY_GMM", "WORD_NGM")
    assert set(rows["all per level", "12"]) == set(names[:4])


def test_unknown_systems_are_fused_best_first():
    rows = table_rows(TRIALS.systems, ranking=ranked_systems(TRIALS.systems, DEVELOPMENT))
    assert ["".join(row.systems) for row in rows] == ["a", "b", "c", "ba", "bac"]


@pytest.mark.parametrize(
    ("dataset", "fusion", "gain"),
    [
        ("ALL5", "global", 10),
        ("COMMON5", "global", 4),
        ("COMMON5", "local", 12),
        ("ALL5", "adapted", 31),
        ("COMMON5", "adapted", 61),
    ],
)
def test_the_papers_tables_give_the_gains_that_its_text_states(dataset, fusion, gain):
    table = paper_tables()[dataset]
    assert round(100 * (1 - min(rates[fusion] for rates in table.values()) / best_individual(table))) == gain
