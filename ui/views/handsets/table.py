"""P1's Table 1, with ours beneath it, and what they come to."""

from collections.abc import Iterable

from markupsafe import Markup

from fusion_core.experiments.sorted_results import AVERAGE, SYSTEMS, SortedRun
from fusion_core.metrics.intervals import outcome
from fusion_core.reporting.sorted_run import MEASURE_WORDS, conclusion
from ui.live.readout import readout
from ui.text import MEASURED, PAPER, badge
from ui.views.handsets.run import look, paper_table

_STYLE = Markup("""<style>
.table-1 { overflow-x: auto; }
.table-1 table { width: 100%; border-collapse: collapse; font-size: 0.9rem; white-space: nowrap; }
.table-1 :is(td, th) { padding: 0.16rem 0.5rem; border: 0; text-align: right; font-weight: 400; }
.table-1 :is(th[scope^="row"], tr > :last-child) { text-align: left; }
.table-1 thead th { font-weight: 600; }
.table-1 th[scope="rowgroup"] { padding-top: 0.5rem; border-top: 1px solid #80889666; font-weight: 600; }
.table-1 .chosen { background: #80889629; }
.table-1 small { opacity: 0.82; }
</style>""")


def claims_sentence(run: SortedRun) -> None:
    """Which of the paper's claims held. The sentence holds our own words and numbers only."""
    readout(Markup(conclusion(run, emphasis="<b>{}</b>")) + " " + badge(MEASURED), key="sentence")


def table_1(run: SortedRun, *, chosen: str = AVERAGE) -> None:
    """EERs in per cent. The last two columns give the `chosen` column's interval, and its paired gain."""
    columns = run.sweep.columns
    reported = paper_table()

    def row(system: str, rates: Iterable[float], interval: str, gain: str) -> Markup:
        cells = Markup().join(
            Markup('<td class="{}">{:.2f}</td>').format("chosen" if column == chosen else "", 100 * rate)
            for column, rate in zip(columns, rates, strict=True)
        )
        return Markup(
            '<tr><th scope="row"><span style="color:{0.colour}">■</span> {0.label}</th>{1}'
            "<td><small>{2}</small></td><td>{3}</td></tr>"
        ).format(look(system), cells, interval, "" if system == "equal" else gain)

    def group(title: str, source: str, rows: Iterable[Markup]) -> Markup:
        template = Markup('<tbody><tr><th scope="rowgroup" colspan="{}">{} {}</th></tr>{}</tbody>')
        return template.format(len(columns) + 3, title, badge(source), Markup().join(rows))

    def measured(system: str, measure: str) -> Markup:
        rate = run.eer(system, chosen, measure=measure)
        rates = (run.eer(system, column, measure=measure).value for column in columns)
        gain = "" if system == "equal" else _gain(run, system, chosen, measure)
        return row(system, rates, f"{100 * rate.low:.1f} to {100 * rate.high:.1f}", gain)

    theirs = (
        row(method, rates.values(), "", f"{rates[chosen] / reported['equal'][chosen]:.2f}")
        for method, rates in reported.items()
    )
    groups = [group("HTIMIT, real handsets", PAPER, theirs)] + [
        group(f"{run.corpus}, simulated handsets, {words}", MEASURED, (measured(s, measure) for s in SYSTEMS))
        for measure, words in MEASURE_WORDS.items()
    ]
    headings = Markup().join(
        Markup('<th scope="col">{}</th>').format(heading)
        for heading in (*columns, "95% interval", "Times equal weight's EER")
    )
    table = Markup(
        '<div class="table-1" tabindex="0" role="region" aria-label="Table 1"><table>'
        '<thead><tr><th scope="row">EER, %</th>{}</tr></thead>{}</table></div>'
    ).format(headings, Markup().join(groups))
    readout(_STYLE + table, key="table")


def _gain(run: SortedRun, system: str, column: str, measure: str) -> Markup:
    ratio = run.ratio(system, "equal", column, measure=measure)
    return Markup("{0.value:.2f} <small>({0.low:.2f} to {0.high:.2f}) {1}</small>").format(
        ratio, outcome(ratio)
    )
