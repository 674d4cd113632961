"""The threshold, the charts and the figures for a paper on the your_scores page, in a real browser."""

import io
from pathlib import Path

import numpy as np
from pypdf import PdfReader

IS_CLIENT = np.arange(600) % 60 < 15
SCORES = (np.random.default_rng(0).normal(size=(2, 600)) + 2 * IS_CLIENT).round(3)
PAPER = "For a paper: DET curves, calibration and a LaTeX table"


def says(viewer, words):
    """Wait for words in the headline: on a busy machine the page can look settled before its run starts."""
    viewer.page.locator('.live-readout[data-name="sentence"]').get_by_text(words).wait_for()
    return viewer.settle()


def upload(viewer, *systems):
    rows = (f"u{row // 60},{int(IS_CLIENT[row])},{a},{b}" for row, (a, b) in enumerate(SCORES.T))
    table = "\n".join([",".join(["user", "label", *systems]), *rows]).encode()
    viewer.page.locator("input[type=file]").first.set_input_files(
        {"name": "lab.csv", "mimeType": "text/csv", "buffer": table}
    )
    return says(viewer, "lab.csv")


def download(viewer, label):
    with viewer.page.expect_download() as started:
        viewer.page.get_by_role("button", name=label).click()
    return Path(started.value.path()).read_bytes()


def fill(viewer, label, text):
    box = viewer.page.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Enter")
    return viewer.settle()


def show(viewer, label):
    viewer.page.get_by_role("combobox", name="System or method").click()
    viewer.page.get_by_role("option", name=label).click()
    return says(viewer, label)


def is_at(viewer, threshold):
    return f"at a threshold of {threshold}," in viewer.readout("sentence")


def test_a_threshold_stays_with_the_scores_that_it_was_chosen_for(visit):
    viewer = visit("your_scores?show=MFCC_GMM&threshold=0.25")
    assert is_at(viewer, 0.25)
    assert not is_at(show(viewer, "Spectrum (SVM)"), 0.25)
    viewer.page.wait_for_url(lambda url: "threshold" not in url)

    says(show(viewer, "Global fusion").type("Threshold", 0.5), "of 0.5,")
    viewer.click("Costs and fusion settings")
    assert is_at(fill(viewer, "Cost of a miss", "10"), 0.5)
    assert not is_at(upload(viewer, "a", "b"), 0.5)

    # A reload brings back the shipped scores.
    viewer.type("Threshold", 0.75).page.wait_for_url(lambda url: "threshold=0.75" in url)
    assert not is_at(viewer.open(viewer.page.url.rpartition("/")[2]), 0.75)
    assert not is_at(viewer.open("your_scores?show=a&threshold=0.75"), 0.75)
    # The scores that the page opens on may have any scale, so type a value close to where it stands.
    near = round(float(viewer.page.get_by_label("Exact value of threshold").input_value()) - 0.05, 1)
    says(viewer.type("Threshold", near), f"of {near:g},".replace("-", "−"))


def test_long_names_leave_the_charts_their_room(visit):
    names = [f"exp/voxceleb/{'tuned_' * 12}{model}/{'epoch_' * 12}scores" for model in ("ecapa", "resnet")]
    viewer = upload(visit("your_scores?all=1"), *names)
    plot = viewer.plot("det")
    area = plot.locator(".nsewdrag").bounding_box()
    assert min(area["width"], area["height"]) > 280
    first, second, *_ = plot.locator(".legendtext").all_text_contents()
    assert "ecapa" in first and "resnet" in second


def test_figures_for_a_paper_take_the_viewers_names_and_limits(visit):
    viewer = upload(visit("your_scores?curves=a&curves=global"), "a", "b").click(PAPER)
    fill(viewer, "Name for a", "$1 & $2")
    viewer.page.wait_for_function("document.querySelector('[data-testid=stImage] img')?.naturalWidth")
    fill(viewer, "Misses from, %", "70").page.get_by_text("from a lower rate").wait_for()
    fill(viewer, "Misses to, %", "75").page.get_by_role("button", name="LaTeX)").wait_for()
    viewer.click(PAPER).click(PAPER)
    words = PdfReader(io.BytesIO(download(viewer, "DET curves (PDF)"))).pages[0].extract_text()
    assert all(each in words for each in ("$1 & $2", "Global fusion", "72"))
    assert "Adapted" not in words
    assert b"$1 &amp; $2</text>" in download(viewer, "Calibration (SVG)")
    assert rb"\$1 \& \$2 & " in download(viewer, "LaTeX)")
    assert b"On lab.csv" in download(viewer, "Report")

    fill(viewer, "Name for a", "\U000e0fff").page.get_by_text("save the figure as SVG").first.wait_for()
    assert download(viewer, "DET curves (SVG)")
