"""The verdict's error rates, from its trials and mixtures, as plain values for `measured.json`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.experiments.verdict.mixtures import ENROLMENT_LAYOUTS, TEST_LAYOUTS, Mixture
from fusion_core.experiments.verdict.set_ups import AS_RECORDED, ONE_ROOM, SET_UPS
from fusion_core.experiments.verdict.trials import FEW_WORDS, PAIR, STANDARD, Size, VerdictTrial
from fusion_core.metrics.costs import detection_costs
from fusion_core.metrics.intervals import eer_estimate
from fusion_core.metrics.rates import SortedScores
from fusion_core.trained.verdict_fusion import VerdictFusion
from fusion_core.verdict.evidence import SYSTEMS
from fusion_core.verdict.result import DECISIONS
from fusion_core.verdict.two_voices import VoiceGates

Rates = dict[str, Any]


@dataclass(frozen=True)
class Row:
    """Which trials a row of the table counts."""

    condition: str = AS_RECORDED
    size: Size = STANDARD
    has_others: bool = False
    is_other_day: bool = False

    def chosen(self, trials: Sequence[VerdictTrial]) -> list[VerdictTrial]:
        wanted = self.condition, self.size, self.has_others
        return [
            each
            for each in trials
            if (each.condition, each.size, each.evidence.crowd is not None) == wanted
            and (each.is_other_day or not each.is_client or not self.is_other_day)
        ]


ROWS = {
    AS_RECORDED: Row(),
    "client on another day": Row(is_other_day=True),
    "one sentence against one": Row(size=PAIR),
    "a few words against a few": Row(size=FEW_WORDS),
    **{condition: Row(condition) for condition in SET_UPS if condition != AS_RECORDED},
    "all in one room, with other people": Row(ONE_ROOM, has_others=True),
}


def rates_by_row(trials: Sequence[VerdictTrial], fusion: VerdictFusion) -> dict[str, Rates]:
    """Those of `ROWS` that have a client."""
    rows = {name: row.chosen(trials) for name, row in ROWS.items()}
    return {name: rates(row, fusion) for name, row in rows.items() if any(each.is_client for each in row)}


def rates(trials: Sequence[VerdictTrial], fusion: VerdictFusion) -> Rates:
    """The share of each class that gets each decision, the EER, Cllr, and each system's EER by itself.

    `stopped` is the share that would have matched but for a gate.
    """
    ungated, llrs = _llrs(trials, fusion)
    before, decisions = (np.array([fusion.lines.decide(llr) for llr in each]) for each in (ungated, llrs))
    is_client = np.array([trial.is_client for trial in trials])
    eer = eer_estimate(llrs, is_client, np.array([trial.user for trial in trials]))
    shares: Rates = {
        name: {"trials": int(chosen.sum()), "stopped": float((decisions != before)[chosen].mean())}
        | {decision: float((decisions[chosen] == decision).mean()) for decision in DECISIONS}
        for name, chosen in (("client", is_client), ("impostor", ~is_client))
    }
    scores = np.array([[trial.evidence.system_scores[name] for trial in trials] for name in SYSTEMS])
    alone = [float(SortedScores.by_class(each, is_client).equal_error().rate) for each in scores]
    figures = {"eer": [eer.value, eer.low, eer.high], "alone": dict(zip(SYSTEMS, alone, strict=True))}
    return shares | figures | calibration_costs(trials, llrs)


def calibration_costs(trials: Sequence[VerdictTrial], llrs: Floats) -> dict[str, float]:
    """Cllr, and the least that any calibration could make it."""
    is_client = np.array([trial.is_client for trial in trials])
    costs = detection_costs(client=llrs[is_client], impostor=llrs[~is_client])
    return {"cllr": costs.cllr, "min_cllr": costs.min_cllr}


def gate_rates(mixtures: Sequence[Mixture], gates: VoiceGates) -> dict[str, Rates]:
    """In each condition: who matches without the gate and with it, and which enrolments are questioned."""
    table = {}
    for condition in SET_UPS:
        heard = [each for each in mixtures if each.condition == condition]
        tests = [each for each in heard if each.layout in TEST_LAYOUTS]
        enrolments = [each for each in heard if each.layout in ENROLMENT_LAYOUTS]
        is_questioned = np.array([gates.alone.hears_two(each.alone) for each in enrolments])
        is_mixed = np.array([each.has_two_voices for each in enrolments])
        table[condition] = {
            "mixed_matched": _matched([each for each in tests if each.has_two_voices], gates),
            "single_matched": _matched([each for each in tests if not each.has_two_voices], gates),
            "mixed_questioned": float(is_questioned[is_mixed].mean()),
            "single_questioned": float(is_questioned[~is_mixed].mean()),
        }
    return table


def client_llrs(trials: Sequence[VerdictTrial], fusion: VerdictFusion) -> dict[str, Floats]:
    """Each client's ratios as recorded, from which a test can tell whether today's code still gives them."""
    own = [trial for trial in Row().chosen(trials) if trial.is_client]
    users, (_, llrs) = np.array([trial.user for trial in own]), _llrs(own, fusion)
    return {user: llrs[users == user] for user in sorted(set(users.tolist()))}


def _llrs(trials: Sequence[VerdictTrial], fusion: VerdictFusion) -> tuple[Floats, Floats]:
    """Without the gates, and with them."""
    ungated = fusion.llrs([trial.evidence for trial in trials])
    is_gated = [
        trial.has_two_voices[bool(llr >= fusion.lines.match)] or fusion.is_unlike_speech(trial.evidence)
        for trial, llr in zip(trials, ungated, strict=True)
    ]
    return ungated, np.where(is_gated, np.minimum(ungated, 0), ungated)


def _matched(mixtures: Sequence[Mixture], gates: VoiceGates) -> list[float]:
    standard = [each.matched for each in mixtures if each.enrolled == STANDARD[0]]
    are_stopped = [gates.matched.hears_two(features) for features in standard if features is not None]
    return [len(are_stopped) / len(standard), are_stopped.count(False) / len(standard)]
