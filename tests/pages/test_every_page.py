"""What holds on every page: a finished picture, no harm from a mangled link, and nothing for axe to find."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe

from fusion_core.shipped import APP_FOLDER

PAGES = sorted(path.stem for path in (APP_FOLDER / "pages").glob("*.py"))
KEYS = (
    *(
        "step",
        "screen",
        "guess",
        "prior",
        "r",
        "threshold",
        "show",
        "systems",
        "user",
        "data",
        "case",
        "phone",
    ),
    *("handset", "seed", "trials", "clients", "impostors", "difference", "draw", "across", "up", "calls"),
    *("let_in", "strict", "had", "view", "ratio", "client1", "pairing", "listen"),
)
# Faults in Streamlit's own widgets and frame, which a page cannot reach.
STREAMLITS = (
    '[data-testid="stHeader"]',
    '[data-testid="stFileUploader"]',
    '[data-testid="stNumberInput"] button',
)


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize("page", PAGES)
def test_opens_on_a_picture_that_axe_finds_no_fault_with(visit, page, dark):
    viewer = visit(page, dark=dark)
    assert viewer.page.get_by_role("dialog").count() == viewer.page.get_by_test_id("stAlert").count() == 0
    assert viewer.page.locator(".live-chart, .live-clip, audio").first.bounding_box()["y"] < 500
    found = Axe().run(
        viewer.page,
        context={"exclude": [[selector] for selector in STREAMLITS]},
        options={"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "resultTypes": ["violations"]},
    )
    assert not [(fault["id"], fault["nodes"][0]["html"][:200]) for fault in found.response["violations"]]


@pytest.mark.parametrize("nonsense", ["nan", "-1e999", "<img src=x>", ""])
@pytest.mark.parametrize("page", PAGES)
def test_a_mangled_link_shows_what_a_bare_one_does(shown, page, nonsense):
    def pictured(link):
        # A step also carries the link itself, to send it back whole.
        contents = (json.loads(json.loads(each)["json"]) for each in shown(page, link))
        return [content | {"link": None} for content in contents]

    bare = pictured({})
    assert bare
    assert pictured(dict.fromkeys(KEYS, nonsense)) == bare


def test_the_diagrams_lead_to_the_pages_and_settings_wait_for_the_viewers_return(visit):
    viewer = visit("").type("Impostors let in, of 100", 2)
    viewer.page.get_by_role("link", name="Why it widens the gap").click()
    assert viewer.settle().page.url.endswith("/dispersion")
    assert viewer.slider("Prior score").input_value() == "0"
    viewer.page.get_by_role("link", name="Fusion Lab").click()
    assert viewer.settle().slider("Impostors let in, of 100").input_value() == "2"


@pytest.mark.parametrize("page", ["home", "dispersion", "handsets", "relevance", "subsystems", "your_scores"])
def test_the_first_screen_has_a_question_and_at_most_two_whole_charts(visit, page):
    viewer = visit(page)
    assert viewer.page.get_by_role("heading", level=1).inner_text().strip().endswith("?")
    boxes = [plot.bounding_box() for plot in viewer.page.locator(".live-chart .plot").all()]
    bottoms = [box["y"] + box["height"] for box in boxes if box["y"] < 768]
    assert 1 <= len(bottoms) <= 2
    assert max(bottoms) < 768
    for door in viewer.page.get_by_role("link", name="your own voice").all():
        assert door.get_attribute("href").endswith("verify?case=yours")


def test_on_a_phone_the_menu_closes_after_a_choice_and_equations_wrap(visit):
    viewer = visit("", size=(390, 844))
    viewer.page.get_by_test_id("stExpandSidebarButton").click()
    viewer.page.get_by_role("link", name="The relevance factor", exact=True).click()
    viewer.page.locator("[data-testid=stSidebar][data-collapsed=true]").wait_for(state="attached")
    equations = viewer.settle().click("Show the maths").page.locator(".katex-display")
    equations.first.wait_for()
    assert max(equations.evaluate_all("(all) => all.map((each) => each.scrollWidth - each.clientWidth)")) <= 2
