"""P2 section 4.2: who trains the global model, which trials are tested, and with which samples."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.errors import InputError
from fusion_core.evaluation.draws import Draw, Sampler, by_system
from fusion_core.evaluation.tables import Tables
from fusion_core.fusion.adapted import ScoreModel, fit_global, fit_users
from fusion_core.scores.trials import Trials
from fusion_core.settings import Settings

FOLDS = 5
MIN_TRAINING_TRIALS = 2
# Trials are fused this many at a time, so that their samples stay in the processor's cache.
BLOCK_SIZE = 1024

_Fitted = TypeVar("_Fitted")


@dataclass(frozen=True, eq=False)
class Training:
    """All that a method may learn from before it meets a trial: other users' trials, and enrolment."""

    trials: Trials
    enrolled: ScoreModel | None
    settings: Settings
    _fitted: dict[object, Any] = field(default_factory=dict)

    def once(self, train: Callable[[Trials, Settings], _Fitted]) -> _Fitted:
        """What `train` makes of these trials, shared between the methods that ask for it."""
        if train not in self._fitted:
            self._fitted[train] = train(self.trials, self.settings)
        return self._fitted[train]

    @cached_property
    def crowd(self) -> ScoreModel:
        """The global rule."""
        return fit_global(self.trials.scores, self.trials.is_client)

    @cached_property
    def users(self) -> ScoreModel:
        """Each development user's local rule, by user code."""
        if "user" not in self.trials.ids:
            raise InputError("it needs a user column in the development trials")
        return _fit_users(self.trials)


@dataclass(frozen=True, eq=False)
class Block:
    """Some n trials to fuse: these `rows` of a `table`, and their personal samples if they have any."""

    table: Trials
    rows: Integers
    draw: Draw | None

    @cached_property
    def scores(self) -> Floats:
        """(n, R)."""
        return by_system(self.table.scores.take(self.rows, axis=0))

    @cached_property
    def users(self) -> Integers:
        """(n,) user codes."""
        return self.table.ids["user"].codes[self.rows]

    @cached_property
    def local(self) -> ScoreModel:
        """(draws, n, R) local rules."""
        assert self.draw is not None
        return self.draw.local_models(self.table.scores)


Rule = Callable[[Block], Floats]
Fit = Callable[[Training], Rule]
Progress = Callable[[float], object]


@dataclass(frozen=True, eq=False)
class Protocol:
    """The rows of `tables.trials` that are tested, and the sampler that serves them, if any."""

    tables: Tables
    settings: Settings
    tested: Integers
    sampler: Sampler | None

    @classmethod
    def for_everyone(cls, tables: Tables, settings: Settings) -> Self:
        """Every trial, for the methods that take no personal samples."""
        return cls(tables.for_fusion(), settings, np.arange(len(tables.trials)), None)

    @classmethod
    def with_samples(cls, tables: Tables, settings: Settings) -> Self:
        """The paper's trials: same-sex, of users who have enough others to draw from."""
        if "user" not in tables.trials.ids:
            raise InputError("the trials need a user column, naming the claimed identity")
        if settings.strict_samples and not {"chapter", "speaker"} & set(tables.trials.ids):
            raise InputError("strict samples need a chapter column or a speaker column")
        tables = (tables.same_sex() if settings.same_sex else tables).for_fusion()
        sampler = Sampler.of(tables.trials, settings)
        tested = np.flatnonzero(sampler.testable())
        if not len(tested):
            variety = ", from several chapters and impostors" if settings.strict_samples else ""
            raise InputError(
                f"a user needs {settings.client_samples + 1} client and {settings.impostor_samples + 1} "
                f"impostor trials{variety}, and none has. Add trials, or ask for fewer personal samples"
            )
        return cls(tables, settings, tested, sampler)

    def thinned(self, max_trials: int) -> Self:
        """Testing at most this many trials, evenly spread. The scarcer class is thinned last."""
        is_client = self.tables.trials.is_client[self.tested]
        scarce, plentiful = sorted((self.tested[is_client], self.tested[~is_client]), key=len)
        scarce = evenly(scarce, max(max_trials // 2, 1))
        return replace(self, tested=np.union1d(scarce, evenly(plentiful, max(max_trials - len(scarce), 1))))

    def folds(self) -> Iterator[tuple[Training, Integers]]:
        """Each training set, with the places in `tested` that it serves. No user is on both sides."""
        enrolment = self.tables.enrolment
        enrolled = None if enrolment is None else _fit_users(enrolment)
        for training, is_served in split_by_user(self.tables):
            check_training(training)
            yield Training(training, enrolled, self.settings), np.flatnonzero(is_served[self.tested])

    def blocks(self, places: Integers, rng: np.random.Generator) -> Iterator[tuple[Integers, Block]]:
        """These places in `tested`, a block at a time. The draws depend on neither systems nor methods."""
        for start in range(0, len(places), BLOCK_SIZE):
            some = places[start : start + BLOCK_SIZE]
            rows = self.tested[some]
            draw = self.sampler.draw(rows, self.settings.draws, rng) if self.sampler else None
            yield some, Block(self.tables.trials, rows, draw)

    def run(
        self, fits: Mapping[str, Fit], progress: Progress | None = None
    ) -> tuple[dict[str, Floats], dict[str, str]]:
        """Each method's (..., len(tested)) fused scores, and why any other could not be trained.

        Samples are drawn once, and every method is given the same ones.
        """
        fused: dict[str, Floats] = {}
        refusals: dict[str, str] = {}
        rng, done = np.random.default_rng(self.settings.seed), 0
        for training, places in self.folds():
            rules = {}
            for name, fit in fits.items():
                try:
                    rules[name] = fit(training)
                except InputError as error:
                    refusals[name] = str(error)
            for some, block in self.blocks(places, rng):
                # A slice is many times quicker to fill than a list of places.
                where = slice(some[0], some[-1] + 1) if some[-1] - some[0] < len(some) else some
                for name, rule in rules.items():
                    scores = rule(block)
                    if name not in fused:
                        fused[name] = np.empty((*scores.shape[:-1], len(self.tested)), scores.dtype)
                    fused[name][..., where] = scores
                done += len(some)
                if progress:
                    progress(done / len(self.tested))
        return {name: scores for name, scores in fused.items() if name not in refusals}, refusals


def check_training(training: Trials) -> None:
    """Raise `InputError` if a class has too few trials to learn from."""
    clients = np.count_nonzero(training.is_client)
    if min(clients, len(training) - clients) < MIN_TRAINING_TRIALS:
        raise InputError(
            f"the global model needs {MIN_TRAINING_TRIALS} trials of each class from other users. "
            "Add trials, or a development table"
        )


def split_by_user(tables: Tables) -> Iterator[tuple[Trials, Booleans]]:
    """Training trials, and which of `tables.trials` they may serve."""
    return ((training, served[: len(tables.trials)]) for training, served in split_with_spoofs(tables))


def split_with_spoofs(tables: Tables) -> Iterator[tuple[Trials, Booleans]]:
    """Training trials with their spoofs, and which of `tables.trials.pooled()` they may serve.

    Development trials serve everyone at once, unless they share users with the trials. Otherwise users
    take turns in `FOLDS` folds; and where there are no users to tell apart, trials do.
    """
    trials, development = tables.trials.pooled(), tables.development
    if development is not None and not shared_users(tables):
        yield development, np.ones(len(trials), dtype=bool)
        return
    source = tables.trials if development is None else development
    if development is None and user_count(tables.trials) < 2:
        folds = source_folds = np.arange(len(trials)) % FOLDS
    else:
        user = trials.ids["user"]
        # Dealt in order of their client trials, so that every fold gets its share of the scarce class.
        clients = np.bincount(user.codes, weights=trials.is_client)
        dealt = _present_users(trials)
        dealt = dealt[np.argsort(-clients[dealt], kind="stable")]
        fold_of_user = np.full(len(user.categories), -1, dtype=np.int8)
        fold_of_user[dealt] = np.arange(len(dealt)) % FOLDS
        source_users = source.pooled().ids["user"].set_categories(user.categories).codes
        folds, source_folds = fold_of_user[user.codes], np.append(fold_of_user, np.int8(-1))[source_users]
    real = replace(source, spoofs=None)
    for fold in np.flatnonzero(np.bincount(folds)):
        rows, spoof_rows = np.split(source_folds != fold, [len(source)])
        spoofs = source.spoofs.take(spoof_rows) if source.spoofs else None
        yield replace(real.take(np.flatnonzero(rows)), spoofs=spoofs or None), folds == fold


def evenly(rows: Integers, count: int) -> Integers:
    """At most `count` of the rows, evenly spaced."""
    return rows if len(rows) <= count else rows[np.arange(count) * len(rows) // count]


def each_class_evenly(is_client: Booleans, count: int) -> Integers:
    """At most `count` rows of each class, evenly spaced: the clients' first."""
    return np.concatenate([evenly(np.flatnonzero(side), count) for side in (is_client, ~is_client)])


def user_count(trials: Trials) -> int:
    """How many users have a trial. Without a user column, none."""
    return len(_present_users(trials))


def shared_users(tables: Tables) -> int:
    """How many users have both trials and development trials."""
    if tables.development is None:
        return 0
    return len(np.intersect1d(_present_users(tables.trials), _present_users(tables.development)))


def unenrolled_users(tables: Tables) -> int:
    """How many users have trials but are missing from the enrolment scores, if there are any."""
    if tables.enrolment is None:
        return 0
    return len(np.setdiff1d(_present_users(tables.trials), _present_users(tables.enrolment)))


def _present_users(trials: Trials) -> Integers:
    return np.flatnonzero(np.bincount(trials.ids["user"].codes) if "user" in trials.ids else [])


def _fit_users(trials: Trials) -> ScoreModel:
    user = trials.ids["user"]
    return fit_users(trials.scores, trials.is_client, user.codes, len(user.categories))
