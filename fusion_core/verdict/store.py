"""The shipped files: trained arrays in `voices.npz`, and what was fitted or measured with them in JSON."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.errors import InputError
from fusion_core.models.gmm import Gmm
from fusion_core.shipped import DATA_FOLDER
from fusion_core.systems.gmm_ubm import PortableGmmUbm
from fusion_core.systems.supervector_system import SupervectorSystem
from fusion_core.systems.supervectors import SupervectorSpace
from fusion_core.verdict.bands import BANDS
from fusion_core.verdict.calibration import Calibration
from fusion_core.verdict.likeness import Evidence
from fusion_core.verdict.two_voices import VoiceGate, VoiceGates

FORMAT_VERSION = 1
MODELS_FOLDER = DATA_FOLDER / "models"
PRIOR_SCORES = tuple(step / 20 for step in range(-40, 41))
_SPACE_ARRAYS = ("means", "whitening", "origin", "nuisance")
_HALF_PRECISION = ("whitening", "nuisance")


@dataclass(frozen=True, eq=False)
class VerdictModels:
    """Our system and its usual settling seconds in each band, and P1's system."""

    systems: Mapping[str, SupervectorSystem]
    settling: Mapping[str, Floats]
    gmm_ubm: PortableGmmUbm


@dataclass(frozen=True, eq=False)
class Reference:
    """`calibrations` is by `calibration_name`.

    `typical[band][method]` is (2, 3, priors): three percentiles of P1's fused score for clients and then
    for impostors, at each of `PRIOR_SCORES`.
    """

    calibrations: Mapping[str, Calibration]
    typical: Mapping[str, Mapping[str, Floats]]


def calibration_name(band: str, evidence: Evidence) -> str:
    return band if evidence.crowd is None else f"{band}, with other people"


def save_models(models: VerdictModels, folder: Path) -> None:
    paper = models.gmm_ubm
    arrays: dict[str, Any] = paper.ubm.to_arrays("paper.ubm.")
    arrays |= {"paper.weights": paper.weights, "paper.means": paper.means.astype(np.float16)}
    for band, system in models.systems.items():
        arrays[f"{band}.usual_settling_seconds"] = models.settling[band]
        arrays |= {f"{band}.usual_fit": system.usual_fit, f"{band}.fit_std": system.fit_std}
        for view, space in enumerate(system.spaces):
            arrays |= space.ubm.to_arrays(f"{band}.{view}.ubm.")
            for name in _SPACE_ARRAYS:
                precision = np.float16 if name in _HALF_PRECISION else np.float32
                arrays[f"{band}.{view}.{name}"] = getattr(space, name).astype(precision)
    np.savez(folder / "voices.npz", format_version=FORMAT_VERSION, **arrays)


def load_models(folder: Path) -> VerdictModels:
    with np.load(folder / "voices.npz") as file:
        _check_version(file["format_version"], "voices.npz")
        arrays = {name: file[name].astype(np.float32) for name in file}

    def space(prefix: str) -> SupervectorSpace:
        return SupervectorSpace(
            Gmm.from_arrays(arrays, f"{prefix}.ubm."), *(arrays[f"{prefix}.{name}"] for name in _SPACE_ARRAYS)
        )

    systems = {
        name: SupervectorSystem(
            band,
            (space(f"{name}.0"), space(f"{name}.1")),
            arrays[f"{name}.usual_fit"],
            arrays[f"{name}.fit_std"],
        )
        for name, band in BANDS.items()
    }
    ubm = Gmm.from_arrays(arrays, "paper.ubm.")
    return VerdictModels(
        systems,
        {band: arrays[f"{band}.usual_settling_seconds"] for band in BANDS},
        PortableGmmUbm(ubm, arrays["paper.weights"].astype(float), arrays["paper.means"]),
    )


def save_json(content: Mapping[str, Any], path: Path) -> None:
    """Arrays are kept to three decimals."""
    versioned = {"format_version": FORMAT_VERSION, **content}
    text = json.dumps(versioned, default=lambda array: array.astype(float).round(3).tolist())
    path.write_text(text + "\n", encoding="utf-8")


def load_json(path: Path) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(path.read_bytes())
    _check_version(content.pop("format_version"), path.name)
    return content


def load_reference(folder: Path) -> Reference:
    content = load_json(folder / "calibration.json")
    return Reference(
        {name: Calibration(**fields) for name, fields in content["calibrations"].items()},
        {
            band: {method: np.array(table) for method, table in methods.items()}
            for band, methods in content["typical"].items()
        },
    )


def load_gates(folder: Path) -> VoiceGates:
    return VoiceGates(
        **{name: VoiceGate(**fields) for name, fields in load_json(folder / "gate.json").items()}
    )


@cache
def shipped() -> tuple[VerdictModels, Reference, VoiceGates]:
    return load_models(MODELS_FOLDER), load_reference(MODELS_FOLDER), load_gates(MODELS_FOLDER)


def _check_version(version: object, name: str) -> None:
    if version != FORMAT_VERSION:
        raise InputError(f"The models' file {name} is not in format {FORMAT_VERSION}. Make it again.")
