"""The manual's commands, run on the files that its first example writes."""

import doctest
import re
from pathlib import Path

from fusion_core.cli import main

TEXT = (Path(__file__).parents[2] / "docs" / "fusion.md").read_text("utf-8")


def test_from_files_to_decisions(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    making_files = doctest.DocTestParser().get_doctest(TEXT.split("```console")[0], {}, "files", None, 0)
    assert not doctest.DocTestRunner().run(making_files).failed
    commands = re.findall(r"^\$ (\S+) (.+)\n([^$`]+)", TEXT, re.M)
    assert len(commands) == 3
    for program, words, shown in commands:
        if program == "head":
            print(*Path(words.split()[1]).read_text().splitlines()[:2], sep="\n")
        else:
            assert main(words.split()) == 0
        printed = capsys.readouterr().out
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
