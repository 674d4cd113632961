"""Spoofs ride beside the real trials, as a table of their own."""

import numpy as np
import pytest

from fusion_core.scores.reading.development import Corrections, read_tables
from fusion_core.scores.reading.reader import read_scores
from fusion_core.scores.writer import write_scores
from tests.scores.files import named

ROWS = [
    "user,probe,label,attack,voice,detector",
    "ann,p1,genuine,human,0.9,5.5",
    "ann,p2,impostor,zero-effort,0.1,6.5",
    "ann,p3,spoof,A01,0.8,-4.5",
    "bob,p4,genuine,human,0.7,7.5",
    "bob,p5,impostor,zero-effort,0.2,4.5",
    "bob,p6,Spoof,A02,0.6,-3.5",
    "cy,p7,spoof,A02,0.5,-2.5",
]


def read(rows=ROWS, **options):
    return read_scores(named("a.csv", rows), **options)


def test_a_trial_that_is_no_clients_is_still_an_impostors():
    trials = read().trials
    assert trials.scores[~trials.is_client, 0].tolist() == [0.1, 0.2]
    assert list(trials.ids) == ["user", "probe"]
    assert list(trials.ids["user"].categories) == ["ann", "bob"]
    assert trials.spoofs.scores[:, 0].tolist() == [0.8, 0.6, 0.5]
    assert list(trials.spoofs.ids["attack"]) == ["A01", "A02", "A02"]
    assert "2 client and 2 impostor trials, and 3 spoofs" in trials.describe()


def test_on_request_spoofs_are_impostors():
    trials = read(include_spoofs=True).trials
    assert (len(trials), trials.spoofs, list(trials.ids)) == (7, None, ["user", "probe"])


def test_an_attack_column_alone_makes_no_spoof():
    trials = read([row for row in ROWS if "poof" not in row]).trials
    assert (len(trials), trials.spoofs) == (4, None)


def test_spoofs_follow_the_choice_of_systems_and_signs():
    spoofs = read(systems=["detector"], flip=["detector"]).trials.spoofs
    assert (spoofs.systems, spoofs.scores.ravel().tolist()) == (("detector",), [4.5, 3.5, 2.5])
    assert read().trials.select(["detector"]).spoofs.scores.shape == (3, 1)


def test_a_user_takes_their_spoofs_with_them():
    trials = read().trials
    assert list(trials.take(trials.ids["user"] != "ann").spoofs.ids["user"]) == ["bob", "cy"]
    assert len(trials.take(trials.is_client).spoofs) == 3


def test_pooling_and_setting_aside_undo_each_other():
    trials = read().trials
    again = trials.pooled().with_spoofs_aside(np.arange(7) >= 4)
    assert list(again.spoofs.ids["probe"]) == ["p3", "p6", "p7"]
    assert np.array_equal(again.scores, trials.scores)


def test_a_spoof_with_a_gap_is_counted_and_an_infinite_one_keeps_its_rank():
    reading = read([*ROWS, "ann,p8,spoof,A01,,1.5", "ann,p9,spoof,A01,inf,1.5"])
    assert "1 of the spoofs lack a score, and are not measured." in reading.notes
    assert 0.9 < reading.trials.spoofs.scores[-1, 0] < 1
    assert reading.trials.scores[:, 0].tolist() == [0.9, 0.1, 0.7, 0.2]


@pytest.mark.parametrize("header", [ROWS[0], "user,probe,label,attack,score: user,score: side"])
def test_a_written_table_keeps_its_spoofs(header):
    trials = read([header, *ROWS[1:]]).trials
    again = read(write_scores(trials)).trials
    assert np.array_equal(again.pooled().scores, trials.pooled().scores)
    assert list(again.spoofs.ids["attack"]) == ["A01", "A02", "A02"]


def test_a_key_names_the_attacks_and_development_spoofs_take_the_systems_name():
    key = ["a/1 p1 bonafide target", "a/1 p2 bonafide nontarget", "b/1 p3 A07 spoof"]
    scores = ["a/1 p1 0.9", "a/1 p2 0.1", "b/1 p3 0.5"]
    main, development, _ = read_tables(
        [named("gmm_eval", scores), named("key", key)],
        [named("gmm_dev", scores), named("dev_key", key)],
        [],
        Corrections(),
    )
    assert [list(main.trials.spoofs.ids[role]) for role in ("user", "attack")] == [["b"], ["A07"]]
    assert development.trials.spoofs.systems == ("gmm_eval",)
