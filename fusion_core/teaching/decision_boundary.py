"""Where a rule for two systems changes its mind: the conic on which P2 eq. 1 is zero."""

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.fusion.adapted import ScoreModel, fused_score

_GRID = np.linspace(-0.6, 0.6, 49)
_PROBES = np.array([[0.0, 0.0], [1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]])


def decision_boundary(model: ScoreModel, limits: Floats) -> Floats:
    """(P, 2) points along the boundary, in drawing order, with a row of NaN wherever the pen lifts.

    `limits` is [[x low, y low], [x high, y high]]. The points cover that box and a little more.
    """
    centre, size = limits.mean(axis=0), limits[1] - limits[0]
    # Across the box eq. 1 is c + bx·x + ax·x² + by·y + ay·y², so five values of it give it all.
    c, right, left, up, down = fused_score(centre + size * _PROBES, model)
    ax, bx, ay, by = (right + left) / 2 - c, (right - left) / 2, (up + down) / 2 - c, (up - down) / 2
    with np.errstate(all="ignore"):
        # Steep stretches need the x of each grid line in y, and the two branches meet at the turning y.
        heights = np.append(_GRID, -by / (2 * ay))
        x = np.concatenate([_GRID, *_roots(ax, bx, c + heights * (by + ay * heights))])
        x = np.unique(x[np.abs(x) <= _GRID[-1]])
        branches = [np.column_stack([x, y]) for y in _roots(ay, by, c + x * (bx + ax * x))]
    points = np.vstack([branches[0], [[np.nan, np.nan]], branches[1]])
    is_seen = np.abs(points[:, 1]) <= _GRID[-1] + 1e-6
    # Two turning points that face each other across a gap are on separate arms.
    middle = (points[1:, 0] + points[:-1, 0]) / 2
    is_gap = np.isnan(_roots(ay, by, c + middle * (bx + ax * middle))[0])
    points[~is_seen] = np.nan
    points = np.insert(points, np.flatnonzero(is_gap) + 1, np.nan, axis=0)
    is_lift = np.isnan(points[:, 0])
    return centre + size * points[~(is_lift & np.append(True, is_lift[:-1]))]


def _roots(a: float, b: float, c: Floats) -> tuple[Floats, Floats]:
    """Both roots of a·t² + b·t + c, in the form that stays accurate as `a` vanishes. NaN if not real."""
    with np.errstate(all="ignore"):
        discriminant = b * b - 4 * a * c
        is_touching = np.abs(discriminant) <= 1e-9 * (b * b + abs(a * a))
        q = -(b + np.copysign(np.sqrt(np.where(is_touching, 0, discriminant)), b)) / 2
        return q / a, np.where(is_touching, q / a, c / q)
