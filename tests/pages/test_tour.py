import re

from fusion_core.experiments.sorted_results import SHIPPED_RUNS, load_run

JARGON = re.compile(r"\b(EER|DET|GMM|MFCC|threshold|prior|likelihood|variance|client)\b|%", re.IGNORECASE)


def counts(viewer):
    return [int(count) for count in re.findall(r"(\d+) of 1,000", viewer.readout("crowds"))]


def test_the_arrow_keys_walk_six_plain_screens_that_fit_a_laptop(visit):
    viewer = visit("tour")
    for number in range(1, 7):
        text = viewer.text()
        assert f"{number} of 6" in text
        assert not JARGON.search(text)
        assert (
            viewer.page.locator(".st-key-tour").evaluate("tour => tour.getBoundingClientRect().bottom") < 768
        )
        viewer.page.keyboard.press("ArrowRight")
        viewer.settle()
    viewer.page.keyboard.press("ArrowLeft")
    assert "5 of 6" in viewer.settle().text()


def test_the_verdicts_wait_for_the_guess(visit):
    viewer = visit("tour")
    assert viewer.page.locator("audio").count() == 3
    assert "The machine says" not in viewer.text()
    viewer.click("B is the customer")
    assert "Someone else" in viewer.readout("verdict-A")
    assert "Same voice" in viewer.readout("verdict-B")


def test_strictness_trades_one_mistake_for_the_other_and_gives_the_keys_back(visit):
    viewer = visit("tour?screen=2")
    locked_out, let_in = counts(viewer)
    assert abs(locked_out - let_in) <= 2
    viewer.hold("Strictness", 1)
    strict = counts(viewer.settle())
    assert 495 <= strict[0] <= 505
    assert strict[1] < let_in
    viewer.release().page.keyboard.press("ArrowRight")
    ways = ("equal", "equal-less-prior", "zero-sum", "sorted", "map")
    expected = [round(1000 * load_run(SHIPPED_RUNS[0]).eer(way).value) for way in ways]
    assert viewer.settle().traces("moments")[0]["x"] == expected


def test_the_last_screen_says_where_each_idea_helped_and_where_it_did_not(visit):
    found = visit("tour?screen=6").readout("What we found")
    for folder, effect in zip(SHIPPED_RUNS, ("helped", "made no clear difference"), strict=True):
        equal, ordered = (round(1000 * load_run(folder).eer(way).value) for way in ("equal", "sorted"))
        assert f"{effect}: from {equal} mistakes in a thousand to {ordered}." in found
    assert "On noisy calls, fusing and adapting helped" in found
    assert "On quiet calls, it made no clear difference" in found


def test_the_audiences_figures_reach_the_costs_and_a_one_page_summary(visit):
    viewer = visit("tour?screen=5")
    before = viewer.traces("costs")[0]["x"][0]
    calls = viewer.page.get_by_label("Calls a month")
    calls.fill("2500000")
    calls.press("Enter")
    assert abs(viewer.settle().traces("costs")[0]["x"][0] - 25 * before) <= 13
    sentence = viewer.readout("sentence")
    with viewer.click("Next").page.expect_download() as download:
        viewer.click("Download the one-page summary")

    sheet = viewer.page.context.browser.new_page()
    sheet.set_content(download.value.path().read_text("utf-8"))
    assert "2,500,000 calls a month" in sheet.inner_text("body")
    assert sentence in sheet.inner_text("body")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", sheet.pdf(format=paper))) == 1
    sheet.close()
