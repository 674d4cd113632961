"""The crowd's bell curves slide toward one user's samples, and take the threshold with them."""

import math
from collections.abc import Sequence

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
    traces = []
    for look, bell, is_own, row in (
        (CLIENT, crowd.client, plane.is_client, -0.07),
        (IMPOSTOR, crowd.impostor, ~plane.is_client, -0.19),
    ):
        samples = plane.scores[plane.is_sample & is_own, 0]
        label = Look(
            f"This user's {len(samples)} {look.label.lower()[:-1]} samples", look.colour, look.symbol
        )
        traces += [
            line(*_bell(bell), Look(f"The crowd's {look.label.lower()}", look.colour, dash="dot"), width=2),
            points(samples, 0 * samples + row * top, label, size=14, showlegend=False)
            | {"hovertemplate": "%{x:.2f}", **saved_as({"Score": samples})},
            words([samples.mean()], [(row - 0.06) * top], [label.label], colour=look.colour),
        ]
    traces += [
        rule([start] * 2, [0, 1.2 * top], colour=LOOKS["global"].colour, dash="dash", width=2),
        words([start], [1.25 * top], [f"The crowd's threshold: {start:.1f}"]),
    ]

    def moving(index: int) -> list[Trace]:
        model = plane.model(relevances[index])[0]
        at, colour = round(threshold(model), 3), LOOKS["adapted"].colour
        curves = [
            line(*_bell(bell), Look(f"Adapted {look.label.lower()}", look.colour), width=3.5)
            | {"fill": "tozeroy", "fillcolor": _veil(look.colour), "hoverinfo": "name"}
            for look, bell in ((CLIENT, model.client), (IMPOSTOR, model.impostor))
        ]
        side = "middle right" if threshold(local) > start else "middle left"
        return [
            *curves,
            rule([start, at, at], [1.1 * top, 1.1 * top, 0], colour=colour, width=3.5),
            words([at], [1.1 * top], [f"\N{EN SPACE}Adapted threshold: {at:.1f}\N{EN SPACE}"], position=side)
            | {"textfont": {"color": INK, "weight": 700}},
        ]

    ends = [
        bell.mean + 2.7 * side * bell.variance**0.5
        for bell, side in ((crowd.impostor, -1), (crowd.client, 1))
    ]
    plot = figure(
        traces,
        x=axis("Score", (math.floor(ends[0]), math.ceil(ends[1])), showgrid=False),
        y=axis("", (-0.31 * top, 1.32 * top), visible=False),
        margin={"l": 8},
    )
    return Picture(plot, "Which scores to expect on this account", MEASURED, moving if relevances else None)


def _bell(gaussian: Gaussian) -> tuple[Floats, Floats]:
    std = float(gaussian.variance**0.5)
    scores = gaussian.mean + std * _STDS
    return scores.round(2), gaussian_density(scores, mean=gaussian.mean, std=std).round(4)


def _veil(colour: str) -> str:
    return "rgba({},{},{},0.18)".format(*bytes.fromhex(colour[1:]))
