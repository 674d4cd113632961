import inspect

import pytest

from fusion_core.fusion.utterances import frame_weights
from ui.views.lesson import alike, balance, blend, errors, order, seven, sorting, threshold

ANSWERS = {
    threshold: "no",
    order: "same",
    balance: "high",
    sorting: "opposite",
    errors: "sometimes",
    seven: "no",
    blend: "adapted",
    alike: "harms",
}


@pytest.mark.parametrize("number", range(1, 9))
def test_each_step_asks_then_answers_then_shows_its_working(visit, number):
    module, answer = list(ANSWERS.items())[number - 1]
    step = module.STEP
    viewer = visit(f"lesson?step={number}")
    assert viewer.page.locator(".answer").count() == 0
    assert viewer.page.locator(".live-chart").count() == 1
    assert "You guessed right" in viewer.click(step.options[answer]).readout("answer")
    assert viewer.page.locator("input[type=range], [data-testid=stButtonGroup]").count() <= 2

    viewer.click("Show the maths").click("Show the code")
    viewer.page.locator(".katex").first.wait_for()
    assert viewer.page.locator(".katex-error").count() == 0
    assert f"def {step.code[0].__name__}(" in viewer.page.get_by_test_id("stCode").first.inner_text()
    assert "/lesson" not in viewer.click("Play with it on the full page").page.url


def test_the_balance_follows_the_prior_and_the_door_keeps_it(visit):
    viewer = visit("lesson?step=3").click("The −1")
    assert "You guessed “The −1”" in viewer.readout("answer")
    assert "+1.45" in viewer.readout("sentence")
    viewer.hold("Prior score", 5 / 8)
    assert "−0.45" in viewer.settle().readout("sentence")
    viewer.release().click("Show the code")
    assert (
        inspect.getsource(frame_weights).splitlines()[-2].strip()
        in viewer.page.get_by_test_id("stCode").first.inner_text()
    )
    viewer.click("Play with it on the full page")
    assert viewer.slider("Prior score").input_value() == "1"


def test_the_threshold_counts_the_dots_that_it_cuts_off(visit):
    viewer = visit("lesson?guess=no").type("Threshold", -0.5)
    clients, impostors, mistakes = (trace["x"] for trace in viewer.traces("callers")[:3])
    missed, let_in = sum(score < -0.5 for score in clients), sum(score >= -0.5 for score in impostors)
    assert f"locks out {missed} of 100 clients, and lets in {let_in} of 100" in viewer.readout("sentence")
    assert len(mistakes) == missed + let_in > 0


def test_step_five_leads_to_real_speech(visit):
    viewer = visit("lesson?step=5&guess=skip").click("See it on real speech")
    assert viewer.page.url.endswith("/handsets")


def test_next_asks_afresh_and_a_term_explains_itself(visit):
    viewer = visit("lesson?step=3&guess=high&prior=2").click("Next")
    assert viewer.page.url.endswith("lesson?step=4")
    viewer.page.locator(".term").first.focus()
    assert "hundredths of a second" in viewer.page.get_by_role("tooltip").inner_text()
