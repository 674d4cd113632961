"""A caller's scores, each against what clients and impostors typically get."""

from collections.abc import Mapping, Sequence

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.fusion.utterances import UTTERANCE_METHODS, UtteranceMethod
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
from fusion_core.verdict.result import Verdict
from fusion_core.verdict.store import PRIOR_SCORES
from ui.figures.picture import Picture, saved_as
from ui.text import MEASURED, signed

_BAND_OFFSET = 0.13


def likeness_picture(verdict: Verdict) -> Picture:
    """The likeness between the two lines that decide."""
    likeness, lines = verdict.evidence.likeness, verdict.lines
    low, high = min(-0.2, likeness - 0.1, lines.no_match - 0.2), max(1.1, likeness + 0.1, lines.match + 0.2)
    middles = [(low + lines.no_match) / 2, (lines.no_match + lines.match) / 2, (lines.match + high) / 2]
    usual = np.array([[verdict.calibration.clients], [verdict.calibration.impostors]])
    traces = [
        *_typical(usual, -_BAND_OFFSET, "Likeness", ["Our best"]),
        *(rule([at, at], [-0.5, 1], dash="dash") for at in (lines.no_match, lines.match)),
        words(middles, [0.8] * 3, ["No match", "Unsure", "Match"]),
        points(
            [likeness],
            [0],
            Look("This caller", LOOKS["best"].colour, "star"),
            size=22,
            **saved_as({"Likeness": [likeness]}),
        ),
        words([likeness], [0.38], [f"<b>{signed(likeness).lstrip('+')}</b>"]),
    ]
    return Picture(
        figure(
            traces,
            x=axis("Likeness", (low, high), showgrid=False, zeroline=False),
            y=axis("", (-0.5, 1), visible=False),
        ),
        title="Our best system decides",
        source=MEASURED,
    )


def scores_picture(
    verdict: Verdict, scores: Mapping[UtteranceMethod, Floats], priors: Sequence[float]
) -> Picture:
    """P1's three fused scores. `scores[method][i]` is the score at `priors[i]`."""
    tables = np.stack([verdict.typical[method] for method in UTTERANCE_METHODS], axis=1)
    typical = np.apply_along_axis(lambda row: np.interp(priors, PRIOR_SCORES, row), -1, tables)
    everything = np.concatenate([typical.ravel(), *scores.values()])
    limits = (float(everything.min()) - 0.1, float(everything.max()) + 0.1)
    rows = range(len(UTTERANCE_METHODS))
    names = [LOOKS[method].label for method in UTTERANCE_METHODS]

    def moving(index: int) -> list[Trace]:
        now = [round(float(scores[method][index]), 4) for method in UTTERANCE_METHODS]
        outline = {"line": {"color": INK, "width": 1}}
        marks = [
            points(
                [score], [row], LOOKS[method], size=14, showlegend=False, **saved_as({"Fused score": [score]})
            )
            for row, (method, score) in enumerate(zip(UTTERANCE_METHODS, now, strict=True))
        ]
        return [
            *_typical(typical[..., index], _BAND_OFFSET, "Fused score", names),
            *(mark | {"marker": mark["marker"] | outline} for mark in marks),
            words(now, [row - 0.42 for row in rows], [signed(score) for score in now]),
        ]

    return Picture(
        figure(
            [],
            x=axis("Fused score", limits),
            y=axis(
                "",
                (len(rows) - 0.6, -0.75),
                tickvals=list(rows),
                ticktext=names,
                showgrid=False,
                zeroline=False,
            ),
        ),
        title="The paper's three scores",
        source=MEASURED,
        moving=moving,
    )


def _typical(percentiles: Floats, apart: float, measure: str, names: Sequence[str]) -> Sequence[Trace]:
    """A bar from the 10th to the 90th percentile in each row, from (2 classes, rows, 3 percentiles)."""
    bars = []
    for look, rows, offset in zip((CLIENT, IMPOSTOR), percentiles, (apart, -apart), strict=True):
        x = [end for low, _, high in rows.round(3).tolist() for end in (low, high, None)]
        y = [end for row in range(len(rows)) for end in (row + offset, row + offset, None)]
        ends = {
            "Method": [name for name in names for _ in range(2)],
            measure: [end for end in x if end is not None],
        }
        style = Look(f"Most {look.label.lower()}", look.colour)
        bars.append(line(x, y, style, width=9, opacity=0.65, **saved_as(ends)))
    return bars
