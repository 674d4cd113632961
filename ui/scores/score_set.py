"""A set of score tables, with the results computed from them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Lock
from typing import Any, Literal, TypeVar

import streamlit as st
from cachetools import LRUCache

from fusion_core.errors import InputError
from fusion_core.evaluation.conditions import Condition
from fusion_core.scores.reading.description import Reading
from fusion_core.scores.reading.development import describe_tables
from fusion_core.scores.trials import Trials
from ui.scores.sizes import added_bytes
from ui.widgets.files import check_room, hold

T = TypeVar("T")

# Results are roughly as large as the trials behind them, so a large table keeps fewer.
_TRIALS_IN_CACHE = 1_000_000
_FEWEST_RESULTS, _MOST_RESULTS = 6, 48
_SCORES_WORTH_A_BAR = 300_000


@dataclass(frozen=True, eq=False)
class _Kept:
    """A result in a cache, whose size counts for as long as this lives."""

    result: Any


@dataclass(frozen=True, eq=False)
class ScoreSet:
    """Trials to evaluate, and optionally development trials and enrolment scores.

    Results are cached on the set itself, so they reach exactly those who hold it: every viewer for the
    shipped scores, and one viewer for an upload. `name` is users' text. `score_range`, if known beforehand,
    keeps axes still while a control changes the scores.
    """

    name: str
    origin: Literal["shipped", "results", "upload"]
    reading: Reading
    development_reading: Reading | None = None
    enrolment_reading: Reading | None = None
    score_range: tuple[float, float] | None = None
    _lock: Lock = field(default_factory=Lock, init=False, repr=False)

    @property
    def trials(self) -> Trials:
        return self.reading.trials

    @property
    def development(self) -> Trials | None:
        return self.development_reading.trials if self.development_reading else None

    @property
    def enrolment(self) -> Trials | None:
        return self.enrolment_reading.trials if self.enrolment_reading else None

    def describe(self) -> list[str]:
        """How each table was read, in plain sentences."""
        return describe_tables(self.reading, self.development_reading, self.enrolment_reading)

    def under(self, condition: Condition) -> "ScoreSet":
        """The trials that a condition keeps, under a name that says so."""
        if not (condition.other_chapter or condition.strict_samples):
            return self

        def narrowed() -> ScoreSet:
            reading = replace(self.reading, trials=condition.narrowed(self.trials, self.enrolment))
            return replace(self, name=f"{self.name} ({condition.label.lower()})", reading=reading)

        return self.cached(condition, narrowed)

    def holds(self, key: Hashable) -> bool:
        """Whether `cached` has this result at hand."""
        return key in self._results

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """What `compute` gives, remembered under `key`: a name and every setting that it depends on."""
        with self._lock:
            if key in self._results:
                return self._results[key].result
        kept = _Kept(compute())
        if self.origin == "upload":
            self._count(kept)
        with self._lock:
            self._results[key] = kept
        return kept.result

    def _count(self, kept: _Kept) -> None:
        """Count a result against the viewers' limit on uploads. This set's older ones make way for it."""
        size = added_bytes(
            kept.result, beside=(self.reading, self.development_reading, self.enrolment_reading)
        )
        try:
            check_room(size)
        except InputError:
            with self._lock:
                self._results.clear()
            check_room(size)
        hold(kept, size)

    def cached_with_progress(
        self, key: Hashable, compute: Callable[[Callable[[float], None]], T], *, doing: str
    ) -> T:
        """As `cached`, for work that reports the share that it has done. A large table gets a bar."""
        place = st.empty()

        def show(done: float) -> None:
            if self.trials.scores.size > _SCORES_WORTH_A_BAR:
                place.progress(min(done, 1.0), doing)

        def start() -> T:
            show(0.0)
            return compute(show)

        try:
            return self.cached(key, start)
        finally:
            place.empty()

    @cached_property
    def _results(self) -> LRUCache[Hashable, _Kept]:
        return LRUCache(min(max(_TRIALS_IN_CACHE // len(self.trials), _FEWEST_RESULTS), _MOST_RESULTS))
