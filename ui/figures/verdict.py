"""A verdict's evidence adding up, and P1's scores against what clients and impostors typically get."""

from collections.abc import Mapping, Sequence

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.fusion.utterances import UTTERANCE_METHODS, UtteranceMethod
from fusion_core.reporting.figures.base import (
    CLIENT,
    FAINT,
    IMPOSTOR,
    INK,
    LOOKS,
    OURS,
    Look,
    Trace,
    axis,
    figure,
    line,
    points,
    rule,
    words,
)
from fusion_core.reporting.wording.verdict import SHARE_NAMES
from fusion_core.verdict.result import Verdict
from fusion_core.verdict.store import PRIOR_SCORES
from ui.figures.picture import Picture, saved_as
from ui.text import MEASURED, signed

_BAND_OFFSET = 0.13
_BARE = {"showgrid": False, "zeroline": False}


def evidence_picture(verdict: Verdict) -> Picture:
    """Each system's evidence, laid end to end, arriving at the verdict."""
    steps = {SHARE_NAMES[name]: share for name, share in verdict.shares.items()}
    if verdict.llr != verdict.fused_llr:
        gate = "A replay" if verdict.replayed else "Two voices" if verdict.second_voice else "Not speech"
        steps[gate] = verdict.llr - verdict.fused_llr
    idle = {SHARE_NAMES[name] for name in verdict.unweighted}
    ends, lines, last = np.cumsum([0, *steps.values()]).round(3).tolist(), verdict.lines, len(steps)
    low, high = 1.2 * min(*ends, 2.3 * lines.no_match), 1.2 * max(*ends, 2.3 * lines.match)
    middles = [(low + lines.no_match) / 2, (lines.no_match + lines.match) / 2, (lines.match + high) / 2]
    traces = [rule([at, at], [-0.6, last + 0.6], dash="dash") for at in (lines.no_match, lines.match)]
    traces.append(words(middles, [-1] * 3, ["No match", "Unsure", "Match"]))
    names = []
    for row, (name, share) in enumerate(steps.items()):
        start, end = ends[row : row + 2]
        look = Look(name, CLIENT.colour if share > 0 else IMPOSTOR.colour)
        saved = saved_as({"Part": [name] * 2, "Running total": [start, end]})
        traces += [
            rule([end] * 2, [row, row + 1], colour=FAINT),
            line([start, end], [row] * 2, look, width=15, showlegend=False, **saved),
        ]
        names.append(f"{name}: no weight" if name in idle else f"{name}  {_tenths(share)}")
    total = Look("All together", OURS, "diamond")
    saved = saved_as({"Part": [total.label], "Running total": ends[-1:]})
    traces.append(points(ends[-1:], [last], total, size=18, showlegend=False, **saved))
    names.append(f"<b>{total.label}  {_tenths(verdict.llr)}</b>")
    return Picture(
        figure(
            traces,
            x=axis("Evidence for the client", (low, high), **_BARE),
            y=axis("", (last + 0.6, -1.5), tickvals=list(range(last + 1)), ticktext=names, **_BARE),
        ),
        title="Each system adds its evidence",
        source=MEASURED,
    )


def _tenths(value: float) -> str:
    return f"{value:+z.1f}".replace("-", "−")


def scores_picture(
    verdict: Verdict, scores: Mapping[UtteranceMethod, Floats], priors: Sequence[float]
) -> Picture:
    """P1's three fused scores. `scores[method][i]` is the score at `priors[i]`."""
    tables = np.stack([verdict.typical[method] for method in UTTERANCE_METHODS], axis=1)
    typical = np.apply_along_axis(lambda row: np.interp(priors, PRIOR_SCORES, row), -1, tables)
    everything = np.concatenate([typical.ravel(), *scores.values()])
    limits = (float(everything.min()) - 0.1, float(everything.max()) + 0.1)
    rows = range(len(UTTERANCE_METHODS))
    names = [LOOKS[method].label + "<br>(unsorted)" * (method == "zero-sum") for method in UTTERANCE_METHODS]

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
            *_typical(
                typical[..., index], _BAND_OFFSET, "Fused score", [LOOKS[m].label for m in UTTERANCE_METHODS]
            ),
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
                **_BARE,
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
