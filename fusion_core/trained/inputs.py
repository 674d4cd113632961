"""Arrays, data frames and labels, as `Fusion` takes them, made into a table of trials."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d

from fusion_core.errors import InputError
from fusion_core.scores.reading.text.values import CLIENT, IMPOSTOR, SPOOF, label
from fusion_core.scores.trials import Trials
from fusion_core.trained.model import Model, fully_scored


def has_names(model: Model) -> bool:
    """Whether a model's systems were named, and not just numbered as an array's columns."""
    return model.systems != _numbered(len(model.systems))


def as_trials(given: Any, users: Any, quality: Any, model: Model | None = None) -> Trials:
    """The scores of every system or, given a model, of those that it uses. Only `Trials` bring labels."""
    if isinstance(given, Trials):
        trials = given
    else:
        names = [str(name) for name in getattr(given, "columns", ()) if isinstance(name, str)]
        if names and model and has_names(model):
            # Other columns, such as ids, need not hold numbers.
            _check_present(model, names)
            if quality is None:
                quality = {name: given[name] for name in model.quality if name in names}
            given, names = given[list(model.used)], list(model.used)
        with _as_input_error():
            scores = check_array(given, dtype=np.float64, ensure_all_finite=False, input_name="X")
        systems = tuple(names) if len(names) == scores.shape[1] else _numbered(scores.shape[1])
        trials = Trials(systems, scores, np.zeros(len(scores), bool))
    if users is not None:
        trials = replace(trials, ids={**trials.ids, "user": _user_names(users, len(trials))})
    if quality is not None:
        with _as_input_error():
            measures = {str(name): np.asarray(column, dtype=float) for name, column in quality.items()}
        for name, column in measures.items():
            _check_length(column, len(trials), f"values of {name}")
        trials = replace(trials, quality=measures)
    return _for_model(trials, model) if model else trials


def classes_of(labels: Any) -> NDArray[Any]:
    """The label for no client, then the label for a client. Of two that are no known words, the higher."""
    with _as_input_error():
        if labels is None:
            raise ValueError("Fusion requires y to be passed, but the target y is None. Give the labels.")
        labels = column_or_1d(labels, warn=True)
        check_classification_targets(labels)
    values = np.unique(labels)
    meanings = [label(str(value)) for value in values]
    if labels.dtype.kind in "OU" and CLIENT in meanings and set(meanings) <= {CLIENT, IMPOSTOR, SPOOF}:
        if others := [meanings.index(other) for other in (IMPOSTOR, SPOOF) if other in meanings]:
            return values[[others[0], meanings.index(CLIENT)]]
    elif len(values) > 2:
        raise InputError(
            f"Only binary classification is supported. The labels have {len(values)} values: use true and "
            "false, or the words client, impostor and spoof."
        )
    elif len(values) == 2:
        if labels.dtype.kind in "OU" and (CLIENT in meanings or meanings[1] in (IMPOSTOR, SPOOF)):
            return values[::-1] if meanings[1] != CLIENT else values
        return values
    raise InputError("The labels hold only one class. Training needs both client and impostor trials.")


def labelled(trials: Trials, labels: Any, classes: NDArray[Any]) -> Trials:
    """The trials with these labels, each one of the two `classes` or a word that names a class."""
    with _as_input_error():
        codes, values = pd.factorize(
            column_or_1d([labels] if np.isscalar(labels) else labels), use_na_sentinel=False
        )
    _check_length(codes, len(trials), "labels")
    own = dict(zip(classes.tolist(), (IMPOSTOR, CLIENT), strict=True))
    meanings = [SPOOF if (word := label(str(value))) == SPOOF else own.get(value, word) for value in values]
    for value, meaning in zip(values, meanings, strict=True):
        if meaning not in (CLIENT, IMPOSTOR, SPOOF):
            raise InputError(f"The label {value} names no class. Use {classes[1]} or {classes[0]}.")
    classes = np.array(meanings)[codes]
    trials = replace(trials, is_client=classes == CLIENT)
    return trials.with_spoofs_aside(classes == SPOOF) if SPOOF in meanings else trials


def complete(trials: Trials) -> Trials:
    """The trials and spoofs that have every score. With no impostors, the spoofs take their place."""
    if not len(rows := fully_scored(trials)):
        raise InputError("No trial has a score of every system. Leave out the system that lacks most.")
    spoofs = trials.spoofs and trials.spoofs.take(fully_scored(trials.spoofs))
    trials = replace(trials if len(rows) == len(trials) else trials.take(rows), spoofs=spoofs or None)
    return trials.pooled() if trials.is_client.all() else trials


def _for_model(trials: Trials, model: Model) -> Trials:
    count = len(trials.systems)
    if not has_names(model) or trials.systems == _numbered(count):
        if count != len(model.systems):
            raise InputError(
                f"X has {count} features, but Fusion is expecting {len(model.systems)} features as input: "
                f"a column for each of {', '.join(model.systems)}."
            )
        trials = trials.renamed(model.systems)
    _check_present(model, trials.systems)
    return trials if trials.systems == model.used else trials.select(model.used)


def _check_present(model: Model, names: list[str] | tuple[str, ...]) -> None:
    for name in model.used:
        if name not in names:
            raise InputError(
                f"The model needs the system {name}, and the columns are {', '.join(names)}. Add its scores "
                "under that name, or train a model without it."
            )
        if names.count(name) > 1:
            raise InputError(f"The system {name!r} is named twice. Name each system once.")


def _numbered(count: int) -> tuple[str, ...]:
    return tuple(f"system {number + 1}" for number in range(count))


def _user_names(users: Any, count: int) -> pd.Categorical:
    """Names as text, as files have them, so that 7, 7.0 and "7" are one user."""
    users = np.full(count, users) if np.ndim(users) == 0 else users
    _check_length(users, count, "users")
    codes, values = pd.factorize(pd.Series(users))
    names = pd.Categorical(
        [f"{v:.0f}" if isinstance(v, float) and v.is_integer() else str(v) for v in values]
    )
    return pd.Categorical.from_codes(np.append(names.codes, np.int8(-1))[codes], dtype=names.dtype)


def _check_length(values: Any, count: int, what: str) -> None:
    if np.shape(values) != (count,):
        raise InputError(
            f"There are {np.size(values):,} {what} for {count:,} trials. Give one for each trial."
        )


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from error
