"""Figures are plain, and what their CSV holds is data."""

import ast
import json

import numpy as np
import pytest
from markupsafe import Markup

from fusion_core.shipped import APP_FOLDER
from ui.figures.picture import Picture, saved_as
from ui.live.component import to_json
from ui.views.lesson.deck import DECK


@pytest.mark.parametrize(
    "path", sorted((APP_FOLDER / "ui" / "figures").rglob("[!_]*.py")), ids=lambda path: path.stem
)
def test_a_figure_imports_no_streamlit_and_no_page(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for name in (f"{getattr(node, 'module', '')}.{alias.name}".strip(".") for alias in node.names):
                assert not name.startswith(("streamlit", "ui")) or name.startswith(("ui.figures", "ui.text"))


def test_arrays_markup_and_gaps_travel_as_plain_json():
    content = [np.array([[1.5, np.nan]]), np.float64(2), np.int64(3), np.bool_(True), Markup("<b>"), np.inf]
    assert json.loads(to_json(content)) == [[[1.5, None]], 2, 3, True, "<b>", None]


def test_a_picture_at_a_value_has_its_still_traces_and_then_its_moving_ones():
    picture = Picture({"data": [{"x": [0]}], "layout": {}}, "", "", lambda index: [{"x": [index]}])
    assert picture.at(7)["data"] == [{"x": [0]}, {"x": [7]}]
    assert saved_as({"a": "xy", "b": [1, 2]}) == {
        "customdata": [("x", 1), ("y", 2)],
        "meta": {"columns": ["a", "b"]},
    }


@pytest.mark.parametrize(
    ("page", "link"),
    [
        *((page, {}) for page in ("home", "dispersion", "relevance", "subsystems")),
        *(("lesson", {"step": step, "guess": "skip"}) for step in DECK.named if step not in ("2", "9")),
    ],
)
def test_no_saved_trace_gives_places_on_the_plot_for_data(shown, page, link):
    sent = [json.loads(json.loads(each)["json"]) for each in shown(page, link)]
    figures = [part.get("figure") for each in sent for part in (each, *each.get("parts", {}).values())]
    assert any(figures)
    for figure in filter(None, figures):
        for trace in figure["data"]:
            if trace.get("hoverinfo") == "skip" or "meta" in trace:
                continue
            for letter in "xy":
                axis = figure["layout"][f"{letter}axis{trace.get(f'{letter}axis', '')[1:]}"]
                assert axis["title"]["text"], trace["name"]
                assert "ticktext" not in axis, trace["name"]
