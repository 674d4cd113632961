import shutil
import subprocess
import sys
import venv

import pytest

import start


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name in ("start.py", "pyproject.toml", "requirements.txt", "Makefile"):
        shutil.copy(start.ROOT / name, tmp_path)
    monkeypatch.setattr(start, "ROOT", tmp_path)
    monkeypatch.setattr(start, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(start, "PYTHON", str(tmp_path / ".venv" / "python"))
    monkeypatch.setattr(venv, "create", lambda folder, **_: folder.mkdir(exist_ok=True))
    return tmp_path


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_says_when_python_is_too_old_and_leaves_nothing(project):
    (project / "old.py").write_text(
        "import runpy, sys; sys.version_info = (3, 9, 0); runpy.run_path('start.py', run_name='__main__')"
    )
    made = subprocess.run(
        ["make", "run", f"PYTHON={sys.executable} old.py"], cwd=project, capture_output=True
    )
    assert made.returncode and b"needs Python 3.11 or later, and this is 3.9" in made.stderr
    assert not (project / ".venv").exists()


def test_a_failed_installation_leaves_nothing(project, monkeypatch):
    def fail(command, **_):
        raise subprocess.CalledProcessError(1, command)

    monkeypatch.setattr(subprocess, "check_call", fail)
    with pytest.raises(SystemExit, match="did not finish"):
        start.install("")
    assert not (project / ".venv").exists()


def test_each_set_of_extras_is_installed_once(project, monkeypatch):
    installed = []
    monkeypatch.setattr(subprocess, "check_call", lambda command, **_: installed.append(command[-1]))
    monkeypatch.setattr(start, "_has_environment", (project / ".venv").exists)
    for extras in ("dev", "", "dev", "dev,experiments"):
        start.install(extras)
    assert installed == [".[dev]", ".[dev,experiments]"]
