import numpy as np
import pytest

from fusion_core import evaluate
from fusion_core.scores.simulated import simulate_study
from fusion_core.teaching.contest import FUSIONS_SHOWN, SINGLE, SINGLE_ADAPTED, Contest

TRIALS, DEVELOPMENT = simulate_study()
CONTEST = Contest(TRIALS, DEVELOPMENT)


def test_the_ways_are_the_commands_and_the_rivals_are_its_best_system():
    comparison = evaluate(TRIALS, development=DEVELOPMENT).main
    for way in FUSIONS_SHOWN:
        assert CONTEST.scores[way].equal_error().rate == pytest.approx(comparison.results[way].eer.value)
    assert CONTEST.scores[SINGLE].equal_error().rate == pytest.approx(comparison.best_system.eer.value)
    alone = evaluate(TRIALS.select([comparison.best_system.name]), development=DEVELOPMENT).main
    assert CONTEST.scores[SINGLE_ADAPTED].equal_error().rate == pytest.approx(
        alone.results["adapted"].eer.value
    )


@pytest.mark.parametrize("way", [SINGLE, "adapted"])
def test_locked_out_counts_the_clients_under_the_impostors_quantile(way):
    scores = CONTEST.scores[way]
    literal = [1000 * np.mean(scores.client < np.quantile(scores.impostor, 1 - n / 1000)) for n in (20, 100)]
    assert CONTEST.locked_out(way, let_in=(20, 100), among=1000) == pytest.approx(literal, abs=3)
