"""The shipped run is what today's code gives.

Another processor redraws the codec's noise, so scores are compared as closely as machines agree.
"""

import json
from difflib import SequenceMatcher

import numpy as np
import pytest

from fusion_core.evaluation.conditions import Variant
from fusion_core.experiments.corpus.speakers import read_corpus
from fusion_core.experiments.multilevel import run
from fusion_core.experiments.multilevel.hearing import call_samples
from fusion_core.experiments.multilevel.protocol import plan
from fusion_core.experiments.runner import Runner
from fusion_core.shipped import DATA_FOLDER
from fusion_core.systems.levels import speech
from fusion_core.systems.levels.catalogue import train_subsystem
from fusion_core.systems.levels.recognisers import missing_extra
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


@needs_extra
def test_one_users_scores_from_the_system_that_is_quickest_to_train(protocol, monkeypatch):
    def hear(sides):
        return [speech.listen(call_samples(side), name=side.name) for side in sides]

    monkeypatch.setattr(speech, "recognise_phones", lambda samples: None)
    monkeypatch.setattr(speech, "recognise_words", lambda samples: None)
    background = speech.BackgroundSides(hear(protocol.background), speakers=[], feature_mapping=None)
    system = train_subsystem("PROSODY_SLOPE", background, seed=0)
    user = protocol.users[0]
    model = system.describe_all(hear(user.enrolment))
    tests = [other.tests[0] for other in protocol.users if (other.role, other.sex) == (user.role, user.sex)]
    for noisy in (False, True):
        calls = hear(protocol.noisy_tests()[side] if noisy else side for side in tests)
        rows = table(SHIPPED / Variant(noisy).subfolder, "dev").set_index(["user", "probe"])
        shipped = rows.loc[[(user.id, side.name) for side in tests]]
        scores = system.score([model], system.describe_all(calls))[0]
        assert np.corrcoef(scores, shipped.PROSODY_SLOPE)[0, 1] > 0.85
        assert np.abs(scores - shipped.PROSODY_SLOPE).mean() < 0.6 * shipped.PROSODY_SLOPE.std()
        for name in calls[0].quality:
            assert [call.quality[name] for call in calls] == pytest.approx(list(shipped[name]), abs=0.5)


@needs_extra
def test_the_recognisers_hear_the_shipped_example():
    shipped, today = json.loads((SHIPPED / "example.json").read_text()), heard_example()[0]
    for level in ("phones", "words"):
        labels = ([label for label, _, _ in each[level]] for each in (shipped, today))
        assert SequenceMatcher(None, *labels).ratio() > 0.6
