"""P1's Table 1, with ours beneath it at the slider's prior."""

from collections.abc import Iterable
from functools import cache

import streamlit as st
from markupsafe import Markup

from fusion_core.evaluation.analyses.sorted_run import WEIGHTED, SortedRun
from fusion_core.metrics.intervals import outcome
from fusion_core.reporting.wording.sorted_run import MEASURE_WORDS, table_systems
from ui.figures.sorting.handsets import look
from ui.figures.sorting.prior_sweep import SweepView
from ui.live.readout import readout
from ui.live.slider import Sweep
from ui.text import MEASURED, PAPER, badge
from ui.views.handsets.prior import prior_words
from ui.views.handsets.run import paper_table

STYLE = Markup("""<style>
.table-1 { overflow-x: auto; }
.table-1 table { width: 100%; border-collapse: collapse; font-size: 0.82rem; white-space: nowrap; }
.table-1 :is(td, th) { padding: 0.16rem 0.28rem; border: 0; text-align: right; font-weight: 400; }
.table-1 :is(th[scope^="row"], tr > :last-child) { text-align: left; }
.table-1 tr > :last-child { min-width: 15.5rem; }
.table-1 thead th { font-weight: 600; }
.table-1 th[scope="rowgroup"] { padding-top: 0.5rem; border-top: 1px solid #80889666; font-weight: 600; }
.table-1 .chosen { background: #80889629; }
.table-1 small { opacity: 0.82; }
</style>""")
_ROW = Markup(
    '<tr><th scope="row"><span style="color:{0.colour}">■</span> {0.label}</th>{1}'
    "<td><small>{2}</small></td><td>{3}</td></tr>"
)
_GROUP = Markup('<tbody><tr><th scope="rowgroup" colspan="{}">{} {}</th></tr>{}</tbody>')
_TABLE = Markup(
    '<div class="table-1" tabindex="0" role="region" aria-label="Table 1"><table>'
    '<thead><tr><th scope="row">EER, %</th>{}</tr></thead>{}</table></div>'
)


def table_1(run: SortedRun, view: SweepView, slider: Sweep) -> None:
    """EERs in per cent. The last two columns give the chosen column's interval, and its paired gain.

    Zero-sum and sorted fusion follow the slider, and have intervals at the prior from enrolment only.
    """
    sweep, chosen = run.sweep, view.column
    reported = paper_table()

    def row(system: str, rates: Iterable[float], interval: str, gain: str) -> Markup:
        cells = Markup().join(
            Markup('<td class="chosen">{:.2f}</td>' if column == chosen else "<td>{:.2f}</td>").format(
                100 * rate
            )
            for column, rate in zip(sweep.columns, rates, strict=True)
        )
        return _ROW.format(look(system), cells, interval, "" if system == "equal" else gain)

    def group(title: str, source: str, rows: Iterable[Markup]) -> Markup:
        return _GROUP.format(len(sweep.columns) + 3, title, badge(source), Markup().join(rows))

    @cache
    def fixed(system: str) -> Markup:
        rate = run.eer(system, chosen, measure=view.measure)
        rates = (run.eer(system, column, measure=view.measure).value for column in sweep.columns)
        gain = "" if system == "equal" else _gain(run, system, chosen, view.measure)
        return row(system, rates, f"{100 * rate.low:.1f} to {100 * rate.high:.1f}", gain)

    def moved(system: str, at: int) -> Markup:
        rates = (sweep.curve(view.measure, system, column)[at] for column in sweep.columns)
        return row(system, rates, "", f"{sweep.times_equal(view.measure, system, chosen)[at]:.2f}")

    theirs = group(
        "HTIMIT, real handsets",
        PAPER,
        (
            row(m, rates.values(), "", f"{rates[chosen] / reported['equal'][chosen]:.2f}")
            for m, rates in reported.items()
        ),
    )
    others = [system for system in table_systems(run) if system not in reported]
    still = group("The same trials, whatever the slider says", MEASURED, map(fixed, others))
    headings = Markup().join(
        Markup('<th scope="col">{}</th>').format(heading)
        for heading in (*sweep.columns, "95% interval", "Times equal weight's EER")
    )

    def table(index: int) -> Markup:
        at = view.rows[index]
        rows = (moved(m, at) if m in WEIGHTED and at != sweep.home else fixed(m) for m in reported)
        title = (
            f"{run.corpus}, simulated handsets, {MEASURE_WORDS[view.measure]}, at {prior_words(sweep, at)}"
        )
        return STYLE + _TABLE.format(headings, theirs + group(title, MEASURED, rows) + still)

    readout(table, key="table", sweep=slider)
    st.caption(
        "The corpora differ, so compare the ratios and not the EERs. The paper's figures are “the average of "
        "100 speakers”, which may mean a threshold for each. The last two columns describe the shaded one. "
        "Away from the prior from enrolment, the rows that move have no intervals."
    )


def _gain(run: SortedRun, system: str, column: str, measure: str) -> Markup:
    ratio = run.ratio(system, "equal", column, measure=measure)
    return Markup("{0.value:.2f} <small>({0.low:.2f} to {0.high:.2f}) {1}</small>").format(
        ratio, outcome(ratio)
    )
