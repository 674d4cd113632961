"""The charts of P1's Gaussian example. Each follows the prior score's slider."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.fusion.utterances import UTTERANCE_METHODS, arrange
from fusion_core.reporting.figures.base import (
    CLIENT,
    FAINT,
    IMPOSTOR,
    INK,
    LOOKS,
    Look,
    Trace,
    axis,
    cursor,
    figure,
    line,
    points,
    rule,
    words,
)
from fusion_core.teaching import gaussian_study
from fusion_core.teaching.gaussian_example import gaussian_density
from fusion_core.teaching.gaussian_study import GaussianExample
from ui.live.chart import chart
from ui.live.slider import Sweep, main_slider, steps
from ui.text import SIMULATED

PRIORS = steps(-4, 4, 0.1)
PAIRINGS = {"spoken": "As spoken", "same": "Same order", "opposite": "Opposite"}
EXACT = "simulated, exact"
_REACH = 5.0

exact_gaps = lru_cache(maxsize=64)(gaussian_study.exact_gaps)
simulated_eers = lru_cache(maxsize=64)(gaussian_study.simulated_eers)


@lru_cache(maxsize=64)
def best_prior(example: GaussianExample) -> tuple[float, float]:
    return gaussian_study.best_prior(example, low=PRIORS[0], high=PRIORS[-1])


def prior_slider() -> Sweep:
    return main_slider("Prior score", key="prior", positions=PRIORS, default=0, stride=4)


def cloud_chart(example: GaussianExample, prior: Sweep, *, pairing: str, height: int) -> None:
    """P1 Fig. 2: pairs of frame scores, line L where the weights tie, and line M where sorted pairs lie."""
    ends = np.array([-4 * _REACH, 4 * _REACH])
    traces: list[Trace] = []
    clouds = gaussian_study.frame_clouds(example)
    for look, cloud, (means, _) in zip((CLIENT, IMPOSTOR), clouds, example.classes, strict=True):
        paired = {"spoken": cloud, "same": np.sort(cloud), "opposite": arrange(cloud, method="sorted")}[
            pairing
        ]
        traces += [
            _dots(cloud, look, size=4, opacity=0.25, showlegend=False, hoverinfo="skip"),
            rule(ends, sum(means) - ends, colour=look.colour, width=1),
            _dots(paired, look, size=5),
            words(
                [sum(means) / 2 + 3.3],
                [sum(means) / 2 - 3.3],
                ["M"],
                colour=look.colour,
                position="top right",
            ),
        ]

    def moving(index: int) -> list[Trace]:
        at = prior.values[index]
        label_x = max(-_REACH, 2 * at - _REACH) + 0.8
        return [
            rule(ends, 2 * at - ends, dash="dash"),
            words([label_x], [2 * at - label_x], ["L"], position="top right"),
        ]

    limits = (-_REACH, _REACH)
    chart(
        figure(traces, x=axis("Frame score, utterance 1", limits), y=axis("Utterance 2", limits)),
        key="cloud",
        title="Above L, the higher score leads (Fig. 2)",
        source=SIMULATED,
        height=height,
        sweep=prior,
        moving=moving,
    )


def densities_chart(example: GaussianExample, prior: Sweep, *, height: int) -> None:
    """P1 Fig. 3a, with where each method puts the two classes' mean fused scores."""
    scores = np.linspace(-_REACH - 1, _REACH + 1, 161)
    gaps = exact_gaps(example, prior.values)
    top = _ceiling(0.4 / min(example.client_std, example.impostor_std), (0.45, 0.9, 1.5))
    traces = [
        line(
            scores.round(3),
            gaussian_density(scores, mean=mean, std=std).round(5),
            Look(f"{look.label} {number}", look.colour, dash=dash),
            width=2,
        )
        for look, (means, std) in zip((CLIENT, IMPOSTOR), example.classes, strict=True)
        for number, mean, dash in zip((1, 2), means, ("solid", "dot"), strict=True)
    ]
    levels = {method: -top * 0.14 * (row + 1) for row, method in enumerate(UTTERANCE_METHODS)}
    traces.append(
        words(
            [scores[0]] * 3,
            list(levels.values()),
            [f" {LOOKS[m].label}" for m in UTTERANCE_METHODS],
            position="middle right",
        )
    )

    def moving(index: int) -> list[Trace]:
        spans = [
            points(
                [gaps.impostor[method][index], gaps.client[method][index]],
                [level, level],
                LOOKS[method],
                mode="lines+markers",
                showlegend=False,
                hovertemplate="Mean fused score %{x:.2f}",
            )
            for method, level in levels.items()
        ]
        return [rule([prior.values[index]] * 2, [-top, top], dash="dash"), *spans]

    ticks = np.linspace(0, top, 4).round(2)
    chart(
        figure(
            traces,
            x=axis("Score", (scores[0], scores[-1])),
            y=axis("Density", (-top * 0.52, top), tickvals=ticks),
        ),
        key="densities",
        title="Frame scores and fused means (Fig. 3a)",
        source=EXACT,
        height=height,
        sweep=prior,
        moving=moving,
    )


def gap_chart(example: GaussianExample, prior: Sweep, *, height: int) -> None:
    """P1 Fig. 3b: the gap between the classes' mean fused scores, against the prior."""
    gaps = exact_gaps(example, prior.values)
    best, widest = best_prior(example)
    lowest = min(gap.min() for gap in gaps.gap.values())
    limits = (-_ceiling(-lowest, (-1.5, 0, 4, 12)), _ceiling(widest * 1.1, (4, 7, 14)))
    marks = [
        rule([gaps.client["equal"][0]] * 2, limits, colour=CLIENT.colour, width=1),
        rule([gaps.impostor["equal"][0]] * 2, limits, colour=IMPOSTOR.colour, width=1),
        points([best], [widest], Look("Best prior", INK, "circle-open"), size=15, showlegend=False),
        words([best], [widest], ["   best   "], position="top left" if best > 2 else "top right"),
    ]
    curves = [
        line(prior.values, gaps.gap[method].round(6), LOOKS[method], legendgroup=method)
        for method in UTTERANCE_METHODS
    ]
    chart(
        figure([*curves, *marks], x=_prior_axis(), y=axis("Gap", limits)),
        key="gap",
        title="The gap between the classes (Fig. 3b)",
        source=EXACT,
        height=height,
        sweep=prior,
        moving=lambda index: cursor(
            prior.values[index], {m: gaps.gap[m][index] for m in UTTERANCE_METHODS}, limits
        ),
    )


def eer_chart(example: GaussianExample, prior: Sweep, *, personal: bool, height: int) -> None:
    """The simulated EER against the prior. Sorting with the other kind of prior stays as a faint line."""
    eers = simulated_eers(example, prior.values, personal=personal)
    other = simulated_eers(example, prior.values, personal=not personal)["sorted"]
    limits = (0, _ceiling(max(other.max(), *(rates.max() for rates in eers.values())), (0.12, 0.25, 0.5, 1)))
    traces = [
        line(prior.values, eers[method].round(6), LOOKS[method], legendgroup=method)
        for method in UTTERANCE_METHODS
    ]
    kind = "shared prior" if personal else "personal priors"
    traces += [
        line(prior.values, other.round(6), Look(f"Sorted, {kind}", FAINT), width=1.5, showlegend=False),
        words([PRIORS[0]], [0], [f" Thin line: sorted,<br> {kind}"], position="top right"),
    ]
    chart(
        figure(
            traces, x=_prior_axis(), y=axis("Equal error rate", limits, tickformat=".0%", hoverformat=".2%")
        ),
        key="eer",
        title=f"Errors, with {'personal priors' if personal else 'one shared prior'}",
        source=SIMULATED,
        height=height,
        sweep=prior,
        moving=lambda index: cursor(
            prior.values[index], {m: eers[m][index] for m in UTTERANCE_METHODS}, limits
        ),
    )


def _dots(pairs: Floats, look: Look, **options: Any) -> Trace:
    return points(pairs[0].round(3), pairs[1].round(3), look, legendgroup=look.label, **options)


def _prior_axis() -> dict[str, object]:
    return axis("Prior score", (PRIORS[0], PRIORS[-1]))


def _ceiling(value: float, rungs: Sequence[float]) -> float:
    """The first of a few limits that holds the value, so that an axis stays still over most of a drag."""
    return next((rung for rung in rungs if value <= rung), value)
