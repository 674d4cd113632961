"""P1's experiment at the priors from enrolment, the handsets themselves, and the look of each system."""

from dataclasses import replace
from textwrap import wrap

import numpy as np

from fusion_core.audio.handsets import HANDSETS
from fusion_core.evaluation.analyses.sorted_run import (
    AVERAGE,
    BEST,
    LEARNED,
    MAP,
    PRIOR_ADAPTATION,
    SORTED_LOW_PRIOR,
    UNTRANSFORMED,
    SortedRun,
)
from fusion_core.reporting.figures.base import (
    CLIENT,
    FAINT,
    IMPOSTOR,
    LOOKS,
    OTHER_COLOURS,
    OURS,
    Look,
    axis,
    chart_text,
    figure,
    line,
    points,
    words,
)
from ui.figures.picture import Picture, saved_as
from ui.text import MEASURED, SIMULATED, percent

_LOOKS = LOOKS | {
    PRIOR_ADAPTATION: Look("Sorted, prior adapted", OTHER_COLOURS[0], "pentagon"),
    SORTED_LOW_PRIOR: Look("Sorted, low prior", OTHER_COLOURS[2], "hexagon"),
    LEARNED: Look("Learned weights", OTHER_COLOURS[1], "circle"),
    MAP: Look("Equal weight, MAP models", OTHER_COLOURS[3], "triangle-down"),
    BEST: replace(LOOKS[BEST], label="Supervector system"),
}
# A results folder names each step of the supervector system by what it does. This is the field's word.
_STEP_NAMES = {"Nuisance directions shrunk": "Channel compensation"}
_HZ = np.geomspace(100, 4000, 120).round()


def look(system: str, label: str | None = None) -> Look:
    """A system's one look, under its own name or another."""
    return _LOOKS[system] if label is None else replace(_LOOKS[system], label=label)


def where(column: str) -> str:
    """A handset, or their mean, as the end of a title."""
    return "over ten handsets" if column == AVERAGE else f"on {column}"


def weights_picture(run: SortedRun) -> Picture:
    """The weight that each way of fusing puts on a test's frame scores, from the lowest to the highest."""
    bands = len(run.band_weights["client"])
    middles = (np.arange(bands) + 0.5) / bands
    looks = {
        "client": replace(CLIENT, label="Sorted, on clients"),
        "impostor": replace(IMPOSTOR, label="Sorted, on impostors", dash="dot"),
        "learned": look(LEARNED),
    }
    traces = [
        line(middles, np.full(bands, 1 / bands), look("equal"), width=1.5),
        *(line(middles, weights, looks[name]) for name, weights in run.band_weights.items()),
    ]
    x = axis("Rank of the frame score, from lowest to highest", (0, 1), tickformat=".0%", hoverformat=".1%")
    y = axis(f"Weight on each of {bands} bands", tickformat=".0%", hoverformat=".1%")
    return Picture(figure(traces, x=x, y=y), f"Which frames count, on {run.corpus}", MEASURED)


def ladder_picture(run: SortedRun, column: str, measure: str) -> Picture:
    """The paper's baseline and method, the stronger baseline, then each step of the supervector system."""
    rivals = [system for system in ("sorted", SORTED_LOW_PRIOR, MAP) if run.compares(system, "equal")]
    steps = {step: "<br>".join(map(chart_text, wrap(_STEP_NAMES.get(step, step), 24))) for step in run.ladder}
    groups = [(look(system), {system: look(system).label}) for system in ("equal", *rivals)]
    traces, top = [], 0.01
    for each, labels in [*groups, (look(BEST), steps)]:
        value, low, high = np.array([run.eer(system, column, measure=measure) for system in labels]).T
        names, top = list(labels.values()), max(top, *high)
        traces += [
            points(
                value,
                names,
                each,
                size=10,
                error_x={"array": high - value, "arrayminus": value - low, "color": each.colour, "width": 0},
                hovertemplate="%{x:.2%} (%{customdata[2]:.2%} to %{customdata[3]:.2%})<extra></extra>",
                **saved_as({"System": names, "EER": value, "95% from": low, "95% to": high}),
            ),
            words(
                high, names, [f"\N{EN SPACE}{percent(rate, 1)}" for rate in value], position="middle right"
            ),
        ]
    x = axis("Equal error rate", (0, 1.25 * top), tickformat=".1~%")
    y = {"type": "category", "autorange": "reversed", "automargin": True}
    title = f"Up to the supervector system, {where(column)}"
    return Picture(figure(traces, x=x, y=y, showlegend=False), title, MEASURED)


def transformation_picture(run: SortedRun, measure: str) -> Picture:
    """Sorted fusion with and without the feature transformation, and each handset's identification rate."""
    columns = run.sweep.columns
    identified = [run.identification[column] for column in columns]
    labels = [f"{'mean' if c == AVERAGE else c}<br>{percent(run.identification[c], 0)}" for c in columns]
    bars = []
    for system, each in {
        "sorted" + UNTRANSFORMED: Look("Without", FAINT),
        "sorted": look("sorted", "With"),
    }.items():
        rates = [run.eer(system, column, measure=measure).value for column in columns]
        saved = saved_as({"Handset": columns, "EER": rates, "Identified": identified})
        bars.append(
            {"type": "bar", "x": columns, "y": rates, "name": each.label, "marker": {"color": each.colour}}
            | saved
        )
    x = axis(
        "Simulated handset, and how often it was identified", tickvals=columns, ticktext=labels, tickangle=0
    )
    y = axis("EER, sorted fusion", tickformat=".1~%", hoverformat=".2%")
    return Picture(figure(bars, x=x, y=y), "Undoing the handset by feature transformation", MEASURED)


def response_picture(handset: str) -> Picture:
    """One handset's filter, over the others' as faint lines."""
    others = [
        line(_HZ, each.response_db(_HZ).round(2), Look(name, FAINT), width=1, opacity=0.55)
        for name, each in HANDSETS.items()
        if name != handset
    ]
    chosen = line(_HZ, HANDSETS[handset].response_db(_HZ).round(2), Look(handset, OURS), width=3)
    x = axis(
        "Frequency, Hz", tuple(np.log10(_HZ[[0, -1]])), type="log", tickvals=[100, 200, 500, 1000, 2000, 4000]
    )
    drawn = figure([*others, chosen], x=x, y=axis("Gain, dB", (-30, 15)), showlegend=False)
    return Picture(drawn, f"Frequency response of {handset}", SIMULATED)
