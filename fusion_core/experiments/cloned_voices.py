"""The cloned-voices study: train on the development scores of SASV 2022, and keep only aggregates."""

from typing import Any

import numpy as np

from fusion_core.arrays import Booleans, Floats
from fusion_core.evaluation.analyses.spoofs import fuse_spoofs, measure_spoofs, three_classes, trained_fusions
from fusion_core.evaluation.protocol import Block
from fusion_core.evaluation.tables import Tables
from fusion_core.metrics.spoofing import ThreeClasses
from fusion_core.scores.trials import Trials
from fusion_core.settings import PAPER_SETTINGS
from fusion_core.teaching.cloned_voices import (
    DETECTOR,
    FORMAT_VERSION,
    OUR_FUSION,
    SECOND_VOICE_CHECK,
    SIMPLE_FUSION,
    VOICE_CHECK,
)

SYSTEM_SETS = {"two": (VOICE_CHECK, DETECTOR), "three": (VOICE_CHECK, SECOND_VOICE_CHECK, DETECTOR)}
MISS_RATES = np.arange(1, 51) / 1000
# Along each side of the plane: the cells of a density, and the points among which a border is sought.
_CELLS, _POINTS = 36, 360
_BORDER_STRIDE = 6


def summarise_clones(trials: Trials, development: Trials) -> dict[str, Any]:
    """What `teaching.cloned_voices` reads."""
    tables = {
        name: Tables.of(trials.select(systems), development, with_spoofs=True)
        for name, systems in SYSTEM_SETS.items()
    }
    fused = {name: fuse_spoofs(each, PAPER_SETTINGS) for name, each in tables.items()}
    two = tables["two"].trials
    scores = dict(zip(two.systems, two.pooled().scores.T, strict=True))
    scores |= {way: fused["two"].scores[way] for way in (SIMPLE_FUSION, OUR_FUSION)}
    classes = {way: three_classes(two, each) for way, each in scores.items()}
    return {
        "format_version": FORMAT_VERSION,
        "comparisons": {
            name: measure_spoofs(each.trials, fused[name], PAPER_SETTINGS).to_dict()
            for name, each in tables.items()
        },
        "miss_rates": MISS_RATES.tolist(),
        "let_in": {
            way: np.transpose(each.errors(_thresholds(each))[1:]).round(5).tolist()
            for way, each in classes.items()
        },
        "plane": _plane(
            tables["two"], {way: _thresholds(classes[way]) for way in (SIMPLE_FUSION, OUR_FUSION)}
        ),
    }


def _thresholds(scores: ThreeClasses) -> Floats:
    """The strictest that lock out no more than each of `MISS_RATES`."""
    return scores.client[(MISS_RATES * len(scores.client)).round(6).astype(int)]


def _plane(tables: Tables, thresholds: dict[str, Floats]) -> dict[str, Any]:
    trials, development = tables.trials, tables.development
    assert trials.spoofs is not None and development is not None
    limits = np.quantile(trials.pooled().scores, [0.0001, 0.9999], axis=0).T
    edges = [np.linspace(low, high, _CELLS + 1) for low, high in limits]
    classes = {
        "client": trials.scores[trials.is_client],
        "impostor": trials.scores[~trials.is_client],
        "spoof": trials.spoofs.scores,
    }
    x, y = np.meshgrid(*(np.linspace(low, high, _POINTS) for low, high in limits))
    grid = Trials(trials.systems, np.column_stack([x.ravel(), y.ravel()]), np.zeros(x.size, dtype=bool))
    rules = trained_fusions(development, PAPER_SETTINGS)[1]
    fused = {way: rules[way](Block(grid, np.arange(x.size), None)) for way in thresholds}
    voice, detector = (((each[1:] + each[:-1]) / 2).round(3).tolist() for each in edges)
    return {
        "voice_scores": voice,
        "detector_scores": detector,
        "densities": {
            name: (np.histogramdd(each, edges)[0].T / len(each)).round(4).tolist()
            for name, each in classes.items()
        },
        "borders": {
            way: [_border(x, y, fused[way].reshape(x.shape) >= threshold) for threshold in each]
            for way, each in thresholds.items()
        },
    }


def _border(x: Floats, y: Floats, is_accepted: Booleans) -> list[list[float]]:
    """The left and lower edge of what is accepted, from its top left to its bottom right."""
    is_edge = is_accepted & ((is_accepted.cumsum(axis=0) == 1) | (is_accepted.cumsum(axis=1) == 1))
    order = np.lexsort((-y[is_edge], x[is_edge]))
    order = np.append(order[:-1:_BORDER_STRIDE], order[-1:])
    return [each[is_edge][order].round(3).tolist() for each in (x, y)]
