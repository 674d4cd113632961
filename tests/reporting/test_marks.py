"""Each kind of trace lands where its data say."""

import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from fusion_core.reporting.figures.base import CLIENT, line, points, words
from fusion_core.reporting.marks import add_shade, add_trace


@pytest.fixture
def axes():
    return Figure().add_subplot()


def test_each_point_can_have_its_own_size_and_colour(axes):
    trace = points([1, 2, 3], [4, 5, 6], CLIENT)
    trace["marker"] |= {"size": [10, 20, 10], "color": ["#112233", "rgb(255,0,0)", "#112233"]}
    drawn = [
        (each.get_xydata().tolist(), each.get_markersize(), to_hex(each.get_color()))
        for each in add_trace(axes, trace)
    ]
    assert drawn == [([[1, 4], [3, 6]], 6, "#112233"), ([[2, 5]], 12, "#ff0000")]


def test_words_stand_on_the_side_that_was_asked_for_without_their_tags(axes):
    add_trace(axes, words([1], [2], ["<b>a</b><br>&lt;b&gt;"], position="top left"))
    (text,) = axes.texts
    assert (text.get_text(), text.xy, text.get_ha(), text.get_va()) == ("a\n<b>", (1, 2), "right", "bottom")


def test_lying_bars_reach_their_values_and_carry_their_labels(axes):
    bars = {"type": "bar", "orientation": "h", "x": [3, 7], "y": [0, 1], "text": ["three", "seven"]}
    drawn = add_trace(axes, bars | {"width": 0.5, "marker": {"color": "#112233"}})
    assert [each.get_bbox().bounds for each in drawn] == [(0, -0.25, 3, 0.5), (0, 0.75, 7, 0.5)]
    assert [(text.get_text(), text.xy) for text in axes.texts] == [("three", (3, 0)), ("seven", (7, 1))]


def test_fills_and_shades_cover_their_ground(axes):
    add_trace(axes, line([1, 2], [3, 4], CLIENT, fill="tozeroy"))
    add_shade(axes, {"x0": 5, "x1": 6, "y0": -1, "y1": 1, "fillcolor": "#112233"})
    assert [each.get_paths()[0].get_extents().bounds for each in axes.collections] == [
        (1, 0, 1, 4),
        (5, -1, 1, 2),
    ]
