"""What every corpus run needs: processes, progress, a cache to resume from, and a list of what it skipped."""

import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from types import TracebackType
from typing import Any, Self, TypeVar

import joblib
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from fusion_core.errors import InputError

Result = TypeVar("Result")

# Each process holds its own copy of the libraries and models, so more would buy time with memory.
_MAX_PROCESSES = 4
_CACHE_FOLDER = ".fusion-lab-cache"


class Runner:
    """Runs the steps of one experiment, as `with Runner(out) as runner:`.

    Finished work is kept under `out` until the block ends without an error, so an interrupted run resumes
    and a finished one leaves no features of anyone's voice behind, unless told to `keep` its `cache`. The
    environment variable `LOKY_MAX_CPU_COUNT` caps the processes.
    """

    def __init__(self, out: Path, *, keep: bool = False) -> None:
        self.skipped: list[str] = []
        self._keep = keep
        self.cache = out / _CACHE_FOLDER
        try:
            self._memory = joblib.Memory(self.cache, verbose=0)
        except OSError as error:
            raise InputError(f"Cannot write to {out}: {error.strerror}. Choose another folder.") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if error is None and not self._keep:
            shutil.rmtree(self.cache)

    def map(
        self, function: Callable[..., Result], items: Sequence[Any], *shared: Any, description: str
    ) -> list[Result]:
        """`function(item, *shared)` for each item, in order. `function` must be defined at module level."""
        cached = self._memory.cache(_call, ignore=["function", "shared"])
        # Shared arguments can be large models, so they are hashed once and not for each item.
        step = (function.__module__, function.__qualname__, joblib.hash(shared))
        processes = max(1, min(joblib.cpu_count(), _MAX_PROCESSES, len(items)))
        results = joblib.Parallel(processes, return_as="generator", max_nbytes=None)(
            joblib.delayed(cached)(step, function, item, shared) for item in items
        )
        with threadpool_limits(1):
            return list(tqdm(results, desc=description, total=len(items)))

    def skip(self, *problems: str) -> None:
        """Name on standard error, and keep for the summary, what the run goes on without."""
        for problem in problems:
            if problem not in self.skipped:
                self.skipped.append(problem)
                tqdm.write(f"Skipped: {problem}", file=sys.stderr)


def _call(
    step: tuple[str, ...], function: Callable[..., Result], item: Any, shared: tuple[Any, ...]
) -> Result:
    """`step` stands for `function` and `shared` in the cache's key."""
    return function(item, *shared)
