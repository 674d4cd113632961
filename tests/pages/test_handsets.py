import csv
import json
import shutil
from pathlib import Path

import pytest

from benchmarks.driving import COMMAND, serving
from fusion_core.evaluation.analyses.sorted_run import PER_SPEAKER
from fusion_core.experiments.sorted_results import SHIPPED_RUNS, load_run
from fusion_core.reporting.wording.sorted_run import change, conclusion, sorting_rows

RUNS = [load_run(folder) for folder in SHIPPED_RUNS]
RUN = RUNS[0]
RIVALS = "When does sorting pay? Against every rival"
RELEASED = Path(__file__).parents[1] / "experiments" / "released_sorted"


def table_row(rates):
    return "Sorted " + " ".join(f"{100 * rate:.2f}" for rate in rates)


def tile(rate, gap):
    return f"Sorted {rate:.1%} gap {gap:.2f}"


def test_opens_on_the_measured_table_beside_the_papers(visit):
    viewer = visit("handsets")
    for run, text in zip(RUNS, (viewer.readout("sentence"), viewer.text()), strict=True):
        assert change(run.ratio("sorted", "equal").value) in text
    viewer.click("Table 1").click(RIVALS)
    assert all(conclusion(run) in viewer.readout("headlines") for run in RUNS)
    drawn = {tuple(row[:3]) for trace in viewer.traces("pays") for row in trace.get("customdata", ())}
    assert drawn == {(row.group, row.label, row.ratio.value) for row in sorting_rows(RUNS)}
    assert tile(RUN.eer("sorted").value, RUN.sweep.gap("sorted")[RUN.sweep.home]) in viewer.readout("numbers")
    ours = table_row(RUN.eer("sorted", column).value for column in RUN.sweep.columns)
    assert ours in viewer.readout("table")
    assert "Sorted 3.60 2.86 15.30 9.91 3.49 4.65 6.81 4.02 6.59 1.99 5.92 0.73" in viewer.readout("table")


def test_numbers_and_charts_follow_the_held_thumb(visit):
    viewer = visit("handsets?handset=cb3&view=table")
    viewer.hold("Prior score", 1)
    rate, gap = RUN.sweep.curve("eer", "sorted", "cb3")[-1], RUN.sweep.gap("sorted", "cb3")[-1]
    assert tile(rate, gap) in viewer.settle().readout("numbers")
    swept = table_row(RUN.sweep.curve("eer", "sorted", column)[-1] for column in RUN.sweep.columns)
    assert swept in viewer.readout("table")
    assert f"prior={RUN.sweep.priors[-1]:g}" in viewer.release().page.url
    assert viewer.click("Each prior").traces("gap")[-1]["y"] == pytest.approx([gap], abs=1e-4)
    point = viewer.click("Every threshold").traces("det")[-1]
    assert point["customdata"][0] == pytest.approx([rate, rate], abs=1e-6)


def test_the_sliders_left_end_is_the_low_prior_on_the_chosen_speech(visit):
    viewer = visit("handsets")
    viewer.page.get_by_role("radio", name="LibriSpeech").click()
    viewer.settle().hold("Prior score", 0)
    numbers = viewer.release().readout("numbers")
    assert "(LibriSpeech), at the low prior" in viewer.readout("sentence")
    assert f"Sorted {RUNS[-1].eer('sorted-low-prior').value:.1%}" in numbers
    assert "(LibriSpeech), at the prior from enrolment" in viewer.click("Reset").readout("sentence")


def test_the_saved_errors_name_their_handsets(visit):
    page = visit("handsets").page
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as CSV: Errors on each handset").click()
    rows = csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines())
    saved = {row["Handset"]: float(row["EER"]) for row in rows if row["series"] == "Sorted"}
    assert saved == pytest.approx({c: RUN.eer("sorted", c).value for c in RUN.sweep.columns}, abs=1e-6)


def test_presets_and_a_typed_prior(visit):
    viewer = visit("handsets").click("The paper's setting")
    assert f"Sorted {RUN.eer('sorted', 'el2', measure=PER_SPEAKER).value:.1%}" in viewer.readout("numbers")
    rates = RUN.sweep.curve(PER_SPEAKER, "sorted", "el2")
    assert f"Sorted {rates.max():.1%}" in viewer.click("Most errors").readout("numbers")
    viewer.type("Prior score", round(RUN.sweep.priors[3] + 0.04, 2))
    assert f"Sorted {rates[3]:.1%}" in viewer.readout("numbers")


def test_a_click_on_a_point_chooses_its_handset(visit):
    viewer = visit("handsets")
    viewer.plot("handsets").locator(".trace").last.locator(".point").nth(2).click(force=True)
    assert viewer.settle().page.url.endswith("handset=cb3")
    assert "on cb3" in viewer.readout("sentence")


def test_each_handset_has_its_own_sound_and_response(visit):
    viewer = visit("handsets?listen=el2")
    before = viewer.page.locator("audio").first.get_attribute("src")
    viewer.page.get_by_role("radio", name="pt1").click()
    assert viewer.settle().traces("response")[-1]["name"] == "pt1"
    assert viewer.page.locator("audio").first.get_attribute("src") != before


def test_a_run_of_the_first_release_opens_whole_and_says_when_a_file_has_gone(visit, tmp_path):
    shutil.copytree(RELEASED, tmp_path / "own")
    summary = json.loads((tmp_path / "own/summary.json").read_text())
    summary["corpus"], summary["eer"]["best"]["cb1"] = "<i>*ours*</i>", 0.4321
    (tmp_path / "own/summary.json").write_text(json.dumps(summary))
    with serving("--results", str(tmp_path / "own"), command=COMMAND) as server:
        viewer = visit("handsets?view=table", url=server.url).click(RIVALS)
        assert "Your own run, on <i>*ours*</i>" in viewer.readout("headlines")
        assert "Supervector system 43.21" in viewer.readout("table")
        assert "<i>*ours*</i>" in viewer.readout("table")
        assert "Skipped in this run: 1" in viewer.text()
        for label, key in {
            "Each handset": "handsets",
            "Each prior": "gap",
            "Every threshold": "det",
            "What each idea gives": "ladder",
            "Hear the handsets": "transformation",
        }.items():
            assert viewer.click(label).traces(key)
        for name in ("summary.json", "prior-sweep.npz"):
            (tmp_path / "own" / name).unlink()
            alert = viewer.open("handsets").page.get_by_role("alert").inner_text()
            assert name in alert.replace("\u2060", "")
            assert "LibriSpeech" not in viewer.text()
        viewer.page.goto("about:blank")
