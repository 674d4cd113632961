"""How much memory a result takes."""

from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass

import numpy as np
import pandas as pd


def added_bytes(result: object, *, beside: object) -> int:
    """The size of the arrays in a result, but for those that it shares with `beside`."""
    shared = {id(array) for array in _arrays(beside)}
    return sum({id(array): array.nbytes for array in _arrays(result) if id(array) not in shared}.values())


def _arrays(value: object) -> Iterator[np.ndarray]:
    if isinstance(value, pd.Categorical):
        value = value.codes
    if isinstance(value, np.ndarray):
        yield value.base if isinstance(value.base, np.ndarray) else value
    elif is_dataclass(value):
        yield from _arrays(vars(value))
    elif isinstance(value, Mapping | list | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _arrays(part)
