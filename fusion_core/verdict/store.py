"""The shipped files: trained arrays in `voices.npz`, and what was fitted or measured with them in JSON."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.errors import InputError
from fusion_core.models.gmm import Gmm
from fusion_core.models.plda import Plda
from fusion_core.shipped import DATA_FOLDER
from fusion_core.systems.gmm_ubm import PortableGmmUbm
from fusion_core.systems.ivectors import IvectorExtractor, IvectorSystem
from fusion_core.systems.prosody import PitchSystem
from fusion_core.systems.supervector_system import SupervectorSystem
from fusion_core.systems.supervectors import SupervectorSpace
from fusion_core.verdict.bands import BANDS
from fusion_core.verdict.systems import BandSystems, VerdictSystems
from fusion_core.verdict.two_voices import VoiceGate, VoiceGates

FORMAT_VERSION = 2
MODELS_FOLDER = DATA_FOLDER / "models"
PRIOR_SCORES = tuple(step / 20 for step in range(-40, 41))
_SPACE_ARRAYS = ("means", "whitening", "origin", "nuisance")
# Arrays of more numbers than this are kept in half precision.
_LARGE = 10_000


def save_systems(systems: VerdictSystems, folder: Path) -> None:
    paper = systems.gmm_ubm
    arrays = paper.ubm.to_arrays("paper.ubm.") | {"paper.weights": paper.weights, "paper.means": paper.means}
    arrays |= {"pitch.scales": systems.pitch.scales} | _prefixed("pitch", vars(systems.pitch.plda))
    for band, own in systems.bands.items():
        system = own.supervectors
        usual = {"settling": systems.settling[band], "usual_fit": system.usual_fit, "fit_std": system.fit_std}
        arrays |= _prefixed(band, usual)
        for view, (space, ivectors) in enumerate(zip(system.spaces, own.ivectors, strict=True)):
            parts = space.ubm.to_arrays("ubm.") | {name: getattr(space, name) for name in _SPACE_ARRAYS}
            parts |= {"loadings": ivectors.extractor.loadings, "ivector_origin": ivectors.origin}
            arrays |= _prefixed(f"{band}.{view}", parts | vars(ivectors.plda))
    kept: dict[str, Any] = {
        name: array.astype(np.float16 if array.size > _LARGE else np.float32)
        for name, array in arrays.items()
    }
    np.savez(folder / "voices.npz", format_version=FORMAT_VERSION, **kept)


def load_systems(folder: Path) -> VerdictSystems:
    with np.load(folder / "voices.npz") as file:
        _check_version(file["format_version"], "voices.npz")
        arrays = {name: file[name].astype(np.float32) for name in file}

    def named(prefix: str, *names: str) -> list[Floats]:
        return [arrays[f"{prefix}.{name}"] for name in names]

    def plda(prefix: str) -> Plda:
        return Plda(*named(prefix, *Plda.__dataclass_fields__))

    def band_systems(name: str) -> BandSystems:
        band, spaces, ivectors = BANDS[name], [], []
        for view in (f"{name}.0", f"{name}.1"):
            ubm = Gmm.from_arrays(arrays, f"{view}.ubm.")
            means, whitening, origin, nuisance = named(view, *_SPACE_ARRAYS)
            spaces.append(
                SupervectorSpace(ubm, means, whitening, origin, nuisance, band.space.relevance_factor)
            )
            loadings, origin = named(view, "loadings", "ivector_origin")
            ivectors.append(IvectorSystem(IvectorExtractor(loadings), origin, plda(view)))
        supervectors = SupervectorSystem(band, tuple(spaces), *named(name, "usual_fit", "fit_std"))
        return BandSystems(supervectors, tuple(ivectors))

    weights, means = named("paper", "weights", "means")
    return VerdictSystems(
        {band: band_systems(band) for band in BANDS},
        {band: arrays[f"{band}.settling"] for band in BANDS},
        PortableGmmUbm(Gmm.from_arrays(arrays, "paper.ubm."), weights.astype(float), means),
        PitchSystem(arrays["pitch.scales"], plda("pitch")),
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


def load_typical(folder: Path) -> dict[str, dict[str, Floats]]:
    """By band and method, (2, 3, priors): percentiles of P1's score for clients and for impostors."""
    return {
        band: {method: np.array(table) for method, table in methods.items()}
        for band, methods in load_json(folder / "typical.json").items()
    }


def load_gates(folder: Path) -> VoiceGates:
    return VoiceGates(
        **{name: VoiceGate(**fields) for name, fields in load_json(folder / "gate.json").items()}
    )


def _prefixed(prefix: str, arrays: Mapping[str, Floats]) -> dict[str, Floats]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def _check_version(version: object, name: str) -> None:
    if version != FORMAT_VERSION:
        raise InputError(f"The models' file {name} is not in format {FORMAT_VERSION}. Make it again.")
