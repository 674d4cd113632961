"""Doddington's zoo: every user as a point, marked by what adaptation does to their errors."""

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.reporting.figures.base import (
    BACKGROUND,
    INK,
    LOOKS,
    Look,
    axis,
    chart_text,
    figure,
    points,
    words,
)
from fusion_core.teaching.zoo import Zoo
from ui.figures.picture import Picture

_GAINS = Look("Gains", LOOKS["adapted"].colour, "triangle-up")
_LOSES = Look("Loses", "#D1495B", "triangle-down")
_LEVEL = Look("No change", LOOKS["global"].colour)
_WOLVES = Look("Wolves", INK, "circle-open")
_PEN = {"type": "rect", "layer": "below", "fillcolor": "rgba(128,136,150,0.14)", "line": {"width": 0}}
_COLUMNS = ["User", "Animal", "Global error", "Adapted error", "Client score", "Impostor score"]
_HOVER = (
    "User %{customdata[0]}, %{customdata[1]}<br>Errors: %{customdata[2]:.1%} global, "
    "%{customdata[3]:.1%} adapted<extra></extra>"
)
_MOST_POINTS = 2000


def zoo_picture(zoo: Zoo, *, source: str) -> Picture:
    """Lambs lie to the right, goats at the bottom, and wolves are ringed. Size shows the change.

    A point's `customdata` starts with its user's name, as `chart_text` writes it.
    """
    x, y, gain, kinds = zoo.impostor_score.round(3), zoo.client_score.round(3), zoo.gain, zoo.animals
    shown = np.argsort(-np.abs(gain), kind="stable")[:_MOST_POINTS]
    names = {at: chart_text(zoo.users[at]) for at in shown}
    animals = {at: " and ".join(kind for kind, is_kind in kinds.items() if is_kind[at]) for at in shown}
    sizes = (8 + 18 * np.sqrt(np.abs(gain) / max(np.abs(gain).max(), 0.05))).round(1)
    across, up = (_limits(each[shown]) for each in (x, y))
    traces = []
    for look, sign in ((_GAINS, 1), (_LOSES, -1), (_LEVEL, 0)):
        some = shown[np.sign(gain[shown]) == sign]
        details = [
            [names[at], animals[at], zoo.global_error[at], zoo.adapted_error[at], y[at], x[at]] for at in some
        ]
        trace = points(
            x[some], y[some], look, customdata=details, hovertemplate=_HOVER, meta={"columns": _COLUMNS}
        )
        trace["marker"] |= {"size": sizes[some], "opacity": 0.85, "line": {"color": BACKGROUND, "width": 1}}
        traces.append(trace)
    if len(wolves := shown[kinds["wolf"][shown]]):
        traces.append(points(x[wolves], y[wolves], _WOLVES, size=22, hoverinfo="skip"))
    traces += [
        words([across[0]], [up[0]], [" Goats"], position="top right"),
        words([across[1]], [up[1]], ["Lambs "], position="bottom left"),
        words([across[0]], [up[1]], [" Sheep"], position="bottom right"),
    ]
    pens = [
        {"x0": across[0], "x1": across[1], "y0": up[0], "y1": zoo.goat_limit, **_PEN},
        {"x0": zoo.lamb_limit, "x1": across[1], "y0": up[0], "y1": up[1], **_PEN},
    ]
    plot = figure(
        traces,
        x=axis("Impostors' median fused score (right: easy to imitate)", across),
        y=axis("Own median fused score (low: hard to recognise)", up),
        shapes=pens,
        legend={"itemsizing": "constant"},
    )
    return Picture(plot, "Who gains from adaptation", source)


def _limits(values: Floats) -> tuple[float, float]:
    margin = 0.1 * float(np.ptp(values)) or 1.0
    return float(values.min()) - margin, float(values.max()) + margin
