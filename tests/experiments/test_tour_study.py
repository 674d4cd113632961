import json
from dataclasses import replace

import numpy as np
import pytest

from fusion_core import Settings, evaluate
from fusion_core.evaluation.fused import FusedTrials
from fusion_core.experiments.multilevel_results import ratios_to_best_system, read_summary, table_path
from fusion_core.experiments.tour import cost_bands, weighted_votes
from fusion_core.metrics.rates import SortedScores
from fusion_core.scores.reading.reader import read_scores
from fusion_core.scores.simulated import simulate_study
from fusion_core.shipped import DATA_FOLDER
from fusion_core.teaching.call_centre import NO_CHECK, ONE_CHECK
from fusion_core.teaching.tour_study import (
    FUSED,
    FUSED_ADAPTED,
    NOISY,
    PAPER_WAY,
    QUIET,
    STUDY_FILE,
    tour_study,
)
from tools.tour_study import measure

FOLDERS = {QUIET: DATA_FOLDER / "multilevel", NOISY: DATA_FOLDER / "multilevel" / "noisy"}
TRIALS, DEVELOPMENT = simulate_study()


def ways(shift=0.0):
    noise = np.random.default_rng(0).normal(size=len(TRIALS))
    gaps = {ONE_CHECK: 2, "twin": 2, "better": 3.5}
    scores = {way: noise + gap * TRIALS.is_client + shift for way, gap in gaps.items()}
    return FusedTrials(TRIALS, np.arange(len(TRIALS)), scores, {})


def middle(bands):
    return next(band for band in bands if band.up_to >= 0.5)


def test_only_a_way_that_is_really_cheaper_is_sure():
    bands = list(cost_bands(ways(), development=ways()))
    assert set(middle(bands).sure) == {
        *((way, NO_CHECK) for way in (ONE_CHECK, "twin", "better")),
        *(("better", rival) for rival in (ONE_CHECK, "twin")),
    }
    # With equal stakes the cheapest threshold lies midway, one standard deviation from each class.
    assert np.mean(middle(bands).rates[ONE_CHECK]) == pytest.approx(0.159, abs=0.03)
    assert (bands[0].rates["better"], bands[0].sure) == ([0, 1], [])
    assert bands[-1].up_to == 1


def test_no_errors_in_a_few_trials_are_not_proof_of_none():
    perfect = 10.0 * TRIALS.is_client
    slipping = perfect.copy()
    # Nearly every resample holds one of these five slips, and none holds a slip of the perfect way.
    clients = np.flatnonzero(TRIALS.is_client)
    slipping[clients[:: len(clients) // 5 + 1]] = 0
    both = FusedTrials(TRIALS, np.arange(len(TRIALS)), {ONE_CHECK: slipping, "perfect": perfect}, {})
    band = middle(cost_bands(both, development=both))
    assert band.rates["perfect"] == [0, 0] != band.rates[ONE_CHECK]
    assert ("perfect", NO_CHECK) in band.sure and ("perfect", ONE_CHECK) not in band.sure


def test_the_thresholds_come_from_the_development_users():
    assert middle(cost_bands(ways(), development=ways(shift=100))).rates["better"] == [1, 0]


def test_the_votes_add_up_to_logistic_fusion_with_its_threshold_at_zero():
    total = SortedScores.by_class(weighted_votes(TRIALS, DEVELOPMENT).sum(axis=1), TRIALS.is_client)
    logistic = evaluate(TRIALS, development=DEVELOPMENT).main.results["logistic"].eer.value
    rates = total.rates(0)
    assert (rates.miss, rates.false_accept) == pytest.approx((logistic, logistic), abs=0.003)


@pytest.mark.parametrize("calls", FOLDERS)
def test_the_tour_tells_the_experiments_own_results_under_strict_samples(calls):
    study, measured = tour_study()[calls], read_summary(FOLDERS[calls])["conditions"]["strict_samples"]
    alone = {system: rung.before for system, rung in study.ladder.items()}
    rates = {each["name"]: each["eer"] for each in measured["comparisons"][-1]["results"]}
    assert alone == pytest.approx({system: rates[system] for system in alone}, abs=1e-6)
    assert list(alone.values()) == sorted(alone.values(), reverse=True)
    assert study.baseline == min(alone.values())
    assert list(study.ladder.values())[-1].after == pytest.approx(study.ways[FUSED].after, abs=3e-4)
    for way, method in {FUSED: "logistic", PAPER_WAY: "adapted"}.items():
        assert study.ways[way].ratio == pytest.approx(ratios_to_best_system(measured)[method], abs=0.005)


@pytest.mark.slow
def test_no_way_is_told_a_calls_quality():
    trials, development = (
        replace(read_scores(table_path(FOLDERS[NOISY], name)).trials, quality={}) for name in ("eval", "dev")
    )
    blind = evaluate(trials, development=development, settings=Settings(strict_samples=True)).main
    assert tour_study()[NOISY].ways[FUSED_ADAPTED].after == pytest.approx(
        blind.results["auto"].eer.value, abs=1e-3
    )


def numbers(value):
    if isinstance(value, dict | list | tuple):
        return [x for each in (value.values() if isinstance(value, dict) else value) for x in numbers(each)]
    return [value]


@pytest.mark.slow
def test_the_shipped_study_is_what_the_command_makes():
    for shipped, made in zip(
        json.loads(STUDY_FILE.read_text("utf-8"))["calls"].values(), measure()["calls"].values(), strict=True
    ):
        bands = zip(shipped.pop("bands"), made.pop("bands"), strict=True)
        assert numbers(shipped) == pytest.approx(numbers(made), abs=0.005)
        # Another library's last digit can tip a near tie between two thresholds.
        assert (
            np.mean([numbers(one) == pytest.approx(numbers(other), abs=0.005) for one, other in bands]) > 0.9
        )
