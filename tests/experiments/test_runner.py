import inspect
import os
import signal
import subprocess
import sys
import time
from importlib import import_module, metadata
from pathlib import Path

import numpy as np
import psutil
import pytest

from fusion_core.errors import InputError
from fusion_core.experiments import fingerprint
from fusion_core.experiments.runner import KEPT_CACHE_VARIABLE, Runner
from fusion_core.shipped import APP_FOLDER

STEPS = """
import os, time
from pathlib import Path
from threadpoolctl import threadpool_info
import scaling
from offsets import offset

def step(number):
    import tqdm
    return offset(number) * scaling.FACTOR  # A comment.

def threads(_):
    import sklearn.cluster
    return max(pool["num_threads"] for pool in threadpool_info())

def linger(_, folder):
    Path(folder, f"{os.getpid()}.pid").touch()
    time.sleep(600)
"""
MODULES = {
    "steps": STEPS,
    "scaling": "FACTOR = 2",
    "offsets": "from steps_taken import STEPS\ndef offset(n):\n    return n + sum(STEPS)",
    "steps_taken": "STEPS = [1, 5]",
    "unused": "UNUSED = 3",
}


@pytest.fixture(autouse=True)
def user_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    monkeypatch.delenv(KEPT_CACHE_VARIABLE, raising=False)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def load_steps(tmp_path, monkeypatch):
    """`load_steps(old, new)` imports the modules above afresh, with that change to their source."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        fingerprint.code_fingerprint.cache_clear()
        for name in MODULES:
            sys.modules.pop(name, None)

    def load(old="", new=""):
        forget()
        for name, source in MODULES.items():
            (tmp_path / f"{name}.py").write_text(source.replace(old, new))
        return import_module("steps")

    yield load
    forget()


def start(tmp_path, body):
    """A new Python that runs `body` inside a runner, with two processes and libraries that want more."""
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(tmp_path), str(APP_FOLDER)]),
        KEPT_CACHE_VARIABLE: str(tmp_path / "kept"),
        "OMP_NUM_THREADS": "3",
        "OPENBLAS_NUM_THREADS": "3",
    }
    script = (
        "import joblib, pathlib, steps; joblib.cpu_count = lambda: 2\n"
        "from fusion_core.experiments.runner import Runner\n"
        f"with Runner(pathlib.Path('out')) as runner: {body}"
    )
    return psutil.Popen([sys.executable, "-c", script], cwd=tmp_path, env=environment, stdout=subprocess.PIPE)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def logged_square(number, folder):
    if number == 3 and (folder / "interrupt").exists():
        raise KeyboardInterrupt
    with (folder / "log").open("a") as log:
        log.write(str(number))
    return number**2


def every_other_column(size):
    return np.ones((size, size))[:, ::2]


def test_an_interrupted_run_resumes_and_a_finished_one_leaves_nothing(tmp_path, user_cache, capsys):
    (tmp_path / "interrupt").touch()
    with pytest.raises(KeyboardInterrupt), Runner(tmp_path / "out") as runner:
        runner.map(logged_square, [1, 2, 3, 4], tmp_path, description="")
    assert str(runner.cache) in capsys.readouterr().err
    assert runner.cache.stat().st_mode & 0o077 == 0 or os.name == "nt"
    assert not list((tmp_path / "out").iterdir())
    (tmp_path / "interrupt").unlink()
    with Runner(tmp_path / "out") as runner:
        assert runner.map(logged_square, [1, 2, 3, 4], tmp_path, description="") == [1, 4, 9, 16]
    assert (tmp_path / "log").read_text() == "1234"
    assert not [*user_cache.iterdir(), *(tmp_path / "out").iterdir()]


def test_a_refused_run_leaves_nothing(tmp_path, user_cache):
    with pytest.raises(InputError), Runner(tmp_path / "out") as runner:
        runner.map(logged_square, [1], tmp_path, description="")
        raise InputError("Too few speakers.")
    assert not list(user_cache.iterdir())


def test_a_folder_that_cannot_be_written_is_refused_before_any_work(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot write to"):
        Runner(tmp_path / "file")


def test_a_kept_cache_serves_later_runs_until_the_code_changes(tmp_path, monkeypatch, load_steps):
    monkeypatch.setenv(KEPT_CACHE_VARIABLE, str(tmp_path / "kept"))
    for out, factor in (("one", 2), ("other", 10)):
        step = load_steps("FACTOR = 2", f"FACTOR = {factor}").step
        with Runner(tmp_path / out) as runner:
            assert runner.map(logged_square, [2], tmp_path, description="") == [4]
            assert runner.map(step, [1], description="") == [7 * factor]
    assert (tmp_path / "log").read_text() == "2"


@pytest.mark.parametrize(
    ("old", "new", "is_stale"),
    [
        ("offset(number) *", "offset(number) +", True),
        ("n + sum", "n - sum", True),
        ("[1, 5]", "[1, 50]", True),
        ("FACTOR = 2", "FACTOR = 20", True),
        ("A comment", "Other words", False),
        ("UNUSED = 3", "UNUSED = 30", False),
    ],
)
def test_only_the_code_that_a_step_reaches_makes_it_stale(load_steps, old, new, is_stale):
    def of(steps):
        return fingerprint.code_fingerprint(steps.__name__)

    assert (of(load_steps()) != of(load_steps(old, new))) == is_stale


@pytest.mark.parametrize(("library", "is_stale"), [("tqdm", True), ("numpy", True), ("streamlit", False)])
def test_only_the_libraries_that_a_step_reaches_make_it_stale(load_steps, monkeypatch, library, is_stale):
    before, version = fingerprint.code_fingerprint(load_steps().__name__), metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: "99" if name == library else version(name))
    assert (fingerprint.code_fingerprint(load_steps().__name__) != before) == is_stale


@pytest.mark.parametrize(
    ("module", "changed", "is_stale"),
    [
        ("multilevel.hearing", "audio/handsets.py", True),
        ("multilevel.hearing", "systems/levels/recognisers.py", True),
        ("multilevel.hearing", "systems/levels/subsystem.py", False),
        ("multilevel.hearing", "fusion/adapted.py", False),
        ("multilevel.hearing", "multilevel/summary.py", False),
        ("sorted.scoring", "analyses/sorted_run.py", True),
    ],
)
def test_which_changes_need_new_recognition(monkeypatch, module, changed, is_stale):
    def edited(each):
        return source(each) + "\nEDITED = 1" * Path(each.__file__).match(changed)

    of, source = fingerprint.code_fingerprint.__wrapped__, inspect.getsource
    before = of(f"fusion_core.experiments.{module}")
    monkeypatch.setattr(inspect, "getsource", edited)
    assert (of(f"fusion_core.experiments.{module}") != before) == is_stale


def test_a_new_result_lies_in_memory_as_a_resumed_one_does(tmp_path):
    with Runner(tmp_path / "out") as runner:
        new, resumed = (runner.map(every_other_column, [4], description="")[0] for _ in range(2))
    assert new.strides == resumed.strides


def test_every_step_has_one_thread_even_the_first_to_load_a_library(tmp_path, load_steps):
    load_steps()
    run = start(tmp_path, "print([runner.map(steps.threads, n, description='') for n in ([1], [2, 3])])")
    assert run.communicate()[0].strip() == b"[[1], [1, 1]]"


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_workers_end_with_their_parent(tmp_path, load_steps, name):
    load_steps()
    run = start(
        tmp_path,
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "runner.map(steps.linger, [1, 2], '.', description='')",
    )
    wait_until(lambda: len(list(tmp_path.glob("*.pid"))) == 2)
    children = run.children(recursive=True)
    run.send_signal(getattr(signal, name))
    run.wait()

    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(has_ended, children)))
    run.stdout.close()
