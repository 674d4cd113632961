"""The HTML report."""

import re
import subprocess
import sys
from html import unescape
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

from fusion_core.assessment import evaluate
from fusion_core.reporting.report import html_report
from fusion_core.scores.trials import Trials
from fusion_core.settings import Settings
from fusion_core.shipped import VERSION

NAME = '<img src=x onerror="f()"> {{ a }} $b$'
SVG = r'<svg [^>]*aria-label="(.*?)"[^>]*>(.*?)</figure>'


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


def alone(table):
    """One system and no users, which leaves little to draw."""
    return Trials(("b",), table.scores[:, 1:], table.is_client, {})


@pytest.fixture(scope="module")
def evaluation():
    return evaluate(trials())


@pytest.fixture(scope="module")
def report(evaluation):
    return html_report(evaluation, [NAME], name=NAME)


def test_it_holds_the_results_and_what_repeats_them():
    evaluation = evaluate(trials(), settings=Settings(seed=41))
    document = Document(html_report(evaluation, ["Ten users."], name="lab.csv"))
    headline = f"On lab.csv: {evaluation.conclusion}"
    for words in (headline, "On lab.csv. All trials", "Ten users.", "seed 41", "client_prior 0.01"):
        assert words in " ".join(document.text.split())
    assert all(f"EER {each.eer.value:.2%}" in document.text for each in evaluation.main.results.values())


def test_curves_share_their_axes_and_each_result_has_a_histogram(evaluation, report):
    pictures = {unescape(title): Document(svg).text for title, svg in re.findall(SVG, report, re.S)}
    results = evaluation.main.results.values()
    assert len(pictures) == 3 + len(results)
    for each in results:
        overlay = "DET: fusion, and the best single system" if each.is_fusion else "DET: single systems"
        assert each.label in pictures[overlay]
        assert f"Scores of {each.label}" in pictures
    assert "Adapted fusion" in pictures["Calibration"]


def test_it_needs_no_installed_copy_of_the_project(evaluation, monkeypatch):
    monkeypatch.setattr("importlib.metadata.Distribution.discover", lambda **_: iter(()))
    assert f"Fusion Lab {VERSION}" in html_report(evaluation, [])


def test_names_stay_text_and_nothing_is_loaded(report):
    document = Document(report)
    assert NAME in document.text
    assert not {"script", "img", "link"} & set(document.tags)
    assert not {"src", "onerror"} & document.attributes
    assert not re.search(r"url\(|href=", report)


@pytest.mark.parametrize(("scale", "offset"), [(1, 1e9), (1e-9, 0), (0, 3), (-1, 0), (1e300, 0)])
def test_charts_are_finite_for_any_scale(scale, offset):
    html = html_report(evaluate(alone(trials(scale, offset))), [])
    paths = " ".join(re.findall(' points="(.*?)"', html))
    assert paths
    assert np.isfinite([float(word) for word in paths.split()]).all()


def test_the_checksum_follows_the_scores_but_not_their_order():
    def checksum(table):
        return re.search("<code>([0-9a-f]{16})", html_report(evaluate(alone(table)), []))[1]

    assert checksum(trials()) == checksum(trials().take(np.arange(600)[::-1]))
    assert checksum(trials()) != checksum(trials(offset=1))


def test_a_histograms_line_stands_at_the_threshold_of_the_eer(evaluation, report):
    svg = dict(re.findall(SVG, report, re.S))["Scores of b"]
    width = float(re.search(r'<rect width="(.*?)"', svg)[1])
    at = float(re.search(r'points="(\S+)[^>]*stroke: var\(--ink\)', svg)[1])
    result = evaluation.main.results["b"]
    low, high = result.histogram.edges[[0, -1]]
    assert at / width == pytest.approx((result.threshold - low) / (high - low), abs=1e-3)


def test_it_is_written_without_matplotlib():
    code = (
        "import sys, fusion_core as lab;"
        "lab.html_report(lab.evaluate(lab.simulate_population(users=1, systems=1)), []);"
        "sys.exit('matplotlib' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120)
