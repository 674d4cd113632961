"""Small charts that stand beside a mechanism, with a mark for each option of its question."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.reporting.figures.base import (
    CLIENT,
    FAINT,
    IMPOSTOR,
    INK,
    LOOKS,
    Figure,
    Look,
    Trace,
    axis,
    figure,
    line,
    points,
    rule,
    words,
)
from ui.figures.adapting.relevance import relevance_text
from ui.figures.picture import Picture, saved_as
from ui.text import MEASURED, SIMULATED, signed


def scores_picture(scores: Mapping[str, float], *, chosen: str) -> Picture:
    """A bar for each way of scoring one call."""
    traces = [
        trace
        for row, (name, score) in enumerate(scores.items())
        for trace in (
            _bar(score, row, Look(name, LOOKS["sorted"].colour if name == chosen else FAINT), "Score"),
            _name(0, row - 0.3, f"{name}: {signed(score)}", bold=name == chosen),
        )
    ]
    across = axis("", (0, 1.05 * max(scores.values())), visible=False)
    return Picture(_rows(traces, across, len(scores)), "The call's score", SIMULATED)


def means_picture(means: Mapping[str, Floats], *, chosen: str) -> Picture:
    """For each way, its clients' and impostors' mean scores, (2, priors). The first way is the baseline."""
    reach = round(np.abs(list(means.values())).max() + 0.6, 1)
    baseline = [
        rule([at, at], [0, len(means)], colour=FAINT, dash="dot", width=1)
        for at in next(iter(means.values()))[:, 0]
    ]

    def moving(index: int) -> list[Trace]:
        traces, (clients, impostors) = [], np.array([each[:, index] for each in means.values()]).T
        for row, name in enumerate(means):
            ends, colour = [impostors[row], clients[row]], LOOKS["sorted"].colour if name == chosen else FAINT
            traces += [
                rule(np.round(ends, 3), [row, row], colour=colour, width=5),
                _name(-reach, row - 0.33, f"{name}: gap {ends[1] - ends[0]:.2f}", bold=name == chosen),
            ]
        rows = list(range(len(means)))
        for look, scores in ((CLIENT, clients), (IMPOSTOR, impostors)):
            saved = saved_as({"Pairing": list(means), "Mean score": scores.round(4)})
            traces.append(points(scores.round(3), rows, look, size=14, hovertemplate="%{x:.2f}", **saved))
        return traces

    plot = _rows(baseline, axis("Mean score of a call", (-reach, reach), showgrid=False), len(means))
    return Picture(plot, "Where each class ends up", SIMULATED, moving)


def errors_picture(groups: Mapping[str, Floats], looks: Sequence[Look], *, draws: Floats) -> Picture:
    """A bar for each rule: first at one of the (draws, rules) `draws`, and then in each of the `groups`."""
    size = len(looks) + 1.5

    def group(place: int, title: str, rates: Floats) -> list[Trace]:
        traces = [_name(0, place * size, title, bold=True)]
        for row, (look, rate) in enumerate(zip(looks, rates, strict=True), 1):
            at, name = place * size + row, Look(f"{title}: {look.label}", look.colour)
            traces += [
                _bar(rate, at, name, "Error rate"),
                _name(rate, at, f"\N{EN SPACE}{rate:.1%} {look.label.lower()}"),
            ]
        return traces

    still = [trace for place, each in enumerate(groups.items(), 1) for trace in group(place, *each)]
    longest = max(draws.max(), np.max(list(groups.values())))
    plot = _rows(still, axis("", (0, 1.65 * longest), visible=False), (len(groups) + 1) * size - 0.5)
    return Picture(plot, "Errors", MEASURED, lambda index: group(0, "This user, this draw", draws[index]))


def harm_picture(ratios: Mapping[Look, Floats], relevances: Sequence[float]) -> Picture:
    """For each population, adapted fusion's errors over global fusion's, at each r."""
    places = list(range(len(relevances)))
    limits = (-0.5, max(0.5, 1.05 * (np.max(list(ratios.values())) - 1)))
    traces = [
        rule([0, places[-1]], [0, 0], colour=LOOKS["global"].colour, dash="dash", width=2),
        words(
            [places[-1]] * 2,
            [0.42, -0.42],
            ["Above the line: harm", "Below it: help"],
            position="middle left",
        ),
    ]
    for look, ratio in ratios.items():
        saved = saved_as({"Relevance factor": [f"{r:g}" for r in relevances], "Ratio of EERs": ratio})
        traces.append(line(places, ratio - 1, look, width=3.5, hovertemplate="%{y:+.0%}", **saved))

    def moving(index: int) -> list[Trace]:
        dots = [
            points([index], [ratio[index] - 1], look, size=14, showlegend=False, hoverinfo="skip")
            for look, ratio in ratios.items()
        ]
        return [rule([index, index], limits, dash="dot"), *dots]

    ticks = [r for r in (0, 0.25, 1, 4, 16, np.inf) if r in relevances]
    across = axis(
        "Relevance factor r",
        (-1, len(places)),
        tickvals=[relevances.index(r) for r in ticks],
        ticktext=[relevance_text(r) for r in ticks],
        showgrid=False,
    )
    up = axis("Errors, against the crowd's rule", limits, tickformat="+.0%")
    return Picture(figure(traces, x=across, y=up), "What adapting changes", SIMULATED, moving)


def _bar(value: float, row: float, look: Look, column: str) -> Trace:
    """A thick line, which the browser can move faster than Plotly's own bars."""
    saved = saved_as({column: [None, value]})
    return line([0, round(value, 4)], [row, row], look, width=19, hoverinfo="none", **saved)


def _name(x: float, y: float, text: str, *, bold: bool = False) -> Trace:
    font = {"color": INK, "weight": 700 if bold else 400}
    return words([round(x, 4)], [y], [text], position="middle right", textfont=font, cliponaxis=False)


def _rows(traces: Sequence[Trace], across: dict[str, Any], count: float) -> Figure:
    down = axis("", (count - 0.5, -0.7), visible=False)
    margin = {"l": 4, "r": 4} | ({} if across.get("visible", True) else {"b": 8})
    return figure(traces, x=across, y=down, showlegend=False, margin=margin)
