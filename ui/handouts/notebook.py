"""The students' notebook, made from notebook.md, with the reference values that its checks use.

A fenced block is a code cell. A solution runs from its comment to the end of its function.
"""

import json
import math
import re
from pathlib import Path
from typing import Any

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.evaluation.protocol import evenly
from fusion_core.fusion.adapted import (
    VARIANCE_FLOOR,
    Gaussian,
    ScoreModel,
    adapt_gaussian,
    adaptation_coefficient,
    fit_gaussian,
    fused_score,
)
from fusion_core.fusion.utterances import UtteranceMethod, fuse_utterances
from fusion_core.metrics.rates import eer, error_rates
from fusion_core.settings import PAPER_SETTINGS
from fusion_core.teaching.score_cards import CARDS
from fusion_core.teaching.user_plane import UserPlane
from ui.scores.source import default_scores
from ui.views.lesson.steps.bells import planes

_SOLUTION = re.compile(r"\n+    # Solution(\n(?:    .*\n|\n(?=    ))+)")
_IMPOSTOR_CALLS = 12
Case = dict[str, Any]


def notebook(*, solved: bool) -> str:
    """The text of an .ipynb file."""
    text = Path(__file__).with_name("notebook.md").read_text("utf-8")
    text = _SOLUTION.sub(r"\1" if solved else "\n    raise NotImplementedError\n", text)
    given = json.dumps(_given(), default=lambda array: array.tolist(), separators=(",", ":"))
    text = text.replace("GIVEN_AS_JSON", given).replace("DATA_NAME", default_scores().name)
    cells = []
    for place, source in enumerate(re.split(r"^```(?:python)?\n", text, flags=re.MULTILINE)):
        hidden = {"jupyter": {"source_hidden": True}} if given in source else {}
        cell = {"id": f"cell-{place}", "cell_type": "markdown", "metadata": hidden, "source": source.strip()}
        if place % 2:
            cell |= {"cell_type": "code", "execution_count": None, "outputs": []}
        if source.strip():
            cells.append(cell)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    document = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells}
    return json.dumps(document, indent=1)


def _given() -> dict[str, Any]:
    drawn = [
        (planes().plane(user, draw=draw), draw)
        for user in planes().users
        for draw in range(PAPER_SETTINGS.draws)
    ]
    everyone, users = [plane for plane, _ in drawn], [_calls(*each) for each in drawn]
    crowd = everyone[0].crowd
    pooled = [_case(f"r = {r}", [r], _pooled_eer(everyone, users, r)) for r in (math.inf, 1, 0)]
    return {
        "cases": _rate_cases() | _sorting_cases() | _adapting_cases() | {"pooled_eer": pooled},
        "floor": VARIANCE_FLOOR,
        "users": users,
        "crowd": {"client": _rows(crowd.client), "impostor": _rows(crowd.impostor)},
    }


def _case(about: str, arguments: list[Any], expected: object) -> Case:
    return {"about": about, "arguments": arguments, "expected": expected}


def _rate_cases() -> dict[str, list[Case]]:
    client, impostor = [1, 2, 2, 3, 5], [0, 1, 1, 2]
    rates = {
        about: (threshold, error_rates(client=client, impostor=impostor, thresholds=threshold))
        for about, threshold in (("a threshold between scores", 2.5), ("scores equal to the threshold", 2))
    }
    return {
        "error_rates": [
            _case(about, [client, impostor, threshold], [each.miss, each.false_accept])
            for about, (threshold, each) in rates.items()
        ],
        "eer": [
            _case(about, [first, second], eer(client=first, impostor=second))
            for about, first, second in (
                ("tied scores", client, impostor),
                ("swapped classes", impostor, client),
            )
        ],
    }


def _sorting_cases() -> dict[str, list[Case]]:
    inputs: dict[str, tuple[Floats, float, float]] = {
        "one pair": (CARDS[:, :1], 0, 1),
        "the lesson's cards": (CARDS, 0, 1),
        "another prior score and variance": (CARDS, 0.7, 2.5),
        "four utterances": (CARDS.reshape(4, -1), -0.5, 3),
        "scores so large that exp overflows": (40 * CARDS, 0, 1),
    }

    def cases(method: UtteranceMethod, part: str) -> list[Case]:
        return [
            _case(
                about,
                [streams, prior, variance],
                getattr(
                    fuse_utterances(streams, method=method, prior_score=prior, prior_variance=variance), part
                ),
            )
            for about, (streams, prior, variance) in inputs.items()
        ]

    return {
        "weights": cases("zero-sum", "weights"),
        "zero_sum_fusion": cases("zero-sum", "score"),
        "sorted_fusion": cases("sorted", "score"),
    }


def _adapting_cases() -> dict[str, list[Case]]:
    samples, alike = np.array([[6.0, 1], [7, 0], [7, 3], [9, 2]]), np.full((3, 2), 5.0)
    client = Gaussian(np.array([4.0, 2]), np.array([9.0, 1]), 0)
    impostor = Gaussian(np.array([0.0, -1]), np.array([4.0, 2]), 0)
    model = ScoreModel(client, impostor)

    def adapted(about: str, own: Floats, r: float) -> Case:
        bell = adapt_gaussian(fit_gaussian(own), client, adaptation_coefficient(len(own), r))
        return _case(about, [own, _rows(client), r], _rows(bell))

    return {
        "fit": [_case(f"{len(own)} samples", [own], _rows(fit_gaussian(own))) for own in (samples, alike)],
        "fuse": [
            _case(about, [calls, _rows(rule.client), _rows(rule.impostor)], fused_score(calls, rule))
            for about, calls, rule in (
                ("one system", samples[:, :1], model[:1]),
                ("two systems", samples, model),
            )
        ],
        "adapt": [
            *(adapted(f"r = {r}", samples, r) for r in (1, 4, 0, math.inf)),
            adapted("three samples", alike, 1),
            adapted("samples that agree, which need the floor", alike, 0),
        ],
    }


def _calls(plane: UserPlane, draw: int) -> dict[str, Floats]:
    """To keep the file small, each draw is tested on a few of the impostors' calls, and each on others."""
    scores, is_client, is_sample = plane.scores, plane.is_client, plane.is_sample
    impostors = np.flatnonzero(~is_sample & ~is_client)[draw:]
    return {
        "client_samples": scores[is_sample & is_client],
        "impostor_samples": scores[is_sample & ~is_client],
        "client_calls": scores[~is_sample & is_client],
        "impostor_calls": scores[evenly(impostors, _IMPOSTOR_CALLS)],
    }


def _pooled_eer(everyone: list[UserPlane], users: list[dict[str, Floats]], relevance: float) -> float:
    rules = [plane.model(relevance) for plane in everyone]
    client, impostor = (
        np.concatenate([fused_score(user[calls], rule) for user, rule in zip(users, rules, strict=True)])
        for calls in ("client_calls", "impostor_calls")
    )
    return eer(client=client, impostor=impostor)


def _rows(gaussian: Gaussian) -> list[Floats]:
    return [gaussian.mean, gaussian.variance]
