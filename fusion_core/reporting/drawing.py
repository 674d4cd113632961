"""A plain figure as vector graphics, drawn by Matplotlib as PDF or SVG.

It draws the traces that `marks` knows, on one pair of axes. Matplotlib takes half a second to
import, so that waits until something is drawn.
"""

import io
import textwrap
import warnings
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from fusion_core.errors import InputError
from fusion_core.reporting.figures.base import Figure, plain_text
from fusion_core.reporting.marks import add_shade, add_trace, unmarked

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

# The plot's own width and height, in inches. With its labels it fills one column of a two-column paper.
PLOT_SIZE = (2.8, 2.8)
_LEGEND_LETTERS = 38
_FONT = "DejaVu Sans"
_STYLE = {
    "font.size": 8,
    "axes.grid": True,
    "axes.axisbelow": True,
    # Finding a place for the title would measure every tick again.
    "axes.titley": 1,
    "axes.linewidth": 0.6,
    "xtick.bottom": False,
    "ytick.left": False,
    "grid.color": "#808896",
    "grid.alpha": 0.25,
    "grid.linewidth": 0.4,
    "legend.edgecolor": "none",
    "legend.framealpha": 1,
    "legend.handlelength": 3,
    # Words stay words: a dollar sign starts no formula, and they can be searched for and edited.
    "text.parse_math": False,
    "svg.fonttype": "none",
    # Publishers refuse the default, Type 3.
    "pdf.fonttype": 42,
    "svg.hashsalt": "fusion-lab",
}
# With no date, the same figure is the same file.
_METADATA = {"pdf": {"CreationDate": None}, "svg": dict.fromkeys(("Date", "Creator", "Format", "Type"))}
# Matplotlib's settings belong to the whole process, and each viewer of the app has a thread.
_LOCK = Lock()


def save_figure(figure: Figure, path: str | PathLike[str], *, size: tuple[float, float] = PLOT_SIZE) -> None:
    """Write a figure as PDF or SVG, by the file's ending. `size` is the plot's, in inches, without labels."""
    Path(path).write_bytes(draw(figure, format_of(Path(path)), size=size))


def format_of(path: Path) -> str:
    """The format that a file's name asks for."""
    ending = path.suffix.lower().removeprefix(".")
    if ending not in _METADATA:
        raise InputError(f"A figure is written as PDF or SVG, and {path.name} ends in neither .pdf nor .svg.")
    return ending


def draw(figure: Figure, format: str, *, size: tuple[float, float] = PLOT_SIZE, title: str = "") -> bytes:
    """A figure as "pdf" or "svg". Labels and the legend add to the picture, and never shrink the plot."""
    import matplotlib.figure
    import matplotlib.style

    layout, file = figure["layout"], io.BytesIO()
    with _LOCK, matplotlib.style.context(["default", _STYLE]):
        matplotlib.rcParams["font.family"] = _font_families(figure, are_embedded=format == "pdf")
        sheet = matplotlib.figure.Figure(size)
        axes = sheet.add_axes((0, 0, 1, 1))
        _set_axis(axes, "x", layout["xaxis"], inches=size[0])
        _set_axis(axes, "y", layout["yaxis"], inches=size[1])
        axes.set_title(title, loc="left", pad=8)
        for shape in layout.get("shapes", ()):
            add_shade(axes, shape)
        drawn = [(artists[0], trace) for trace in figure["data"] if (artists := add_trace(axes, trace))]
        if layout["yaxis"].get("autorange") == "reversed":
            axes.invert_yaxis()
        axes.set_frame_on(any(layout[name].get("visible", True) for name in ("xaxis", "yaxis")))
        named = {
            artist: plain_text(trace["name"]) for artist, trace in drawn if trace.get("showlegend", True)
        }
        if named and layout.get("showlegend", True):
            curves = [artist for artist, trace in drawn if trace.get("hoverinfo") != "skip"]
            _add_legend(axes, named, curves, may_cover=not title)
        # Asking savefig for a tight box would draw everything twice.
        box = sheet.get_tightbbox().padded(0.04)
        sheet.savefig(file, format=format, bbox_inches=box, metadata=_METADATA[format])
    return file.getvalue()


def _set_axis(axes: "Axes", letter: str, axis: dict[str, Any], *, inches: float) -> None:
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    scale, is_log = getattr(axes, f"{letter}axis"), axis.get("type") == "log"
    if is_log:
        axes.set(**{f"{letter}scale": "log"})
        scale.set_ticks([], minor=True)
    scale.set_label_text(_title(axis))
    scale.set_visible(axis.get("visible", True))
    scale.grid(axis.get("showgrid", True))
    if "tickvals" in axis:
        scale.set_ticks(
            axis["tickvals"], list(map(unmarked, axis["ticktext"])) if "ticktext" in axis else None
        )
    elif not is_log:
        scale.set_major_locator(MaxNLocator(round(2.6 * inches), steps=[1, 2, 5, 10]))
    if axis.get("tickformat", "").endswith("%"):
        scale.set_major_formatter(PercentFormatter(1))
    if "range" in axis:
        axes.set(**{f"{letter}lim": [10**end if is_log else end for end in axis["range"]]})


def _title(axis: dict[str, Any]) -> str:
    return plain_text(axis.get("title", {}).get("text", ""))


def _add_legend(axes: "Axes", named: dict["Artist", str], curves: list[Any], *, may_cover: bool) -> None:
    """In a corner that holds it without hiding a curve, if it `may_cover` the plot, or else under it."""
    entries = list(named), [textwrap.fill(name, _LEGEND_LETTERS) for name in named.values()]
    paths = [curve.get_transform().transform_path(curve.get_path()) for curve in curves]
    legend = axes.legend(*entries, ncols=1 if may_cover else 3)
    for corner in ("upper right", "lower left") * may_cover:
        legend.set_loc(corner)
        box = legend.get_window_extent()
        fits = axes.bbox.count_contains(box.corners()) == 4
        if fits and not any(path.intersects_bbox(box, filled=False) for path in paths if len(path)):
            return
    below = (axes.xaxis.get_tightbbox() or axes.bbox).transformed(axes.transAxes.inverted()).y0
    legend.set_loc("upper left")
    legend.set_bbox_to_anchor((-0.04, below))


def _font_families(figure: Figure, *, are_embedded: bool) -> list[str]:
    """Matplotlib's own font, and then any on this machine that hold letters which it lacks."""
    from matplotlib import font_manager

    if not are_embedded:
        # The reader's fonts draw an SVG's letters.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not", module=__name__)
        return [_FONT, "sans-serif"]
    texts = [_title(figure["layout"][name]) for name in ("xaxis", "yaxis")]
    lacking = set(plain_text("".join([*texts, *(trace["name"] for trace in figure["data"])])))
    # "Last Resort" claims every letter, and draws a box for each.
    files = {
        font.name: font.fname
        for font in font_manager.fontManager.ttflist
        if (font.style, font.weight) == ("normal", 400) and "Resort" not in font.name
    }
    families = []
    for family in [_FONT, *sorted(files)]:
        font = font_manager.get_font(files[family])
        if held := {letter for letter in lacking if font.get_char_index(ord(letter))}:
            families.append(family)
            lacking -= held
        if not lacking:
            return families
    raise InputError(
        f"No installed font has the letters {' '.join(sorted(lacking)[:8])}, which the PDF would need. "
        "Give the curves other names, or save the figure as SVG."
    )
