"""The shipped run is what today's code gives.

Another processor redraws the codec's noise, so scores are compared as closely as machines agree.
"""

import json
from difflib import SequenceMatcher

import numpy as np
import pytest

from fusion_core.evaluation.conditions import Variant
from fusion_core.experiments.corpus.speakers import read_corpus
from fusion_core.experiments.multilevel import hearing, run
from fusion_core.experiments.multilevel.protocol import plan
from fusion_core.experiments.runner import Runner
from fusion_core.shipped import DATA_FOLDER
from fusion_core.systems.levels import speech
from fusion_core.systems.levels.catalogue import SUBSYSTEMS, train_subsystem
from fusion_core.systems.levels.recognisers import missing_extra
from fusion_core.systems.levels.subsystem import normalised
from tests.experiments.test_multilevel import table
from tools.multilevel_example import heard_example

SHIPPED = DATA_FOLDER / "multilevel"
needs_extra = pytest.mark.skipif(bool(missing_extra()), reason="needs the experiments extra")


@pytest.fixture(scope="module")
def protocol(shared, tmp_path_factory):
    with Runner(tmp_path_factory.mktemp("out")) as runner:
        return plan(read_corpus(shared / "speech" / "LibriSpeech", runner), seed=0)


def test_the_same_speech_handsets_and_babble_are_drawn(protocol):
    assert run._uses(protocol) == json.loads((SHIPPED / "utterances.json").read_text())


@pytest.fixture(scope="module")
def heard(protocol, tmp_path_factory):
    """The background, one user's enrolment, and twelve tests against them, quiet and noisy.

    To save minutes, no phones or words are recognised, and the handsets are learned from 20 sides.
    """

    def hear(sides):
        return [speech.listen(hearing.call_samples(side), name=side.name) for side in sides]

    user = protocol.users[0]
    tests = [other.tests[0] for other in protocol.users if (other.role, other.sex) == (user.role, user.sex)]
    with pytest.MonkeyPatch.context() as patch, Runner(tmp_path_factory.mktemp("out")) as runner:
        patch.setenv("LOKY_MAX_CPU_COUNT", "1")
        patch.setattr(speech, "recognise_phones", lambda samples: None)
        patch.setattr(speech, "recognise_words", lambda samples: None)
        patch.setattr(hearing, "_MAPPING_SIDES", 20)
        sides = dict(zip(protocol.background, hear(protocol.background), strict=True))
        conditions = []
        for noisy in (False, True):
            rows = table(SHIPPED / Variant(noisy).subfolder, "dev").set_index(["user", "probe"])
            calls = hear(protocol.noisy_tests()[side] if noisy else side for side in tests)
            conditions.append((calls, rows.loc[[(user.id, side.name) for side in tests]]))
        return hearing.hear_background(protocol, sides, runner, seed=0), hear(user.enrolment), conditions


@needs_extra
@pytest.mark.parametrize("name", ["MFCC_GMM", "MFCC_SVM", "PROSODY_SLOPE", "PROSODY_GMM"])
def test_one_users_scores_from_each_system_that_needs_no_recogniser(heard, name):
    background, enrolment, conditions = heard
    system = normalised(train_subsystem(name, background, seed=0), background, SUBSYSTEMS[name].paper_norm)
    for calls, shipped in conditions:
        scores = system.score([system.describe_all(enrolment)], system.describe_all(calls))[0]
        assert np.corrcoef(scores, shipped[name])[0, 1] > 0.85
        assert np.abs(scores - shipped[name]).mean() < (0.4 if "MFCC" in name else 0.6) * shipped[name].std()


@needs_extra
def test_the_quality_of_those_calls(heard):
    for calls, shipped in heard[2]:
        for name in calls[0].quality:
            assert [call.quality[name] for call in calls] == pytest.approx(list(shipped[name]), abs=0.5)


@needs_extra
def test_the_recognisers_hear_the_shipped_example():
    shipped, today = json.loads((SHIPPED / "example.json").read_text()), heard_example()[0]
    for level in ("phones", "words"):
        labels = ([label for label, _, _ in each[level]] for each in (shipped, today))
        assert SequenceMatcher(None, *labels).ratio() > 0.6
