"""A link, copied or followed, opens what the viewer was looking at, or says why it cannot."""

import re
from urllib.parse import parse_qs, urlparse

import pytest

from fusion_core.scores.simulated import simulate_population
from fusion_core.scores.writer import write_scores
from tests.pages.test_relevance import upload

GONE = "These are not your scores"
MINE = write_scores(simulate_population(users=12, systems=3, seed=9))
# A drag, its release and a click, with no time between them for Python to answer.
DRAG_THEN_CLICK = """(range, button) => {
  range.value = 2;
  for (const kind of ['input', 'change']) range.dispatchEvent(new Event(kind));
  document.querySelector(button).click();
}"""


def query(url):
    return parse_qs(urlparse(url).query)


def fused_eers(viewer, key):
    return dict(re.findall(r"(Local|Adapted|Global) (?:fusion )?([\d.]+%)", viewer.readout(key)))


def test_copy_link_just_after_a_drag_has_the_new_value(visit):
    viewer = visit("dispersion", permissions=["clipboard-read", "clipboard-write"])
    viewer.slider("Prior score").evaluate(DRAG_THEN_CLICK, ".live-link button")
    viewer.page.get_by_text("Copied").wait_for()
    assert query(viewer.page.evaluate("navigator.clipboard.readText()")) == {"prior": ["2"]}


def test_a_door_just_after_a_drag_has_the_new_value(visit):
    viewer = visit("lesson?step=3&guess=skip")
    viewer.slider("Prior score").evaluate(DRAG_THEN_CLICK, "[data-door]")
    viewer.page.wait_for_url("**/dispersion?*")
    # A step's slider counts its positions, which start at −4 and lie 0.1 apart.
    assert viewer.settle().slider("Prior score").input_value() == "-3.8"


@pytest.mark.parametrize("condition", ["other_chapter", "strict_samples"])
def test_subsystems_and_relevance_lead_to_each_other_with_the_same_figures(visit, condition):
    viewer = visit(
        f"subsystems?view=fused&data=quiet&trials={condition}&systems=MFCC_GMM&systems=PROSODY_GMM"
    )
    before = fused_eers(viewer, "tiles")
    viewer.click("Who gains").click("Open the user who gains most").page.wait_for_url("**/relevance?*")
    assert fused_eers(viewer.settle(), "eers") == before
    viewer.type("Relevance factor", 4).type("Personal client samples", 3)
    changed = fused_eers(viewer, "eers")
    viewer.click("Which systems, and which users, gain?").page.wait_for_url("**/subsystems?*")
    assert fused_eers(viewer.settle().click("Alone and fused"), "tiles") == changed != before


def test_strict_samples_by_either_name(shown):
    assert shown("relevance", {"strict": "1"}) == shown("relevance", {"trials": "strict_samples"})


def test_a_lost_upload_is_announced_after_a_reload_on_any_page(visit):
    viewer = upload(visit("relevance"), MINE)
    assert viewer.readout("sentence").startswith("On mine.csv,")
    assert GONE not in viewer.text()
    viewer.page.get_by_role("link", name="Lesson").click()
    viewer.page.wait_for_url("**/lesson?had=upload")
    viewer.page.reload()
    viewer.settle().click("Show me without a guess").click("Play with it on the full page")
    viewer.page.get_by_text(GONE).wait_for()
    assert "LibriSpeech" in viewer.settle().readout("sentence")
    assert GONE not in viewer.click("Dismiss").text()
    assert "had" not in query(viewer.page.url)


def test_an_upload_that_its_viewer_removed_is_not_missed(visit):
    viewer = upload(visit("relevance"), MINE)
    viewer.page.get_by_role("button", name="mine.csv").first.click()
    viewer.page.wait_for_url("**/relevance")
    assert GONE not in viewer.settle().text()


def test_the_lessons_door_opens_the_lessons_scores_despite_an_upload(visit):
    viewer = upload(visit("relevance"), MINE)
    viewer.page.get_by_role("link", name="Lesson").click()
    viewer.settle().click("Show me without a guess").click("Play with it on the full page")
    viewer.page.wait_for_url("**/your_scores?*")
    assert "LibriSpeech" in viewer.settle().readout("sentence")
