"""The pictures that follow the prior score over real trials."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.handsets import HANDSETS
from fusion_core.evaluation.analyses.sorted_run import AVERAGE, BEST, ONE_THRESHOLD, WEIGHTED, PriorSweep
from fusion_core.fusion.utterances import UTTERANCE_METHODS, UtteranceMethod
from fusion_core.reporting.figures.base import (
    CLIENT,
    FAINT,
    IMPOSTOR,
    INK,
    Look,
    Trace,
    axis,
    cursor,
    figure,
    line,
    points,
    rule,
)
from fusion_core.reporting.figures.det import det_figure, det_line, det_points
from ui.figures.picture import Picture, saved_as
from ui.figures.sorting.handsets import look, where
from ui.text import MEASURED, signed

FIGURE_4_HANDSET = "el2"
_STRICT_FALSE_ACCEPTS = 0.01
_SHOWN = (*UTTERANCE_METHODS, BEST)
# The low prior lies far off the axis, so it is drawn this far to the left of the others.
_LOW_PRIOR_OFFSET = 3.0
_TICK_STEP = 5


@dataclass(frozen=True, eq=False)
class SweepView:
    """A sweep seen at a slider's values, on one handset or their mean, under one measure."""

    sweep: PriorSweep
    priors: Sequence[float]
    column: str = AVERAGE
    measure: str = ONE_THRESHOLD

    @cached_property
    def rows(self) -> list[int]:
        """The measured prior that stands for each of the slider's values. A typed one takes the nearest."""
        return [self.sweep.nearest(value) for value in self.priors]

    def eers(self, system: str, column: str | None = None) -> Floats:
        return self.sweep.curve(self.measure, system, column or self.column).astype(float).round(6)

    def gaps(self, system: str) -> Floats:
        return self.sweep.gap(system, self.column).astype(float).round(4)


def handsets_picture(view: SweepView) -> Picture:
    """Table 1 as a picture. A click on a point reports its handset and EER."""
    columns = view.sweep.columns
    places = np.arange(len(columns))
    eers = {m: np.column_stack([view.eers(m, column) for column in columns]) for m in UTTERANCE_METHODS}
    top = 1.08 * max(rates.max() for rates in eers.values()) or 0.01

    def dots(method: UtteranceMethod, row: int) -> Trace:
        return points(
            places,
            eers[method][row],
            look(method),
            size=9 if method == "zero-sum" else 14,
            hovertemplate="%{customdata[0]}: %{y:.2%}",
            **saved_as({"Handset": columns, "EER": eers[method][row].tolist()}),
        )

    def moving(at: int) -> list[Trace]:
        row = view.rows[at]
        ends = np.column_stack([eers["equal"][0], eers["sorted"][row], np.full(len(columns), np.nan)])
        stems = rule(places.repeat(3), ends.ravel(), colour=FAINT, width=2)
        return [stems, *(dots(method, row) for method in WEIGHTED)]

    chosen = columns.index(view.column)
    band = {"type": "rect", "x0": chosen - 0.5, "x1": chosen + 0.5, "y0": 0, "y1": top, "layer": "below"}
    x = axis("Simulated handset", (-0.5, len(columns) - 0.5), tickvals=places, ticktext=[*HANDSETS, "mean"])
    drawn = figure(
        [dots("equal", 0)],
        x=x | {"showgrid": False, "zeroline": False},
        y=_eer_axis((0, top)),
        shapes=[band | {"fillcolor": "rgba(128,136,150,0.16)", "line": {"width": 0}}],
    )
    return Picture(drawn, "Errors on each handset: lower is better", MEASURED, moving)


def det_picture(view: SweepView) -> Picture:
    """P1 Fig. 4, with two operating points on each curve: equal errors, and 1% false accepts."""
    handset = FIGURE_4_HANDSET if view.column == AVERAGE else view.column

    def traces(system: str, row: int) -> list[Trace]:
        curve = view.sweep.det(system, handset, row)
        rate = float(view.sweep.curve(ONE_THRESHOLD, system, handset)[row])
        strict = np.abs(curve.false_accept - _STRICT_FALSE_ACCEPTS).argmin()
        return [
            det_line(curve, look(system), legendgroup=system, legendrank=_SHOWN.index(system), width=2),
            det_points(
                [rate, curve.false_accept[strict]],
                [rate, curve.miss[strict]],
                look(system, f"{look(system).label}, operating points"),
                size=9,
                showlegend=False,
                legendgroup=system,
            ),
        ]

    return Picture(
        det_figure(traces("equal", 0) + traces(BEST, 0), limits=(0.002, 0.7)),
        f"The trade-off {where(handset)}, one threshold (Fig. 4)",
        MEASURED,
        lambda at: [trace for method in WEIGHTED for trace in traces(method, view.rows[at])],
    )


def gap_picture(view: SweepView) -> Picture:
    """P1 Fig. 3b on real speech. The upright lines are the two classes' plain averages."""
    gaps = {method: view.gaps(method) for method in UTTERANCE_METHODS}
    limits = _around(gaps)
    means = [
        rule([view.sweep.curve(mean, "equal", view.column)[0]] * 2, limits, colour=each.colour, width=1)
        for mean, each in (("client_mean", CLIENT), ("impostor_mean", IMPOSTOR))
    ]
    return _against_prior(view, gaps, means, axis("Gap", limits), "The gap")


def eer_picture(view: SweepView) -> Picture:
    eers = {method: view.eers(method) for method in UTTERANCE_METHODS}
    home, enrolled = view.sweep.home, Look("Prior from enrolment", INK, "circle-open")
    ring = points([view.sweep.priors[home]], [eers["sorted"][home]], enrolled, size=16, showlegend=False)
    return _against_prior(view, eers, [ring | {"hoverinfo": "skip"}], _eer_axis(_around(eers)), "Errors")


def _against_prior(
    view: SweepView,
    curves: Mapping[UtteranceMethod, Floats],
    marks: list[Trace],
    y: dict[str, Any],
    title: str,
) -> Picture:
    priors = view.sweep.priors
    places = list(priors)
    even = priors[1:] if view.sweep.starts_low else priors
    steps = range(round(even[0]), round(even[-1]))
    ticks: dict[float, str] = {at: signed(at, 0).lstrip("+") for at in steps if at % _TICK_STEP == 0}
    if view.sweep.starts_low:
        places[0] = priors[1] - _LOW_PRIOR_OFFSET
        ticks = {places[0]: "low"} | ticks

    def curve(method: str, values: Floats) -> Trace:
        saved = saved_as({"Prior score": priors, y["title"]["text"]: values.tolist()})
        hover = f"%{{customdata[0]}}: %{{y:{y.get('hoverformat', '.2f')}}}"
        return line(places, values, look(method), legendgroup=method, hovertemplate=hover, **saved)

    def moving(at: int) -> list[Trace]:
        row = view.rows[at]
        return cursor(places[row], {method: values[row] for method, values in curves.items()}, y["range"])

    x = axis("Prior score, mean over clients", (places[0] - 0.5, places[-1] + 0.5))
    x |= {"tickvals": list(ticks), "ticktext": list(ticks.values())}
    drawn = figure([*(curve(*each) for each in curves.items()), *marks], x=x, y=y)
    return Picture(drawn, f"{title} against the prior, {where(view.column)}", MEASURED, moving)


def _eer_axis(limits: tuple[float, float]) -> dict[str, Any]:
    return axis("Equal error rate", limits, tickformat=".1~%", hoverformat=".2%")


def _around(curves: Mapping[UtteranceMethod, Floats]) -> tuple[float, float]:
    values = np.concatenate(list(curves.values()))
    margin = 0.1 * float(np.ptp(values)) or 0.01
    return float(values.min()) - margin, float(values.max()) + margin
