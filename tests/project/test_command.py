import os
import subprocess
import sys
from importlib import import_module

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from benchmarks.driving import COMMAND
from fusion_core import cli
from fusion_core.cli import main
from fusion_core.commands import verify
from fusion_core.threads import one_thread

HEAVY = {"numpy", "scipy", "pandas", "sklearn", "streamlit", "av"}


@pytest.mark.parametrize("code", ["import fusion_core", "from fusion_core.cli import main; main(['--help'])"])
def test_importing_and_asking_for_help_load_no_heavy_library(code):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules));"
    loaded = subprocess.run([sys.executable, "-c", report + code], capture_output=True, text=True, check=True)
    modules = set(loaded.stdout.splitlines()[-1].split())
    assert "fusion_core" in modules
    assert not HEAVY & modules


def test_results_from_a_folder_without_any_are_refused(tmp_path, capsys):
    assert main(["--results", str(tmp_path)]) == 2
    assert "holds no experiment's results" in capsys.readouterr().err


def test_a_mistyped_command_lists_the_real_ones(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["verfy"])
    assert "evaluate" in capsys.readouterr().err


def test_wildcards_are_expanded_where_the_shell_does_not(monkeypatch, tmp_path):
    for name in ("b [1].wav", "a [1].wav", "a.txt"):
        (tmp_path / name).touch()
    given = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(verify, "run", given.append)
    monkeypatch.setattr(cli, "_SHELL_EXPANDS", False)
    main(["verify", "--enrol", "* [1].wav", "--test", "none*.wav"])
    assert (given[0].enrol, given[0].test) == (["a [1].wav", "b [1].wav"], ["none*.wav"])


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_name_that_the_terminal_cannot_show_is_no_crash(tmp_path, encoding):
    rows = "".join(
        f"{label},{score}\n" for label, score in zip("11110000", (5, 4, 3, 1, 2, 0, -1, -2), strict=True)
    )
    (tmp_path / "t.csv").write_text("label,声纹é\n" + rows, "utf-8")
    command = [*COMMAND, "evaluate", tmp_path / "t.csv"]
    assert b"25.00%" in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": encoding})


@pytest.mark.parametrize("first", ["pass", "import numpy"])
def test_the_command_computes_on_one_thread(first):
    code = (
        f"{first}; from fusion_core.cli import main; main(['evaluate', 'missing']);"
        "import sklearn.mixture, threadpoolctl;"
        "print({x['num_threads'] for x in threadpoolctl.threadpool_info()})"
    )
    plain = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    assert subprocess.check_output([sys.executable, "-c", code], env=plain, text=True).strip() == "{1}"


def test_a_call_of_the_library_takes_one_thread_and_gives_the_others_back(monkeypatch):
    def threads():
        return {each["num_threads"] for each in threadpool_info()}

    import_module("numpy")
    monkeypatch.delenv("OMP_NUM_THREADS")
    with threadpool_limits(2):
        before = threads()
        assert one_thread()(threads)() == {1}
        assert threads() == before
