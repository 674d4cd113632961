"""The crowd's bell curves slide toward one user's samples, and take the threshold with them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.fusion.adapted import Gaussian
from fusion_core.reporting.figures.base import (
    CLIENT,
    IMPOSTOR,
    INK,
    LOOKS,
    Look,
    Trace,
    axis,
    figure,
    line,
    points,
    rule,
    words,
)
from fusion_core.teaching.gaussian_example import gaussian_density
from fusion_core.teaching.user_bells import threshold
from fusion_core.teaching.user_plane import UserPlane
from ui.figures.picture import Picture, saved_as
from ui.text import MEASURED

_STDS = np.linspace(-3.6, 3.6, 49)


def bells_picture(plane: UserPlane, relevances: Sequence[float]) -> Picture:
    """The plane's first system. With no `relevances`, only the crowd's curves and the user's samples."""
    crowd, local = plane.crowd[0], plane.model(0)[0]
    top = max(_bell(each)[1].max() for model in (crowd, local) for each in (model.client, model.impostor))
    start = threshold(crowd)
    # Each threshold's name stands on the side that faces away from the other.
    behind, ahead = ("middle left", "middle right")[:: 1 if threshold(local) > start else -1]
    traces = [
        rule([start] * 2, [0, 1.1 * top], colour=LOOKS["global"].colour, dash="dash", width=2),
        _name(start, 1.06 * top, f"Crowd's threshold {start:.1f}", behind),
    ]
    for look, bell, is_own, row in (
        (CLIENT, crowd.client, plane.is_client, -0.06 * top),
        (IMPOSTOR, crowd.impostor, ~plane.is_client, -0.16 * top),
    ):
        samples = plane.scores[plane.is_sample & is_own, 0]
        # Neighbours go to different heights, so that they can be counted.
        stagger = 0.05 * top * (samples.argsort().argsort() % 2 - 0.5) * (look is IMPOSTOR)
        own = replace(look, label=f"{len(samples)} {look.label.lower().removesuffix('s')} samples")
        traces += [
            line(*_bell(bell), Look(f"Crowd's {look.label.lower()}", look.colour, dash="dot"), width=2.5),
            points(samples, row + stagger, own, size=12, showlegend=False)
            | {"hovertemplate": "%{x:.2f}", **saved_as({"Score": samples})},
            _name(samples.min(), row, own.label, "middle left")
            if samples.min() > start
            else _name(samples.max(), row, own.label, "middle right"),
        ]

    def moving(index: int) -> list[Trace]:
        model = plane.model(relevances[index])[0]
        at = round(threshold(model), 3)
        curves = [
            line(*_bell(bell), Look(f"Adapted {look.label.lower()}", look.colour), width=3.5)
            | {"fill": "tozeroy", "fillcolor": _veil(look.colour), "hoverinfo": "name"}
            for look, bell in ((CLIENT, model.client), (IMPOSTOR, model.impostor))
        ]
        return [
            *curves,
            rule([at, at], [0, 1.1 * top], colour=LOOKS["adapted"].colour, width=3.5),
            _name(at, 1.06 * top, f"Adapted {at:.1f}", ahead, weight=700),
            words([at, at], [0.96 * top] * 2, ["reject\N{EN SPACE}", "\N{EN SPACE}accept"])
            | {"textposition": ["middle left", "middle right"]},
        ]

    low, high = (
        float(bell.mean + 2.4 * side * bell.variance**0.5)
        for bell, side in ((crowd.impostor, -1), (crowd.client, 1))
    )
    plot = figure(
        traces,
        x=axis("Score", (low, high), showgrid=False),
        y=axis("Density", (-0.24 * top, 1.12 * top), visible=False),
        margin={"l": 8},
    )
    return Picture(plot, "How likely each score is", MEASURED, moving if relevances else None)


def _name(x: float, y: float, text: str, position: str, *, weight: int = 400) -> Trace:
    font = {"color": INK, "weight": weight}
    return words([x], [y], [f"\N{EM SPACE}{text}\N{EM SPACE}"], position=position, textfont=font)


def _bell(gaussian: Gaussian) -> tuple[Floats, Floats]:
    std = float(gaussian.variance**0.5)
    scores = gaussian.mean + std * _STDS
    return scores.round(2), gaussian_density(scores, mean=gaussian.mean, std=std).round(4)


def _veil(colour: str) -> str:
    return "rgba({},{},{},0.18)".format(*bytes.fromhex(colour[1:]))
