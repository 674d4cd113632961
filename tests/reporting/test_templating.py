"""Rendering HTML templates."""

import pytest
from jinja2 import UndefinedError
from markupsafe import Markup

from fusion_core.reporting.templating import render


def test_text_is_escaped_and_markup_is_not(tmp_path):
    (tmp_path / "part.html").write_text("{{ rate | shown('.1%') }}")
    (tmp_path / "page.html").write_text('{{ name }} {{ tag }} {% include "part.html" %}')
    html = render(tmp_path / "page.html", name="<b>{{ 1 }}", tag=Markup("<hr>"), rate=0.25)
    assert html == "&lt;b&gt;{{ 1 }} <hr> 25.0%"


def test_a_missing_value_is_an_error(tmp_path):
    (tmp_path / "page.html").write_text("{{ name }}")
    with pytest.raises(UndefinedError):
        render(tmp_path / "page.html")
