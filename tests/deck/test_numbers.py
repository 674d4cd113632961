import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fusion_core.errors import InputError
from ui.deck.numbers import read_number, written

MEANT = {
    2.5: ["2,50", "2.50", "2,5", " 2.5 ", "€2,50", "2,50 €", "２．５", "+2.5", "2.5000", "2,5000"],
    3000: [
        "3,000",
        "3 000",
        "3\u00a0000",
        "3\u202f000",
        "3'000",
        "$3,000",
        "3e3",
        "3,000.00",
        "3.000,00",
        "3000.",
    ],
    0.125: ["0,125", "0.125", ",125", ".125"],
    1234567.5: ["1,234,567.5", "1.234.567,5", "1 234 567,5", "12,34,567.5", "1234567,5"],
    1e6: ["1.000.000", "1,000,000", "\u200e1000000"],
}


@pytest.mark.parametrize(("text", "value"), [(text, value) for value in MEANT for text in MEANT[value]])
def test_a_figure_is_read_as_it_was_meant(text, value):
    assert read_number(text, low=0, high=1e9) == value


@pytest.mark.parametrize(("text", "ways"), [("3.000", "3000 or 3."), ("1.125", "1125 or 1.1250.")])
def test_a_point_before_three_digits_is_asked_about(text, ways):
    with pytest.raises(InputError, match=f"thousands or decimals. Type {ways}$"):
        read_number(text, low=0, high=1e9)


def test_the_range_settles_a_point_but_never_makes_thousands_into_units():
    assert read_number("−1.125", low=-4, high=4) == -1.125
    assert read_number("∞", low=0, high=math.inf) == math.inf
    with pytest.raises(InputError, match="from 0 to 1 000"):
        read_number("3,000", low=0, high=1000)


@pytest.mark.parametrize(
    "text", ["", "ten", "10k", "nan", "inf", "-1", "1,2,3", "1.2.3", "2 50", "1_0", "1,000,00"]
)
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="Type a number"):
        read_number(text, low=0, high=1e9)


@given(st.integers(0, 10**11))
def test_what_a_box_shows_reads_back(cents):
    assert read_number(written(cents / 100), low=0, high=1e9) == cents / 100
