"""The opening picture: the same simulated calls, fused three ways."""

from functools import lru_cache

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.fusion.utterances import UTTERANCE_METHODS
from fusion_core.reporting.figures.base import CLIENT, IMPOSTOR, LOOKS, Trace, axis, figure, line, rule, words
from fusion_core.teaching.gaussian_study import GaussianExample, simulated_scores
from ui.figures.gaussian import simulated_eers
from ui.live.chart import chart
from ui.live.slider import Sweep
from ui.text import SIMULATED, percent

_EDGES = np.linspace(-4.8, 4.8, 41)
_CENTRES = ((_EDGES[1:] + _EDGES[:-1]) / 2).round(2)
_TOP = 260


@lru_cache(maxsize=8)
def _counts(priors: tuple[float, ...]) -> dict[str, list[Floats]]:
    scores = simulated_scores(GaussianExample(), priors, personal=True)
    return {
        method: [np.array([np.histogram(row, _EDGES)[0] for row in one]) for one in classes]
        for method, classes in scores.items()
    }


def ridges_chart(prior: Sweep, *, height: int) -> None:
    counts = _counts(prior.values)
    eers = simulated_eers(GaussianExample(), prior.values, personal=True)
    rows = dict(zip(UTTERANCE_METHODS, ("y", "y2", "y3"), strict=True))

    def moving(index: int) -> list[Trace]:
        traces = []
        for method, row in rows.items():
            at = 0 if method == "equal" else index
            for look, count in zip((IMPOSTOR, CLIENT), counts[method][::-1], strict=True):
                ridge = line(_CENTRES, count[at], look, width=2, yaxis=row, legendgroup=look.label)
                ridge["name"] = f"{look.label}, {LOOKS[method].label.lower()}"
                traces.append(ridge | {"fill": "tozeroy", "fillcolor": f"{look.colour}55"})
            labels = {0.98: f"<b>{LOOKS[method].label}</b>", 0.8: f"{percent(eers[method][index], 1)} errors"}
            traces += [
                words([_EDGES[0]], [_TOP * level], [label], position="bottom right", yaxis=row)
                for level, label in labels.items()
            ]
        score = prior.values[index]
        marks = [rule([score, score], [0, _TOP], dash="dash") | {"yaxis": row} for row in ("y2", "y3")]
        return [
            *traces,
            *marks,
            words([score], [_TOP * 0.88], [" prior"], position="middle right", yaxis="y2"),
        ]

    names = [
        words([x], [_TOP * 0.42], [f"<b>{look.label}</b>"], colour=look.colour)
        for look, x in ((IMPOSTOR, -2.8), (CLIENT, 2.8))
    ]
    first, second, third = (
        axis("Calls", (0, _TOP), visible=False, domain=[bottom, bottom + 0.32]) for bottom in (0.68, 0.34, 0)
    )
    scores = axis("Fused score", (_EDGES[0], _EDGES[-1]), anchor="y3", showgrid=False)
    chart(
        figure(names, x=scores, y=first, yaxis2=second, yaxis3=third, showlegend=False, margin={"l": 4}),
        key="ridges",
        title="The same calls, fused three ways, with a prior for each user",
        source=SIMULATED,
        height=height,
        sweep=prior,
        moving=moving,
    )
