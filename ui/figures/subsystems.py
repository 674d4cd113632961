"""Systems to tick: each alone and all fused, as bars and as DET curves (P2 Fig. 3)."""

from collections.abc import Sequence

from fusion_core.evaluation.subsets import FUSIONS
from fusion_core.metrics.curves import thinned_curve
from fusion_core.reporting.figures.base import FAINT, INK, LOOKS, Trace, axis, chart_text, figure, rule
from fusion_core.reporting.figures.det import det_figure, det_limits, det_line, system_look
from ui.live.chart import chart
from ui.text import percent
from ui.views.subsystems.study import Study
from ui.widgets import controls

_UNTICKED = "rgba(128,136,150,0.2)"
_BAR_HEIGHT = 15


def system_ticks(study: Study) -> tuple[str, ...]:
    """The systems to fuse. It may be none."""
    return tuple(controls.ticks("Systems fused", study.shares.trials.systems, key="systems"))


def fused_eers(study: Study, systems: Sequence[str]) -> dict[str, float]:
    """The EER of these systems under global, local and adapted fusion, as far as the data allow."""
    shares = study.shares
    return {method: shares.eer(shares.scores(method, systems)) for method in shares.shares if systems}


def bars_chart(
    study: Study, systems: Sequence[str], *, source: str, methods: Sequence[str] = FUSIONS, height: int = 300
) -> None:
    """Every system's own EER, the ticked ones in colour, over the EERs of their fusions."""
    alone, methods = study.system_eers, [method for method in methods if method in study.shares.shares]
    eers = fused_eers(study, systems)
    fused = {method: eers[method] for method in methods if systems}
    colours = [
        system_look(name, at).colour if name in systems else _UNTICKED for at, name in enumerate(alone)
    ]
    labels = [
        *map(chart_text, alone),
        *(f"<b>{LOOKS[method].label} fusion</b>" for method in methods),
    ]
    places = [*range(len(alone)), *(len(alone) + 0.5 + at for at in range(len(methods)))]
    rates = [*alone.values(), *fused.values()]
    bars: Trace = {
        "type": "bar",
        "orientation": "h",
        "name": "EER",
        "x": rates,
        "y": places[: len(rates)],
        "text": [percent(rate) for rate in rates],
        "textposition": "outside",
        "constraintext": "none",
        "cliponaxis": False,
        "marker": {"color": colours + [LOOKS[method].colour for method in fused]},
        "customdata": list(zip(labels, rates, strict=False)),
        "meta": {"columns": ["System", "EER"]},
        "hovertemplate": "%{customdata[0]}: %{x:.2%}<extra></extra>",
    }
    best, ends = alone[study.best_system], (places[-1] + 0.6, -0.6)
    # Room for the label of the longest bar, which a fusion of poor systems can be.
    reach = 1.3 * max(*alone.values(), 0.01)
    chart(
        figure(
            [rule([best, best], ends, colour=FAINT, dash="dot"), bars],
            x=axis("Equal error rate", (0, reach), tickformat=".0%" if reach > 0.1 else ".1%"),
            y=axis("", ends, tickvals=places, ticktext=labels, showgrid=False, tickfont={"color": INK}),
            showlegend=False,
        ),
        key="bars",
        title="Each system alone, and fused",
        source=source,
        height=max(height, _BAR_HEIGHT * len(places) + 50),
    )


def det_chart(study: Study, systems: Sequence[str], *, source: str, height: int = 300) -> None:
    """P2 Fig. 3: the ticked systems as thin lines in their bars' colours, and their three fusions."""
    shares = study.shares
    traces = [
        det_line(curve, system_look(name, at), width=1.2, showlegend=False)
        for at, (name, curve) in enumerate(study.system_curves.items())
        if name in systems
    ]
    traces += [
        det_line(thinned_curve(shares.by_class(shares.scores(method, systems))), LOOKS[method], width=3)
        for method in shares.shares
        if systems
    ]
    chart(
        det_figure(traces, limits=det_limits(study.system_eers.values())),
        key="det",
        title="DET curves (P2 Fig. 3)",
        source=source,
        height=height,
    )
