"""Tables of frame or segment scores: several rows for each trial, in one or more utterances."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.errors import InputError
from fusion_core.scores.reading import limits
from fusion_core.scores.reading.description import ReadingError, blaming
from fusion_core.scores.reading.layouts import COLUMN_NAMES, ID_ENDINGS, KNOWN_NAMES
from fusion_core.scores.reading.text import values
from fusion_core.scores.reading.text.cells import Table, read_table
from fusion_core.scores.reading.text.sources import Source
from fusion_core.scores.trials import Trials

_ID_NAMES = {
    "trial": "trial call probe test",
    "utterance": "utterance utt",
    "frame": "frame segment",
    "user": COLUMN_NAMES["user"] + " model",
    "speaker": COLUMN_NAMES["speaker"],
    "sex": COLUMN_NAMES["sex"],
    "system": COLUMN_NAMES["system"],
}
_SPELLINGS = {
    **{
        role: [name + end for name in names.split() for end in (*ID_ENDINGS, "no", "number", "index")]
        for role, names in _ID_NAMES.items()
    },
    "label": COLUMN_NAMES["label"].split(),
    "score": [*COLUMN_NAMES["score"].split(), "framescore", "segmentscore"],
    "prior": ["prior", "priorscore"],
    "prior_variance": ["priorvariance"],
}
_KNOWN_NAMES = KNOWN_NAMES.union(*_SPELLINGS.values())
_PRIOR = ("prior", "prior_variance")
# Squares of differences must stay finite.
_LARGEST_SCORE = 1e150


@dataclass(frozen=True, eq=False)
class FrameScores:
    """The frames of N trials end to end, by trial, then by utterance, then in time.

    `lengths` has each utterance's number of frames, and `utterances` each trial's number of utterances.
    `trials` has a row for each trial, with whichever of `trial`, `user`, `speaker`, `sex`, `label`, `prior`
    and `prior_variance` the files give. `account` says how they were read.
    """

    name: str
    scores: Floats
    lengths: Integers
    utterances: Integers
    trials: pd.DataFrame
    account: tuple[str, ...]

    @property
    def utterance_means(self) -> Floats:
        """Each utterance's mean frame score."""
        return np.add.reduceat(self.scores, np.cumsum(self.lengths) - self.lengths) / self.lengths

    def as_trials(self, scores: Mapping[str, Floats]) -> Trials:
        """The labelled trials with these (N,) scores, each under its name."""
        roles = {"user": "user", "probe": "trial", "speaker": "speaker", "sex": "sex"}
        ids = {
            role: pd.Categorical(self.trials[name]).remove_unused_categories()
            for role, name in roles.items()
            if name in self.trials
        }
        is_client = self.trials["label"].to_numpy() == values.CLIENT
        return Trials(tuple(scores), np.column_stack(list(scores.values())), is_client, ids)


@dataclass(frozen=True, eq=False)
class FrameTables:
    """The frames to test, and any that only give the prior: other users', and each user's enrolment's."""

    frames: FrameScores
    development: FrameScores | None = None
    enrolment: FrameScores | None = None

    @property
    def nbytes(self) -> int:
        """The memory that the scores take."""
        return sum(each.scores.nbytes for each in (self.frames, self.development, self.enrolment) if each)

    def describe(self) -> list[str]:
        """How each table was read, in plain sentences."""
        tables = {"": self.frames, "Development: ": self.development, "Enrolment: ": self.enrolment}
        return [role + line for role, each in tables.items() if each for line in each.account]


def read_frame_tables(
    trials: Sequence[Source], development: Sequence[Source] = (), enrolment: Sequence[Source] = ()
) -> FrameTables | None:
    """`None` if the trials are no table of frames."""
    if (frames := read_frames(trials)) is None:
        return None
    return FrameTables(
        frames,
        _read_for_prior(development, by="trial") if development else None,
        _read_for_prior(enrolment, by="user") if enrolment else None,
    )


def names_frames(headings: Iterable[str]) -> bool:
    """Whether a header names a trial and an utterance, as that of a frame table does."""
    roles = _places(headings).keys()
    return {"trial", "utterance"} <= roles and "system" not in roles


def read_frames(files: Sequence[Source]) -> FrameScores | None:
    """A table of trial, utterance and score, with the labels in it or in a key. `None` if there is none.

    >>> import io
    >>> table = b"trial,utterance,label,score\\na,1,client,2\\na,2,client,3\\nb,1,impostor,0\\nb,2,impostor,1"
    >>> read_frames([io.BytesIO(table)]).utterances.tolist()
    [2, 2]
    """
    try:
        tables = [read_table(file, _KNOWN_NAMES) for file in files]
    except InputError:
        return None
    found = [table for table in tables if names_frames(table.header or ()) and _is_by_frame(table, tables)]
    if not found:
        return None
    table = max(found, key=lambda each: _score_place(each) is not None)
    keys = [each for each in tables if each is not table]
    with blaming(*(each.name for each in tables), has_columns=False):
        if len(keys) > 1 or any("score" in _key_places(key) for key in keys):
            raise InputError(
                "Frame scores are read from one table, with at most a key beside it. Leave out the other "
                "files, or give other users' frames as the development scores."
            )
        return _read(table, keys[0] if keys else None, needs_labels=True)


def _read_for_prior(files: Sequence[Source], *, by: str) -> FrameScores:
    """Development or enrolment frames, whose utterances are told apart `by` trial or by user.

    They give only a prior, so they need no labels, and a key beside them is passed over.
    """
    tables = [read_table(file, _KNOWN_NAMES) for file in files]
    found = [table for table in tables if {by, "utterance"} <= _places(table.header or ()).keys()]
    if len(found) != 1:
        raise ReadingError(
            f"Beside frame scores, {' and '.join(table.name for table in tables)} must be one table with the "
            f"columns {by}, utterance and score.",
            [table.name for table in tables],
            has_columns=False,
        )
    return _read(found[0], None, needs_labels=False)


def _places(headings: Iterable[str]) -> dict[str, int]:
    words = [values.plain(heading) for heading in headings]
    places: dict[str, int] = {}
    for role, spellings in _SPELLINGS.items():
        found = (words.index(name) for name in spellings if name in words)
        if (place := next((at for at in found if at not in places.values()), None)) is not None:
            places[role] = place
    return places


def _score_place(table: Table) -> int | None:
    """The column named score, or else the only unnamed one that holds fractions."""
    places = _places(table.header or ())
    spare = (at for at in range(len(table.columns)) if at not in places.values())
    fractions = [at for at in spare if values.survey(table.columns[at]).fractions]
    return places.get("score", fractions[0] if len(fractions) == 1 else None)


def _ids(table: Table, places: Mapping[str, int]) -> pd.DataFrame:
    roles = places.keys() & _ID_NAMES.keys() - {"system", "frame"}
    return pd.DataFrame({role: _in_order(table, places[role]) for role in roles})


def _in_order(table: Table, index: int) -> "pd.Series[str]":
    """Names in the order in which people count them, u2 before u10, whatever the order of the rows."""
    names = values.parse_names(table.columns[index]).to_pandas()
    return names.cat.reorder_categories(sorted(names.cat.categories, key=lambda name: (len(name), name)))


def _identity(rows: pd.DataFrame) -> list[str]:
    return [role for role in ("user", "trial") if role in rows]


def _is_by_frame(table: Table, tables: Sequence[Table]) -> bool:
    """In a table of whole trials, "trial" is unique, or counts attempts by clients and impostors alike.

    With one row an utterance it could still be such a table, so then nothing beside it may be in doubt.
    """
    places = _places(table.header or ())
    rows = _ids(table, places)
    if not rows.duplicated([*_identity(rows), "utterance"]).any():
        keys = [_key_places(each) for each in tables if each is not table]
        if _score_place(table) is None or any(
            key.keys() & {"trial", "score", "utterance"} != {"trial"} for key in keys
        ):
            return False
    if "label" in places:
        words = table.columns[places["label"]].dictionary_encode().to_pandas()
        rows["label"] = words.map(values.label).astype(float).replace(values.UNLABELLED, np.nan)
    trials = rows.groupby(_identity(rows), observed=True)
    is_mixed = "label" in rows and (trials["label"].nunique() > 1).mean() > 0.5
    return bool((trials.size() > 1).mean() > 0.5 and not is_mixed)


def _key_places(key: Table) -> dict[str, int]:
    bare = {2: ("trial", "label"), 3: ("user", "trial", "label")}
    return _places(key.header or bare.get(len(key.columns), ()))


def _columns(table: Table, places: Mapping[str, int]) -> pd.DataFrame:
    rows = _ids(table, places).assign(line=table.lines)
    if "label" in places:
        labels = table.labels(places["label"])
        rows["label"] = np.where(labels == values.UNLABELLED, np.nan, labels)
    for role in places.keys() & {"score", *_PRIOR}:
        rows[role] = table.scores(places[role])
        if (is_vast := rows[role].abs().to_numpy() >= _LARGEST_SCORE).any():
            where = table.locator(places[role])(int(is_vast.argmax()))
            raise InputError(f"{where}: the number is infinite or vast. Remove it.")
    if (at := places.get("frame")) is not None:
        rows["frame"] = table.scores(at) if values.survey(table.columns[at]).numbers else _in_order(table, at)
    return rows


def _read(table: Table, key: Table | None, *, needs_labels: bool) -> FrameScores:
    limits.check_size(table.name, trials=len(table.lines))
    if (score := _score_place(table)) is None:
        raise InputError(f"{table.name} needs one column of frame scores. Head the one to fuse 'score'.")
    places = _places(table.header or ()) | {"score": score}
    if not needs_labels:
        places = {
            role: places[role] for role in places.keys() & {"user", "trial", "utterance", "frame", "score"}
        }
    rows, left_out = _columns(table, places), Counter[str]()
    identity = _identity(rows)

    def keep(is_kept: "pd.Series[bool] | Booleans", reason: str) -> pd.DataFrame:
        left_out[reason] += int((~is_kept).sum())
        if not is_kept.any():
            raise InputError(f"{table.name} has only {reason}. Check its columns, and its key if it has one.")
        return rows if is_kept.all() else rows[is_kept]

    rows = keep((rows[[*identity, "utterance"]] != "").all(axis=1), "rows with an empty id")
    rows = keep(rows["score"].notna(), "rows with no score")
    order = [*identity, "utterance", *["frame"] * ("frame" in rows)]
    rows = rows.sort_values([*order, "line"], ignore_index=True)
    if "frame" in rows:
        rows = keep(~rows.duplicated([*order, "score"]), "repeated rows")
        if (is_repeat := rows.duplicated(order, keep=False)).any():
            first, second = rows["line"][is_repeat][:2]
            raise InputError(
                f"{table.name}, rows {first} and {second}: one frame has two scores. Delete the wrong row."
            )
    trials = _one_row_each(rows, identity, table.name)
    if key:
        trials = _with_key(trials, key, table.name)
    if needs_labels:
        if "label" not in trials:
            raise InputError(
                f"Nothing in {table.name} says which trials are clients and which are impostors. Add a label "
                "column, or a key with the columns trial and label."
            )
        for is_kept, reason in (
            (lambda labels: labels.notna(), "rows of trials with no label"),
            (lambda labels: labels != values.SPOOF, "rows of spoof trials"),
        ):
            is_trial_kept = is_kept(trials["label"]).to_numpy()
            rows = keep(np.repeat(is_trial_kept, rows.groupby(identity, observed=True).size()), reason)
            trials = trials[is_trial_kept]
    lengths = rows.groupby([*identity, "utterance"], observed=True).size()
    roles = "; ".join(
        f"{role}: {table.heading(at)}" for role, at in sorted(places.items(), key=lambda p: p[1])
    )
    account = (
        f"{table.name}: frame scores, {len(table.lines):,} rows ({roles}).",
        *([f"{key.name}: the key, {len(key.lines):,} rows."] if key else []),
        *(f"Left out: {count:,} {reason}." for reason, count in (+left_out).items()),
    )
    utterances = lengths.groupby(identity, observed=True).size().to_numpy()
    return FrameScores(table.name, rows["score"].to_numpy(), lengths.to_numpy(), utterances, trials, account)


def _one_row_each(rows: pd.DataFrame, identity: list[str], name: str) -> pd.DataFrame:
    """What holds for a whole trial. It may stand in every row of the trial, or in one only."""
    roles = [role for role in ("label", "speaker", "sex", *_PRIOR) if role in rows]
    for role in roles:
        given = rows[rows[role].notna() & (rows[role] != "")].drop_duplicates([*identity, role])
        if (clashes := given.duplicated(identity, keep=False)).any():
            first, second = given[clashes].sort_values([*identity, "line"])["line"][:2]
            raise InputError(
                f"{name}, rows {first} and {second}: one trial has two values of {role}. Correct one, or add "
                "a user column if the trial is tried against several users."
            )
    return rows.groupby(identity, observed=True)[[*roles, "line"]].first().reset_index().drop(columns="line")


def _with_key(trials: pd.DataFrame, key: Table, name: str) -> pd.DataFrame:
    places = _key_places(key)
    if not {"trial", "label"} <= places.keys():
        raise InputError(f"The key {key.name} needs the columns trial and label.")
    rows = _columns(key, places)
    shared = [role for role in _identity(rows) if role in trials]
    known = _one_row_each(rows, _identity(rows), key.name)
    if known.duplicated(shared).any() or trials.duplicated(shared).any():
        raise InputError(
            f"The trials' names do not tell them apart in {name} and {key.name}. Give both a user column."
        )
    joined = trials.merge(known, "left", on=shared, suffixes=("_own", ""))
    if "label_own" in joined:
        if (differs := (joined["label"] - joined["label_own"]).abs() > 0).any():
            trial = joined["trial"][differs].iloc[0]
            raise InputError(f"{name} and {key.name} give the trial {trial!r} different labels. Correct one.")
        joined["label"] = joined["label"].fillna(joined["label_own"])
    return joined
