"""The pictures of P1's Gaussian example. Each follows a slider over `priors`."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.fusion.utterances import UTTERANCE_METHODS
from fusion_core.reporting.figures.base import (
    BACKGROUND,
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

# The keys of the sliders that the handles on the clients' curves move, and those on the impostors'.
MEAN_SLIDERS = (("client1", "client2"), ("impostor1", "impostor2"))
_EXACT = "simulated, exact"
_REACH, _WIDTH = 5.0, 5.5
_LOOKS = LOOKS | {LESS_PRIOR: Look("Average less the prior", OTHER_COLOURS[4], "cross", "longdash")}
_SPANS = {
    method: points((), (), LOOKS[method], size=11, showlegend=False, mode="lines+markers")
    | {"line": {"width": 4}, "hovertemplate": "Mean fused score %{x:.2f}"}
    for method in UTTERANCE_METHODS
}
_WIDTHS = words([_WIDTH] * 3, (), (), position="middle left", textfont={"size": 15, "weight": 600})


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
    top = _top(example)
    labels = [f" {LOOKS[method].label}" for method in UTTERANCE_METHODS]
    names = words([-_WIDTH] * 3, _levels(top), labels, position="middle right")
    plot = figure(
        [names],
        x=axis("Frame score", (-_WIDTH, _WIDTH), fixedrange=True),
        y=axis("Density", (-top * 0.45, top * 1.08), tickvals=[0], fixedrange=True),
    )
    title = "Frame scores, and the gap after fusing (Fig. 3a)"
    return Picture(plot, title, _EXACT, lambda index: density_traces(example, gaps, index, priors[index]))


def density_traces(example: GaussianExample, gaps: Gaps, index: int, prior: float) -> list[Trace]:
    """All that moves in `densities_picture`, for a `prior` that stands at `index` in `gaps`."""
    top = _top(example)
    levels = _levels(top)
    bells = [_bells(side, *each) for side, each in enumerate(example.classes)]
    spans = []
    for method, level in zip(UTTERANCE_METHODS, levels, strict=True):
        means = [round(float(each[method][index]), 4) for each in (gaps.impostor, gaps.client)]
        saved = saved_as({"Class": (IMPOSTOR.label, CLIENT.label), "Mean fused score": means})
        spans.append(_SPANS[method] | {"x": means, "y": (level, level)} | saved)
    widths = [f"gap {gaps.gap[method][index]:.2f} " for method in UTTERANCE_METHODS]
    return [
        *bells[0][:2],
        *bells[1][:2],
        *_prior_marks(prior, top),
        bells[0][2],
        bells[1][2],
        *spans,
        _WIDTHS | {"y": levels, "text": widths},
    ]


@lru_cache(maxsize=512)
def _bells(side: int, means: tuple[float, float], std: float) -> tuple[Trace, Trace, Trace]:
    """One class's two curves, and the handles on their peaks."""
    look = (CLIENT, IMPOSTOR)[side]
    offsets = std * np.linspace(-4, 4, 65)
    heights = gaussian_density(offsets, mean=0, std=std).round(5).tolist()
    first, second = (
        line(
            (mean + offsets).round(3),
            heights,
            Look(f"{look.label}, utterance {number}", look.colour, dash=dash),
            fill="tozeroy",
            fillcolor=look.colour + "1A",
        )
        for number, mean, dash in zip((1, 2), means, ("solid", "dot"), strict=True)
    )
    return first, second, _handles(means, max(heights), look, ["1", "2"], MEAN_SLIDERS[side])


@lru_cache(maxsize=256)
def _prior_marks(prior: float, top: float) -> tuple[Trace, Trace]:
    handle = _handles(
        [prior], top, Look("Prior score", INK), ["\N{EN SPACE}Prior"], ["prior"], "middle right"
    )
    return rule([prior] * 2, [-top, top], dash="dash"), handle


def _handles(
    places: Sequence[float],
    height: float,
    look: Look,
    labels: Sequence[str],
    sliders: Sequence[str],
    position: str = "top center",
) -> Trace:
    trace = words(places, [height] * len(places), labels, position=position, meta={"sliders": sliders})
    marker = {"size": 16, "color": BACKGROUND, "line": {"color": look.colour, "width": 3.5}}
    return trace | {"mode": "markers+text", "marker": marker, "cliponaxis": False}


def _top(example: GaussianExample) -> float:
    return _ceiling(0.48 / min(example.client_std, example.impostor_std), (0.51, 0.9, 1.8))


@lru_cache(maxsize=8)
def _levels(top: float) -> tuple[float, ...]:
    return tuple(round(-top * 0.125 * (row + 1), 4) for row in range(len(UTTERANCE_METHODS)))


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
