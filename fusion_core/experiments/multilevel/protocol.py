"""Who says what, through which handset, for P2's experiment (its section 4.2).

P2's unit of speech is one side of a telephone call. Ours is a run of utterances from one chapter, sent
through a handset of its own.
"""

import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

import numpy as np

from fusion_core.audio.handsets import HANDSETS
from fusion_core.errors import InputError
from fusion_core.experiments.corpus.speakers import Corpus, Speaker, Utterance
from fusion_core.experiments.corpus.stretches import Stretch, cut

ENROLMENT_SIDES = 8
FEWEST_ENROLMENT_SIDES = 5
FEWEST_TESTS = 5
MOST_TESTS = 20
FEWEST_BACKGROUND_SPEAKERS = 4
# Tried in turn, until most clients have enough speech for a full enrolment and their tests.
SIDE_SECONDS = (10.0, 6.0, 3.0, 1.5)
USER_ROLES = ("development", "evaluation")
MOST_BABBLE_SPEAKERS = 20
BABBLE_VOICES = 6
BABBLE_SNR_DB = (3.0, 15.0)

_LONGEST_UNCUT_SECONDS = 40.0


@dataclass(frozen=True)
class Side:
    """These stretches end to end. In a noisy call the sides in `babble` talk behind them, `snr_db` lower."""

    name: str
    speaker: str
    sex: str
    chapter: str
    stretches: tuple[Stretch, ...]
    handset: str
    noise_seed: int
    babble: tuple["Side", ...] = ()
    snr_db: float = np.inf

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def seconds(self) -> float:
        return sum(stretch.seconds for stretch in self.stretches)


@dataclass(frozen=True)
class User:
    """An enrolled speaker. Their tests are also impostor trials against the others of their role and sex."""

    id: str
    sex: str
    role: str
    enrolment: tuple[Side, ...]
    tests: tuple[Side, ...]


@dataclass(frozen=True)
class SidePlan:
    """`impostors` are heard only when users enrol, and `babble` only behind noisy calls.

    `left_out` says who could not be used, and why.
    """

    side_seconds: float
    background: tuple[Side, ...]
    impostors: tuple[Side, ...]
    babble: tuple[Side, ...]
    users: tuple[User, ...]
    left_out: tuple[str, ...]

    def uses(self) -> Iterator[tuple[Side, str, str]]:
        """Every side, with its speaker's role and what it is used for."""
        yield from ((side, "background", "background") for side in self.background)
        yield from ((side, "impostor", "enrolment impostor") for side in self.impostors)
        yield from ((side, "babble", "babble") for side in self.babble)
        for user in self.users:
            yield from ((side, user.role, "enrolment") for side in user.enrolment)
            yield from ((side, user.role, "test") for side in user.tests)

    def noisy_tests(self) -> dict[Side, Side]:
        """Each test as a noisy call, through the same handset. Empty if nobody could be spared to babble."""
        tests = [side for user in self.users for side in user.tests] if self.babble else []
        return {side: _with_babble(side, self.babble) for side in tests}


def plan(corpus: Corpus, *, seed: int, unusable: Collection[str] = ()) -> SidePlan:
    """Deal out a corpus, or raise `InputError` if it is too small. The seed draws handsets and noise."""
    clients = [speaker for role in USER_ROLES for speaker in corpus.with_role(role)]
    side_seconds = _side_seconds(clients)
    # A speaker with less than one side of speech still has something to give the background.
    sides = {
        speaker.id: [
            side
            for side in _sides(speaker, side_seconds, seed) or _sides(speaker, 0, seed)[:ENROLMENT_SIDES]
            if side.name not in unusable
        ]
        for speaker in corpus.speakers
    }
    users, left_out = _users(clients, sides)
    background, impostors = (
        [speaker for speaker in corpus.with_role(role) if sides[speaker.id]]
        for role in ("background", "impostor")
    )
    if not impostors:
        impostors = background[3::4]
        background = [speaker for speaker in background if speaker not in impostors]
    if len(background) < FEWEST_BACKGROUND_SPEAKERS:
        raise InputError(
            f"{corpus.name} has {len(background)} background speakers, and the experiment needs "
            f"{FEWEST_BACKGROUND_SPEAKERS} and one extra impostor. Add speakers (16 in all are enough), or "
            "change the roles in speakers.csv."
        )
    for role in USER_ROLES:
        if not any(user.role == role for user in users):
            raise InputError(
                f"{corpus.name} has no two {role} speakers of the same sex with enough speech. Each needs "
                f"{FEWEST_ENROLMENT_SIDES + FEWEST_TESTS} recordings of {SIDE_SECONDS[-1]:g} s or more, or "
                "a few minutes in longer ones. Add speakers or recordings, or change roles in speakers.csv."
            )

    def first_sides(speakers: Sequence[Speaker]) -> tuple[Side, ...]:
        return tuple(side for speaker in speakers for side in sides[speaker.id][:ENROLMENT_SIDES])

    # Up to a third of the extra impostors give up that role, so that no model or trial knows the babble.
    step = max(3, len(impostors) // MOST_BABBLE_SPEAKERS)
    babbling = sorted(impostors, key=lambda speaker: speaker.sex)[1::step][:MOST_BABBLE_SPEAKERS]
    impostors = [speaker for speaker in impostors if speaker not in babbling]
    babble = tuple(sides[speaker.id][0] for speaker in babbling)
    if not babble:
        left_out += ("There are no noisy calls, since their babble needs a second extra impostor.",)
    return SidePlan(side_seconds, first_sides(background), first_sides(impostors), babble, users, left_out)


def _with_babble(side: Side, voices: Sequence[Side]) -> Side:
    """Where there are too few voices, some talk twice."""
    random = np.random.default_rng([side.noise_seed, 1])
    chosen = np.resize(random.permutation(len(voices)), BABBLE_VOICES).tolist()
    return replace(side, babble=tuple(voices[at] for at in chosen), snr_db=random.uniform(*BABBLE_SNR_DB))


def _side_seconds(clients: Sequence[Speaker]) -> float:
    for seconds in SIDE_SECONDS:
        enough = sum(
            len(_sides(speaker, seconds, 0)) >= ENROLMENT_SIDES + FEWEST_TESTS for speaker in clients
        )
        if enough >= 0.75 * len(clients):
            break
    return seconds


def _users(
    clients: Sequence[Speaker], sides: Mapping[str, Sequence[Side]]
) -> tuple[tuple[User, ...], tuple[str, ...]]:
    users, left_out = [], []
    for speaker in clients:
        if len(sides[speaker.id]) >= FEWEST_ENROLMENT_SIDES + FEWEST_TESTS:
            users.append(_user(speaker, sides[speaker.id]))
        else:
            left_out.append(f"Speaker {speaker.id} has too little speech to enrol and test.")
    group_sizes = Counter((user.role, user.sex) for user in users)
    alone = [user for user in users if group_sizes[user.role, user.sex] == 1]
    left_out += [f"Speaker {user.id} is the only {user.role} speaker of their sex." for user in alone]
    return tuple(user for user in users if user not in alone), tuple(left_out)


def _user(speaker: Speaker, sides: Sequence[Side]) -> User:
    """Enrol from as few chapters as will do, so that the others give tests from another session."""
    chapters = [[side for side in sides if side.chapter == chapter] for chapter in speaker.chapters]
    chapters.sort(key=len, reverse=True)
    enrolment: list[Side] = []
    for chapter in chapters:
        if len(enrolment) < FEWEST_ENROLMENT_SIDES:
            enrolment += chapter
    del enrolment[min(ENROLMENT_SIDES, len(sides) - FEWEST_TESTS) :]
    unused = [[side for side in chapter if side not in enrolment] for chapter in chapters]
    in_turn = [side for side in chain.from_iterable(zip_longest(*unused)) if side]
    tests = sorted(in_turn[:MOST_TESTS], key=sides.index)
    return User(speaker.id, speaker.sex, speaker.role, tuple(enrolment), tuple(tests))


def _sides(speaker: Speaker, seconds: float, seed: int) -> list[Side]:
    sides: list[Side] = []
    for chapter, utterances in speaker.chapters.items():
        for run in _runs(utterances, seconds):
            name = f"{speaker.id}#{len(sides) + 1:02d}"
            # Drawn from the side's name, so that adding a speaker changes nobody else's audio.
            random = np.random.default_rng([seed, zlib.crc32(name.encode())])
            handset, noise_seed = list(HANDSETS)[random.integers(len(HANDSETS))], int(random.integers(2**31))
            sides.append(Side(name, speaker.id, speaker.sex, chapter, run, handset, noise_seed))
    return sides


def _runs(utterances: Sequence[Utterance], seconds: float) -> Iterator[tuple[Stretch, ...]]:
    """Short recordings joined until they last `seconds`, and long ones cut."""
    run: list[Stretch] = []
    for utterance in utterances:
        if utterance.seconds > _LONGEST_UNCUT_SECONDS:
            parts = int(utterance.seconds / max(seconds, SIDE_SECONDS[-1]))
            yield from ((stretch,) for stretch in cut(utterance, parts))
            continue
        run.append(Stretch(utterance))
        if sum(each.seconds for each in run) >= seconds:
            yield tuple(run)
            run = []
