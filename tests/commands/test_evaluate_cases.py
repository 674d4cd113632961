"""Files in the shape of other tools' output, and the advice of each refusal, followed."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from fusion_core.cli import main
from tests.scores.files import lines

CASES = Path(__file__).parents[1] / "scores" / "cases"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(CASES, tmp_path / "my files")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    """The JSON of a command that succeeds, or the message of one that is refused."""

    def run(*words):
        code = main(["evaluate", *words, "--json"])
        out, message = capsys.readouterr()
        assert code in (0, 2)
        return message if code else json.loads(out)

    return run


def case(name, words):
    return [word if word.startswith("--") else f"my files/{name}/{word}" for word in words.split()]


def advice(message):
    """The flags of each answer, as a shell would pass them."""
    return [shlex.split(flags) for flags in re.findall(r"^  .*: add (--.*)$", message, re.MULTILINE)]


def write(**files):
    for name, rows in files.items():
        Path(name).write_text("\n".join(rows))


def check(found, system, users):
    assert (found["trials"], found["eer"][system]) == ({"client": 4, "impostor": 4}, 0.25)
    assert any(f"Users: {users}." in line for line in found["reading"])


@pytest.mark.parametrize(
    ("name", "words", "system", "users"),
    [
        ("espnet-star", "scores", "scores", 2),
        ("cm-four-columns", "cm.txt --include-spoofs", "cm", "not named"),
        ("nbsp-user", "t.csv", "score", 2),
        ("asvspoof5-key", "s.tsv --key k.tsv", "sasv-score", 2),
        ("asvspoof2021-key", "s.txt --key k.txt", "s", 2),
        ("kaldi-sre08-key", "s.txt --key k.txt", "s", 2),
        ("true-pairs-key", "s.txt --key tp.txt", "s", 2),
        ("true-pairs-key", "tp.txt s.txt", "s", 2),
        ("class-files-with-ids", "gen.scores imp.scores", "score 1", 2),
        ("class-files-with-ids", "imp.scores gen.scores", "score 2", 2),
        ("three-class-numbers", "t.csv", "asv_score", "not named"),
    ],
)
def test_read_with_no_help(run, name, words, system, users):
    found = run(*case(name, words))
    check(found, system, users)
    assert sum(found["left_out"].values()) == (name in ("asvspoof5-key", "three-class-numbers"))


@pytest.mark.parametrize("roles", ["speaker,user,score,score", "ignore,user,score,score"])
def test_class_files_with_their_roles_given(run, roles):
    check(run(*case("class-files-with-ids", "gen.scores imp.scores"), "--columns", roles), "score 2", 2)


def test_a_row_of_totals_is_named(run):
    assert "row 6" in run(*case("total-row", "t.csv"))


def test_a_histogram_is_a_question(run):
    words = case("pyeer-histogram", "x_true.txt x_false.txt")
    as_scores, as_counts = (run(*words, *flags) for flags in advice(run(*words)))
    assert as_scores["trials"]["impostor"] == 16
    assert (as_counts["trials"]["impostor"], as_counts["eer"]["x"]) == (100, pytest.approx(1 / 6))


def test_class_files_with_other_names_are_a_question(run):
    words = case("class-files-other-names", "genuini_1.dat impostori_1.dat")
    right, wrong = (run(*words, *flags) for flags in advice(run(*words)))
    assert (right["eer"]["score 1"], wrong["eer"]["score 1"]) == (0.25, 0.75)
    by_base_name = ["--columns=genuini_1.dat=client-score", "--columns=impostori_1.dat=impostor-score"]
    assert run(*words, *by_base_name) == right


def test_spoofs_and_no_impostors_are_a_question(run):
    words = case("cm-four-columns", "cm.txt")
    check(run(*words, *advice(run(*words))[0]), "cm", "not named")


def test_the_advice_on_an_unknown_layout_names_the_file(run):
    words = case("abort-on-refusal", "s.txt --key k.txt")
    flags = shlex.split(re.search("add (--columns .*) with", run(*words))[1])
    found = run(*words, *(flag.replace("ROLE,ROLE,...", "probe,score,score") for flag in flags))
    assert (found["eer"]["s 1"], found["eer"]["s 2"]) == (1, 0)


def test_roles_reach_a_key_and_a_development_file(run):
    write(a=lines("{user} {probe} {score}"), key=lines("x {target} {probe} {user}"))
    write(dev=lines("{score} y {client} z{user}"))
    roles = ["--columns", "key=ignore,label,probe,enrolment", "--columns", "./dev=score,ignore,label,user"]
    found = run("a", "--key", "key", "--dev", "dev", *roles)
    assert "Development: 6 client and 12 impostor trials. Users: 3. Systems: a." in found["reading"]
    assert "kee, which is none of the files" in run("a", "--key", "key", "--columns", "kee=probe,label")


def test_roles_for_one_path_leave_its_namesake_alone(run):
    Path("dev").mkdir()
    write(scores=lines("{probe} {score} {target} {user}"), **{"dev/scores": lines("{bit} {score}")})
    assert "eer" in run("scores", "--dev", "dev/scores", "--columns", "scores=probe,score,label,user")


def test_roles_for_all_score_files_pass_over_a_key_among_them(run):
    write(a=lines("{probe} {user} {score}"), key=lines("{user} {probe} {target}"))
    assert run("a", "key", "--columns", "probe,enrolment,score")["trials"]["client"] == 6


@pytest.fixture
def two_systems():
    def named(first, second):
        for names, user in ((("ecapa", "xvector", "key"), "{user}"), ((first, second, "key2"), "d{user}")):
            cells = ("{score}", "{n}.5", "{target}")
            write(
                **{name: lines(f"{user} {{probe}} {cell}") for name, cell in zip(names, cells, strict=True)}
            )
        return ["ecapa", "xvector", "key", "--dev"]

    return named


def test_development_files_pair_by_name_in_any_order(run, two_systems):
    words = two_systems("ecapa_dev", "xvector_dev")
    swapped = run(*words, "xvector_dev", "ecapa_dev", "key2")
    assert swapped["eer"] == run(*words, "ecapa_dev", "xvector_dev", "key2")["eer"]
    assert "Development: xvector_dev is taken to be the system xvector." in swapped["reading"]


def test_development_files_with_other_names_are_a_question(run, two_systems):
    expected = run(*two_systems("ecapa_dev", "xvector_dev"), "ecapa_dev", "xvector_dev", "key2")["eer"]
    words = [*two_systems("one", "two"), "two", "one", "key2"]
    assert advice(run(*words)) == [["--pair", f"two={name}"] for name in ("ecapa", "xvector", "")]
    words += ["--pair", "two=xvector"]
    assert run(*words, *advice(run(*words))[0])["eer"] == expected
    assert "eer" in run(*words, *advice(run(*words))[1])


@pytest.mark.parametrize("flag", ["--fused", "--report"])
@pytest.mark.parametrize("target", ["hard", "soft", "my files"])
def test_outputs_are_refused_before_the_work(run, flag, target, monkeypatch):
    write(a=lines("{user} {probe} {score} {target}"))
    before = Path("a").read_bytes()
    Path("hard").hardlink_to("a")
    Path("soft").symlink_to("a")
    monkeypatch.delattr("fusion_core.scores.reading.development.read_scores")
    assert run("a", flag, target).startswith(f"fusion-lab: {target} is")
    assert Path("a").read_bytes() == before
