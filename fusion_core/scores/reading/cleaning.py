"""Which trials can be evaluated. Every row that is left out or changed is counted."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fusion_core.arrays import Floats
from fusion_core.scores.reading.description import SPOOFS, Answer, ReadingError
from fusion_core.scores.reading.rows import FileRows, users_of
from fusion_core.scores.reading.text.values import CLIENT, SPOOF, UNLABELLED

# Past this a variance overflows. Tools write the largest float for a comparison that failed.
_AS_GOOD_AS_INFINITE = 1e100
_FEWEST_ROWS_FOR_A_PLACEHOLDER = 20
_FEWEST_USERS_TO_DOUBT = 5
_ROWS_NAMED = 5


def with_usable_ids(rows: FileRows, left_out: Counter[str], notes: list[str]) -> FileRows:
    """Leave out rows with an empty id, and a probe column that only holds a placeholder."""
    for role in ("user", "enrolment", "probe"):
        blank = pc.index(rows.ids[role].dictionary, "").as_py() if role in rows.ids else -1
        if blank >= 0:
            named = rows.ids[role].indices.to_numpy() != blank
            left_out[f"in {rows.name} with no {role} id"] += int((~named).sum())
            rows = rows.take(named)
    if not len(rows):
        raise ReadingError(
            f"No row of {rows.name} has both its ids and a score. Fill in the empty cells.", rows.files
        )
    distinct = {role: len(column.dictionary) for role, column in rows.ids.items()}
    claims = max(distinct.get("user", 1), distinct.get("enrolment", 1))
    if distinct.get("probe") == 1 and len(rows) >= max(_FEWEST_ROWS_FOR_A_PLACEHOLDER, 3 * claims):
        notes.append(f"Every probe in {rows.name} has the same id, so each row was taken as its own trial.")
        return replace(rows, ids={role: column for role, column in rows.ids.items() if role != "probe"})
    return rows


def missing_scores(files: Sequence[FileRows], systems: Collection[str]) -> Iterator[str]:
    """For each system that lacks scores, a sentence that names the first rows."""
    for rows in files:
        for system, scores in zip(rows.systems, rows.scores, strict=True):
            if system in systems and (gaps := np.isnan(scores)).any():
                lines = rows.lines[gaps if rows.labels is None else gaps & (rows.labels != UNLABELLED)]
                first = ", ".join(map(str, lines[:_ROWS_NAMED]))
                more = f" and {len(lines) - _ROWS_NAMED:,} more" if len(lines) > _ROWS_NAMED else ""
                if first:
                    yield f"{system} has no score in {rows.name}, row{'s' * (len(lines) > 1)} {first}{more}."


def usable_trials(
    rows: FileRows, left_out: Counter[str], notes: list[str], *, include_spoofs: bool
) -> FileRows:
    """The labelled trials that every system scored, so that all systems are compared on the same ones."""
    labels = np.asarray(rows.labels)
    keep, spoofs = labels != UNLABELLED, int((labels == SPOOF).sum())
    left_out["with no label"] += int((~keep).sum())
    if not include_spoofs:
        left_out[SPOOFS] += spoofs
        keep &= labels != SPOOF
    elif spoofs:
        notes.append(f"{spoofs:,} spoof trials count as impostors, as you asked.")
    gaps = {name: np.isnan(column) & keep for name, column in zip(rows.systems, rows.scores, strict=True)}
    if counts := [f"{name}: {gap.sum():,}" for name, gap in gaps.items() if gap.any()]:
        incomplete = np.any(list(gaps.values()), axis=0)
        left_out[f"with a missing score ({', '.join(counts)})"] += int(incomplete.sum())
        keep &= ~incomplete
    clients = int((labels[keep] == CLIENT).sum())
    if clients in (0, keep.sum()):
        can_help = spoofs and clients and not include_spoofs
        reasons = "".join(f" Left out: {count:,} {reason}." for reason, count in (+left_out).items())
        raise ReadingError(
            f"{rows.name} has {clients:,} client and {keep.sum() - clients:,} impostor trials, and error "
            f"rates need both classes.{reasons} Add the missing trials, or check the label "
            f"column{', or include the spoofs as impostors' if can_help else ''}.",
            rows.files,
            [Answer("Count the spoofs as impostors", include_spoofs=True)] if can_help else [],
        )
    rows = replace(rows, ids={role: ids for role, ids in rows.ids.items() if role != "attack"}).take(keep)
    scores = [_finite(column, name, notes) for name, column in zip(rows.systems, rows.scores, strict=True)]
    return replace(rows, scores=tuple(scores))


def usable_spoofs(rows: FileRows, real: FileRows, notes: list[str]) -> FileRows:
    """The spoofs among `rows` that every system scored. `real` is what `usable_trials` kept."""
    spoofs = rows.take(np.asarray(rows.labels) == SPOOF)
    is_scored = ~np.any([np.isnan(column) for column in spoofs.scores], axis=0)
    if not is_scored.all():
        notes.append(f"{(~is_scored).sum():,} of the spoofs lack a score, and are not measured.")
    if not len(spoofs := spoofs.take(is_scored)):
        return spoofs
    scores = [
        _finite(np.concatenate([others, own]), f"{name}, among the spoofs,", notes)[len(others) :]
        for name, own, others in zip(rows.systems, spoofs.scores, real.scores, strict=True)
    ]
    return replace(spoofs, scores=tuple(scores))


def with_users_like(spoofs: FileRows, real: FileRows) -> FileRows:
    """The spoofs with the ids that `with_users` gave the real trials."""
    ids = dict(spoofs.ids)
    if "user" in real.ids and "user" not in ids:
        ids["user"] = users_of(ids["enrolment"])
    return replace(spoofs, ids={role: ids[role] for role in (*real.ids, "attack") if role in ids})


def with_users(rows: FileRows, notes: list[str]) -> FileRows:
    """With the users that the enrolment ids give, if no column names them and those ids are of people."""
    if "user" in rows.ids or "enrolment" not in rows.ids:
        return rows
    enrolments, users = rows.ids["enrolment"], users_of(rows.ids["enrolment"])
    count = np.count_nonzero(np.bincount(users.indices.to_numpy()))
    if count >= _FEWEST_USERS_TO_DOUBT and (count > len(rows) / 2 or _splits_a_person(rows, users)):
        notes.append(
            f"The users are unknown: the {count:,} enrolment ids in {len(rows):,} trials seem to name "
            "recordings and not people, so they are not used for folds or intervals. Add a user column or, "
            "if they do name people, give their column the role 'user'."
        )
        return rows
    ids = {**rows.ids, "user": users}
    if users.dictionary.equals(enrolments.dictionary):
        del ids["enrolment"]
    return replace(rows, ids=ids)


def _splits_a_person(rows: FileRows, users: pa.DictionaryArray) -> bool:
    """Whether client trials have probes that enrol other users. Bare numbers can be equal by chance."""
    if "probe" not in rows.ids:
        return False
    enrolments, probes = rows.ids["enrolment"], rows.ids["probe"]
    as_enrolment = pc.index_in(probes.dictionary, enrolments.dictionary).fill_null(-1).to_numpy()
    if as_enrolment.max() < 0 or pc.all(pc.utf8_is_digit(enrolments.dictionary)).as_py():
        return False
    # One place more than there are enrolments, for the probes that are none.
    user_of = np.full(len(enrolments.dictionary) + 1, -1)
    user_of[enrolments.indices.to_numpy()] = users.indices.to_numpy()
    probe_users = user_of[as_enrolment[probes.indices.to_numpy()]]
    known = (rows.labels == CLIENT) & (probe_users >= 0)
    # Most, so that a few wrong labels do not decide it.
    split = known & (probe_users != users.indices.to_numpy())
    return bool(2 * split.sum() > known.sum())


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
