"""The three-class rates, against literal loops."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fusion_core.errors import InputError
from fusion_core.metrics.rates import eer
from fusion_core.metrics.spoofing import spoof_rates
from fusion_core.settings import Settings

SCORES = st.lists(st.integers(-8, 8).map(lambda n: n / 4), min_size=1, max_size=12)


def literal_a_dcf(client, impostor, spoof, threshold, priors, costs):
    """Shim et al., 2024, "a-DCF: an architecture agnostic metric", normalised."""
    miss = sum(score < threshold for score in client) / len(client)
    impostors = sum(score >= threshold for score in impostor) / len(impostor)
    spoofs = sum(score >= threshold for score in spoof) / len(spoof)
    cost = costs[0] * priors[0] * miss + costs[1] * priors[1] * impostors + costs[2] * priors[2] * spoofs
    return cost / min(costs[0] * priors[0], costs[1] * priors[1] + costs[2] * priors[2])


@pytest.mark.parametrize(
    ("options", "priors", "costs"),
    [
        ({}, (0.9405, 0.0095, 0.05), (1, 10, 10)),
        ({"settings": Settings(client_prior=0.2, miss_cost=3, spoof_share=0.25)}, (0.2, 0.6, 0.2), (3, 1, 1)),
    ],
)
@settings(max_examples=60, deadline=None, derandomize=True)
@given(SCORES, SCORES, SCORES)
def test_the_rates_are_those_of_a_literal_loop(options, priors, costs, client, impostor, spoof):
    rates = spoof_rates(client=client, impostor=impostor, spoof=spoof, **options)
    every = [
        literal_a_dcf(client, impostor, spoof, at, priors, costs) for at in (*client, *impostor, *spoof, 9)
    ]
    bayes = math.log((costs[1] * priors[1] + costs[2] * priors[2]) / (costs[0] * priors[0]))
    assert rates.min_a_dcf == pytest.approx(min(every))
    assert rates.actual_a_dcf == pytest.approx(literal_a_dcf(client, impostor, spoof, bayes, priors, costs))
    assert [rates.sv_eer, rates.spf_eer, rates.sasv_eer] == [
        eer(client=client, impostor=others) for others in (impostor, spoof, impostor + spoof)
    ]


def test_no_spoofs_is_an_error():
    with pytest.raises(InputError, match="no spoof scores"):
        spoof_rates(client=[1], impostor=[0], spoof=[])
