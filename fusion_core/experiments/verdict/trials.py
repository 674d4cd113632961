"""Trials for the live verdict: same-sex impostors who share the client's set-up, in several conditions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.degradation import in_random_room
from fusion_core.audio.handsets import HANDSETS, phone_line, through_gsm
from fusion_core.audio.samples import RATE, resample
from fusion_core.experiments.corpus.speakers import Speaker
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.sorted.trials import SpeakerPieces, cut_speech
from fusion_core.verdict.bands import compare, hear, profiles
from fusion_core.verdict.calibration import Calibration, fit_calibration
from fusion_core.verdict.likeness import Evidence, Listener, Profile, Sample
from fusion_core.verdict.store import calibration_name

STANDARD_SENTENCES = (6, 2)
AS_RECORDED, PHONE_LINE = "as recorded", "tests by phone line"
_SHORTER_SENTENCES = ((6, 1), (3, 2), (2, 1), (1, 2))
_GROUP_SIZE = 16
_MAX_OTHERS = 5

Channel = Callable[[Floats, int, int], Floats]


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
CONDITIONS: dict[str, tuple[Channel, Channel]] = {
    AS_RECORDED: (_unchanged, _unchanged),
    "all in one room": (_one_room, _one_room),
    "tests in other rooms": (_unchanged, _own_room),
    "all in one room, 8 kHz": (_narrow_room, _narrow_room),
    "tests as GSM files": (_unchanged, _gsm),
    PHONE_LINE: (_unchanged, _phone),
}


@dataclass(frozen=True)
class Trial:
    """One comparison. `sentences` counts the enrolment's and the test's."""

    user: str
    condition: str
    sentences: tuple[int, int]
    band: str
    evidence: Evidence
    is_client: bool
    is_same_session: bool


def groups(speakers: Sequence[Speaker]) -> list[list[Speaker]]:
    """Groups that each share a simulated room, level in sex. Whatever their role, all enrol and test."""
    ordered = sorted((replace(each, role="development") for each in speakers), key=lambda each: each.sex)
    count = -(-len(ordered) // _GROUP_SIZE)
    return [ordered[first::count] for first in range(count)]


def run_trials(
    speakers: Sequence[Speaker], listeners: Mapping[str, Listener], runner: Runner, *, seed: int
) -> list[Trial]:
    results = runner.map(_group_trials, groups(speakers), listeners, seed, description="Verifying")
    return [trial for trials in results for trial in trials]


def calibrate(trials: Sequence[Trial]) -> dict[str, Calibration]:
    """A calibration for each band, without and with other people."""
    by_name: dict[str, list[Trial]] = {}
    for trial in trials:
        by_name.setdefault(calibration_name(trial.band, trial.evidence), []).append(trial)
    steady = {name for name, (enrolment, test) in CONDITIONS.items() if enrolment is test}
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


def _group_trials(group: list[Speaker], listeners: Mapping[str, Listener], seed: int) -> list[Trial]:
    speech = usable_speech(group, seed)
    generator = np.random.default_rng([seed, *(ord(letter) for letter in group[0].id)])
    room = int(generator.integers(1 << 30))
    enrolled: dict[Channel, list[dict[int, dict[str, Profile]]]] = {}
    trials = []
    for condition, (enrolment_channel, test_channel) in CONDITIONS.items():
        if enrolment_channel not in enrolled:
            enrolled[enrolment_channel] = [
                _enrolments([enrolment_channel(p.samples, room, place) for p in each.enrolment], listeners)
                for place, each in enumerate(speech.values())
            ]
        tests = [
            [_tests([test_channel(p.samples, room, place) for p in pair], listeners) for pair in each.tests]
            for place, each in enumerate(speech.values())
        ]
        trials += _pair_up(condition, speech, enrolled[enrolment_channel], tests, generator)
    return trials


def _enrolments(pieces: list[Floats], listeners: Mapping[str, Listener]) -> dict[int, dict[str, Profile]]:
    """By the number of sentences, and then by band."""
    counts = {count for count, _ in (STANDARD_SENTENCES, *_SHORTER_SENTENCES)}
    return {count: profiles(listeners, pieces[:count]) for count in counts}


def _tests(pair: list[Floats], listeners: Mapping[str, Listener]) -> dict[int, dict[str, Sample]]:
    """By the number of sentences, and then by band."""
    return {count: hear(listeners, pair[:count]) for count in (1, 2)}


def _pair_up(
    condition: str,
    speech: Mapping[Speaker, SpeakerPieces],
    enrolled: list[dict[int, dict[str, Profile]]],
    tests: list[list[dict[int, dict[str, Sample]]]],
    generator: np.random.Generator,
) -> list[Trial]:
    """Each trial twice: alone, and with a sentence each from one to five other people, of either sex."""
    speakers, trials = list(speech), []
    for claimed, real in np.ndindex(len(speakers), len(speakers)):
        user, own = speakers[claimed], speech[speakers[claimed]]
        if user.sex != speakers[real].sex:
            continue
        same_session = own.tests[0][0].utterance.chapter == own.enrolment[0].utterance.chapter
        bystanders = np.setdiff1d(np.arange(len(speakers)), [claimed, real])
        for test in tests[real]:
            chosen = generator.permutation(bystanders)[: generator.integers(1, _MAX_OTHERS + 1)]
            others = [tests[place][generator.integers(len(tests[place]))][1] for place in chosen]
            for sentences in (STANDARD_SENTENCES, *_SHORTER_SENTENCES):
                profile, sample = enrolled[claimed][sentences[0]], test[sentences[1]]
                for crowd in ([], others):
                    band, evidence = compare(profile, sample, crowd)
                    is_client = claimed == real
                    trials.append(
                        Trial(
                            user.id,
                            condition,
                            sentences,
                            band,
                            evidence,
                            is_client,
                            is_client and same_session,
                        )
                    )
    return trials
