import pytest

from ui.views.lesson.deck import DECK


@pytest.mark.parametrize("name", [name for name, step in DECK.named.items() if step.question])
def test_each_step_asks_then_answers_then_shows_its_working(visit, name):
    step = DECK.named[name]
    viewer = visit(f"lesson?step={name}", reduced_motion="reduce")
    assert viewer.page.locator(".answer").count() == 0
    assert viewer.page.locator(".live-chart").count() == 1
    right = step.question.options[step.question.answer().option]
    assert "You guessed right" in viewer.click(right).readout("answer")

    viewer.click("Show the maths").click("Show the code")
    viewer.page.locator("math").first.wait_for()
    assert f"def {step.code[0].__name__}(" in viewer.page.locator("pre").first.inner_text()
    viewer.page.locator("[data-door]").first.click()
    viewer.page.wait_for_url(lambda url: "/lesson" not in url)
    viewer.settle()


def test_the_cards_play_after_the_guess_and_rest_on_the_answer(visit):
    viewer = visit("lesson?step=4")
    viewer.page.evaluate("""() => {
      window.stages = new Set();
      const note = () => stages.add(document.querySelector('[data-name=sentence] b')?.textContent);
      new MutationObserver(note).observe(document.body, { subtree: true, childList: true });
    }""")
    viewer.page.get_by_text("Same order", exact=True).click()
    viewer.page.wait_for_function("stages.has('Weigh.')")
    viewer.page.locator(".plot").get_by_text("+13.4 ÷ 6 = +2.23").wait_for()
    assert {"Sort.", "Pair off.", "Add up."} <= set(viewer.page.evaluate("[...stages]"))


def test_the_balance_follows_the_prior_and_the_door_keeps_it(visit):
    viewer = visit("lesson?step=3").click("The −1")
    assert "You guessed “The −1”" in viewer.readout("answer")
    assert "+1.45" in viewer.readout("sentence")
    viewer.hold("Prior score", 5 / 8)
    assert "−0.45" in viewer.settle().readout("sentence")
    viewer.release().click("Play with it on the full page")
    assert viewer.slider("Prior score").input_value() == "1"


def test_next_asks_afresh_and_a_term_explains_itself(visit):
    viewer = visit("lesson?step=3&guess=high&prior=2").click("Next")
    assert viewer.page.url.endswith("lesson?step=4")
    viewer.page.locator(".term", has_text="frame score").first.focus()
    assert "hundredths of a second" in viewer.page.get_by_role("tooltip").inner_text()
