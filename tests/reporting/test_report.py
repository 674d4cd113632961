"""The HTML report."""

import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

from fusion_core.evaluation.comparison import evaluate
from fusion_core.reporting.report import html_report
from fusion_core.scores.trials import Trials
from fusion_core.settings import Settings

NAME = '<img src=x onerror="alert(1)"> {style}'


class Document(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data):
        self.text += f"{data} "


def trials(scale=1.0, offset=0.0):
    is_client = np.arange(600) % 60 < 15
    scores = np.random.default_rng(0).normal(size=(600, 2)) + 1.5 * is_client[:, None]
    return Trials(
        (NAME, "b"), scores * scale + offset, is_client, {"user": pd.Categorical(np.arange(600) // 60)}
    )


def test_it_holds_the_results_and_what_repeats_them():
    evaluation = evaluate(trials(), settings=Settings(seed=41))
    document = Document(html_report(evaluation, ["Ten users."]))
    for words in (evaluation.conclusion, "Ten users.", "seed 41", "client_prior 0.01"):
        assert words in document.text
    assert all(f"EER {each.eer.value:.2%}" in document.text for each in evaluation.main.results.values())
    assert document.tags.count("figure") == len(evaluation.main.results)


def test_names_stay_text_and_nothing_is_loaded():
    html = html_report(evaluate(trials()), [NAME])
    document = Document(html)
    assert NAME in document.text
    assert not {"script", "img", "link"} & set(document.tags)
    assert not {"src", "href", "onerror"} & document.attributes
    assert "url(" not in html


@pytest.mark.parametrize(("scale", "offset"), [(1, 1e9), (1e-9, 0), (0, 3), (-1, 0)])
def test_charts_are_finite_for_any_scale(scale, offset):
    html = html_report(evaluate(trials(scale, offset)), [])
    lines = re.findall('points="(.*?)"', html)
    assert lines
    assert np.isfinite([float(number) for line in lines for number in re.split("[ ,]", line)]).all()


def test_the_checksum_follows_the_scores_but_not_their_order():
    def checksum(table):
        return re.search("<code>([0-9a-f]{16})", html_report(evaluate(table), []))[1]

    assert checksum(trials()) == checksum(trials().take(np.arange(600)[::-1]))
    assert checksum(trials()) != checksum(trials(offset=1))
