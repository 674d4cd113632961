"""The same trials, written in each layout, read the same."""

import gzip
import io

import numpy as np
import pytest

from fusion_core.errors import InputError
from fusion_core.scores.reading.reader import read_scores
from tests.scores.files import TRIALS, lines, named, rows_of

EXPECTED = sorted((user, is_client, score) for user, _, _, is_client, score in TRIALS)
KALDI_KEY = named("trials", lines("{user} {probe} {target}")[::-1])
VOX = "{user}/v1/{n}.wav {real}/v2/{probe}.wav"

LAYOUTS = {
    "table": [named("a.csv", ["user,label,a", *lines("{user},{client},{score}")])],
    "table, any order": [named("a.tsv", ["a\tClass\tUser ID", *lines("{score}\t{bit}\t{user}")])],
    "table, foreign header": [named("a.csv", ["Nutzer;Klasse;a", *lines("{user};{client};{score}")])],
    "table, no header": [named("a.csv", lines("{user},{client},{score}"))],
    "table, real speaker": [named("a.csv", ["user,speaker,a", *lines("{user},{real},{score}")])],
    "table from pandas": [named("a.csv", [",user,label,a", *lines("{n},{user},{client},{score}")])],
    "table from R": [named("a.txt", ['"user" "label" "a"', *lines('"{n}" "{user}" "{client}" {score}')])],
    "table from pandas, no header": [named("a.csv", lines("{n},{user},{client},{score}"))],
    "table, label last": [named("a.csv", lines("{user},{score},{bit}"))],
    "table with ids alone": [named("a.csv", ["claimed_id,true_id,a", *lines("{user},{real},{score}")])],
    "table with decisions": [
        named("a.csv", ["user,y_true,attempt,a,y_pred", *lines("{user},{bit},{sign},{score},{bit}")])
    ],
    "table with some of nist's names": [
        named("a.csv", ["model_id,test_id,LLR,label", *lines("{user},{probe},{score},{target}")])
    ],
    "table from numpy": [named("a.txt", ["# user label a", *lines("{user} {bit} {score}")])],
    "table of recordings": [named("a.csv", ["enroll_wav test_wav label a", *lines(VOX + " {bit} {score}")])],
    "table, client or not": [named("a.csv", ["user,client,a", *lines("{user},{bit},{score}")])],
    "kaldi": [named("a.txt", lines("{user} {probe} {score}")), KALDI_KEY],
    "kaldi, key first": [KALDI_KEY, named("a", lines("{user}   {probe}\t{score} "))],
    "kaldi on voxceleb": [named("a", lines("{user}-v1-{n} {real}-v2-{probe} {score} {target}"))],
    "voxsrc": [named("a.txt", lines("{score} " + VOX)), named("list.txt", lines("{bit} " + VOX))],
    "wespeaker": [named("a.score", lines(VOX + " {score} {target}"))],
    "wespeaker, normalised": [named("a.score", lines(VOX + " {score} {target} 9.5 8.{n} 0.2 0.3"))],
    "speechbrain": [named("a.txt", lines("{user}/v1/{n} {real}/v2/{probe} {bit} {score}"))],
    "nist": [
        named("a.tsv", ["modelid\tsegmentid\tside\tLLR", *lines("{user}\t{probe}.sph\ta\t{score}")]),
        named(
            "key.tsv",
            [
                "modelid\tsegmentid\tside\ttargettype\tnum_enroll_segs\tphone_num_match\tgender",
                *lines("{user}\t{probe}\ta\t{target}\t3\tN\tmale"),
            ],
        ),
    ],
    "bob 4": [named("a", ["# a short comment", *lines("{user} {real} {probe} {score}"), "# the end"])],
    "bob 4, numbers for probes": [named("a", lines("{user} {real} 1{n} {score}"))],
    "bob 5": [named("a", lines("{user} m{n} {real} {probe} {score}"))],
    "bob csv": [
        named(
            "a.csv",
            [
                "probe_key,probe_subject_id,probe_age,bio_ref_template_id,bio_ref_subject_id,score",
                *lines("{probe},{real},3{n}.5,{n},{user},{score}"),
            ],
        )
    ],
    "espnet, with its key": [
        named("a", lines("{user}*{probe} {score}")),
        named("trial_label", lines("{user}*{probe} {bit}")),
    ],
    "asvspoof 5 trials": [
        named("a", lines("{user} {probe} {score}")),
        named("trial.tsv", lines("{user} {probe} F bonafide {target}")),
    ],
    "class files, real speaker first": [
        named("a_imp", [f"x{t[1]} {t[0]} {t[4]}" for t in TRIALS if not t[3]]),
        named("a_gen", [f"{t[1]} {t[0]} {t[4]}" for t in TRIALS if t[3]]),
    ],
    "sasv": [named("a.txt", lines("{user} {probe} bonafide {target} {score}"))],
}
WITHOUT_USERS = {
    "compute-eer": [named("a", lines("{score} {target}"))],
    "bob 2": [named("a.txt", lines("{sign} {score}"))],
    "two lists": [
        named("a_false.txt", [f"   {t[4]:e}" for t in TRIALS if not t[3]]),
        named("a_true.txt", [t[4] for t in TRIALS if t[3]]),
    ],
    "two lists, decimal commas": [
        named("a-nontarget", [str(t[4]).replace(".", ",") for t in TRIALS if not t[3]]),
        named("a-target", [str(t[4]).replace(".", ",") for t in TRIALS if t[3]]),
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("packed", [False, True])
def test_layout(layout, packed):
    files = [named(f.name + ".gz", gzip.compress(f.getvalue())) if packed else f for f in LAYOUTS[layout]]
    reading = read_scores(files)
    assert rows_of(reading.trials) == EXPECTED
    assert reading.trials.systems == ("a",)
    assert not reading.left_out


@pytest.mark.parametrize("layout", WITHOUT_USERS)
def test_layout_without_users(layout):
    trials = read_scores(WITHOUT_USERS[layout]).trials
    assert sorted(zip(trials.is_client, trials.scores[:, 0], strict=True)) == sorted(r[1:] for r in EXPECTED)
    assert trials.systems == ("a",)
    assert not trials.ids


@pytest.mark.parametrize("corner", [",", "id,", "user,", ""])
@pytest.mark.parametrize("ids", [("u1", "u2", "u3"), ("1", "2", "3")])
def test_matrix(corner, ids):
    a, b, c = ids
    matrix = [f"{corner}{a},{b},{c}", f"{b},0.1,0.9,0.2", f"{a},0.8,0.3,0.4", f"{c},0.5,0.6,0.7"]
    trials = read_scores(named("m.csv", matrix)).trials
    assert [row for row in rows_of(trials) if row[1]] == [(a, True, 0.8), (b, True, 0.9), (c, True, 0.7)]
    assert len(trials) == 9


@pytest.mark.parametrize(
    ("real", "spoof"),
    [
        ("- - bonafide", "- A07 spoof"),
        ("aaa - bonafide", "abc BC spoof"),
        ("none - bonafide bonafide notrim eval", "alaw tx A07 spoof notrim progress"),
        (
            "mp3 vcc - bonafide notrim eval bonafide - - - -",
            "ogg vcc Task1-team20 spoof notrim eval x y z FM E",
        ),
        ("R1 M1 D1 - - - - bonafide notrim eval", "R3 M3 d4 r1 m1 s4 c4 spoof notrim eval"),
        ("M C01 3 E_01 - bonafide bonafide -", "F - 0 - AC1 A11 spoof -"),
    ],
)
@pytest.mark.parametrize("reals", [range(1, 10), [0], [9], range(9)])
def test_countermeasure_scores_with_each_asvspoof_key(real, spoof, reals):
    key = named("key", [f"S_{n % 2} T_{n} {real if n in reals else spoof}" for n in range(10)])
    trials = read_scores([named("a", [f"T_{n} {n}.5" for n in range(10)]), key], include_spoofs=True).trials
    assert np.flatnonzero(trials.is_client).tolist() == list(reals)


def test_class_files_that_could_claim_either_id_are_a_question():
    files = [named("gen", ["a a 0.9", "b b 0.8"]), named("imp", ["a b 0.1", "a b 0.2"])]
    with pytest.raises(InputError, match="Which is meant") as question:
        read_scores(files)
    readings = [read_scores(files, columns=answer.columns) for answer in question.value.answers]
    assert [reading.trials.ids["user"][-1] for reading in readings] == ["a", "b"]


def test_class_files_match_their_systems_by_heading():
    files = [named("gen.csv", ["a,b", "0.9,9.5"]), named("imp.csv", ["b,a", "1.5,0.1"])]
    assert read_scores(files).trials.scores.tolist() == [[0.9, 9.5], [0.1, 1.5]]


def test_class_files_of_several_systems_pair_by_name():
    rows = {"b-2_false": "u q 0.2", "a_true": "u p 0.9", "a_false": "u q 0.1", "b-2_true": "u p 0.8"}
    trials = read_scores([named(name, [row]) for name, row in rows.items()]).trials
    assert (trials.systems, trials.scores.tolist()) == (("a", "b-2"), [[0.9, 0.8], [0.1, 0.2]])


def test_whole_scores_too_many_for_a_histogram_are_scores():
    assert len(read_scores([named("true", [7, 9]), named("false", [1, 2, 8] * 50)]).trials) == 152


def test_whole_scores_for_compute_eer():
    assert read_scores(named("a", ["12 target", "3 nontarget"])).trials.scores.tolist() == [[12], [3]]


def test_a_table_with_one_score_a_row():
    rows = ["u,p,client,gmm,1.5", "u,q,impostor,svm,-2", "u,p,client,svm,7", "u,q,impostor,gmm,0.5"]
    trials = read_scores(named("a.csv", ["user,probe,label,system,score", *rows])).trials
    assert trials.systems == ("gmm", "svm")
    assert trials.scores.tolist() == [[1.5, 7], [0.5, -2]]


def test_two_lists_side_by_side():
    trials = read_scores(named("a.csv", ["genuine,impostor", "0.9,0.1", "0.8,0.2", ",0.3"])).trials
    assert trials.scores[:, 0].tolist() == [0.9, 0.8, 0.1, 0.2, 0.3]
    assert trials.is_client.tolist() == [True, True, False, False, False]


@pytest.mark.parametrize(
    "names",
    [
        ("a_tar.txt", "a_non.txt"),
        ("a.gen", "a.imp"),
        ("genuine/a.txt", "impostor/a.txt"),
        ("impostor/non_normed_true.txt", "impostor/non_normed_false.txt"),
    ],
)
def test_where_a_list_states_its_class(names):
    trials = read_scores([named(names[1], [0.1, 0.2]), named(names[0], [0.9, 0.8])]).trials
    assert trials.scores[trials.is_client, 0].tolist() == [0.9, 0.8]


@pytest.mark.parametrize("header", [",0,1,2,3", '"","V1","V2","V3","V4"'])
def test_default_column_names_keep_the_users(header):
    rows = lines("{n},{user},{probe},{score},{target}")[::-1]
    assert rows_of(read_scores(named("a.csv", [header, *rows])).trials) == EXPECTED


def test_the_default_header_of_pandas_is_not_a_trial():
    assert len(read_scores(named("a.csv", ["0,1", *[f"{n % 2},{n}.5" for n in range(30)]])).trials) == 30
    assert len(read_scores(named("a.csv", ["0 1", *[f"{n % 2} {n}" for n in range(30)]])).trials) == 31


def test_a_bare_zero_above_a_list_of_decimals_is_asked_about():
    with pytest.raises(InputError, match=r"genuine\.csv starts with a bare 0"):
        read_scores(
            [named(name, ["0", *[f"{n}.5" for n in range(30)]]) for name in ("genuine.csv", "imp.csv")]
        )


def test_users_may_have_names_like_decimals():
    trials = read_scores(named("a.csv", ["user,label,a", "1.1,client,0.5", "1.10,impostor,0.2"])).trials
    assert (trials.systems, sorted(trials.ids["user"])) == (("a",), ["1.1", "1.10"])


def test_predictions_with_fractions_are_scores():
    assert read_scores(named("a.csv", ["label,prediction", "1,0.9", "0,0.1"])).trials.systems == (
        "prediction",
    )


def test_each_real_speaker_may_number_their_probes_from_one():
    rows = ["ann ann take1 0.9", "ann bob take1 0.1", "ann cat take1 0.1"]
    assert read_scores(named("a", rows)).trials.is_client.tolist() == [True, False, False]


def test_a_first_row_of_ids_that_are_also_column_names():
    scores = named("a", ["spk1 utt1 0.9", "spk2 utt1 0.1", "spk1 utt2 0.2"])
    key = named("key", ["spk1 utt1 target", "spk2 utt1 nontarget", "spk1 utt2 nontarget"])
    assert read_scores(scores, key=key).trials.is_client.tolist() == [True, False, False]


def test_attacks_are_not_users():
    rows = ["bonafide target 0.9", "bonafide nontarget 0.1", *[f"A0{n} spoof 0.5" for n in range(5)]]
    assert not read_scores(named("a", rows)).trials.ids


def test_models_that_all_users_share_are_a_question():
    rows = [*lines("{user},{probe},gmm,{client},{score}"), *lines("{user},{probe},svm,{client},{score}")]
    with pytest.raises(InputError, match="or as user,probe,system,label,score"):
        read_scores(named("a.csv", ["user,probe,model,label,score", *rows]))


def test_lists_with_silent_names_need_to_be_told():
    files = [named("a.txt", [0.9, 0.8]), named("b.txt", [0.1, 0.2])]
    with pytest.raises(InputError, match="which trials are clients"):
        read_scores(files)
    trials = read_scores(files, columns={"a.txt": ["client-score"], "b.txt": ["impostor-score"]}).trials
    assert trials.scores[trials.is_client, 0].tolist() == [0.9, 0.8]


def test_whole_numbers_at_both_ends_are_a_question():
    scores = named("a.txt", ["11 21 35", "11 22 4", "12 21 7", "12 22 41"])
    key = named("key", ["11 21 target", "11 22 nontarget", "12 21 nontarget", "12 22 target"])
    with pytest.raises(InputError, match=r"Kaldi scores.*VoxSRC scores"):
        read_scores(scores, key=key)
    trials = read_scores(scores, key=key, columns=["enrolment", "probe", "score"]).trials
    assert trials.scores[trials.is_client, 0].tolist() == [35, 41]


def test_two_possible_label_columns_are_a_question():
    with pytest.raises(InputError, match="Which is meant"):
        read_scores(named("a.csv", ["user,x,y,a", "u,1,0,0.5", "u,0,1,0.7"]))


def test_whole_numbers_among_the_ids_are_a_question():
    table = named("a.csv", ["caller,label,a", "1001,client,0.5", "1001,impostor,0.1", "1007,client,0.9"])
    with pytest.raises(InputError, match=r"as score,label,score .* or as user,label,score"):
        read_scores(table)


def test_a_title_with_a_word_for_each_column():
    scores = named("a", ["Speaker verification scores", *lines("{user} {probe} {score}")])
    assert rows_of(read_scores(scores, key=KALDI_KEY).trials) == EXPECTED


def test_speechbrain_with_a_recording_against_itself_is_not_bob():
    trials = read_scores(named("a", ["e1 e1 1 1.0", "e1 t1 1 0.7", "e1 t2 0 0.1"])).trials
    assert trials.is_client.tolist() == [True, True, False]


def test_bob_with_scores_of_0_and_1():
    trials = read_scores(named("a", ["1 1 p1 1", "1 2 p2 0", "2 1 p1 1", "2 2 p2 1"])).trials
    assert trials.is_client.tolist() == [True, False, False, True]


def test_a_column_that_says_impostor_is_true_for_impostors():
    trials = read_scores(named("a.csv", ["user,is_impostor,a", "u,0,0.9", "u,1,0.1"])).trials
    assert trials.is_client.tolist() == [True, False]


def test_numbers_that_are_not_scores():
    rows = [f"{n + 1},{n * 7},00{n % 3},3.{n},u,{n % 2},0.{n}5,{n * n}" for n in range(8)]
    reading = read_scores(named("a.csv", ["n,call_id,room,duration,user,label,speaker,whole", *rows]))
    assert reading.trials.systems == ("speaker", "whole")
    assert "ignore: n, call_id, room; quality: duration" in reading.describe()[0]


def test_the_user_is_the_first_folder_that_differs():
    rows = ["/data/ann/1.wav t1 0.9 target", "/data/bob/x/2.wav t1 0.1 nontarget"]
    assert list(read_scores(named("a", rows)).trials.ids["user"]) == ["ann", "bob"]


def test_paths_and_unnamed_files(tmp_path):
    data = LAYOUTS["table"][0].getvalue()
    (tmp_path / "a.csv").write_bytes(data)
    for source in (tmp_path / "a.csv", str(tmp_path / "a.csv"), io.BytesIO(data)):
        assert rows_of(read_scores(source).trials) == EXPECTED
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match="cannot be opened"):
            read_scores(path)


def test_sasv(shared):
    reading = read_scores(shared / "scores/sasv2022/eval.csv", systems=["asv_ecapa", "asv_xvector"])
    assert np.bincount(reading.trials.is_client).tolist() == [33_327, 5_370]
    assert reading.left_out == {"spoof trials, a third class": 63_882}
    assert len(reading.trials.ids["user"].categories) == 48
