import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fusion_core import InputError, fuse_utterances
from fusion_core.fusion import utterances
from fusion_core.fusion.utterances import (
    UTTERANCE_METHODS,
    arrange,
    equalise_lengths,
    fused_scores,
    scores_by_prior,
)

STREAMS = [(2, -1, 0.5, 1), (1.5, -0.5, 0, 3)]
stream = st.lists(st.floats(-5, 5), min_size=1, max_size=12)
even_streams = st.sampled_from([2, 4]).flatmap(lambda count: st.lists(stream, min_size=count, max_size=count))


def literal_fusion(streams, method, prior, variance):
    count = len(streams)
    length = sum(map(len, streams)) // count
    spare = [score for scores in streams for score in scores[length:]]
    rows = [list(scores[:length]) for scores in streams]
    for row in rows:
        while len(row) < length:
            row.append(spare.pop(0))
    if method == "sorted":
        rows = [sorted(row, reverse=k >= count / 2) for k, row in enumerate(rows)]
    total = 0
    for t in range(length):
        exponents = [0 if method == "equal" else (row[t] - prior) ** 2 / (2 * variance) for row in rows]
        raw = [math.exp(exponent - max(exponents)) for exponent in exponents]
        total += sum(raw[k] / sum(raw) * rows[k][t] for k in range(count))
    return total / length


@pytest.mark.parametrize(
    ("method", "score"), [("equal", 0.8125), ("zero-sum", 1.071548), ("sorted", 1.612291)]
)
def test_reference_scores(method, score):
    fused = fuse_utterances(STREAMS, method=method, prior_score=0, prior_variance=1)
    assert fused.score == pytest.approx(score, abs=1e-6)


@given(even_streams, st.sampled_from(UTTERANCE_METHODS), st.floats(-3, 3), st.floats(0.2, 5))
def test_matches_the_equations_written_out(streams, method, prior, variance):
    fused = fuse_utterances(streams, method=method, prior_score=prior, prior_variance=variance)
    assert fused.score == pytest.approx(literal_fusion(streams, method, prior, variance), abs=1e-9)
    np.testing.assert_allclose(fused.weights.sum(axis=0), 1)
    assert 0 <= sum(map(len, streams)) - fused.streams.size < len(streams)


def test_tails_move_to_the_shorter_utterance():
    assert equalise_lengths([np.arange(5.0), np.array([9.0, 8.0])]).tolist() == [[0, 1, 2], [9, 8, 3]]


def test_far_scores_do_not_overflow():
    assert (
        fuse_utterances([[1e9], [-1.0]], method="zero-sum", prior_score=0, prior_variance=1e-300).score == 1e9
    )


@pytest.mark.parametrize("method", UTTERANCE_METHODS)
def test_a_batch_of_priors_gives_what_single_calls_give(method):
    priors = np.array([-1.0, 0.5, 2.0])
    paired = arrange(np.array(STREAMS, dtype=float), method=method)
    singles = [fuse_utterances(STREAMS, method=method, prior_score=p, prior_variance=2).score for p in priors]
    np.testing.assert_allclose(
        fused_scores(paired, method=method, prior_score=priors, prior_variance=2), singles
    )


def test_an_odd_number_of_utterances_is_cut_again_into_two():
    assert utterances.even_streams([np.arange(3), np.arange(3, 5), np.arange(5, 7)]).tolist() == [
        [0, 1, 2],
        [4, 5, 6],
    ]
    assert utterances.even_streams(list(np.eye(4))).shape == (4, 4)


def test_long_streams_are_fused_at_every_prior():
    streams, priors = np.random.default_rng(0).normal(size=(2, 5000)), [-1, -0.5, 0, 0.5, 1]
    for method, scores in scores_by_prior(streams, priors, 2).items():
        expected = [
            fuse_utterances(streams, method=method, prior_score=p, prior_variance=2).score for p in priors
        ]
        assert scores == pytest.approx(expected)


@pytest.mark.parametrize(
    ("streams", "options", "cause"),
    [
        ([[1], [2], [3]], {}, "even number"),
        (STREAMS, {"prior_variance": 0}, "prior variance"),
        (STREAMS, {"prior_score": math.nan}, "prior score"),
        (STREAMS, {"method": "median"}, "no method"),
        ([], {}, "no utterances"),
        ([[1], []], {}, "Utterance 2"),
        ([[1, math.nan], [1]], {}, "NaN"),
        ([["a"], [1]], {}, "numbers"),
    ],
)
def test_refusals_name_the_cause(streams, options, cause):
    with pytest.raises(InputError, match=cause):
        fuse_utterances(streams, **{"method": "sorted", "prior_score": 0, "prior_variance": 1, **options})
