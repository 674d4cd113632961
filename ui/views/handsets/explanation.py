"""Where sorted fusion's gain comes from: the measurements of each run side by side, and their reading."""

from collections.abc import Callable

import streamlit as st
from markupsafe import Markup

from fusion_core.evaluation.analyses.sorted_run import PER_SPEAKER, SHARED_PRIOR, SortedRun
from fusion_core.reporting.wording.ratios import ratio_text
from ui.figures.sorting.handsets import weights_picture
from ui.live.chart import chart
from ui.live.readout import readout
from ui.text import MEASURED, badge
from ui.views.handsets.run import is_own_run, shown_runs
from ui.views.handsets.sentences import weights_caption
from ui.views.handsets.table import STYLE

Cell = Callable[[SortedRun], str]


def _shown(template: str) -> Cell:
    return lambda run: template.format_map(run.diagnostics)


_ROWS: dict[str, dict[str, Cell]] = {
    "Whom does sorting help?": {
        "Spread of the clients' mean scores, as a share of the gap": _shown("{client_spread_equal:.0%}"),
        "Height of the threshold above the mean prior": _shown("{threshold_above_prior:.1f}"),
        "Missed client trials that sorting pushes lower still": _shown("{misses_lowered:.0%}"),
        "Client trials that it rescues, and that it loses": _shown("{misses_mended:.1%}, {misses_made:.1%}"),
    },
    "What does a threshold for each speaker leave?": {
        "Spread of the speakers' midpoints, before and after sorting": _shown(
            "{midpoint_spread_equal:.0%}, {midpoint_spread_sorted:.0%}"
        ),
        "Rank correlation with averaging, within one speaker": _shown("{rank_agreement:.3f}"),
        "Errors against averaging, one threshold": lambda run: ratio_text(run.ratio("sorted", "equal")),
        "The same, with one prior for all clients": lambda run: ratio_text(
            run.ratio("sorted" + SHARED_PRIOR, "equal")
        ),
        "The same, with a threshold for each speaker": lambda run: ratio_text(
            run.ratio("sorted", "equal", measure=PER_SPEAKER)
        ),
    },
}
# The reading of the shipped runs. The tests hold the shipped figures to it.
_READING = (
    "**Why one corpus and not the other?** Sorting lifts a test that scores above the prior, and lowers one "
    "that scores near it or under it. On speechocean762 the clients score much alike and well above their "
    "priors, so even the missed ones are lifted. On LibriSpeech the clients differ twice as much, and about "
    "half of the missed ones are pushed down: sorting loses nearly as many as it rescues.\n\n"
    "**Why not with a threshold for each speaker?** Sorting hardly changes the order of one speaker's "
    "trials. What it does is bring different speakers' scores into line, so that one threshold fits them "
    "better. A threshold for each speaker has done that already."
)
_TABLE = Markup(
    '<div class="table-1 reasons"><table><thead><tr><th scope="row">{}</th>{}</tr></thead>{}</table></div>'
)
_STYLE = Markup(
    "<style>.reasons.table-1 tr > :not([colspan]):last-child { width: auto; text-align: right; }</style>"
)


def section(run: SortedRun) -> None:
    if not is_own_run():
        st.markdown(_READING)
    left, right = st.columns([1.25, 1], gap="medium")
    with left:
        _measurements(shown_runs())
    with right:
        chart(weights_picture(run), key="weights", height=320)
        st.caption(weights_caption(run))


def _measurements(runs: list[SortedRun]) -> None:
    def row(label: str, cell: Cell) -> Markup:
        cells = Markup().join(Markup("<td>{}</td>").format(cell(run)) for run in runs)
        return Markup('<tr><th scope="row">{}</th>{}</tr>').format(label, cells)

    groups = (
        Markup('<tbody><tr><th scope="rowgroup" colspan="{}">{}</th></tr>{}</tbody>').format(
            len(runs) + 1, question, Markup().join(row(*each) for each in rows.items())
        )
        for question, rows in _ROWS.items()
    )
    headings = Markup().join(Markup('<th scope="col">{}</th>').format(run.corpus) for run in runs)
    corner = Markup("At the priors from enrolment {}").format(badge(MEASURED))
    readout(STYLE + _STYLE + _TABLE.format(corner, headings, Markup().join(groups)), key="reasons")
    st.caption("A speaker's midpoint lies half way between their client and impostor means.")
