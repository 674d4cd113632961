"""What is written reads back, and no cell is a formula."""

import csv
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fusion_core.scores.reading.reader import read_scores
from fusion_core.scores.trials import Trials
from fusion_core.scores.writer import save_scores, template, write_rows, write_scores

NAMES = st.sampled_from(
    ["user", "label", "duration", "call id", "007", "1.5", "=1+1", "'@a", "-x", "NaN", "#"]
) | (st.text("ab1=+-@',;\"<é #", min_size=1, max_size=6).map(str.strip).filter(bool))
SCORES = st.floats(-1e12, 1e12) | st.sampled_from([0.0, 1.0])


@given(
    st.lists(NAMES, min_size=2, max_size=2, unique=True),
    st.lists(NAMES, min_size=4, max_size=4),
    st.lists(SCORES, min_size=8, max_size=8),
)
def test_round_trip(systems, users, scores):
    ids = {"user": pd.Categorical(users), "probe": pd.Categorical(["p", "q", "r", "s"])}
    trials = Trials(tuple(systems), np.reshape(scores, (4, 2)), np.array([True, False, False, True]), ids)
    table = write_scores(trials)
    again = read_scores(io.BytesIO(table)).trials
    assert again.systems == trials.systems
    assert again.scores.tolist() == trials.scores.tolist()
    assert again.is_client.tolist() == trials.is_client.tolist()
    assert list(again.ids["user"]) == users
    header, *rows = csv.reader(io.StringIO(table.decode()))
    assert not any(cell.startswith(tuple("=+-@")) for cell in header + [row[0] for row in rows])


def test_rows_of_results_keep_their_names_as_text():
    rows = csv.reader(io.StringIO(write_rows([{"name": "=cmd()", "threshold": -0.5}]).decode()))
    assert list(rows) == [["name", "threshold"], ["'=cmd()", "-0.5"]]


def test_the_template_survives_a_gzipped_file(tmp_path):
    trials = read_scores(io.BytesIO(template())).trials
    save_scores(trials, tmp_path / "a.csv.gz")
    assert (tmp_path / "a.csv.gz").read_bytes()[:2] == b"\x1f\x8b"
    assert read_scores(tmp_path / "a.csv.gz").trials.scores.tolist() == trials.scores.tolist()
    assert trials.systems == ("system_a", "system_b")


@pytest.mark.parametrize("name", ["speech_seconds", "estimated_snr", "loudness"])
def test_quality_reads_back_and_is_no_system(name):
    trials = replace(read_scores(io.BytesIO(template())).trials, quality={name: np.r_[np.nan, 1:8] / 2})
    again = read_scores(io.BytesIO(write_scores(trials))).trials
    assert again.systems == trials.systems
    kept = again.select(["system_b"]).take(np.array([3, 0]))
    np.testing.assert_array_equal(kept.quality[name], [1.5, np.nan])
