import json
import shutil

import pytest

from benchmarks.driving import COMMAND, serving
from fusion_core.experiments.sorted_results import PER_SPEAKER, load_run
from fusion_core.reporting.sorted_run import conclusion
from fusion_core.shipped import DATA_FOLDER

RUN = load_run()


def tile(rate, gap):
    return f"Sorted {rate:.1%} gap {gap:.2f}"


def test_opens_on_the_measured_table_beside_the_papers(visit):
    viewer = visit("handsets")
    assert conclusion(RUN) in viewer.readout("sentence")
    assert tile(RUN.eer("sorted").value, RUN.sweep.gap("sorted")[RUN.sweep.home]) in viewer.readout("numbers")
    ours = " ".join(f"{100 * RUN.eer('sorted', column).value:.2f}" for column in RUN.sweep.columns)
    assert ours in viewer.readout("table")
    assert "Sorted 3.60 2.86 15.30 9.91 3.49 4.65 6.81 4.02 6.59 1.99 5.92 0.73" in viewer.readout("table")


def test_numbers_and_charts_follow_the_held_thumb(visit):
    viewer = visit("handsets?handset=cb3")
    viewer.hold("Prior score", 1)
    rate, gap = RUN.sweep.curve("eer", "sorted", "cb3")[-1], RUN.sweep.gap("sorted", "cb3")[-1]
    assert tile(rate, gap) in viewer.settle().readout("numbers")
    assert viewer.traces("gap")[-1]["y"] == pytest.approx([gap], abs=1e-4)
    assert viewer.traces("det")[-1]["customdata"][0] == pytest.approx([rate, rate], abs=1e-6)
    assert f"prior={RUN.sweep.priors[-1]:g}" in viewer.release().page.url


def test_presets_and_a_typed_prior(visit):
    viewer = visit("handsets").click("The paper's setting")
    assert f"Sorted {RUN.eer('sorted', 'el2', measure=PER_SPEAKER).value:.1%}" in viewer.readout("numbers")
    rates = RUN.sweep.curve(PER_SPEAKER, "sorted", "el2")
    assert f"Sorted {rates.max():.1%}" in viewer.click("Break it").readout("numbers")
    viewer.type("Prior score", round(RUN.sweep.priors[3] + 0.04, 2))
    assert f"Sorted {rates[3]:.1%}" in viewer.readout("numbers")


def test_a_click_on_a_point_chooses_its_handset(visit):
    viewer = visit("handsets")
    viewer.plot("handsets").locator(".trace").last.locator(".point").nth(2).click(force=True)
    assert viewer.settle().page.url.endswith("handset=cb3")
    assert "on cb3" in viewer.readout("numbers")


def test_each_handset_has_its_own_sound_and_response(visit):
    viewer = visit("handsets")
    before = viewer.page.locator("audio").first.get_attribute("src")
    viewer.page.get_by_role("radio", name="pt1").click()
    assert viewer.settle().traces("response")[-1]["name"] == "pt1"
    assert viewer.page.locator("audio").first.get_attribute("src") != before


def test_a_users_own_run_is_shown_and_its_name_stays_text(visit, tmp_path):
    shutil.copytree(DATA_FOLDER / "sorted", tmp_path / "own")
    summary = json.loads((tmp_path / "own/summary.json").read_text())
    summary["corpus"], summary["eer"]["best"]["cb1"] = "<i>*ours*</i>", 0.4321
    (tmp_path / "own/summary.json").write_text(json.dumps(summary))
    with serving("--results", str(tmp_path / "own"), command=COMMAND) as server:
        viewer = visit("handsets", url=server.url)
        assert "Your own run, on <i>*ours*</i>" in viewer.text()
        assert "Our best 43.21" in viewer.readout("table")
        assert "<i>*ours*</i>" in viewer.readout("table")
        viewer.page.goto("about:blank")
