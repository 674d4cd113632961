"""The flags that write figures and a table for a paper."""

import json
import re
import shlex
from pathlib import Path

import pytest
from pypdf import PdfReader

from fusion_core.cli import main
from fusion_core.shipped import APP_FOLDER, VERSION


@pytest.fixture(autouse=True)
def scores(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = (f"{'target' if row % 2 else 'nontarget'},{row % 7 + row % 2}.5,{row % 5}.1" for row in range(40))
    Path("lab.csv").write_text("\n".join(["label,lr,lr=1", *rows]))


def test_the_manuals_command():
    command = re.search(r"```sh\n(.*?)```", (APP_FOLDER / "docs/figures.md").read_text("utf-8"), re.S)[1]
    _, subcommand, scores, *flags = shlex.split(command.replace("\\\n", ""))
    assert main([subcommand, str(APP_FOLDER / scores), *flags]) == 0
    words = PdfReader("det.pdf").pages[0].extract_text()
    assert all(each in words for each in ("Baseline", "Global fusion", "Proposed", "40"))
    assert "60" not in words
    assert "Proposed</text>" in Path("calibration.svg").read_text("utf-8")
    assert "\nBaseline & " in Path("results.tex").read_text("utf-8")


def test_names_and_labels_may_hold_an_equals_sign_and_json_stays_json(capsys):
    flags = "--json --det d.svg --miss-limits 0.7,0.75 --curve lr=1 --curve lr=r=2"
    assert main(["evaluate", "lab.csv", *flags.split()]) == 0
    assert "lr=1" in json.loads(capsys.readouterr().out)["eer"]
    assert {"lr=1", "r=2", "72"} <= set(re.findall(">([^<]+)</text>", Path("d.svg").read_text("utf-8")))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--det d.png", "neither .pdf nor .svg"),
        ("--det d.pdf --calibration d.pdf", "d.pdf"),
        ("--latex lab.csv", "lab.csv"),
        ("--calibration none/c.pdf", "no folder"),
        ("--det d.pdf --det-limits 0.1,40", "as fractions"),
        ("--miss-limits 0.1,0.4", "Add --det"),
        ("--curve lr", "Add one of them"),
    ],
)
def test_refusals_come_before_the_work(flags, message, capsys):
    assert main(["evaluate", "lab.csv", *flags.split()]) == 2
    printed = capsys.readouterr()
    assert message in printed.err
    assert not printed.out


def test_an_unknown_curve_lists_the_known_ones_and_writes_nothing(capsys):
    assert main(["evaluate", "lab.csv", "--det", "d.pdf", "--curve", "lda=LDA"]) == 2
    assert "no result named lda. Choose from: lr, lr=1" in capsys.readouterr().err
    assert not Path("d.pdf").exists()


def test_the_citation_is_of_this_version():
    assert f"\nversion: {VERSION}\n" in (APP_FOLDER / "CITATION.cff").read_text("utf-8")
