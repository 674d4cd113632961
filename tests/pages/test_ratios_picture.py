import math

from fusion_core.metrics.intervals import Interval
from fusion_core.reporting.wording.ratios import RatioRow
from ui.figures.ratios import ratios_picture

ROWS = [
    RatioRow("Quiet", "gain", Interval(0.7, 0.6, 0.9)),
    RatioRow("Quiet", "level", Interval(0.9, 0.8, 1.1)),
    RatioRow("<i>Noisy", "loss", Interval(2, 1.5, math.inf)),
]


def test_each_row_stands_by_its_label_in_the_look_of_its_outcome():
    figure = ratios_picture(ROWS, paper=0.73).figure
    labels = figure["layout"]["yaxis"]["ticktext"]
    assert labels == ["<b>Quiet</b>", "gain", "level", "<b>&lt;i&gt;Noisy</b>", "loss"]
    traces = {trace.get("name"): trace for trace in figure["data"]}
    assert traces["The paper: 0.73"]["x"] == [0.73, 0.73]
    for name, row in zip(("Fewer errors", "No significant difference", "More errors"), ROWS, strict=True):
        trace = traces[name]
        assert (trace["x"][0], labels[trace["y"][0]]) == (row.ratio.value, row.label)
        assert trace["customdata"][0][2:] == row.ratio
    assert all(map(math.isfinite, figure["layout"]["xaxis"]["range"]))
