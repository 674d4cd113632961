"""Systems to tick: each alone and all fused, as bars and as DET curves (P2 Fig. 3)."""

from collections.abc import Collection, Mapping

from fusion_core.metrics.curves import DetCurve
from fusion_core.reporting.figures.base import (
    FAINT,
    INK,
    LOOKS,
    Trace,
    axis,
    chart_text,
    figure,
    rule,
    short_names,
)
from fusion_core.reporting.figures.det import det_figure, det_limits, det_line, system_look
from ui.figures.picture import Picture, saved_as
from ui.text import MEASURED, percent, system_label

_UNTICKED = "rgba(128,136,150,0.2)"


def bars_picture(
    alone: Mapping[str, float], fused: Mapping[str, float | None], *, ticked: Collection[str]
) -> Picture:
    """Every system's own EER, the ticked ones in colour, over each method's. None leaves out a bar."""
    names = [*map(chart_text, alone), *(f"{LOOKS[method].label} fusion" for method in fused)]
    labels = [
        *map(chart_text, short_names([*map(system_label, alone)])),
        *(f"<b>{name}</b>" for name in names[len(alone) :]),
    ]
    colours = [system_look(name, at).colour if name in ticked else _UNTICKED for at, name in enumerate(alone)]
    places = [*range(len(alone)), *(len(alone) + 0.5 + at for at in range(len(fused)))]
    rates = [*alone.values(), *fused.values()]
    bars: Trace = {
        "type": "bar",
        "orientation": "h",
        "name": "EER",
        "x": rates,
        "y": places,
        "text": ["" if rate is None else percent(rate) for rate in rates],
        "textposition": "outside",
        "constraintext": "none",
        "cliponaxis": False,
        "marker": {"color": colours + [LOOKS[method].colour for method in fused]},
        "hovertemplate": "%{customdata[0]}: %{x:.2%}<extra></extra>",
        **saved_as({"System": names, "EER": rates}),
    }
    best, ends = min(alone.values()), (places[-1] + 0.6, -0.6)
    # Room for the label of the longest bar, which a fusion of poor systems can be.
    reach = 1.3 * max(*alone.values(), 0.01)
    plot = figure(
        [rule([best, best], ends, colour=FAINT, dash="dot"), bars],
        x=axis("Equal error rate", (0, reach), tickformat=".0%" if reach > 0.1 else ".1%"),
        y=axis("", ends, tickvals=places, ticktext=labels, showgrid=False, tickfont={"color": INK}),
        showlegend=False,
    )
    return Picture(plot, "Each system alone, and fused", MEASURED)


def det_picture(
    alone: Mapping[str, DetCurve],
    fused: Mapping[str, DetCurve],
    *,
    ticked: Collection[str],
    eers: Collection[float],
) -> Picture:
    """The ticked systems as thin lines in their bars' colours, and their fusions. The axes suit `eers`."""
    traces = [
        det_line(curve, system_look(system_label(name), at), width=1.2, showlegend=False)
        for at, (name, curve) in enumerate(alone.items())
        if name in ticked
    ]
    traces += [det_line(curve, LOOKS[method], width=3) for method, curve in fused.items()]
    return Picture(det_figure(traces, limits=det_limits(eers)), "DET curves (the paper's Fig. 3)", MEASURED)
