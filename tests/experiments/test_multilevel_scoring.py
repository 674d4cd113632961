"""Which speech reaches which model, seen through a subsystem that only counts sides."""

from types import SimpleNamespace

import numpy as np

from fusion_core.experiments.multilevel import hearing, scoring
from fusion_core.experiments.multilevel.protocol import plan
from fusion_core.systems.levels.catalogue import Entry
from fusion_core.systems.levels.subsystem import Subsystem
from tests.experiments.test_multilevel_protocol import corpus, speaker

MEN = [speaker(f"man{at}", "evaluation", [[12] * 14], sex="M") for at in (1, 2)]
PROTOCOL = plan(corpus(impostors=9, more=[*MEN, speaker("stranger", "impostor", [[14]], sex="M")]), seed=0)
SIDES = [*(side for side, _, _ in PROTOCOL.uses()), *PROTOCOL.noisy_tests().values()]
HEARD = {side: SimpleNamespace(side=side, quality={}) for side in SIDES}
# What each stand-in counts among a model's sides.
COUNTS = {
    "sides": lambda own, test: True,
    "same_speech": lambda own, test: own.stretches == test.stretches,
    "same_speaker": lambda own, test: own.speaker == test.speaker,
    "other_sex": lambda own, test: own.sex != test.sex,
    "noisy_enrolment": lambda own, test: bool(own.babble),
    "noisy_test": lambda own, test: bool(test.babble),
}


def counting(name, background, seed):
    def score(enrolments, tests):
        sides = [[SIDES[int(at)] for at in each[:, 0]] for each in (*enrolments, tests)]
        return np.array(
            [[sum(COUNTS[name](s, test) for s in own) for test in sides[-1]] for own in sides[:-1]]
        )

    return Subsystem(lambda speech: [SIDES.index(speech.side)], score)


def test_no_model_holds_its_own_test_or_another_speaker_or_any_babble(monkeypatch):
    monkeypatch.setattr(scoring, "SUBSYSTEMS", dict.fromkeys(COUNTS, Entry(1, "", rival_norm="none")))
    monkeypatch.setattr(scoring, "train_subsystem", counting)
    for variant, tables in scoring.score_protocol(PROTOCOL, HEARD, None, seed=0).items():
        for name, trials in tables.items():
            count = dict(zip(COUNTS, trials.scores.T, strict=True))
            assert not set(trials.ids["speaker"]) & {s.speaker for s in PROTOCOL.babble + PROTOCOL.background}
            assert not any(count[each].any() for each in ("same_speech", "other_sex", "noisy_enrolment"))
            assert (count["sides"] == 8 - (trials.is_client & (name == "enrol"))).all()
            assert (count["same_speaker"] == count["sides"] * trials.is_client).all()
            assert set(count["noisy_test"] > 0) == {variant.noisy and name != "enrol"}


def test_shared_models_learn_from_background_speakers_alone(monkeypatch):
    mapped = []

    def through_handsets(function, sides, description):
        mapped.extend(sides)
        return [dict.fromkeys(hearing.HANDSETS, np.zeros((1, 1)))]

    monkeypatch.setattr(hearing, "train_feature_mapping", lambda frames, seed: None)
    background = hearing.hear_background(PROTOCOL, HEARD, SimpleNamespace(map=through_handsets), seed=0)
    speakers = [f"b{at}" for at in range(5)]
    assert [side.speaker for side in mapped] == speakers
    assert [each.side.speaker for each in background.speech] == background.speakers == speakers
