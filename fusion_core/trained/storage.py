"""A model as readable JSON. Dataclasses are written field by field, and read back by their annotations."""

import hashlib
import json
import math
import os
import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import NoneType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.errors import InputError
from fusion_core.evaluation.methods import METHODS
from fusion_core.scores.writer import whole_file
from fusion_core.shipped import VERSION
from fusion_core.trained.model import Model

FORMAT = "fusion-lab model"
FORMAT_VERSION = 1
MAX_MODEL_BYTES = 500 * 2**20

_ARRAYS = ((Floats, float), (Integers, int), (Booleans, bool))
_LIST_OF_NUMBERS = re.compile(r"\[\n[-+.,\w\s]*\]")


def model_text(model: Model) -> str:
    """The model's JSON. The same model gives the same text."""
    if _rule_type(model.method) is not type(model.rule):
        raise InputError(f"The method {model.method} cannot be saved, since its rule is code and not data.")
    content = {"format": FORMAT, "format_version": FORMAT_VERSION, "made_by": f"Fusion Lab {VERSION}"}
    content |= _plain(model)
    text = json.dumps(content | {"checksum": _checksum(content)}, indent=1, allow_nan=False)
    return _LIST_OF_NUMBERS.sub(lambda found: f"[{' '.join(found[0][1:-1].split())}]", text) + "\n"


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    text = model_text(model)
    with whole_file(Path(path)) as file:
        file.write(text.encode())


def load_model(path: str | os.PathLike[str]) -> Model:
    """Raises `InputError` for a file that is no model, a damaged one, or one from a later release."""
    try:
        with Path(path).open("rb") as file:
            content = json.loads(file.read(MAX_MODEL_BYTES))
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}. Check the path.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is no model, or is damaged: it is not complete JSON. Name the file that `fusion-lab "
            "train` wrote, or copy it again."
        ) from error
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(f"{path} is not a Fusion Lab model. Name the file that `fusion-lab train` wrote.")
    version = content.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"{path} is a model of format version {version}, from a newer Fusion Lab. This one reads version "
            f"{FORMAT_VERSION}. Upgrade it, or train the model again."
        )
    damaged = (
        f"{path} has been damaged or edited since it was saved. Copy it again, or train the model again."
    )
    if content.pop("checksum", None) != _checksum(content):
        raise InputError(damaged)
    try:
        if (rule := _rule_type(content["method"])) is not None:
            model: Model = _built(Model, content, rule=rule)
            return model
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(damaged) from error
    raise InputError(
        f"{path} uses the method {content['method']!r}, which this Fusion Lab lacks. Upgrade it."
    )


def _rule_type(name: str) -> type | None:
    if name not in METHODS:
        return None
    kind = get_type_hints(METHODS[METHODS[name].enrolment_for or name].fit).get("return")
    return kind if isinstance(kind, type) and is_dataclass(kind) else None


def _checksum(content: Mapping[str, Any]) -> str:
    """Of the values alone: an editor may change the spacing and the order of keys, or write 1.0 as 1."""
    values = json.loads(json.dumps(content), parse_int=float)
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        if not value.size:
            return {"empty": value.shape}
        return value.tolist() if np.isfinite(value).all() else _plain(value.tolist())
    if isinstance(value, tuple | list):
        return [_plain(each) for each in value]
    # Strict JSON has no NaN or infinity.
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _built(kind: Any, value: Any, **field_kinds: type) -> Any:
    """The value that `_plain` was given, if it was of this kind."""
    for array, dtype in _ARRAYS:
        if kind == array:
            return np.empty(value["empty"], dtype) if isinstance(value, dict) else np.array(value, dtype)
    if isinstance(kind, type) and is_dataclass(kind):
        kinds = get_type_hints(kind) | field_kinds
        return kind(**{field.name: _built(kinds[field.name], value[field.name]) for field in fields(kind)})
    origin, parts = get_origin(kind), get_args(kind)
    if origin is tuple:
        kinds_in_turn = parts[:1] * len(value) if parts[-1] is Ellipsis else parts
        return tuple(_built(part, each) for part, each in zip(kinds_in_turn, value, strict=True))
    if origin in (Mapping, dict):
        return {key: _built(parts[1], each) for key, each in value.items()}
    if parts:
        return None if value is None and NoneType in parts else _built(parts[0], value)
    return kind(value)
