from dataclasses import replace

from fusion_core import evaluate, simulate_population
from fusion_core.evaluation.analyses.repricing import repriced
from fusion_core.settings import Settings


def test_other_prices_give_what_a_fresh_evaluation_does():
    trials = simulate_population(users=10, systems=2)
    trials = replace(trials, scores=trials.scores * [1, -1])
    usual, priced = Settings(relevance=2), Settings(relevance=2, client_prior=0.4, miss_cost=3)
    before, fresh = (evaluate(trials, settings=each) for each in (usual, priced))
    again = repriced(before, priced)
    assert again.to_dict() == fresh.to_dict() != before.to_dict()
    assert [each.costs for each in again.main.ranking] == [each.costs for each in fresh.main.ranking]
