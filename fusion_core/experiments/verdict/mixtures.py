"""Speech with one voice and with two, on which the two-voices gate is set and measured."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from fusion_core.arrays import Floats
from fusion_core.experiments.corpus.pieces import Piece
from fusion_core.experiments.corpus.speakers import Speaker
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.verdict.set_ups import (
    AS_RECORDED,
    SET_UPS,
    group_generator,
    groups,
    through,
    usable_speech,
)
from fusion_core.trained.verdict_fusion import VerdictFusion
from fusion_core.verdict.bands import Sound
from fusion_core.verdict.evidence import compare
from fusion_core.verdict.sides import Speech
from fusion_core.verdict.systems import VerdictSystems
from fusion_core.verdict.two_voices import (
    SUSPECT_CLOSENESS,
    VoiceGate,
    VoiceGates,
    alike_together,
    split,
)

# A is a sentence of the client's, and B of a stranger's. A space starts another recording.
TEST_LAYOUTS = ("A", "A A", "A A A A", "AAA", "A B", "A A B B", "A B A B", "A A A B", "AB", "ABA")
ENROLMENT_LAYOUTS = ("A A A A A A", "AAAAAA", "A B A B A B", "A A A A A B", "AAAABB")
# The sentences enrolled in each round. Every round has another stranger, and the first lays out
# enrolments too.
_ROUNDS = (6, 6, 6, 2)
_CLIENT_SENTENCES, _STRANGER_SENTENCES = 10, 3
# The shares of single voices that the two gates may stop. A false match costs more than a false question.
_QUESTIONED, _MATCHES_STOPPED = 0.01, 0.03
_PENALTY = 0.1


@dataclass(frozen=True, eq=False)
class Mixture:
    """Some speech, tested against an enrolment of `enrolled` sentences, with the features of its splits.

    `matched` is None unless the speech would match without the gate.
    """

    condition: str
    layout: str
    enrolled: int
    alone: Floats
    matched: Floats | None

    @property
    def has_two_voices(self) -> bool:
        return "B" in self.layout


def run_mixtures(
    speakers: Sequence[Speaker],
    systems: VerdictSystems,
    fusion: VerdictFusion,
    runner: Runner,
    *,
    seed: int,
) -> list[Mixture]:
    results = runner.map(_group_mixtures, groups(speakers), systems, fusion, seed, description="Mixing")
    return [mixture for mixtures in results for mixture in mixtures]


def fit_gates(mixtures: Sequence[Mixture]) -> VoiceGates:
    """Both are fitted on tests. Enrolments, which are longer and so easier, are only measured."""
    tests = [each for each in mixtures if each.layout in TEST_LAYOUTS]
    matched = [(each.matched, each.has_two_voices) for each in tests if each.matched is not None]
    alone = [(each.alone, each.has_two_voices) for each in tests]
    # A split's two sides enter alike, so the fit must be told which is the suspect: the less like the client.
    start = np.zeros(matched[0][0].shape[1])
    start[SUSPECT_CLOSENESS] = -1
    return VoiceGates(
        fit_gate(alone, np.zeros(alone[0][0].shape[1]), _QUESTIONED),
        fit_gate(matched, start, _MATCHES_STOPPED),
    )


def fit_gate(examples: Sequence[tuple[Floats, bool]], start: Floats, stopped: float) -> VoiceGate:
    """Fit to each example's (splits, F) features and label, and let `stopped` of the single voices fail.

    It is a logistic regression on the mean odds of the splits, which need not know the true one.
    """
    parts, labels = zip(*((features, label) for features, label in examples if len(features)), strict=True)
    sizes, is_mixed = np.array([len(part) for part in parts]), np.array(labels)
    firsts, features = sizes.cumsum() - sizes, np.concatenate(parts, dtype=float)
    scales = np.sqrt(np.square(features).mean(axis=0))
    features /= scales

    def loss(weights: Floats) -> tuple[float, Floats]:
        each = features @ weights
        peaks = np.maximum.reduceat(each, firsts)
        shares = np.exp(each - np.repeat(peaks, sizes))
        totals = np.add.reduceat(shares, firsts)
        log_odds = peaks + np.log(totals / sizes)
        value = (np.logaddexp(0, log_odds) - is_mixed * log_odds).sum() + _PENALTY * weights @ weights
        pulls = shares * np.repeat((expit(log_odds) - is_mixed) / totals, sizes)
        return value, pulls @ features + 2 * _PENALTY * weights

    weights = (minimize(loss, start, jac=True, method="L-BFGS-B").x / scales).tolist()
    singles = [
        VoiceGate(weights, 0).log_odds(part) for part, label in zip(parts, labels, strict=True) if not label
    ]
    return VoiceGate(weights, float(np.quantile(singles, 1 - stopped)))


def _group_mixtures(
    group: list[Speaker], systems: VerdictSystems, fusion: VerdictFusion, seed: int
) -> list[Mixture]:
    """Each client is heard as recorded and in two other set-ups, which go round the group.

    The stranger is of the client's sex, and speaks in the client's room or on their handset.
    """
    speech = usable_speech(group, seed)
    generator, room = group_generator(group, seed)
    most = max(_ROUNDS)
    # Spare sentences from the enrolment's sitting join in, so that some clients' tests span two sittings.
    spoken = {
        speaker: [*each.enrolment[most:], *(piece for pair in each.tests for piece in pair)]
        for speaker, each in speech.items()
    }
    set_ups = cycle(name for name in SET_UPS if name != AS_RECORDED)
    mixtures = []
    for place, client in enumerate(speech):
        strangers = [spoken[other] for other in speech if other != client and other.sex == client.sex]
        for condition in (AS_RECORDED, next(set_ups), next(set_ups)) if strangers else ():
            enrolment_channel, channel = SET_UPS[condition]
            enrolment = through(enrolment_channel, speech[client].enrolment[:most], room, place)
            enrolled = {n: Speech(systems, enrolment[:n]).enrolled for n in set(_ROUNDS)}
            own = through(channel, _some(spoken[client], _CLIENT_SENTENCES, generator), room, place)
            for turn, count in enumerate(_ROUNDS):
                chosen = _some(strangers[generator.integers(len(strangers))], _STRANGER_SENTENCES, generator)
                voices = {"A": own, "B": through(channel, chosen, room, place)}
                for layout in TEST_LAYOUTS if turn else (*TEST_LAYOUTS, *ENROLMENT_LAYOUTS):
                    if any(layout.count(letter) > len(pieces) for letter, pieces in voices.items()):
                        continue
                    test = Speech(systems, _laid_out(layout, voices, generator))
                    evidence = compare(enrolled[count], test, test.streams(enrolled[count].model))
                    blocks = test.blocks(evidence.band)
                    blocks = blocks if layout in TEST_LAYOUTS else alike_together(blocks)
                    is_match = fusion.llrs([evidence])[0] >= fusion.lines.match
                    matched = (
                        split(blocks, enrolled[count].samples[evidence.band]).features if is_match else None
                    )
                    mixtures.append(Mixture(condition, layout, count, split(blocks).features, matched))
    return mixtures


def _some(pieces: Sequence[Piece], count: int, generator: np.random.Generator) -> list[Piece]:
    return [pieces[index] for index in generator.permutation(len(pieces))[:count]]


def _laid_out(
    layout: str, voices: Mapping[str, Sequence[Sound]], generator: np.random.Generator
) -> list[Sound]:
    orders = {letter: iter(generator.permutation(len(pieces))) for letter, pieces in voices.items()}
    recordings = [[voices[letter][next(orders[letter])] for letter in word] for word in layout.split()]
    return [
        Sound(np.concatenate([piece.samples for piece in pieces])) if len(pieces) > 1 else pieces[0]
        for pieces in recordings
    ]
