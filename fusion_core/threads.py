"""One thread for linear algebra.

Our matrices are small. On a busy machine, threads wait on each other at several times the cost.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def use_one_thread() -> None:
    """For the rest of this process, unless the environment already sets a number of threads."""
    if "OMP_NUM_THREADS" in os.environ:
        return
    os.environ["OMP_NUM_THREADS"] = "1"
    # Libraries read the variable as they load, so those that are loaded have to be told.
    if "numpy" in sys.modules:
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)


@contextmanager
def one_thread() -> Iterator[None]:
    """The same for one call of the library, as `@one_thread()`: the caller's program keeps its threads."""
    from threadpoolctl import threadpool_limits

    if "OMP_NUM_THREADS" in os.environ:
        yield
    else:
        with threadpool_limits(1):
            yield
