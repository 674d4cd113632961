import pytest
from markupsafe import Markup

from fusion_core.reporting.figures.base import chart_text
from ui.glossary import explained
from ui.text import Tile, signed, tiles


def test_names_stay_text_in_tiles_and_charts():
    assert "<img" not in tiles([Tile("<img src=x>", "1")])
    assert chart_text("<b>%{x}") == "&lt;b&gt;%&#123;x}"


def test_a_term_carries_its_definition_and_an_unknown_one_is_an_error():
    text = explained("1 < 2 [misses|miss]")
    assert isinstance(text, Markup)
    assert text.startswith("1 &lt; 2 ")
    assert 'misses<span role="tooltip">A client who is turned away' in text
    with pytest.raises(KeyError):
        explained("[no such term]")


def test_signs_are_true_minuses_and_zero_has_none():
    assert [signed(-0.454), signed(-0.001)] == ["−0.45", "+0.00"]
