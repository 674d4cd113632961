"""The conditions of P2's experiment: four ways to make its scores, and three ways to use each."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from fusion_core.errors import InputError
from fusion_core.scores.trials import Trials


@dataclass(frozen=True)
class Variant:
    """One set of a run's score tables. `zt_norm` is the rival to the paper's score normalisation."""

    noisy: bool = False
    zt_norm: bool = False

    @property
    def label(self) -> str:
        return f"{'Noisy' if self.noisy else 'Quiet'} calls{', ZT-norm' * self.zt_norm}"

    @property
    def subfolder(self) -> Path:
        """Where a run keeps these tables, within its results folder."""
        return Path("noisy" * self.noisy, "zt_norm" * self.zt_norm)


VARIANTS = tuple(Variant(noisy, zt_norm) for zt_norm in (False, True) for noisy in (False, True))


@dataclass(frozen=True)
class Condition:
    """`other_chapter` narrows the client trials, and `strict_samples` is the setting of that name."""

    label: str
    description: str
    other_chapter: bool = False
    strict_samples: bool = False

    def narrowed(self, trials: Trials, enrolment: Trials | None) -> Trials:
        """The trials that this condition keeps."""
        return other_chapter_trials(trials, enrolment) if self.other_chapter else trials


CONDITIONS = {
    "all5": Condition("ALL5", "Every user with 5 client and 10 impostor trials, as in the paper."),
    "other_chapter": Condition(
        "Other chapter",
        "Only tests from another chapter than the enrolment: a shared chapter leaks the room and the words.",
        other_chapter=True,
    ),
    "strict_samples": Condition(
        "Strict samples",
        "No personal sample comes from the test's own chapter or impostor.",
        strict_samples=True,
    ),
}


def other_chapter_trials(trials: Trials, enrolment: Trials | None) -> Trials:
    """Without the client trials from a chapter that their user enrolled in, or the users left with none."""
    if enrolment is None or not all({"user", "chapter"} <= set(each.ids) for each in (trials, enrolment)):
        raise InputError(
            "Tests from another chapter need enrolment scores, and user and chapter columns in both tables."
        )
    enrolled = _sessions(enrolment.take(enrolment.is_client))
    is_other = trials.is_client & ~_sessions(trials).isin(enrolled)
    if not is_other.any():
        raise InputError("No user has a test from another chapter than their enrolment's.")
    users = trials.ids["user"].codes
    return trials.take(is_other | (~trials.is_client & np.isin(users, users[is_other])))


def _sessions(trials: Trials) -> pd.MultiIndex:
    return pd.MultiIndex.from_arrays([trials.ids["user"], trials.ids["chapter"]])
