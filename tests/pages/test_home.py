"""Home: a fair picture of real scores."""

import re

import numpy as np
import pytest

from fusion_core import evaluate
from ui.scores.source import default_scores
from ui.scores.ways import LET_IN, WAYS, lockouts, measured_lockouts


def test_the_picture_and_the_sentence_follow_the_held_thumb_with_the_evaluations_own_misses(visit):
    scores = default_scores("noisy")
    comparison = evaluate(scores.trials, development=scores.development).main
    viewer = visit("")
    viewer.hold("Impostors let in, of 100", 9 / 19)
    *_, numbers = traces = viewer.settle().traces("lockouts")
    counts = [count for _, count, _ in numbers["customdata"]]
    assert [len(trace["x"]) for trace in traces[-1 - len(counts) : -1]] == counts
    misses = [comparison.results[way].miss_at[0.1] for way in ("global", "best_adapted", "adapted", "auto")]
    assert counts[1:] == np.rint(100 * np.array(misses)).tolist()
    sentence = viewer.readout("sentence")
    assert sentence.startswith("On noisy LibriSpeech calls")
    assert {str(counts[at]) for at in (0, 3, 4)} <= set(re.findall(r"\d+", sentence))
    assert "quiet LibriSpeech" in viewer.release().click("Quiet calls").readout("sentence")


@pytest.mark.parametrize("calls", ["noisy", "quiet"])
def test_the_numbers_on_file_are_what_the_shipped_scores_give(calls):
    filed, measured = lockouts(calls, LET_IN), measured_lockouts(calls, LET_IN)
    assert filed.users == measured.users
    for way in WAYS:
        assert filed.counts[way] == pytest.approx(measured.counts[way], abs=1), "run tools.home_lockouts"


def test_a_typed_number_between_the_positions_is_measured():
    assert lockouts("noisy", (2.5,)) == measured_lockouts("noisy", (2.5,))
