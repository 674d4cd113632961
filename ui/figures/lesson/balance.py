"""One pair of frame scores on a beam, which balances at their fused score."""

from collections.abc import Sequence

from fusion_core.fusion.utterances import UtteranceFusion
from fusion_core.reporting.figures.base import (
    FAINT,
    INK,
    LOOKS,
    Look,
    Trace,
    axis,
    figure,
    points,
    rule,
    words,
)
from ui.figures.picture import Picture, saved_as
from ui.text import SIMULATED, signed

_LARGEST = 120


def balance_picture(fusions: Sequence[UtteranceFusion], priors: Sequence[float], *, weighed: bool) -> Picture:
    """The same pair, fused at each prior. Until it is `weighed`, its weights are hidden."""
    pair = fusions[0].streams[:, 0].tolist()
    average = sum(pair) / 2

    def moving(index: int) -> list[Trace]:
        at, fused = priors[index], fusions[index]
        weights = fused.weights[:, 0] if weighed else (0.5, 0.5)
        saved = saved_as({"Frame score": pair, "Weight": weights if weighed else (None, None)})
        discs = points(pair, [0.42, 0.42], Look("Frame scores", LOOKS["zero-sum"].colour), **saved)
        discs["marker"] |= {"size": [_LARGEST * weight**0.5 + 4 for weight in weights], "opacity": 0.85}
        labels = [
            f"<b>{signed(score, 0)}</b><br>weight {f'{weight:.0%}' if weighed else '?'}"
            for score, weight in zip(pair, weights, strict=True)
        ]
        traces = [
            rule([at, at], [-0.2, 1.2], dash="dash"),
            words([at], [1.28], ["prior score"]),
            discs,
            words(pair, [0.98, 0.98], labels),
        ]
        if weighed:
            traces += [
                _pivot(fused.score, Look("Fused score", INK, "triangle-up"), size=26),
                words([fused.score], [-0.3], [f"<b>balances at {signed(fused.score)}</b>"]),
            ]
        return traces

    beam = [
        rule(pair, [0, 0], width=5),
        *(rule([score, score], [0, 0.42], width=2) for score in pair),
        _pivot(average, Look("Plain average", FAINT, "triangle-up"), size=20),
        words([average], [-0.46], [f"plain average {signed(average)}"]),
    ]
    plot = figure(
        beam,
        x=axis("Frame score", (-4.4, 4.4), showgrid=False),
        y=axis("", (-0.6, 1.4), visible=False),
        showlegend=False,
        margin={"l": 8},
    )
    return Picture(plot, "One pair of frame scores on a balance", SIMULATED, moving)


def _pivot(score: float, look: Look, *, size: int) -> Trace:
    return points([score], [-0.09], look, size=size, **saved_as({"Frame score": [score]}))
