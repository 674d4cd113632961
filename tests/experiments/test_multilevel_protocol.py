from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fusion_core.errors import InputError
from fusion_core.experiments.corpus.speakers import Corpus, Speaker, Utterance
from fusion_core.experiments.multilevel.protocol import plan


def speaker(name, role, chapters, sex="F"):
    utterances = tuple(
        Utterance(Path(), f"{name}/{chapter}/{at}", name, str(chapter), (0, 0), seconds)
        for chapter, lengths in enumerate(chapters)
        for at, seconds in enumerate(lengths)
    )
    return Speaker(name, sex, role, utterances)


def corpus(chapters=([12] * 20,), *, background=5, impostors=2, more=()):
    speakers = [
        speaker(f"{role}{at}", role, chapters) for role in ("development", "evaluation") for at in (1, 2)
    ]
    speakers += [speaker(f"b{at}", "background", [[4]]) for at in range(background)]
    speakers += [speaker(f"i{at}", "impostor", [[14]]) for at in range(impostors)]
    return Corpus("made-up", (*speakers, *more), roles_given=True)


@given(st.lists(st.lists(st.floats(1.5, 90), min_size=5, max_size=12), min_size=2, max_size=4))
def test_no_speech_is_used_twice_and_every_user_can_be_tested(chapters):
    protocol = plan(corpus(chapters), seed=0)
    pieces = Counter(stretch for side, _, _ in protocol.uses() for stretch in side.stretches)
    assert set(pieces.values()) == {1}
    for user in protocol.users:
        assert 5 <= len(user.enrolment) <= 8
        assert 5 <= len(user.tests) <= 20
    for side, _, _ in protocol.uses():
        sources = {(each.utterance.speaker, each.utterance.chapter) for each in side.stretches}
        assert sources == {(side.speaker, side.chapter)}


def test_enrolment_stays_in_the_longest_chapter_and_tests_cover_the_others():
    user = plan(corpus([[12] * 3, [12] * 40, [12] * 6]), seed=0).users[0]
    assert [side.chapter for side in user.enrolment] == ["1"] * 8
    assert Counter(side.chapter for side in user.tests) == {"0": 3, "1": 11, "2": 6}


def test_sides_shrink_to_suit_the_corpus():
    assert plan(corpus(), seed=0).side_seconds == 10
    assert plan(corpus([[4] * 20]), seed=0).side_seconds == 3
    assert len(plan(corpus([[300]]), seed=0).users[0].tests) == 20


def test_a_long_recording_is_cut_into_sides_of_the_usual_length():
    assert {side.seconds for side in plan(corpus([[300]]), seed=0).users[0].tests} == {10}


def test_the_seed_draws_the_handsets_and_other_speakers_do_not():
    first = plan(corpus(), seed=0).users[0]
    assert plan(corpus(background=9), seed=0).users[0] == first
    assert [side.handset for side in plan(corpus(), seed=1).users[0].tests] != [
        side.handset for side in first.tests
    ]


def test_without_extra_impostors_some_background_speakers_are_set_aside():
    protocol = plan(corpus(background=8, impostors=0), seed=0)
    assert [len(sides) for sides in (protocol.background, protocol.impostors, protocol.babble)] == [6, 1, 1]


@given(st.integers(8, 12), st.integers(0, 100))
def test_no_speaker_has_two_roles(background, impostors):
    uses = plan(corpus(background=background, impostors=impostors), seed=0).uses()
    roles = {(side.speaker, role) for side, role, _ in uses}
    assert len(roles) == len(dict(roles))
    assert {role for _, role in roles} == {"background", "impostor", "babble", "development", "evaluation"}


def test_each_test_and_nothing_else_gets_six_voices_at_3_to_15_db():
    protocol = plan(corpus([[12] * 28], impostors=60), seed=0)
    calls = protocol.noisy_tests()
    assert set(calls) == {side for side, _, use in protocol.uses() if use == "test"}
    assert len(protocol.babble) == 20
    for side, call in calls.items():
        assert len(set(call.babble) & set(protocol.babble)) == 6
        assert replace(call, babble=(), snr_db=side.snr_db) == side
    ratios = sorted(call.snr_db for call in calls.values())
    assert 3 <= ratios[0] < 4 and 14 < ratios[-1] <= 15
    assert len({call.babble for call in calls.values()}) == len(calls)


def test_a_lone_extra_impostor_is_not_taken_for_babble():
    protocol = plan(corpus(impostors=1), seed=0)
    assert (len(protocol.impostors), protocol.noisy_tests()) == (1, {})
    assert "no noisy calls" in protocol.left_out[0]


def test_an_unusable_side_is_replaced():
    bad = plan(corpus(), seed=0).users[0].enrolment[2]
    user = plan(corpus(), seed=0, unusable={bad.name}).users[0]
    assert len(user.enrolment) == 8
    assert bad not in user.enrolment + user.tests


def test_speakers_who_cannot_be_users_are_named():
    more = [speaker("brief", "evaluation", [[12] * 3]), speaker("lone", "evaluation", [[12] * 20], sex="M")]
    assert plan(corpus(more=more), seed=0).left_out == (
        "Speaker brief has too little speech to enrol and test.",
        "Speaker lone is the only evaluation speaker of their sex.",
    )


@pytest.mark.parametrize(
    ("small", "cause"),
    [(corpus(background=2), "2 background speakers"), (corpus([[3] * 4]), "enough speech")],
)
def test_a_corpus_too_small_is_refused(small, cause):
    with pytest.raises(InputError, match=cause):
        plan(small, seed=0)
