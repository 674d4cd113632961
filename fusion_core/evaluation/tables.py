"""The tables of an evaluation, checked and lined up with each other."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.errors import InputError
from fusion_core.evaluation.ordering import id_numbers, standard_order
from fusion_core.scores.trials import Trials

_SCALE_SAMPLE = 2000
# In spreads from the centre. An outlier beyond this is held there, so that its square stays finite.
_FARTHEST_SCORE = 1e9


@dataclass(frozen=True, eq=False)
class Scale:
    """Moves and scales R systems to lie near 0 and 1. It works in halves, since a difference can overflow."""

    half_centre: Floats
    half_spread: Floats

    @classmethod
    def of(cls, scores: Floats) -> Self:
        """From (N, R) scores, none of them constant."""
        low, centre, high = np.quantile(_sample(scores), [0.05, 0.5, 0.95], axis=0, method="nearest") / 2
        spread = high - low
        for flat in np.flatnonzero(spread == 0):
            spread[flat] = np.ptp(scores[:, flat] / 2)
        return cls(centre, spread)

    def __call__(self, scores: Floats) -> Floats:
        values = np.divide(scores, 2, order="C")
        values -= self.half_centre
        with np.errstate(over="ignore"):
            values /= self.half_spread
        return np.clip(values, -_FARTHEST_SCORE, _FARTHEST_SCORE, out=values)


@dataclass(frozen=True, eq=False)
class Tables:
    """Trials, development trials and enrolment scores, with the same user codes.

    All are in `standard_order`. `rows` says where each trial stood in the table as it was given.
    """

    trials: Trials
    rows: Integers
    development: Trials | None
    enrolment: Trials | None

    @classmethod
    def of(
        cls,
        trials: Trials,
        development: Trials | None = None,
        enrolment: Trials | None = None,
        *,
        with_spoofs: bool = False,
    ) -> Self:
        """Check the tables. Raises `InputError` for one that cannot serve its purpose.

        Their spoofs are dropped, so that results are of real speech alone, unless `with_spoofs` is set.
        """
        given = {"trials": trials, "development trials": development, "enrolment scores": enrolment}
        tables = {
            role: _checked(table if with_spoofs else replace(table, spoofs=None), role, trials.systems)
            for role, table in given.items()
            if table is not None
        }
        if enrolment is not None:
            _check_enrolment(tables["enrolment scores"], trials)
        # A rule can use only the measures of quality that it is both trained and tested with.
        measures = [name for name in trials.quality if development is None or name in development.quality]
        tables = {
            role: replace(
                table, quality={name: each for name, each in table.quality.items() if name in measures}
            )
            for role, table in _with_shared_users(tables).items()
        }
        orders = {role: standard_order(table) for role, table in tables.items()}
        ordered = {role: table.take(orders[role]) for role, table in tables.items()}
        return cls(
            ordered["trials"],
            orders["trials"],
            ordered.get("development trials"),
            ordered.get("enrolment scores"),
        )

    def same_sex(self) -> Self:
        """Without the impostor trials whose sex is known to differ from their user's."""
        keep = _is_same_sex(self.trials)
        development = self.development
        if development is not None and not (same := _is_same_sex(development)).all():
            development = development.take(same)
        trials = self.trials if keep.all() else self.trials.take(keep)
        return replace(self, trials=trials, rows=self.rows[keep], development=development)

    def redundant_systems(self) -> dict[str, str]:
        """The systems that cannot take part in a fusion, each with the reason."""
        reasons: dict[str, str] = {}
        names, scores = self.trials.systems, self.trials.pooled().scores
        glimpse = _sample(scores)
        for at, name in enumerate(names):
            lookalikes = np.flatnonzero((glimpse[:, :at] == glimpse[:, [at]]).all(axis=0))
            copied = [names[other] for other in lookalikes if np.array_equal(scores[:, other], scores[:, at])]
            if self.development is not None and name not in self.development.systems:
                reasons[name] = "has no development scores"
            elif self.enrolment is not None and name not in self.enrolment.systems:
                reasons[name] = "has no enrolment scores"
            elif (scores[:, at] == scores[0, at]).all():
                reasons[name] = "gives every trial the same score"
            elif copied and copied[0] not in reasons:
                reasons[name] = f"is a copy of {copied[0]}"
        return reasons

    def for_fusion(self) -> Self:
        """Without redundant systems, and with each system moved and scaled to lie near 0 and 1.

        No method's result depends on a system's offset or unit, so this guards precision and leaks nothing.
        """
        redundant = self.redundant_systems()
        systems = [name for name in self.trials.systems if name not in redundant]
        if not systems:
            raise InputError("no system is left to fuse")
        scale = Scale.of(self.trials.select(systems).pooled().scores)

        def rescaled(table: Trials) -> Trials:
            scores, spoofs = scale(table.select(systems).scores), table.spoofs and rescaled(table.spoofs)
            return replace(table, systems=tuple(systems), scores=scores, spoofs=spoofs)

        development, enrolment = (
            None if t is None else rescaled(t) for t in (self.development, self.enrolment)
        )
        return replace(self, trials=rescaled(self.trials), development=development, enrolment=enrolment)


def _sample(scores: Floats) -> Floats:
    return scores[:: max(len(scores) // _SCALE_SAMPLE, 1)]


def _checked(table: Trials, role: str, systems: tuple[str, ...]) -> Trials:
    if not systems:
        raise InputError("No system is chosen. Choose at least one column of scores.")
    if repeated := [name for name in systems if systems.count(name) > 1]:
        raise InputError(f"The system {repeated[0]!r} is named twice. Name each system once.")
    shared = tuple(name for name in systems if name in table.systems)
    if not shared:
        raise InputError(
            f"The {role} have no scores of {', '.join(systems)}. Name the systems alike in every table: "
            f"the {role} have {', '.join(table.systems)}."
        )
    clients = np.count_nonzero(table.is_client)
    # Enrolment may offer one class only: the other then stays with the global model.
    if not len(table) or (role != "enrolment scores" and clients in (0, len(table))):
        lacking = "impostor" if clients else "client"
        raise InputError(f"The {role} hold no {lacking} trial. Check the labels: both classes are needed.")
    if table.spoofs and table.spoofs.systems != table.systems:
        raise InputError(
            f"The {role} and their spoofs have different systems. Set `spoofs` to match, or to None."
        )
    table = table if table.systems == shared else table.select(shared)
    if not all(np.isfinite(each.scores).all() for each in (table, table.spoofs) if each):
        raise InputError(f"The {role} hold NaN or infinite scores. Remove those trials, or score them again.")
    return replace(table, spoofs=table.spoofs.take(standard_order(table.spoofs))) if table.spoofs else table


def _check_enrolment(enrolment: Trials, trials: Trials) -> None:
    """A rule adapted to the very trials that test it would look far better than it is."""
    tables = (enrolment, trials)
    if not all("user" in table.ids for table in tables):
        raise InputError("Enrolment scores are matched to trials by user. Give both tables a user column.")
    if not all("probe" in table.ids for table in tables):
        return
    # Two tables can number their probes alike by chance, so the score has to agree too.
    columns = [table.scores[:, table.systems.index(enrolment.systems[0])] for table in tables]
    enrolled, tested = (
        pd.MultiIndex.from_arrays([table.ids["user"][rows], table.ids["probe"][rows], own[rows]])
        for table, own, other in zip(tables, columns, columns[::-1], strict=True)
        for rows in [np.isin(own, other)]
    )
    if repeats := len(enrolled.intersection(tested)):
        raise InputError(
            f"{repeats:,} of the enrolment scores are also among the trials, with the same user and probe. "
            "Remove them from one of the two tables."
        )


def _with_shared_users(tables: dict[str, Trials]) -> dict[str, Trials]:
    columns = {role: table.ids["user"] for role, table in tables.items() if "user" in table.ids}
    for role, column in columns.items():
        if column.isna().any():
            raise InputError(f"Some of the {role} name no user. Fill in the user column, or remove it.")
    names = pd.Index([name for column in columns.values() for name in column.categories.tolist()]).unique()
    names = names.sort_values()
    return tables | {
        role: replace(tables[role], ids={**tables[role].ids, "user": column.set_categories(names)})
        for role, column in columns.items()
    }


def _is_same_sex(trials: Trials) -> Booleans:
    """A user's sex is the one that all their client trials give."""
    if "sex" not in trials.ids or "user" not in trials.ids:
        return np.ones(len(trials), dtype=bool)
    initials = np.append(trials.ids["sex"].categories.astype(str).str.strip().str[:1].str.lower(), "")
    is_female, is_male = ((initials == initial)[trials.ids["sex"].codes] for initial in "fm")
    user = id_numbers(trials, "user")
    seen_female, seen_male = (
        np.bincount(user, weights=is_sex & trials.is_client)[user] > 0 for is_sex in (is_female, is_male)
    )
    return ~((is_female & seen_male & ~seen_female) | (is_male & seen_female & ~seen_male))
