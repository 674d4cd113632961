"""Plain figures inside the report."""

import re

import pytest

from fusion_core.reporting.figures.base import Look, axis, chart_text, figure, line, rule
from fusion_core.reporting.inline import inline_svg


def drawn(*traces, across=(0, 10), **options):
    plot = figure(traces, x=axis("Across", across, **options), y=axis("Up", (-10, 10)))
    return inline_svg(plot, "A chart", size=(200, 100))


def corners(svg):
    return [float(each) for each in re.search('points="(.*?)"', svg)[1].split()]


def ticks(svg):
    return {text: float(at) for at, text in re.findall(r'<text x="([\d.]+)" y="116">(.*?)<', svg)}


def test_lines_and_bars_stand_where_their_data_say():
    assert corners(drawn(line([0, 5], [-10, 6], Look("a", "red")))) == [0, 100, 100, 20]
    marker = {"color": "red", "opacity": 1}
    bars = {"type": "bar", "x": [3, 5], "y": [4, 8], "width": 2, "name": "b", "marker": marker}
    assert corners(drawn(bars)) == [40, 50, 40, 30, 80, 30, 80, 10, 120, 10, 120, 50]


def test_ticks_stand_at_their_values():
    assert ticks(drawn(across=(-1, 3))) == {"−1": 0, "0": 50, "1": 100, "2": 150, "3": 200}
    assert ticks(drawn(tickvals=[2.5], ticktext=["1%"])) == {"1%": 50}
    assert re.search(r'translate\(0 0.0\)"><path[^>]*><text[^>]*>10<', drawn())


@pytest.mark.parametrize("across", [(1e9, 1e9 + 4), (-3e-9, 4e-9), (-1.7e308, 1.7e308), (0.999, 1.0002)])
def test_labels_tell_the_ticks_apart_on_any_scale(across):
    low, high = (end / 2 for end in across)
    found = ticks(drawn(across=across))
    assert len(found) > 1
    for text, at in found.items():
        assert 200 * ((float(text.replace("−", "-")) / 2 - low) / (high - low)) == pytest.approx(at, abs=0.1)


def test_the_legend_names_curves_as_text_in_their_own_style_and_leaves_out_guides():
    curve = line([0, 1], [0, 1], Look(chart_text("<b> & %{x}"), "red", dash="dash"), width=2)
    (entry,) = re.findall("<li>(.*?)</li>", drawn(rule([1, 1], [0, 1]), curve))
    assert entry.endswith("&lt;b&gt; &amp; %{x}")
    assert "stroke: red; stroke-width: 2; stroke-dasharray: 8 4" in entry
