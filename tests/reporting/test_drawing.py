"""Plain figures as PDF and SVG."""

import io
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from pypdf import PdfReader

from fusion_core.errors import InputError
from fusion_core.reporting.drawing import draw, save_figure
from fusion_core.reporting.figures.base import Look, axis, chart_text, figure, line

NAME = "_a $5 & $6 <b> %{x} Ωя"
# No font has this, since Unicode leaves it unassigned.
NO_GLYPH = "\U000e0fff"


def plot(*names, y=(1, 2)):
    traces = [line([0, 10], y, Look(chart_text(name), "#123456")) for name in names]
    return figure(traces, x=axis("Across", (0, 10)), y=axis("Up", (0, 10)))


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def frame(svg):
    """The plot's x, y, width and height, in points."""
    box = ElementTree.fromstring(svg).find(".//{*}clipPath/{*}rect")
    return [float(box.get(name)) for name in ("x", "y", "width", "height")]


def corners(svg):
    """The first coloured path's points, as fractions of the plot."""
    path = next(
        p for p in ElementTree.fromstring(svg).iterfind(".//{*}path") if "#123456" in p.get("style", "")
    )
    left, top, width, height = frame(svg)
    x, y = np.array(re.findall(r"[-\d.]+", path.get("d")), dtype=float).reshape(-1, 2).T
    return np.column_stack([(x - left) / width, 1 - (y - top) / height]).round(4).tolist()


def test_lines_and_bars_stand_where_their_data_say():
    assert corners(draw(plot("a", y=(1, 7)), "svg")) == [[0, 0.1], [1, 0.7]]
    bars = {"type": "bar", "x": [3, 5], "y": [4, 9], "width": 2, "name": "b", "marker": {"color": "#123456"}}
    outline = corners(draw(plot() | {"data": [bars]}, "svg"))
    assert outline[:6] == [[0.2, 0], [0.2, 0.4], [0.4, 0.4], [0.4, 0.9], [0.6, 0.9], [0.6, 0]]


def test_names_stay_text_whatever_the_users_own_settings():
    with matplotlib.rc_context({"text.usetex": True}):
        assert {NAME, "声纹", "a b"} <= set(texts(draw(plot(NAME, "声纹", "a\x00b"), "svg")))
        (page,) = PdfReader(io.BytesIO(draw(plot(NAME), "pdf"))).pages
        assert matplotlib.rcParams["text.usetex"]
    assert NAME in page.extract_text()
    assert not page.images
    assert {font.get_object()["/Subtype"] for font in page["/Resources"]["/Font"].values()} == {"/Type0"}


def test_a_pdf_borrows_letters_from_other_fonts_and_never_shows_a_box():
    # Matplotlib's STIX fonts have this hiragana, and its main font does not.
    assert "の" in PdfReader(io.BytesIO(draw(plot("の"), "pdf"))).pages[0].extract_text()
    with pytest.raises(InputError, match="save the figure as SVG"):
        draw(plot(NO_GLYPH), "pdf")


def test_the_legend_hides_no_curve_and_takes_no_room_from_the_plot():
    def height(svg):
        return float(ElementTree.fromstring(svg).get("height").removesuffix("pt"))

    inside = draw(plot("a"), "svg")
    for crowded in (plot("a", y=(0.4, 9.9)), plot(*["long name " * 11] * 12)):
        below = draw(crowded, "svg")
        assert height(below) > height(inside) + 10
        assert frame(below)[2:] == frame(inside)[2:]


def test_threads_draw_the_same_bytes_as_one_does():
    jobs = [(plot(f"${count}$"), format) for count in range(3) for format in ("svg", "pdf")]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda job: draw(*job), jobs)) == [draw(*job) for job in jobs]


def test_the_files_ending_chooses_the_format(tmp_path):
    save_figure(plot("a"), str(tmp_path / "a.PDF"))
    assert (tmp_path / "a.PDF").read_bytes().startswith(b"%PDF")
    with pytest.raises(InputError, match=r"neither \.pdf nor \.svg"):
        save_figure(plot("a"), tmp_path / "a.png")


def test_matplotlib_waits_until_something_is_drawn():
    code = "import sys, fusion_core.reporting.drawing; sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
