"""The table of fusion methods. A row added to `METHODS` reaches the command, the pages and the report.

A method's `fit` learns from a `Training` and returns the rule that fuses a `Block` of trials. If the
data are too thin, it raises `InputError` with a clause that says what it needs. A method whose `fit` is
annotated as returning one of the dataclasses of `rules` can also be saved as a model.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from fusion_core.errors import InputError
from fusion_core.evaluation import rules
from fusion_core.evaluation.draws import Sampler
from fusion_core.evaluation.protocol import Fit, Rule, Training, each_class_evenly
from fusion_core.evaluation.tables import Tables
from fusion_core.evaluation.training.auto_training import train_auto
from fusion_core.fusion.adapted import fit_global
from fusion_core.fusion.baselines import fit_logistic, fit_normalised_sum, normalise_for_user
from fusion_core.fusion.learned import UserVariation, learn_variation
from fusion_core.metrics.rates import system_eers

# Development trials of each class that are normalised to train the rule which follows Z-norm.
_NORMALISED_TRIALS = 4000
# Development trials of each class that train logistic fusion: more would not move its few weights.
_LOGISTIC_TRIALS = 50_000


@dataclass(frozen=True)
class Method:
    """A way to fuse scores. `personal` methods take personal samples, and so give one score a draw.

    `without_samples` is the method that then serves a user who has none. A method that adapts from enrolment
    names, in `enrolment_for`, the one whose samples enrolment stands for.
    One that `defends` learns from spoofs.
    """

    label: str
    description: str
    fit: Fit
    personal: bool = False
    needs_several_systems: bool = False
    without_samples: str = "global"
    enrolment_for: str | None = None
    uses_relevance: bool = False
    uses_quality: bool = False
    defends: bool = False

    @property
    def needs_enrolment(self) -> bool:
        return self.enrolment_for is not None

    def label_at(self, relevance: float) -> str:
        """The label, with the relevance factor if the method has one."""
        return f"{self.label} (r = {relevance:g})" if self.uses_relevance else self.label


def _global(training: Training) -> rules.GlobalFusion:
    return rules.GlobalFusion(training.crowd)


def _adapted(training: Training) -> rules.AdaptedFusion:
    return rules.AdaptedFusion(training.crowd, training.settings.relevance)


def _local(training: Training) -> rules.AdaptedFusion:
    return rules.AdaptedFusion(training.crowd, 0.0)


def learned_variation(training: Training) -> tuple[UserVariation, UserVariation]:
    """How users differ in their client scores and in their impostor scores."""
    users, crowd = training.users, training.crowd
    return learn_variation(users.client, crowd.client), learn_variation(users.impostor, crowd.impostor)


def _learned(training: Training) -> rules.LearnedFusion:
    return rules.LearnedFusion(training.crowd, *learned_variation(training))


def from_enrolment(rule: rules.GaussianFusion, training: Training) -> Rule:
    """The rule, with each user's enrolment scores as their personal samples."""
    assert training.enrolled is not None
    models = rule.adapted(training.enrolled)
    return lambda block: rule.fuse(block, models[block.users])


def _enrolment(training: Training) -> Rule:
    return from_enrolment(_adapted(training), training)


def _enrolment_learned(training: Training) -> Rule:
    return from_enrolment(_learned(training), training)


def _sum(training: Training) -> rules.LinearFusion:
    return rules.LinearFusion(fit_normalised_sum(training.trials.scores))


def _logistic(training: Training) -> rules.LinearFusion:
    trials = training.trials.take(each_class_evenly(training.trials.is_client, _LOGISTIC_TRIALS))
    return rules.LinearFusion(fit_logistic(trials.scores, trials.is_client))


def _user_normalised(training: Training) -> rules.NormalisedFusion:
    # The global rule learns from development trials normalised in the same way, noise and all.
    trials, settings, crowd = training.trials, replace(training.settings, client_samples=0), training.crowd
    if "user" not in trials.ids:
        raise InputError("it needs a user column in the development trials")
    sampler = Sampler.of(trials, settings)
    usable = sampler.testable()
    if not usable.any():
        raise InputError(f"it needs a development user with {settings.impostor_samples + 1} impostor trials")
    rows = np.flatnonzero(usable)[each_class_evenly(trials.is_client[usable], _NORMALISED_TRIALS)]
    samples = sampler.draw(rows, 1, np.random.default_rng(settings.seed)).local_models(trials.scores).impostor
    model = fit_global(normalise_for_user(trials.scores[rows], samples, crowd)[0], trials.is_client[rows])
    return rules.NormalisedFusion(crowd, model)


def _best_adapted(training: Training) -> rules.BestAdaptedFusion:
    rates = system_eers(training.trials.scores, training.trials.is_client)
    # A Gaussian rule does not mind a reversed sign.
    best = int(np.argmin(np.minimum(rates, 1 - rates)))
    return rules.BestAdaptedFusion(training.crowd, training.settings.relevance, best)


def _auto_global(training: Training) -> rules.AutoGlobalFusion:
    return rules.AutoGlobalFusion(training.once(train_auto))


def _auto(training: Training) -> rules.AutoFusion:
    return rules.AutoFusion(training.once(train_auto))


METHODS = {
    "global": Method("Global fusion", "One Gaussian rule for everyone, learned from other users.", _global),
    "local": Method("Local fusion", "A rule from the user's personal samples alone.", _local, personal=True),
    "adapted": Method(
        "Adapted fusion",
        "The global rule, moved toward the personal samples.",
        _adapted,
        personal=True,
        uses_relevance=True,
    ),
    "learned": Method(
        "Adapted with learned r",
        "Adapted, with a relevance factor for each system and class learned from other users.",
        _learned,
        personal=True,
    ),
    "enrolment": Method(
        "Adapted from enrolment",
        "Adapted from the scores that enrolment alone gives, with no labelled attempts.",
        _enrolment,
        enrolment_for="adapted",
        uses_relevance=True,
    ),
    "enrolment_learned": Method(
        "Enrolment with learned r",
        "Adapted from enrolment alone, with the learned relevance factors.",
        _enrolment_learned,
        enrolment_for="learned",
    ),
    "sum": Method(
        "Normalised sum",
        "The sum of the scores, each scaled to unit variance.",
        _sum,
        needs_several_systems=True,
    ),
    "logistic": Method("Logistic fusion", "A weighted sum, trained by logistic regression.", _logistic),
    "user_normalised": Method(
        "Z-norm then global",
        "Scores normalised by the user's impostor samples, then one rule for everyone.",
        _user_normalised,
        personal=True,
    ),
    "best_adapted": Method(
        "Best system adapted alone",
        "The system that is best on other users, adapted with the same samples.",
        _best_adapted,
        personal=True,
        needs_several_systems=True,
        uses_relevance=True,
    ),
    "auto_global": Method(
        "Auto without samples",
        "Auto fusion's rule for everyone, which is what a user with no personal samples gets.",
        _auto_global,
        uses_quality=True,
        defends=True,
    ),
    "auto": Method(
        "Auto fusion",
        "Allows for correlated systems and a call's quality, and trusts personal samples as far as other "
        "users show that it should. It needs no tuning.",
        _auto,
        uses_quality=True,
        defends=True,
        personal=True,
        without_samples="auto_global",
    ),
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"there is no method named {name!r}. Choose from: {', '.join(METHODS)}")
    return METHODS[name]


def suitable_fits(names: Iterable[str], tables: Tables) -> dict[str, Fit]:
    """The `fit` of each of these methods that there is any point in trying on the tables."""
    fits = {}
    for name in names:
        method = method_named(name)
        if method.needs_several_systems and len(tables.trials.systems) < 2:
            continue
        if tables.enrolment is not None or not method.needs_enrolment:
            fits[name] = method.fit
    return fits
