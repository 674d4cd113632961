"""What happens to joins, repeats, gaps, spoofs and files past the limits."""

import gzip

import numpy as np
import pytest

from fusion_core.errors import InputError
from fusion_core.scores.reading import limits
from fusion_core.scores.reading.file_names import pair_names
from fusion_core.scores.reading.reader import read_scores
from tests.scores.files import TRIALS, lines, named, rows_of

KALDI = lines("{user} {probe} {score}")
KEY = lines("{user} {probe} {target}")


def table(*rows, header="user,probe,label,a", **options):
    return read_scores(named("a.csv", [header, *rows]), **options)


def test_files_join_on_ids_and_count_the_unmatched():
    doubled = [f"{2 * score} {user} {probe}" for user, _, probe, _, score in TRIALS]
    files = [named("x/gmm.txt", KALDI[1:]), named("svm.v2.txt", [*doubled[::-1], "0.5 id009 p00"])]
    reading = read_scores(files, key=named("key", KEY))
    assert reading.trials.systems == ("gmm", "svm.v2")
    assert rows_of(reading.trials) == sorted((t[0], t[3], t[4], 2 * t[4]) for t in TRIALS[1:])
    assert sorted(reading.left_out.values()) == [1, 2]


def test_files_with_one_name_take_their_folders_names():
    files = [named("gmm/scores", KALDI), named("svm/scores", KALDI), named("key", KEY)]
    assert read_scores(files).trials.systems == ("gmm/scores", "svm/scores")


def test_an_unwanted_system_costs_no_trials():
    files = [named("a", KALDI), named("b", KALDI[:4]), named("key", KEY)]
    assert len(read_scores(files, systems=["a"]).trials) == len(TRIALS)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([KALDI], "Add the key"),
        ([KEY], "No column of scores"),
        ([KALDI, lines("{probe} {user} {target}")], "no trial in common"),
        ([lines("{score} {target}")] * 2, "row order is never trusted"),
        ([lines("{user} {probe} {score} target"), KEY], "row 3: the label of 'id001' 'p10' differs"),
        ([[]], "is empty"),
        ([["user,label,a"]], "no rows"),
        ([["Dear reader", "these are words"]], "fits no known layout|No column of scores"),
        ([["user,label,a", "u,client,1.5"]], "1 client and 0 impostor"),
        ([["user,label,a", "u,client,1", "u,impostor,2", "u,maybe,3"]], "row 4, label: the label 'maybe'"),
        ([["user,label,a", "u,A,0.5", "u,B,0.1"]], "row 2, label: the label 'A'"),
        ([["1 0.5", "0 0.1", "-1 0.2"]], "not clearly client or impostor"),
        ([[*KALDI, "id001 p"], KEY], "row 19: 'id001 p' has 2 cells"),
        ([["label,a,note", "client,1.5,x", 'impostor,0.5,"y', "client,2,z", "client,3,z"]], "never closed"),
        ([bytes(range(256)) * 9], "binary data|not a text file"),
        ([gzip.compress("\n".join(KALDI).encode())[:-20]], "incomplete"),
        ([b"PK\x03\x04 and no more"], "not a readable .xlsx"),
    ],
)
def test_bad_files_name_the_cause(files, message):
    with pytest.raises(InputError, match=message):
        read_scores([named(f"file{n}", content) for n, content in enumerate(files)])


def test_ids_are_text():
    assert list(table("007,p,client,1.5", "7,p,impostor,0").trials.ids["user"]) == ["007", "7"]


def test_a_repeat_counts_once():
    reading = table("u,p,client,1.5", "u,q,impostor,0", "u,p,client,1.50")
    assert len(reading.trials) == 2
    assert reading.left_out == {"repeated in a.csv, so counted once": 1}


def test_a_repeat_with_another_score_names_both_rows():
    with pytest.raises(InputError, match="rows 2 and 5"):
        table("u,p,client,1.5", "u,q,impostor,0", "", "u,p,client,1.6")


def test_equal_scores_without_probe_ids_are_not_repeats():
    assert len(table("u,client,1.5", "u,client,1.5", "u,impostor,0", header="user,label,a").trials) == 3


def test_a_placeholder_probe_is_no_id():
    reading = read_scores(named("a", [f"x {'xy'[n % 2]} 0 {n}.5" for n in range(40)]))
    assert reading.trials.is_client.tolist() == [True, False] * 20


@pytest.mark.parametrize("gap", ["", "-", "NaN", "n/a"])
def test_missing_scores_are_counted(gap):
    rows = ["u,p,client,1.5,2.5", f"u,q,client,0.7,{gap}", "u,r,impostor,0,1"]
    reading = table(*rows, header="user,probe,label,a,b")
    assert reading.left_out == {"with a missing score (b: 1)": 1}
    assert len(reading.trials) == 2
    assert len(table(*rows, header="user,probe,label,a,b", systems=["a"]).trials) == 3


def test_a_first_row_with_no_scores_is_counted():
    rows = ["spk1,client,,", "spk1,client,1.5,2.5", "spk2,impostor,0.5,1.5", "spk2,client,0.7,0.9"]
    assert table(*rows, header="user,label,a,b").left_out == {"with a missing score (a: 1, b: 1)": 1}


def test_an_id_may_start_like_a_comment():
    assert list(table("#1,p,client,1.5", "u,p,impostor,0").trials.ids["user"]) == ["#1", "u"]


def test_infinite_scores_keep_their_rank():
    reading = table("u,p,client,-inf", "u,q,client,Infinity", "u,r,impostor,0.5", "u,s,impostor,2")
    scores = reading.trials.scores[:, 0]
    assert np.isfinite(scores).all()
    assert scores.argsort().tolist() == [0, 2, 3, 1]
    assert "2 infinite scores" in reading.notes[0]


@pytest.mark.parametrize(
    "rows",
    [
        ["user,label,a", "u,client,1.5", "u,impostor,0.5", "u,Spoof,1.25"],
        ["u u p 1.5", "u v q 0.5", "u attack r 1.25"],
        [
            "bio_ref_subject_id,probe_subject_id,probe_attack_type,score",
            "u,u,,1.5",
            "u,v,,0.5",
            "u,u,mask,1.25",
        ],
    ],
)
def test_spoofs_are_a_third_class(rows):
    assert read_scores(named("a", rows)).left_out == {"spoof trials, a third class": 1}
    assert read_scores(named("a", rows), include_spoofs=True).trials.is_client.tolist() == [
        True,
        False,
        False,
    ]


def test_a_sign_changes_only_when_asked():
    rows = ["u,p,client,0.5", "u,q,impostor,2"]
    assert table(*rows).trials.scores[:, 0].tolist() == [0.5, 2]
    flipped = table(*rows, flip=["a"])
    assert flipped.trials.scores[:, 0].tolist() == [-0.5, -2]
    assert "reversed" in flipped.notes[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"systems": ["b"]}, "no system named 'b'. Choose from: a"),
        ({"flip": ["b"]}, "no system named 'b'"),
        ({"columns": ["user", "score"]}, "has 4 columns"),
        ({"columns": ["user", "user", "label", "score"]}, "only one column can be the user"),
    ],
)
def test_bad_corrections(options, message):
    with pytest.raises(InputError, match=message):
        table("u,p,client,0.5", "u,q,impostor,2", **options)


def test_too_many_trials():
    with pytest.raises(InputError, match="more than 10,000,000 trials"):
        read_scores(named("a.gz", gzip.compress(b"1 2\n" * 10_100_000, 1)))


def test_too_many_scores_in_all(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SCORES", 50)
    with pytest.raises(InputError, match="over 50 scores"):
        read_scores([named(name, KALDI) for name in "abc"], key=named("key", KEY))


def test_too_many_systems():
    scores = ",0.5" * 65
    with pytest.raises(InputError, match="65 systems, and the limit is 64"):
        table("client" + scores, "impostor" + scores, header="label" + "".join(f",s{n}" for n in range(65)))


@pytest.mark.parametrize("last_member", [b"", gzip.compress(b"a small size in the trailer")])
def test_a_gzip_bomb_is_refused(monkeypatch, last_member):
    monkeypatch.setattr(limits, "MAX_UNPACKED_UPLOAD_BYTES", limits.MEGABYTE)
    with pytest.raises(InputError, match="more than 1 MB once unpacked"):
        read_scores(named("a.gz", gzip.compress(b"0" * 2 * limits.MEGABYTE) + last_member))


def test_missing_scores_name_their_first_rows():
    rows = ["u,p,client,1.5", "u,q,impostor,0", *(f"u,r{n},client,#VALUE!" for n in range(7))]
    assert table(*rows).notes == ("a has no score in a.csv, rows 4, 5, 6, 7, 8 and 2 more.",)


def recording_pairs(form, trials_each):
    """Six speakers with four recordings each, every one of them enrolled."""
    name = form.format
    others = (0, 1, 0, 2, 0, 3)
    return [
        f"{name(who, take)} {name((who + others[n]) % 6, (take + 1 + n // 2) % 4)} {n}.5 {1 - n % 2}"
        for who in range(6)
        for take in range(4)
        for n in (range(trials_each) if trials_each > 1 else [take % 2])
    ]


@pytest.mark.parametrize("form", ["Jo{}_Day-Moe-a_c-efghij{}-0000001", "LA_000{}-codec{}-tx", "id{}-v-{}"])
def test_known_corpora_have_the_user_in_their_ids(form):
    assert "Users: 6." in read_scores(named("a", recording_pairs(form, 4))).trials.describe()


@pytest.mark.parametrize("trials_each", [1, 6])
def test_ids_of_recordings_are_not_users_unless_the_user_says_so(trials_each):
    file = named("a", recording_pairs("Jo{}_Moe-video-000000{}", trials_each))
    reading = read_scores(file)
    assert "user" not in reading.trials.ids
    assert reading.notes[0].startswith("The users are unknown: the 24 enrolment ids")
    assert "Users: 24." in read_scores(file, columns=["user", "probe", "score", "label"]).trials.describe()


def test_models_and_probes_that_are_both_numbered_from_one_keep_their_users():
    rows = [
        f"{model} {probe} {probe}.5 {int(probe == model + 1)}" for model in range(6) for probe in range(7)
    ]
    assert "Users: 6." in read_scores(named("a", rows)).trials.describe()


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        ("a a_plda", "dev_a_plda dev_a", "dev_a dev_a_plda"),
        ("vox1_a vox1_b", "vox2_b vox2_a", "vox2_a vox2_b"),
        ("a/eval/scores b/eval/scores", "b/dev/scores a/dev/scores", "a/dev/scores b/dev/scores"),
        ("a", "b", "b"),
        ("a b", "c d", ""),
        ("a a_b", "c", ""),
        ("a b", "a_dev a_train", ""),
    ],
)
def test_names_pair_only_where_they_settle_it(ours, theirs, expected):
    pairs = pair_names(ours.split(), theirs.split())
    assert pairs == dict(zip(ours.split(), expected.split(), strict=False))


def test_one_id_a_trial_gives_no_users():
    reading = read_scores(named("a", [f"clip{n},{n % 2},{n}.5" for n in range(8)]))
    assert "user" not in reading.trials.ids
    assert reading.notes[0].startswith("The users are unknown")
