"""Any bytes give trials or an InputError."""

import contextlib

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from fusion_core.errors import InputError
from fusion_core.scores.reading.layouts import ROLES
from fusion_core.scores.reading.reader import read_scores
from tests.scores.files import lines, named

CELLS = st.sampled_from(
    [
        *["user", "probe", "label", "score", "speaker", "genuine", "modelid", "client", "impostor", "spoof"],
        *[
            "1",
            "0",
            "-1",
            "0.5",
            "1,5",
            "1e999",
            "-inf",
            "nan",
            "",
            " ",
            '"',
            "#",
            "'=a",
            "a/b",
            "é",
            "\0",
            "٣",
        ],
    ]
)
TABLES = st.builds(
    lambda rows, separator: "\n".join(map(separator.join, rows)).encode(),
    st.integers(1, 5).flatmap(lambda n: st.lists(st.lists(CELLS, min_size=n, max_size=n), max_size=6)),
    st.sampled_from(",; \t"),
)
CLEAN = st.sampled_from(
    [
        "\n".join(rows).encode()
        for rows in (
            ["user,probe,label,a", *lines("{user},{probe},{client},{score}")],
            lines("{user} {real} {probe} {score}"),
            lines("{user} {probe} {target}"),
            lines("{user} {probe} {score}"),
            [",a,b", "a,0.9,0.1", "b,0.2,0.8"],
        )
    ]
)
DAMAGED = st.builds(
    lambda data, start, cut, insert: data[:start] + insert + data[start + cut :],
    CLEAN,
    st.integers(0, 120),
    st.integers(0, 30),
    st.binary(max_size=4) | CELLS.map(str.encode),
)


def check(contents, **options):
    with contextlib.suppress(InputError):
        reading = read_scores([named(f"file{n}", data) for n, data in enumerate(contents)], **options)
        trials = reading.trials
        assert np.isfinite(trials.scores).all()
        assert trials.scores.shape == (len(trials), len(set(trials.systems)))
        assert 0 < trials.is_client.sum() < len(trials)
        assert reading.describe()


@settings(max_examples=500)
@given(st.lists(st.binary() | TABLES | DAMAGED, min_size=1, max_size=2))
def test_any_bytes(contents):
    check(contents)


@settings(max_examples=200)
@given(
    st.lists(DAMAGED, min_size=1, max_size=2), st.lists(st.sampled_from(list(ROLES)), min_size=3, max_size=4)
)
def test_any_corrections(contents, roles):
    check(contents, columns=roles)
