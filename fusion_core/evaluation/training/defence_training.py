"""Training the defence against spoofs, and calibrating it on users and attacks that it has not met."""

import numpy as np

from fusion_core.arrays import Floats, Integers
from fusion_core.evaluation.ordering import id_numbers
from fusion_core.evaluation.protocol import FOLDS, evenly, user_count
from fusion_core.fusion.baselines import LinearRule
from fusion_core.fusion.defence import SpoofDefence, divide_systems, fit_detector, hardened
from fusion_core.scores.trials import Trials
from fusion_core.settings import Settings

# The most trials of each class that are used: more would not move the few weights.
_MOST_TRIALS = 20_000
# With fewer held-out trials of a class, the detector keeps its own scale.
_LEAST_TRIALS = 20


def train_defence(trials: Trials, settings: Settings) -> SpoofDefence:
    """The defence for a table that has spoofs."""
    pooled = trials.pooled()
    client, impostor, spoof = (
        evenly(rows, _MOST_TRIALS)
        for rows in (
            np.flatnonzero(trials.is_client),
            np.flatnonzero(~trials.is_client),
            np.arange(len(trials), len(pooled)),
        )
    )
    scores = pooled.scores
    judges_voice, detects = divide_systems(
        client=scores[client], impostor=scores[impostor], spoof=scores[spoof]
    )
    detectors = scores[:, detects]
    detectors[spoof] = hardened(client=detectors[client], spoof=detectors[spoof])
    rule = fit_detector(client=detectors[client], spoof=detectors[spoof])
    calibration = _calibration(detectors, client, spoof, *_folds(trials, pooled))
    weights = np.zeros(len(trials.systems))
    weights[detects] = calibration.weights[0] * rule.weights
    neutral = (scores[client].mean(axis=0) + scores[spoof].mean(axis=0)) / 2
    neutral[detects] = (detectors[client].mean(axis=0) + detectors[spoof].mean(axis=0)) / 2
    return SpoofDefence(
        voice_systems=tuple(np.flatnonzero(judges_voice).tolist()),
        detector=LinearRule(weights, float(calibration(np.array([rule.offset])))),
        low=scores.min(axis=0),
        high=scores.max(axis=0),
        neutral=neutral,
        spoof_share=settings.spoof_share,
    )


def _folds(trials: Trials, pooled: Trials) -> tuple[Integers, Integers]:
    """For each row of `pooled`, the fold of its user, and that of its attack or else −1."""
    assert trials.spoofs is not None
    users = id_numbers(pooled, "user") if user_count(trials) > 1 else np.arange(len(pooled))
    names, attacks = np.unique(id_numbers(trials.spoofs, "attack"), return_inverse=True)
    attack_folds = np.full(len(pooled), -1)
    if len(names) > 1:
        attack_folds[len(trials) :] = attacks % FOLDS
    return np.unique(users, return_inverse=True)[1] % FOLDS, attack_folds


def _calibration(
    scores: Floats, client: Integers, spoof: Integers, user_folds: Integers, attack_folds: Integers
) -> LinearRule:
    """The scale and offset that suit held-out users, who meet both known attacks and held-out ones."""
    held_out = np.full((len(scores), 1), np.nan)
    for fold in range(FOLDS):
        is_known = (user_folds != fold) & (attack_folds != fold)
        clients, spoofs = client[is_known[client]], spoof[is_known[spoof]]
        if len(clients) and len(spoofs):
            rule = fit_detector(client=scores[clients], spoof=scores[spoofs])
            held_out[user_folds == fold, 0] = rule(scores[user_folds == fold])
    clients, spoofs = (rows[~np.isnan(held_out[rows, 0])] for rows in (client, spoof))
    if min(len(clients), len(spoofs)) < _LEAST_TRIALS:
        return LinearRule(np.ones(1), 0.0)
    calibration = fit_detector(client=held_out[clients], spoof=held_out[spoofs])
    # A detector that is worse than chance on other users knows nothing.
    return calibration if calibration.weights[0] > 0 else LinearRule(np.zeros(1), 0.0)
