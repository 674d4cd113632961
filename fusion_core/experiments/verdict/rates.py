"""The verdict's error rates, from its trials and mixtures, as plain values for `measured.json`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.experiments.verdict.mixtures import ENROLMENT_LAYOUTS, TEST_LAYOUTS, Mixture
from fusion_core.experiments.verdict.trials import (
    AS_RECORDED,
    ONE_ROOM,
    SET_UPS,
    STANDARD_SENTENCES,
    VerdictTrial,
)
from fusion_core.metrics.intervals import eer_estimate
from fusion_core.verdict.calibration import DECISIONS, Calibration, decide
from fusion_core.verdict.store import calibration_name
from fusion_core.verdict.two_voices import VoiceGates

Rates = dict[str, Any]
Calibrations = Mapping[str, Calibration]


def rates(trials: Sequence[VerdictTrial], calibrations: Calibrations) -> Rates:
    """The share of each class that gets each decision, and the EER of the score.

    `stopped` is the share that would have matched but for the two-voices gate.
    """
    ungated, scores = _scores(trials, calibrations)
    decisions, before = (np.array([decide(score) for score in each]) for each in (scores, ungated))
    is_client = np.array([trial.is_client for trial in trials])
    eer = eer_estimate(scores, is_client, np.array([trial.user for trial in trials]))
    shares: Rates = {
        name: {"trials": int(chosen.sum()), "stopped": float((decisions != before)[chosen].mean())}
        | {decision: float((decisions[chosen] == decision).mean()) for decision in DECISIONS}
        for name, chosen in (("client", is_client), ("impostor", ~is_client))
    }
    return shares | {"eer": [eer.value, eer.low, eer.high]}


def rates_by_condition(trials: Sequence[VerdictTrial], calibrations: Calibrations) -> dict[str, Rates]:
    """Each condition with default settings, and then variations on the speech as recorded."""
    rows = {condition: _chosen(trials, condition) for condition in SET_UPS} | {
        "clients in another chapter": [trial for trial in _chosen(trials) if not trial.is_same_session],
        "other people added": _chosen(trials, others=True),
        "all in one room, other people added": _chosen(trials, ONE_ROOM, others=True),
        "3 sentences to enrol": _chosen(trials, sentences=(3, 2)),
        "1 sentence to enrol": _chosen(trials, sentences=(1, 2)),
        "1 sentence to test": _chosen(trials, sentences=(6, 1)),
    }
    return {name: rates(row, calibrations) for name, row in rows.items() if any(t.is_client for t in row)}


def gate_rates(
    mixtures: Sequence[Mixture], trials: Sequence[VerdictTrial], calibrations: Calibrations, gates: VoiceGates
) -> dict[str, Rates]:
    """In each condition: who matches without the gate and with it, and which enrolments are questioned."""
    table = {}
    for condition in SET_UPS:
        heard = [each for each in mixtures if each.condition == condition]
        clients = rates(_chosen(trials, condition), calibrations)["client"]
        mixed = [each for each in heard if each.layout in TEST_LAYOUTS and each.has_two_voices]
        enrolments = [each for each in heard if each.layout in ENROLMENT_LAYOUTS]
        is_questioned = np.array([gates.alone.hears_two(each.alone) for each in enrolments])
        is_mixed = np.array([each.has_two_voices for each in enrolments])
        table[condition] = {
            "mixed_matched": _matched(mixed, gates),
            "clients_matched": [clients["match"] + clients["stopped"], clients["match"]],
            "mixed_questioned": float(is_questioned[is_mixed].mean()),
            "single_questioned": float(is_questioned[~is_mixed].mean()),
        }
    return table


def layout_rates(mixtures: Sequence[Mixture], gates: VoiceGates) -> dict[str, list[list[float]]]:
    """For each layout of a test, who matches without the gate and with it: as recorded, and overall."""
    return {
        layout: [
            _matched([each for each in mixtures if each.layout == layout and each.condition in some], gates)
            for some in ([AS_RECORDED], SET_UPS)
        ]
        for layout in TEST_LAYOUTS
    }


def client_scores(trials: Sequence[VerdictTrial], calibrations: Calibrations) -> dict[str, Floats]:
    """Each client's scores as recorded, from which a test can tell whether today's code still gives them."""
    own = [trial for trial in _chosen(trials) if trial.is_client]
    users, (_, scores) = np.array([trial.user for trial in own]), _scores(own, calibrations)
    return {user: scores[users == user] for user in sorted(set(users.tolist()))}


def _scores(trials: Sequence[VerdictTrial], calibrations: Calibrations) -> tuple[Floats, Floats]:
    """Without the gate, and with it."""
    ungated = np.array([calibrations[calibration_name(t.band, t.evidence)].score(t.evidence) for t in trials])
    return ungated, np.where([trial.has_two_voices for trial in trials], np.minimum(ungated, 0), ungated)


def _chosen(
    trials: Sequence[VerdictTrial],
    condition: str = AS_RECORDED,
    sentences: tuple[int, int] = STANDARD_SENTENCES,
    *,
    others: bool = False,
) -> list[VerdictTrial]:
    wanted = (condition, sentences, others)
    return [t for t in trials if (t.condition, t.sentences, t.evidence.crowd is not None) == wanted]


def _matched(mixtures: Sequence[Mixture], gates: VoiceGates) -> list[float]:
    standard = [each.matched for each in mixtures if each.enrolled == STANDARD_SENTENCES[0]]
    are_stopped = [gates.matched.hears_two(features) for features in standard if features is not None]
    return [len(are_stopped) / len(standard), are_stopped.count(False) / len(standard)]
