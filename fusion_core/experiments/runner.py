"""What every corpus run needs: processes, progress, a cache to resume from, and a list of what it skipped."""

import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from types import TracebackType
from typing import Any, Self, TypeVar

import joblib
import platformdirs
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from fusion_core.errors import InputError
from fusion_core.experiments.fingerprint import code_fingerprint

Output = TypeVar("Output")

# Names a folder to use as the cache, and to keep when the run has finished.
KEPT_CACHE_VARIABLE = "FUSION_LAB_KEEP_CACHE"
# Each process holds its own copy of the libraries and models, so more would buy time with memory.
_MAX_PROCESSES = 4


class Runner:
    """Runs the steps of one experiment whose results go to `out`, as `with Runner(out) as runner:`.

    Finished work holds features of people's voices. It waits in a private folder of the user's cache, from
    which an interrupted run resumes, and is deleted when the block ends or refuses its input. The environment
    variable `LOKY_MAX_CPU_COUNT` caps the processes.

    All arithmetic in the block takes one thread a process. Sums are then taken in one order, so a result
    depends neither on the number of cores nor on where a run was interrupted.
    """

    def __init__(self, out: Path) -> None:
        self.skipped: list[str] = []
        self._kept = os.environ.get(KEPT_CACHE_VARIABLE)
        own = platformdirs.user_cache_path("fusion-lab", appauthor=False) / joblib.hash(str(out.resolve()))
        self.cache = Path(self._kept or own)
        for folder, mode in ((out, 0o777), (self.cache, 0o700)):
            _make_writable_folder(folder, mode)
        self._cached = joblib.Memory(self.cache, verbose=0).cache(_call, ignore=["function", "shared"])
        self._settings = ExitStack()

    def __enter__(self) -> Self:
        # The limit reaches only libraries that are loaded, and scikit-learn brings threads of its own.
        import_module("sklearn.mixture")
        self._settings.enter_context(threadpool_limits(1))
        self._settings.enter_context(warnings.catch_warnings())
        # joblib takes a worker's large models for a leak and restarts it, which loses nothing.
        warnings.filterwarnings("ignore", message="A worker stopped while some jobs")
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._settings.close()
        if self._kept:
            return
        if error is None or isinstance(error, InputError):
            shutil.rmtree(self.cache)
        else:
            print(
                f"\nThe same command resumes this run. Until it ends, features of the voices stay in "
                f"{self.cache}. Delete that folder if you give the run up.",
                file=sys.stderr,
            )

    def map(
        self, function: Callable[..., Output], items: Sequence[Any], *shared: Any, description: str
    ) -> list[Output]:
        """`function(item, *shared)` for each item, in order. `function` must be defined at module level."""
        # Shared arguments can be large models, so they are hashed once and not for each item.
        step = (function.__qualname__, code_fingerprint(function.__module__), joblib.hash(shared))
        processes = max(1, min(joblib.cpu_count(), _MAX_PROCESSES, len(items)))
        with joblib.parallel_config("loky", inner_max_num_threads=1):
            stored = joblib.Parallel(
                processes,
                return_as="generator",
                max_nbytes=None,
                # Cached items are so quick that a resumed run would hand out the rest in hundreds.
                batch_size=1,
                initializer=_follow_parent,
                initargs=_lifeline()[:1],
            )(joblib.delayed(self._cached.call_and_shelve)(step, function, item, shared) for item in items)
        # New results are read back like old ones: storing an array can change its order in memory, and
        # with that the rounding of its products.
        return [result.get() for result in tqdm(stored, desc=description, total=len(items))]

    def skip(self, *problems: str) -> None:
        """Name on standard error, and keep for the summary, what the run goes on without."""
        for problem in problems:
            if problem not in self.skipped:
                self.skipped.append(problem)
                tqdm.write(f"Skipped: {problem}", file=sys.stderr)


def _make_writable_folder(folder: Path, mode: int) -> None:
    try:
        folder.mkdir(mode, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}. Choose another folder.") from error


def _call(
    step: tuple[str, ...], function: Callable[..., Output], item: Any, shared: tuple[Any, ...]
) -> Output:
    """`step` stands for `function` and `shared` in the cache's key."""
    return function(item, *shared)


@cache
def _lifeline() -> tuple[Any, Any]:
    """A pipe whose writing end only this process holds. The system closes it however the process ends."""
    return multiprocessing.Pipe(duplex=False)


def _follow_parent(lifeline: Any) -> None:
    """Leave Ctrl-C to the parent, which stops its workers, and end at once if the parent is killed."""

    def wait() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
