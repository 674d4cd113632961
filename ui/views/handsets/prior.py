"""The pictures and numbers that follow the prior score over real trials."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from markupsafe import Markup

from fusion_core.arrays import Floats
from fusion_core.audio.handsets import HANDSETS
from fusion_core.experiments.sorted_results import AVERAGE, BEST, ONE_THRESHOLD, WEIGHTED, SortedRun
from fusion_core.fusion.utterances import UTTERANCE_METHODS, UtteranceMethod
from fusion_core.reporting.figures.base import (
    CLIENT,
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
from ui.live.chart import chart
from ui.live.readout import readout
from ui.live.slider import Sweep, main_slider
from ui.text import MEASURED, Tile, percent, signed, tiles
from ui.views.handsets.run import look, where

FIGURE_4_HANDSET = "el2"
_STRICT_FALSE_ACCEPTS = 0.01
_SHOWN = (*UTTERANCE_METHODS, BEST)


@dataclass(frozen=True, eq=False)
class View:
    """A run seen through the slider, on one handset or their mean, under one measure."""

    run: SortedRun
    prior: Sweep
    column: str = AVERAGE
    measure: str = ONE_THRESHOLD

    @cached_property
    def rows(self) -> list[int]:
        """The measured prior that stands for each of the slider's values. A typed one takes the nearest."""
        return [self.run.sweep.nearest(value) for value in self.prior.values]

    def eers(self, system: str, column: str | None = None) -> Floats:
        return self.run.sweep.curve(self.measure, system, column or self.column).astype(float).round(6)

    def gaps(self, system: str) -> Floats:
        return self.run.sweep.gap(system, self.column).astype(float).round(4)


def prior_slider(run: SortedRun) -> Sweep:
    priors = run.sweep.priors
    return main_slider("Prior score", key="prior", positions=priors, default=priors[run.sweep.home])


def prior_tiles(view: View) -> None:
    """Each method's EER and gap, and a sentence on what sorting does at this prior."""
    eers, gaps = (
        {method: values(method) for method in UTTERANCE_METHODS} for values in (view.eers, view.gaps)
    )
    sentence = Markup(
        '<p style="margin:.5rem 0 0;font-size:.9rem;min-height:3.9em">At a prior of {}, sorting makes the '
        "gap <b>{:.2f} {}</b> and the EER <b>{:.2f} points {}</b> than averaging does, {}.</p>"
    )

    def numbers(index: int) -> Markup:
        row = view.rows[index]
        wider, higher = (values["sorted"][row] - values["equal"][row] for values in (gaps, eers))
        return tiles(
            Tile(look(m).label, percent(eers[m][row], 1), f"gap {gaps[m][row]:.2f}", look(m).colour)
            for m in UTTERANCE_METHODS
        ) + sentence.format(
            signed(view.run.sweep.priors[row], 1),
            abs(wider),
            "wider" if wider >= 0 else "narrower",
            100 * abs(higher),
            "higher" if higher > 0 else "lower",
            where(view.column),
        )

    readout(numbers, key="numbers", sweep=view.prior)


def handsets_chart(view: View, *, height: int, on_click: Callable[[str], None] | None = None) -> None:
    """Table 1 as a picture. A click on a point names its handset."""
    columns = view.run.sweep.columns
    places = np.arange(len(columns))
    eers = {system: np.column_stack([view.eers(system, column) for column in columns]) for system in _SHOWN}
    top = 1.08 * max(rates.max() for rates in eers.values()) or 0.01

    def dots(system: str, row: int) -> Trace:
        return points(
            (places + 0.17 * (_SHOWN.index(system) - 1.5)).round(3),
            eers[system][row],
            look(system),
            customdata=columns,
            text=columns,
            hovertemplate="%{customdata}: %{y:.2%}",
        )

    chosen = columns.index(view.column)
    band = {"type": "rect", "x0": chosen - 0.5, "x1": chosen + 0.5, "y0": 0, "y1": top, "layer": "below"}
    labels = [*HANDSETS, "mean"]
    chart(
        figure(
            [dots("equal", 0)],
            x=axis("Simulated handset", (-0.5, len(columns) - 0.5), tickvals=places, ticktext=labels)
            | {"showgrid": False, "zeroline": False},
            y=_eer_axis((0, top)),
            shapes=[band | {"fillcolor": "rgba(128,136,150,0.16)", "line": {"width": 0}}],
        ),
        key="handsets",
        title="Errors on each handset (Table 1)",
        source=MEASURED,
        height=height,
        sweep=view.prior,
        moving=lambda index: [dots(system, view.rows[index]) for system in _SHOWN[1:]],
        on_click=on_click,
    )


def det_chart(view: View, *, height: int) -> None:
    """P1 Fig. 4, with two operating points on each curve: equal errors, and 1% false accepts."""
    handset = FIGURE_4_HANDSET if view.column == AVERAGE else view.column
    sweep = view.run.sweep

    def traces(system: str, row: int) -> list[Trace]:
        curve, rate = sweep.det(system, handset, row), float(sweep.curve(ONE_THRESHOLD, system, handset)[row])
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

    chart(
        det_figure(traces("equal", 0) + traces(BEST, 0), limits=(0.002, 0.7)),
        key="det",
        title=f"The trade-off {where(handset)}, one threshold (Fig. 4)",
        source=MEASURED,
        height=height,
        sweep=view.prior,
        moving=lambda index: [trace for method in WEIGHTED for trace in traces(method, view.rows[index])],
    )


def gap_chart(view: View, *, height: int) -> None:
    """P1 Fig. 3b on real speech. The upright lines are the two classes' plain averages."""
    gaps = {method: view.gaps(method) for method in UTTERANCE_METHODS}
    limits = _around(gaps)
    means = [
        rule([view.run.sweep.curve(mean, "equal", view.column)[0]] * 2, limits, colour=each.colour, width=1)
        for mean, each in (("client_mean", CLIENT), ("impostor_mean", IMPOSTOR))
    ]
    _against_prior(view, gaps, means, axis("Gap", limits), key="gap", title="The gap", height=height)


def eer_chart(view: View, *, height: int) -> None:
    eers = {method: view.eers(method) for method in UTTERANCE_METHODS}
    home = view.run.sweep.home
    enrolled = Look("Prior from enrolment", INK, "circle-open")
    marks = [
        points([view.run.sweep.priors[home]], [eers["sorted"][home]], enrolled, size=16, showlegend=False)
    ]
    _against_prior(view, eers, marks, _eer_axis(_around(eers)), key="eer", title="Errors", height=height)


def _against_prior(
    view: View,
    curves: Mapping[UtteranceMethod, Floats],
    marks: list[Trace],
    y: dict[str, Any],
    *,
    key: str,
    title: str,
    height: int,
) -> None:
    priors = view.run.sweep.priors

    def moving(index: int) -> list[Trace]:
        row = view.rows[index]
        return cursor(priors[row], {method: curve[row] for method, curve in curves.items()}, y["range"])

    lines = [line(priors, curve, look(method), legendgroup=method) for method, curve in curves.items()]
    chart(
        figure([*lines, *marks], x=axis("Prior score, mean over clients", (priors[0], priors[-1])), y=y),
        key=key,
        title=f"{title} against the prior, {where(view.column)}",
        source=MEASURED,
        height=height,
        sweep=view.prior,
        moving=moving,
    )


def _eer_axis(limits: tuple[float, float]) -> dict[str, Any]:
    return axis("Equal error rate", limits, tickformat=".1~%", hoverformat=".2%")


def _around(curves: Mapping[UtteranceMethod, Floats]) -> tuple[float, float]:
    values = np.concatenate(list(curves.values()))
    margin = 0.1 * float(np.ptp(values)) or 0.01
    return float(values.min()) - margin, float(values.max()) + margin
