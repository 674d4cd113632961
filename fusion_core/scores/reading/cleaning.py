"""Which trials can be evaluated. Every row that is left out or changed is counted."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from fusion_core.arrays import Floats
from fusion_core.errors import InputError
from fusion_core.scores.reading.score_file import Part
from fusion_core.scores.reading.values import CLIENT, SPOOF, UNLABELLED

SPOOFS = "spoof trials, a third class"
# Past this a variance overflows. Tools write the largest float for a comparison that failed.
_AS_GOOD_AS_INFINITE = 1e100
_FEWEST_ROWS_FOR_A_PLACEHOLDER = 20


def with_usable_ids(part: Part, left_out: Counter[str], notes: list[str]) -> Part:
    """Leave out rows with an empty id, and a probe column that only holds a placeholder."""
    for role in ("user", "enrolment", "probe"):
        blank = pc.index(part.ids[role].dictionary, "").as_py() if role in part.ids else -1
        if blank >= 0:
            named = part.ids[role].indices.to_numpy() != blank
            left_out[f"in {part.name} with no {role} id"] += int((~named).sum())
            part = part.take(named)
    if not len(part):
        raise InputError(f"No row of {part.name} has both its ids and a score. Fill in the empty cells.")
    distinct = {role: len(column.dictionary) for role, column in part.ids.items()}
    claims = max(distinct.get("user", 1), distinct.get("enrolment", 1))
    if distinct.get("probe") == 1 and len(part) >= max(_FEWEST_ROWS_FOR_A_PLACEHOLDER, 3 * claims):
        notes.append(f"Every probe in {part.name} has the same id, so each row was taken as its own trial.")
        return replace(part, ids={role: column for role, column in part.ids.items() if role != "probe"})
    return part


def usable_trials(part: Part, left_out: Counter[str], notes: list[str], *, include_spoofs: bool) -> Part:
    """The labelled trials that every system scored, so that all systems are compared on the same ones."""
    labels = np.asarray(part.labels)
    keep, spoofs = labels != UNLABELLED, int((labels == SPOOF).sum())
    left_out["with no label"] += int((~keep).sum())
    if not include_spoofs:
        left_out[SPOOFS] += spoofs
        keep &= labels != SPOOF
    elif spoofs:
        notes.append(f"{spoofs:,} spoof trials count as impostors, as you asked.")
    gaps = {name: np.isnan(column) & keep for name, column in zip(part.systems, part.scores, strict=True)}
    if counts := [f"{name}: {gap.sum():,}" for name, gap in gaps.items() if gap.any()]:
        incomplete = np.any(list(gaps.values()), axis=0)
        left_out[f"with a missing score ({', '.join(counts)})"] += int(incomplete.sum())
        keep &= ~incomplete
    clients = int((labels[keep] == CLIENT).sum())
    if clients in (0, keep.sum()):
        reasons = "".join(f" Left out: {count:,} {reason}." for reason, count in (+left_out).items())
        raise InputError(
            f"{part.name} has {clients:,} client and {keep.sum() - clients:,} impostor trials, and error "
            f"rates need both classes.{reasons} Add the missing trials, or check the label "
            f"column{', or include the spoofs as impostors' if spoofs and not include_spoofs else ''}."
        )
    part = part.take(keep)
    scores = [_finite(column, name, notes) for name, column in zip(part.systems, part.scores, strict=True)]
    return replace(part, scores=tuple(scores))


def _finite(scores: Floats, system: str, notes: list[str]) -> Floats:
    """Infinite scores keep their rank, just outside the others: leaving them out would hide errors."""
    if max(-scores.min(), scores.max()) < _AS_GOOD_AS_INFINITE:
        return scores
    finite = scores[np.abs(scores) < _AS_GOOD_AS_INFINITE]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
    margin = max((high - low) / 100, 1e-9 * max(-low, high)) or 1.0
    notes.append(
        f"{system} has {len(scores) - len(finite):,} infinite scores. They were moved to just beyond its "
        "other scores, which keeps its error rates as they are but can understate its Cllr."
    )
    return scores.clip(low - margin, high + margin)
