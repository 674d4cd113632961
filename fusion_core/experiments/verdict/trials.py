"""Trials for the live verdict: same-sex impostors who share the client's set-up, in several conditions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from fusion_core.audio.samples import RATE
from fusion_core.experiments.corpus.pieces import SpeakerPieces
from fusion_core.experiments.corpus.speakers import Speaker
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.verdict.set_ups import (
    SET_UPS,
    Channel,
    group_generator,
    groups,
    through,
    usable_speech,
)
from fusion_core.verdict.bands import TELEPHONE, Sound
from fusion_core.verdict.evidence import Evidence, compare
from fusion_core.verdict.sides import Speech
from fusion_core.verdict.systems import VerdictSystems
from fusion_core.verdict.two_voices import VoiceGates

# Sentences to enrol and to test. 0 stands for a few words.
Size = tuple[int, int]
STANDARD, PAIR, FEW_WORDS = (6, 2), (1, 1), (0, 0)
SIZES = (STANDARD, PAIR, (6, 6), (6, 1), (3, 2), FEW_WORDS)
_FEW_WORDS_SAMPLES = round(1.2 * RATE)
_MAX_OTHERS = 5


@dataclass(frozen=True)
class VerdictTrial:
    """`speaker` claims to be `user`. `is_other_day` marks a client's test from another sitting.

    `has_two_voices` is what the gate says, if it was asked: of a test that would not match, and of one that
    would.
    """

    user: str
    speaker: str
    condition: str
    size: Size
    evidence: Evidence
    is_other_day: bool
    has_two_voices: tuple[bool, bool]

    @property
    def is_client(self) -> bool:
        return self.user == self.speaker


@dataclass(frozen=True)
class Plan:
    """The `sizes` to try in each condition, and the most tests to take of an impostor for each claim."""

    sizes: Mapping[str, Sequence[Size]]
    impostor_tests: int
    seed: int


def run_trials(
    speakers: Sequence[Speaker],
    systems: VerdictSystems,
    plan: Plan,
    runner: Runner,
    gates: VoiceGates | None = None,
) -> list[VerdictTrial]:
    """Each trial twice: alone, and with a sentence each from one to five other people, of either sex."""
    results = runner.map(_group_trials, groups(speakers), systems, plan, gates, description="Verifying")
    return [trial for trials in results for trial in trials]


def _group_trials(
    group: list[Speaker], systems: VerdictSystems, plan: Plan, gates: VoiceGates | None
) -> list[VerdictTrial]:
    pieces = usable_speech(group, plan.seed)
    generator, room = group_generator(group, plan.seed)

    @cache
    def enrolments(channel: Channel) -> list[_Sentences]:
        return [
            _Sentences(systems, through(channel, each.enrolment[: STANDARD[0]], room, place))
            for place, each in enumerate(pieces.values())
        ]

    trials: list[VerdictTrial] = []
    for condition in plan.sizes:
        enrolment_channel, channel = SET_UPS[condition]
        tests = [
            _Sentences(systems, through(channel, [one for pair in each.tests for one in pair], room, place))
            for place, each in enumerate(pieces.values())
        ]
        trials += _pair_up(condition, pieces, enrolments(enrolment_channel), tests, plan, gates, generator)
    return trials


class _Sentences:
    """A speaker's sentences in one set-up, from which runs of any length are taken."""

    def __init__(self, systems: VerdictSystems, sounds: Sequence[Sound]) -> None:
        self._systems, self._sounds = systems, sounds
        self._taken: dict[tuple[int, int], Speech] = {}

    def take(self, count: int, start: int) -> Speech:
        """From `start` on, going round. A few words are the middle of a sentence."""
        start %= 1 if count >= len(self._sounds) else len(self._sounds)
        if (count, start) not in self._taken:
            sounds = [*self._sounds[start:], *self._sounds[:start]]
            self._taken[count, start] = Speech(self._systems, sounds[:count] or [_few_words(sounds[0])])
        return self._taken[count, start]


def _few_words(sound: Sound) -> Sound:
    words = Sound(sound.samples[max(0, len(sound.samples) - _FEW_WORDS_SAMPLES) // 2 :][:_FEW_WORDS_SAMPLES])
    return words if len(words.paper_features) > 1 and words.views(TELEPHONE).size else sound


def _pair_up(
    condition: str,
    pieces: Mapping[Speaker, SpeakerPieces],
    enrolments: Sequence[_Sentences],
    tests: Sequence[_Sentences],
    plan: Plan,
    gates: VoiceGates | None,
    generator: np.random.Generator,
) -> Iterator[VerdictTrial]:
    speakers = list(pieces)
    for claimed, real in np.ndindex(len(speakers), len(speakers)):
        user, speaker, own = speakers[claimed], speakers[real], pieces[speakers[real]]
        if user.sex != speaker.sex:
            continue
        is_other_day = (
            user is speaker and own.tests[0][0].utterance.chapter != own.enrolment[0].utterance.chapter
        )
        bystanders = np.setdiff1d(np.arange(len(speakers)), [claimed, real])
        turns = list(range(len(own.tests)))
        for turn in (
            turns if user is speaker else generator.permutation(turns)[: plan.impostor_tests].tolist()
        ):
            chosen = generator.permutation(bystanders)[: generator.integers(1, _MAX_OTHERS + 1)]
            others = [tests[place].take(1, 2 * turn) for place in chosen]
            for size in plan.sizes[condition]:
                enrolled, test = (
                    enrolments[claimed].take(size[0], turn).enrolled,
                    tests[real].take(size[1], 2 * turn),
                )
                streams = test.streams(enrolled.model)
                for crowd in ([], others) if others and size in (STANDARD, PAIR) else ([],):
                    evidence = compare(enrolled, test, streams, crowd)
                    two = False, False
                    if gates:
                        blocks, client = test.blocks(evidence.band), enrolled.samples[evidence.band]
                        two = bool(gates.second_voice(blocks)), bool(gates.second_voice(blocks, client))
                    yield VerdictTrial(user.id, speaker.id, condition, size, evidence, is_other_day, two)
