"""Trials for the live verdict: same-sex impostors who share the client's set-up, in several conditions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.degradation import in_random_room
from fusion_core.audio.handsets import HANDSETS, phone_line, through_gsm
from fusion_core.audio.samples import RATE, resample
from fusion_core.experiments.corpus.pieces import Piece, SpeakerPieces, cut_speech
from fusion_core.experiments.corpus.speakers import Speaker
from fusion_core.experiments.runner import Runner
from fusion_core.verdict.bands import BandViews, band_views, compare, hear, profiles
from fusion_core.verdict.calibration import Calibration, decide, fit_calibration
from fusion_core.verdict.likeness import Evidence, Profile
from fusion_core.verdict.store import VerdictModels, calibration_name
from fusion_core.verdict.two_voices import VoiceGates, cut_blocks

STANDARD_SENTENCES = (6, 2)
AS_RECORDED, ONE_ROOM, PHONE_LINE = "as recorded", "all in one room", "tests by phone line"
_SENTENCES = (STANDARD_SENTENCES, (6, 1), (3, 2), (2, 1), (1, 2))
_GROUP_SIZE = 16
_MAX_OTHERS = 5

Channel = Callable[[Floats, int, int], Floats]
Gating = tuple[Mapping[str, Calibration], VoiceGates]


def _unchanged(samples: Floats, room: int, speaker: int) -> Floats:
    return samples


def _one_room(samples: Floats, room: int, speaker: int) -> Floats:
    return in_random_room(samples, np.random.default_rng(room))


def _own_room(samples: Floats, room: int, speaker: int) -> Floats:
    return in_random_room(samples, np.random.default_rng([room, speaker]))


def _narrow_room(samples: Floats, room: int, speaker: int) -> Floats:
    narrow = resample([_one_room(samples, room + 1, speaker)], rate=RATE, new_rate=8000)
    return resample([narrow], rate=8000)


def _gsm(samples: Floats, room: int, speaker: int) -> Floats:
    return through_gsm(samples)


def _phone(samples: Floats, room: int, speaker: int) -> Floats:
    return phone_line(samples, list(HANDSETS)[(room + speaker) % len(HANDSETS)])


# What the enrolment goes through, and what the tests do. The rooms are simulated.
SET_UPS: dict[str, tuple[Channel, Channel]] = {
    AS_RECORDED: (_unchanged, _unchanged),
    ONE_ROOM: (_one_room, _one_room),
    "tests in other rooms": (_unchanged, _own_room),
    "all in one room, 8 kHz": (_narrow_room, _narrow_room),
    "tests as GSM files": (_unchanged, _gsm),
    PHONE_LINE: (_unchanged, _phone),
}


@dataclass(frozen=True)
class VerdictTrial:
    """One comparison. `sentences` counts the enrolment's and the test's.

    `has_two_voices` is what the gate said, if it was asked.
    """

    user: str
    condition: str
    sentences: tuple[int, int]
    band: str
    evidence: Evidence
    is_client: bool
    is_same_session: bool
    has_two_voices: bool


def groups(speakers: Sequence[Speaker]) -> list[list[Speaker]]:
    """Groups that each share a simulated room, level in sex. Whatever their role, all enrol and test."""
    ordered = sorted((replace(each, role="development") for each in speakers), key=lambda each: each.sex)
    count = -(-len(ordered) // _GROUP_SIZE)
    return [ordered[first::count] for first in range(count)]


def run_trials(
    speakers: Sequence[Speaker],
    models: VerdictModels,
    runner: Runner,
    *,
    seed: int,
    gating: Gating | None = None,
    conditions: Sequence[str] = tuple(SET_UPS),
) -> list[VerdictTrial]:
    """Without `gating`, as when the lines are yet to be set, no test is checked for a second voice."""
    results = runner.map(
        _group_trials, groups(speakers), models, gating, conditions, seed, description="Verifying"
    )
    return [trial for trials in results for trial in trials]


def calibrate(trials: Sequence[VerdictTrial]) -> dict[str, Calibration]:
    """A calibration for each band, without and with other people."""
    by_name: dict[str, list[VerdictTrial]] = {}
    for trial in trials:
        by_name.setdefault(calibration_name(trial.band, trial.evidence), []).append(trial)
    steady = {name for name, (enrolment, test) in SET_UPS.items() if enrolment is test}
    return {
        name: fit_calibration(
            [trial.evidence for trial in chosen],
            is_client=np.array([trial.is_client for trial in chosen]),
            is_steady=np.array([trial.is_same_session and trial.condition in steady for trial in chosen]),
            is_standard=np.array([trial.sentences == STANDARD_SENTENCES for trial in chosen]),
        )
        for name, chosen in sorted(by_name.items())
    }


def usable_speech(group: Sequence[Speaker], seed: int) -> dict[Speaker, SpeakerPieces]:
    cut = {speaker: cut_speech(speaker, seed) for speaker in group}
    return {speaker: speech for speaker, speech in cut.items() if speech.enrolment and speech.tests}


def group_generator(group: Sequence[Speaker], seed: int) -> tuple[np.random.Generator, int]:
    """A group's own random numbers, and its room."""
    generator = np.random.default_rng([seed, *(ord(letter) for letter in group[0].id)])
    return generator, int(generator.integers(1 << 30))


def through(channel: Channel, pieces: Sequence[Piece], room: int, place: int) -> list[BandViews]:
    """Pieces as they sound in the set-up of the speaker at this place in the group."""
    return [band_views(channel(piece.samples, room, place)) for piece in pieces]


def _group_trials(
    group: list[Speaker], models: VerdictModels, gating: Gating | None, conditions: Sequence[str], seed: int
) -> list[VerdictTrial]:
    speech = usable_speech(group, seed)
    generator, room = group_generator(group, seed)
    enrolled: dict[Channel, list[dict[int, dict[str, Profile]]]] = {}
    trials: list[VerdictTrial] = []
    for condition in conditions:
        enrolment_channel, test_channel = SET_UPS[condition]
        if enrolment_channel not in enrolled:
            enrolled[enrolment_channel] = [
                _enrolments(through(enrolment_channel, each.enrolment, room, place), models)
                for place, each in enumerate(speech.values())
            ]
        tests = [
            [through(test_channel, pair, room, place) for pair in each.tests]
            for place, each in enumerate(speech.values())
        ]
        trials += _pair_up(condition, speech, enrolled[enrolment_channel], tests, models, gating, generator)
    return trials


def _enrolments(pieces: list[BandViews], models: VerdictModels) -> dict[int, dict[str, Profile]]:
    """By the number of sentences, and then by band."""
    counts = {count for count, _ in _SENTENCES}
    return {count: profiles(models.systems, models.settling, pieces[:count]) for count in counts}


def _pair_up(
    condition: str,
    speech: Mapping[Speaker, SpeakerPieces],
    enrolled: list[dict[int, dict[str, Profile]]],
    tests: list[list[list[BandViews]]],
    models: VerdictModels,
    gating: Gating | None,
    generator: np.random.Generator,
) -> Iterator[VerdictTrial]:
    """Each trial twice: alone, and with a sentence each from one to five other people, of either sex."""
    speakers = list(speech)
    heard = [[{n: hear(models.systems, pair[:n]) for n in (1, 2)} for pair in own] for own in tests]
    blocks = cache(lambda real, test, n, band: cut_blocks(models.systems, tests[real][test][:n], band))
    for claimed, real in np.ndindex(len(speakers), len(speakers)):
        user, own = speakers[claimed], speech[speakers[claimed]]
        if user.sex != speakers[real].sex:
            continue
        is_client = claimed == real
        same_session = is_client and own.tests[0][0].utterance.chapter == own.enrolment[0].utterance.chapter
        bystanders = np.setdiff1d(np.arange(len(speakers)), [claimed, real])
        for test, samples in enumerate(heard[real]):
            chosen = generator.permutation(bystanders)[: generator.integers(1, _MAX_OTHERS + 1)]
            others = [heard[place][generator.integers(len(heard[place]))][1] for place in chosen]
            for sentences, crowd in product(_SENTENCES, ([], others)):
                profile = enrolled[claimed][sentences[0]]
                band, evidence = compare(profile, samples[sentences[1]], crowd)
                suspects = {}
                # The gate lowers a score to 0 at most, so it is asked only where it could change one.
                if gating and (score := gating[0][calibration_name(band, evidence)].score(evidence)) > 0:
                    matched = profile[band] if decide(score) == "match" else None
                    suspects = gating[1].second_voice(blocks(real, test, sentences[1], band), matched)
                yield VerdictTrial(
                    user.id, condition, sentences, band, evidence, is_client, same_session, bool(suspects)
                )
