"""The pictures of P1's Gaussian example. Each follows a slider over `priors`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.fusion.utterances import UTTERANCE_METHODS
from fusion_core.reporting.figures.base import (
    CLIENT,
    IMPOSTOR,
    INK,
    LOOKS,
    OTHER_COLOURS,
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
from fusion_core.teaching.gaussian_example import gaussian_density
from fusion_core.teaching.gaussian_study import LESS_PRIOR, Cloud, Gaps, GaussianExample
from ui.figures.picture import Picture, saved_as
from ui.text import SIMULATED

_EXACT = "simulated, exact"
_REACH = 5.0
_LOOKS = LOOKS | {LESS_PRIOR: Look("Average less the prior", OTHER_COLOURS[4], "cross", "longdash")}


def cloud_picture(clouds: Sequence[Cloud], priors: Sequence[float]) -> Picture:
    """P1 Fig. 2: pairs of frame scores, line L where the weights tie, and line M where sorted pairs lie."""
    ends = np.array([-4 * _REACH, 4 * _REACH])
    traces: list[Trace] = []
    for look, cloud in zip((CLIENT, IMPOSTOR), clouds, strict=True):
        middle = cloud.total / 2
        traces += [
            _dots(cloud.spoken, look, size=4, opacity=0.25, showlegend=False, hoverinfo="skip"),
            rule(ends, cloud.total - ends, colour=look.colour, width=1),
            _dots(cloud.paired, look, size=5),
            words([middle + 3.3], [middle - 3.3], ["M"], colour=look.colour, position="top right"),
        ]

    def moving(index: int) -> list[Trace]:
        at = priors[index]
        label_x = max(-_REACH, 2 * at - _REACH) + 0.8
        return [
            rule(ends, 2 * at - ends, dash="dash"),
            words([label_x], [2 * at - label_x], ["L"], position="top right"),
        ]

    limits = (-_REACH, _REACH)
    plot = figure(traces, x=axis("Frame score, utterance 1", limits), y=axis("Utterance 2", limits))
    return Picture(plot, "Above L, the higher score leads (Fig. 2)", SIMULATED, moving)


def densities_picture(example: GaussianExample, gaps: Gaps, priors: Sequence[float]) -> Picture:
    """P1 Fig. 3a, with where each method puts the two classes' mean fused scores."""
    scores = np.linspace(-_REACH - 1, _REACH + 1, 161)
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
        traces = [rule([priors[index]] * 2, [-top, top], dash="dash")]
        for method, level in levels.items():
            means = [gaps.impostor[method][index], gaps.client[method][index]]
            saved = saved_as({"Class": [IMPOSTOR.label, CLIENT.label], "Mean fused score": means})
            span: Trace = {
                "mode": "lines+markers",
                "showlegend": False,
                "hovertemplate": "Mean fused score %{x:.2f}",
            }
            traces.append(points(means, [level, level], LOOKS[method], **span, **saved))
        return traces

    plot = figure(
        traces,
        x=axis("Score", (scores[0], scores[-1])),
        y=axis("Density", (-top * 0.52, top), tickvals=np.linspace(0, top, 4).round(2)),
    )
    return Picture(plot, "Frame scores and fused means (Fig. 3a)", _EXACT, moving)


def gap_picture(gaps: Gaps, priors: Sequence[float], *, best: tuple[float, float]) -> Picture:
    """P1 Fig. 3b: the gap between the classes' mean fused scores. `best` is a prior and its gap."""
    at, widest = best
    lowest = min(gap.min() for gap in gaps.gap.values())
    limits = (-_ceiling(-lowest, (-1.5, 0, 4, 12)), _ceiling(widest * 1.1, (4, 7, 14)))
    marks = [
        rule([gaps.client["equal"][0]] * 2, limits, colour=CLIENT.colour, width=1),
        rule([gaps.impostor["equal"][0]] * 2, limits, colour=IMPOSTOR.colour, width=1),
        points([at], [widest], Look("Best prior", INK, "circle-open"), size=15, showlegend=False),
        words([at], [widest], ["   best   "], position="top left" if at > 2 else "top right"),
    ]
    return Picture(
        figure([*_curves(gaps.gap.items(), priors), *marks], x=_prior_axis(priors), y=axis("Gap", limits)),
        "The gap between the classes (Fig. 3b)",
        _EXACT,
        lambda index: cursor(priors[index], {m: gaps.gap[m][index] for m in UTTERANCE_METHODS}, limits),
    )


def eer_picture(eers: Mapping[str, Floats], priors: Sequence[float]) -> Picture:
    """The simulated EER against the prior."""
    limits = (0, _ceiling(max(rates.max() for rates in eers.values()), (0.12, 0.25, 0.5, 1)))
    up = axis("Equal error rate", limits, tickformat=".0%", hoverformat=".2%")
    return Picture(
        figure(_curves(eers.items(), priors), x=_prior_axis(priors), y=up),
        f"Errors, with {'personal priors' if LESS_PRIOR in eers else 'one shared prior'}",
        SIMULATED,
        lambda index: cursor(priors[index], {m: eers[m][index] for m in UTTERANCE_METHODS}, limits),
    )


def _curves(methods: Iterable[tuple[str, Floats]], priors: Sequence[float]) -> list[Trace]:
    return [line(priors, values.round(6), _LOOKS[name], legendgroup=name) for name, values in methods]


def _dots(pairs: Floats, look: Look, **options: Any) -> Trace:
    return points(pairs[0].round(3), pairs[1].round(3), look, legendgroup=look.label, **options)


def _prior_axis(priors: Sequence[float]) -> dict[str, object]:
    return axis("Prior score", (priors[0], priors[-1]))


def _ceiling(value: float, rungs: Sequence[float]) -> float:
    """The first of a few limits that holds the value, so that an axis stays still over most of a drag."""
    return next((rung for rung in rungs if value <= rung), value)
