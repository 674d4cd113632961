"""Each kind of control in a browser, in the app and in an exported file alike."""

import sys
from pathlib import Path

import pytest

from benchmarks.driving import serving
from tests.deck.sample import DECK
from ui.export.standalone import standalone

SAMPLE_APP = (sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("sample_app.py")))


@pytest.fixture(scope="module")
def server():
    with serving(command=SAMPLE_APP) as started:
        yield started.url


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "sample.html"
    path.write_text(standalone(DECK), encoding="utf-8")
    return path


@pytest.fixture(params=["app", "file"])
def show(request, visit, read, file):
    def opened(settings="", **options):
        if request.param == "file":
            return read(file, settings, **options)
        return visit(f"?{settings}", **options)

    return opened


def press(viewer, *keys):
    for key in keys:
        viewer.page.keyboard.press(key)
    return viewer.settle().page.locator(".deck").get_attribute("data-step")


def test_the_answer_plays_the_slider_through_every_stop(show):
    viewer = show()
    viewer.page.evaluate(
        """() => {
        const sentence = document.querySelector('[data-name=sentence]');
        window.seen = [];
        new MutationObserver(() => seen.push(sentence.textContent)).observe(sentence, { childList: true });
    }"""
    )
    assert viewer.click("It falls").readout("answer") == "You guessed “It falls”. It does. See."
    seen = [int(sentence.split()[1]) for sentence in viewer.page.evaluate("seen")]
    assert seen == sorted({*seen, 0, 2, 4})
    viewer.click("Down").hold("Slope", 0.8)
    assert viewer.release().traces("line")[0]["y"] == [0, -8]
    assert "8" in viewer.click("Show the maths").readout("maths")
    viewer.page.reload()
    assert viewer.settle().readout("sentence") == "Slope -8 <b>"
    assert viewer.click("Reset").readout("sentence") == "Slope 4 <b>"
    assert "It falls" in viewer.click("Ask again").page.locator(".asking button").all_inner_texts()


def test_with_reduced_motion_nothing_plays_and_each_press_goes_one_stop(show):
    viewer = show(reduced_motion="reduce").click("It does")
    assert [viewer.click("Step").readout("sentence")[6] for _ in range(4)] == ["0", "2", "4", "0"]


def test_quick_presses_all_count_and_stop_at_the_ends(show):
    viewer = show("guess=yes&way=down")
    assert press(viewer, "PageUp", "PageDown", "ArrowRight") == "2"
    assert press(viewer, "PageDown", "PageDown", "ArrowLeft") == "2"
    assert viewer.page.url.endswith(("?step=2", "#step=2"))
    assert press(viewer, "PageUp") == "1b"
    viewer.page.go_back()
    viewer.page.locator('.deck[data-step="2"]').wait_for()
    assert press(viewer, "PageDown") == "3"


def test_a_key_turns_the_page_while_the_slider_plays(show):
    viewer = show()
    viewer.page.get_by_role("button", name="Play").click()
    assert press(viewer, "ArrowRight") == "1b"
    assert "slope" not in viewer.page.url


def test_a_slider_reached_by_keyboard_keeps_the_arrows_but_not_the_page_keys(show):
    viewer = show()
    viewer.page.get_by_role("button", name="Play").focus()
    assert press(viewer, "Tab", "ArrowRight") == "1"
    assert viewer.readout("sentence") == "Slope 5 <b>"
    assert press(viewer, "PageDown") == "1b"


def test_one_clip_plays_at_a_time_and_through_other_changes(show):
    viewer = show("step=1b")
    viewer.page.locator("audio").evaluate_all("all => all.forEach((audio) => (audio.loop = true))")
    for title in ("First", "Second"):
        viewer.page.get_by_role("button", name=f"Listen: {title}").click()
    assert viewer.click("Ay").readout("picked") == "b"
    assert viewer.click("Bee").readout("picked") == "none"
    viewer.page.wait_for_function("() => document.querySelectorAll('audio')[1].currentTime > 0")
    assert viewer.page.locator("audio").evaluate_all("all => all.map((audio) => audio.paused)") == [
        True,
        False,
    ]


def test_a_kept_figure_reaches_the_download_on_the_next_step(show):
    viewer = show("step=2&cost=3000")
    with viewer.click("Next").page.expect_download() as download:
        viewer.click("Save the bill")
    assert download.value.suggested_filename == "bill.html"
    assert download.value.path().read_text("utf-8") == "<p>3000 &amp; “more”</p>"


def test_a_phone_has_the_picture_before_the_controls_and_next_at_the_foot(show):
    viewer = show("guess=skip", size=(390, 844))
    tops = [viewer.page.locator(part).bounding_box()["y"] for part in (".scene", ".options", ".foot")]
    assert tops == sorted(tops)
    viewer.page.locator(".foot").get_by_text("Next").click()
    assert viewer.settle().page.locator("h1").bounding_box()["y"] > 0


@pytest.mark.parametrize(
    "keys", [["PageDown"], ["ArrowRight"], ["Enter", "ArrowLeft", "PageDown", "PageDown"]]
)
def test_turning_the_page_keeps_a_figure_that_is_being_typed(visit, keys):
    viewer = visit("?step=2")
    viewer.page.get_by_label("Cost").fill("2,50")
    assert press(viewer, *keys) == "3"
    assert viewer.readout("total") == "Total 2.5"


def test_a_turn_that_never_reaches_python_is_sent_again(visit):
    page = visit("").page
    page.evaluate(
        """() => {
        const { send } = WebSocket.prototype;
        WebSocket.prototype.send = () => (WebSocket.prototype.send = send);
    }"""
    )
    page.keyboard.press("PageDown")
    page.locator('.deck[data-step="1b"]').wait_for()


def test_an_ambiguous_figure_stays_in_its_box_with_the_reason(visit):
    viewer = visit("?step=2&cost=7")
    box = viewer.page.get_by_label("Cost")
    box.fill("3.000")
    assert press(viewer, "PageDown") == "3"
    assert "“Cost” could not be read, and stands at 7." in viewer.text()
    assert press(viewer, "PageUp") == "2"
    assert "Type 3000 or 3." in viewer.text()
    box.press("End")
    assert press(viewer, *["ArrowLeft"] * 3, "Backspace", "Enter") == "2"
    assert (box.input_value(), viewer.readout("total")) == ("3 000", "Total 3000")
    assert viewer.page.url.endswith("?step=2&cost=3000")
