"""The charts of a study, which follow the ticked systems."""

from collections.abc import Sequence

from fusion_core.evaluation.analyses.level_tables import paper_tables
from ui.figures.adapting.level_tables import row_label, tables_picture
from ui.figures.adapting.subsystems import bars_picture, det_picture
from ui.live.chart import chart
from ui.views.subsystems.study import Study
from ui.widgets import settings

_BAR_HEIGHT, _ROW_HEIGHT, _MARGINS = 15, 18, 50


def bars_chart(study: Study, systems: Sequence[str], *, height: int) -> None:
    eers = study.fused_eers(systems)
    fused = {method: eers.get(method) for method in study.shares.shares}
    needed = _BAR_HEIGHT * (len(study.system_eers) + len(fused)) + _MARGINS
    chart(bars_picture(study.system_eers, fused, ticked=systems), key="bars", height=max(height, needed))


def det_chart(study: Study, systems: Sequence[str], *, height: int) -> None:
    curves = study.system_curves, study.fused_curves(systems)
    chart(det_picture(*curves, ticked=systems, eers=study.system_eers.values()), key="det", height=height)


def tables_chart(study: Study, systems: Sequence[str], *, ours: str, height: int) -> None:
    """A click on a row ticks its systems."""
    systems_of = {row_label(row): row.systems for row in study.rows}
    needed = _ROW_HEIGHT * len(study.rows)
    chart(
        tables_picture(study.table, study.rows, systems, ours=ours, reported=paper_tables()),
        key="tables",
        height=max(min(height, 2 * needed + _MARGINS), needed + _MARGINS),
        on_click=lambda cell: settings.update({"systems": systems_of.get(cell[0])}),
    )
