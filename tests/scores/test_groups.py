"""Columns of groups are kept beside the ids, and change nothing else."""

from fusion_core.scores.reading.reader import read_scores
from fusion_core.scores.writer import write_scores
from tests.scores.files import named

ROWS = [
    "user,probe,label,Accent,room,remark,gmm",
    "ann,p1,client,north,hall,a,0.9",
    "ann,p2,impostor,,hall,b,0.1",
    "bob,p3,client,south,car,c,0.7",
    "bob,p4,impostor,north,car,d,0.2",
]


def groups(trials):
    return {name: list(ids) for name, ids in trials.ids.items() if name.startswith("group: ")}


def test_known_headings_and_repeated_words_are_groups_and_survive_the_writer():
    trials = read_scores(named("a.csv", ROWS)).trials
    expected = {
        "group: Accent": ["north", "", "south", "north"],
        "group: room": ["hall", "hall", "car", "car"],
    }
    assert groups(trials) == expected
    assert groups(read_scores(named("b.csv", write_scores(trials))).trials) == expected


def test_a_key_can_hold_the_groups():
    scores = named("gmm", ["ann p2 0.1", "ann p1 0.9"])
    key = named("key", ["user,probe,label,device", "ann,p1,target,phone", "ann,p2,nontarget,laptop"])
    assert groups(read_scores(scores, key=key).trials) == {"group: device": ["laptop", "phone"]}


def test_labels_under_a_heading_of_groups_are_still_labels():
    trials = read_scores(named("a.csv", ["user,condition,gmm", "ann,genuine,0.9", "ann,impostor,0.1"])).trials
    assert (trials.is_client.tolist(), groups(trials)) == ([True, False], {})
