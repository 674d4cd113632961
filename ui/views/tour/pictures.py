"""The tour's pictures: crowds of a thousand, and bars that can be read from the back of a room."""

from collections.abc import Mapping

from markupsafe import Markup

from fusion_core.reporting.figures.base import CLIENT, IMPOSTOR, Figure, Look, Trace, axis, figure
from fusion_core.teaching.call_centre import Month, per_thousand
from ui.live.chart import chart
from ui.text import MEASURED
from ui.views.tour.findings import PERSON_WAYS, Finding

_ROW, _ROWS = 50, 20
HEIGHT = 380


def crowds(locked_out: int, let_in: int) -> Markup:
    """A thousand customers and a thousand impostors, with those who meet a mistake in colour."""
    both = _crowd(locked_out, "customers locked out", CLIENT) + _crowd(let_in, "impostors let in", IMPOSTOR)
    return Markup('<div class="crowds">{}</div>').format(both)


def _crowd(count: int, words: str, look: Look) -> Markup:
    """Two coloured rectangles, the full rows and the last one, seen through a mask of a thousand figures."""
    rows, rest = divmod(count, _ROW)
    return Markup(
        '<div style="--colour:{colour}"><p><strong>{count}</strong> of 1,000 {words}</p>'
        '<div class="crowd" style="background-size:100% {full:%}, {across:%} {last:%}"></div></div>'
    ).format(
        colour=look.colour,
        count=count,
        words=words,
        full=rows / _ROWS,
        across=rest / _ROW,
        last=(rows + 1) / _ROWS,
    )


def mistakes_chart(finding: Finding, *, key: str) -> None:
    counts = [per_thousand(rate) for rate in finding.rates.values()]
    bars = _bars("Mistakes in a thousand", counts, finding.looks)
    bars["marker"] = {"color": [look.colour for look in finding.looks.values()]}
    bars |= {"text": [f" <b>{count}</b>" for count in counts], "textposition": "outside"}
    title = "Customers locked out in 1,000, with as many impostors let in"
    chart(
        _bar_figure([bars], most=max(counts), showlegend=False),
        key=key,
        title=title,
        source=MEASURED,
        height=HEIGHT,
    )


def cost_chart(months: Mapping[str, Month]) -> None:
    lockouts = _bars(
        "Customers locked out", [round(month.lockout_cost) for month in months.values()], PERSON_WAYS
    )
    frauds = _bars("Impostors let in", [round(month.fraud_cost) for month in months.values()], PERSON_WAYS)
    lockouts["marker"] = {"color": CLIENT.colour}
    frauds["marker"] = {"color": IMPOSTOR.colour, "pattern": {"shape": "/", "solidity": 0.15}}
    frauds |= {"text": [f" <b>{month.cost:,.0f}</b>" for month in months.values()], "textposition": "outside"}
    most = max(month.cost for month in months.values())
    chart(
        _bar_figure([lockouts, frauds], most=1.2 * most, barmode="stack", legend={"traceorder": "normal"}),
        key="costs",
        title="What the mistakes cost in a month",
        source=f"your figures, with rates {MEASURED}",
        height=HEIGHT,
    )


def _bars(name: str, values: list[int], looks: Mapping[str, Look]) -> Trace:
    labels = [look.label for look in looks.values()]
    return {"type": "bar", "orientation": "h", "name": name, "x": values, "y": labels, "cliponaxis": False}


def _bar_figure(traces: list[Trace], *, most: float, **layout: object) -> Figure:
    ways = axis("", (len(traces[0]["y"]) - 0.5, -0.5), type="category", showgrid=False, ticklabelstandoff=10)
    return figure(
        traces, x=axis("Amount", (0, 1.15 * most or 1), visible=False), y=ways, margin={"b": 8}, **layout
    )
