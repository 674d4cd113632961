"""The report's charts, as small inline SVG that needs no script."""

from collections.abc import Iterable, Sequence

import numpy as np
from markupsafe import Markup

from fusion_core.arrays import Floats
from fusion_core.evaluation.results import Result
from fusion_core.metrics.curves import normal_deviate
from fusion_core.reporting.scoreboard import score_text

_SIDE = 200
_TICKS = (0.001, 0.01, 0.05, 0.2, 0.5, 0.9)
_FRAME = Markup(
    '<svg viewBox="-52 -8 274 252" role="img" aria-label="{title}">{axes}'
    '<svg width="200" height="200">{marks}</svg><rect class="frame" width="200" height="200"/>'
    '<text x="100" y="236">{x}</text><text transform="translate(-40 100) rotate(-90)">{y}</text></svg>'
)


def det_chart(result: Result, baseline: Result) -> Markup:
    """A DET curve and its EER, over a faint baseline."""
    low, high = normal_deviate([0.0005, 0.995 if result.is_reversed else 0.6])

    def place(rates: Floats | Sequence[float]) -> Floats:
        return (normal_deviate(rates) - low) / (high - low) * _SIDE

    axes = Markup().join(
        Markup(
            '<path class="grid" d="M{x:.1f} 0V200M0 {y:.1f}H200"/><text x="{x:.1f}" y="215">{rate:g}</text>'
            '<text class="end" x="-5" y="{y:.1f}" dy="4">{rate:g}</text>'
        ).format(x=at, y=_SIDE - at, rate=100 * rate)
        for rate, at in zip(_TICKS, place(_TICKS), strict=True)
        if at < _SIDE
    )
    marks = Markup().join(
        _line(style, place(each.curve.false_accept), place(each.curve.miss))
        for style, each in (("baseline", baseline), ("curve", result))
    )
    at = place([result.eer.value])[0]
    marks += Markup('<circle cx="{:.1f}" cy="{:.1f}" r="3.5"/>').format(at, _SIDE - at)
    title = f"DET curve of {result.label}"
    return _FRAME.format(title=title, axes=axes, marks=marks, x="False accepts, %", y="Misses, %")


def histogram_chart(result: Result) -> Markup:
    """Each class's scores, and the threshold of the EER."""
    histogram = result.histogram
    steps = np.linspace(0, _SIDE, len(histogram.edges))
    scale = 0.95 * _SIDE / max(histogram.client.max(), histogram.impostor.max())
    marks = Markup().join(
        _line(style, steps.repeat(2), np.pad(shares.repeat(2), 1) * scale)
        for style, shares in (("impostor", histogram.impostor), ("client", histogram.client))
    )
    marks += _line("threshold", [np.interp(result.threshold, histogram.edges, steps)] * 2, [0, _SIDE])
    axes = Markup().join(
        Markup('<text x="{:.0f}" y="215">{}</text>').format(
            steps[at], score_text(histogram.edges[at], histogram)
        )
        for at in (len(steps) // 10, len(steps) // 2, -1 - len(steps) // 10)
    )
    title = f"Scores of {result.label}"
    return _FRAME.format(title=title, axes=axes, marks=marks, x="Score", y="Share of the class")


def _line(style: str, x: Iterable[float], y: Iterable[float]) -> Markup:
    points = " ".join(f"{across:.1f},{_SIDE - up:.1f}" for across, up in zip(x, y, strict=True))
    return Markup('<polyline class="{}" points="{}"/>').format(style, points)
