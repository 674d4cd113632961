"""Frame scores, and the weights that fusion gives them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.features import PAPER_FEATURES
from fusion_core.fusion.utterances import UtteranceMethod, arrange, frame_weights, fuse_frames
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
    figure,
    line,
    rule,
)
from ui.figures.picture import Picture
from ui.text import MEASURED

_MAX_FRAMES = 300
_MAX_LINES = len(OTHER_COLOURS)
_SPEECH_AXIS = "Seconds of speech"


def strips_picture(streams: Floats, *, title: str) -> Picture:
    """(K, T) frame scores as a coloured strip for each utterance."""
    times, shown = _thinned(streams)
    reach = _reach(streams)
    strips = {
        "type": "heatmap",
        "x": times,
        "y": [f"Utterance {number}" for number in range(1, len(streams) + 1)],
        "z": shown.round(2),
        "zmin": -reach,
        "zmax": reach,
        "ygap": 6,
        "colorscale": [[0, IMPOSTOR.colour], [0.5, BACKGROUND], [1, CLIENT.colour]],
        "colorbar": {"title": {"text": "Frame score", "side": "right"}, "thickness": 10, "outlinewidth": 0},
        "hovertemplate": "%{y}, %{x} s: %{z}<extra></extra>",
    }
    layout = {"x": axis(_SPEECH_AXIS, showgrid=False), "y": axis("", autorange="reversed", showgrid=False)}
    return Picture(figure([strips], **layout), title, MEASURED)


def streams_picture(
    streams: Floats, priors: Sequence[float], *, method: UtteranceMethod, prior_variance: float
) -> Picture:
    """The frame scores as a method pairs them, with the prior and, when sorted, the fused frame scores."""
    times, paired = _thinned(arrange(streams, method=method))
    is_sorted = method == "sorted"
    reach = max(_reach(streams), abs(priors[0]), abs(priors[-1])) * 1.1

    def moving(index: int) -> list[Trace]:
        score = priors[index]
        level = line(times[[0, -1]], [score, score], Look("Prior score", INK, dash="dot"), width=1.5)
        if not is_sorted:
            return [level]
        weights = frame_weights(paired, method=method, prior_score=score, prior_variance=prior_variance)
        fused = replace(LOOKS[method], label="Fused")
        return [level, line(times, fuse_frames(paired, weights).round(2), fused, width=5, opacity=0.6)]

    return Picture(
        figure(
            _utterance_lines(times, paired, width=2 if is_sorted else 1),
            x=axis("Seconds of speech, in sorted order" if is_sorted else _SPEECH_AXIS, (0, times[-1])),
            y=axis("Frame score", (-reach, reach)),
        ),
        title="The same frames, sorted" if is_sorted else f"Frame scores, as spoken{_cut_short(streams)}",
        source=MEASURED,
        moving=moving,
    )


def weights_picture(
    streams: Floats, priors: Sequence[float], *, method: UtteranceMethod, prior_variance: float
) -> Picture:
    """Each frame's weight (P1 eq. 5), stacked to 1."""
    times, paired = _thinned(arrange(streams, method=method))

    def moving(index: int) -> list[Trace]:
        weights = frame_weights(
            paired, method=method, prior_score=priors[index], prior_variance=prior_variance
        )
        # The tallest band comes first, and the others cover it: Plotly's own stacking is slow to move.
        bands = _utterance_lines(times, weights.cumsum(axis=0), width=0.1, fill="tozeroy", hoverinfo="skip")
        # The hover and the saved data give each utterance's own weight, from lines that are not seen.
        own = _utterance_lines(times, weights, width=0)
        even = rule(times[[0, -1]], [1 / len(streams)] * 2, dash="dash", width=1)
        return [*(band | {"fillcolor": band["line"]["color"]} for band in reversed(bands)), *own, even]

    return Picture(
        figure(
            [],
            x=axis(_SPEECH_AXIS, (0, times[-1])),
            y=axis("Weight", (0, 1), tickvals=[0, 0.5, 1]),
            showlegend=False,
        ),
        title=f"{LOOKS[method].label} weights, stacked{_cut_short(streams)}",
        source=MEASURED,
        moving=moving,
    )


def _utterance_lines(times: Floats, rows: Floats, **options: Any) -> list[Trace]:
    return [
        line(times, row.round(2), Look(f"Utterance {place + 1}", OTHER_COLOURS[place]), **options)
        for place, row in enumerate(rows[:_MAX_LINES])
    ]


def _cut_short(streams: Floats) -> str:
    return f" ({_MAX_LINES} of {len(streams)} utterances)" if len(streams) > _MAX_LINES else ""


def _thinned(streams: Floats) -> tuple[Floats, Floats]:
    """Times and scores of evenly spaced frames, few enough to draw."""
    frames = np.unique(np.linspace(0, streams.shape[1] - 1, _MAX_FRAMES).round().astype(int))
    return (frames * PAPER_FEATURES.hop_seconds).round(3), streams[:, frames].astype(float)


def _reach(streams: Floats) -> float:
    return float(np.ceil(np.quantile(np.abs(streams), 0.98) * 2) / 2)
