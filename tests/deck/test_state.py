import re

import pytest

from tests.deck.sample import DECK
from ui.deck.maths import mathml
from ui.deck.state import read_typed, view_of
from ui.export.slides import slides

SLOPE, CLIPS, COST, _ = DECK.steps


def test_a_control_that_waits_for_the_answer_ignores_the_link_until_then():
    link = {"way": "down", "slope": "2.5"}
    assert view_of(SLOPE, link | {"guess": "perhaps"}).values == {"way": "up", "slope": 2.5}
    view = view_of(SLOPE, link | {"guess": "no"})
    assert (view.revealed, view["way"], view.sweep.values[2:5], view.sweep.index) == (
        True,
        "down",
        (2, 2.5, 3),
        3,
    )


@pytest.mark.parametrize("nonsense", ["nan", "-1e999", "1e999", "<b>", ""])
@pytest.mark.parametrize("step", DECK.steps)
def test_a_mangled_setting_takes_its_default(step, nonsense):
    link = {control.key: nonsense for control in step.controls()}
    assert view_of(step, link | {"guess": "skip"}) == view_of(step, {"guess": "skip"})


def test_switches_can_all_be_off():
    assert view_of(CLIPS, {"on": "(none)"}).values == {"on": ()}
    assert view_of(CLIPS, {"on": ["b", "c", "a"]})["on"] == ("a", "b")


def test_a_figure_that_cannot_be_read_waits_beside_the_last_good_one():
    assert read_typed(COST, {"cost": "7", "typed.cost": "2,50"}) == ({"cost": ["2.5"]}, {})
    link, problems = read_typed(COST, {"cost": "1.125", "typed.cost": "3.000"})
    assert (link["typed.cost"], view_of(COST, link)["cost"]) == ("3.000", 1.125)
    assert "thousands or decimals" in problems["cost"]


def test_an_equation_may_break_only_outside_its_groups():
    assert (
        mathml(r"s = \sum_{k=1}^K \left( a = b \right) \approx 2 \qquad \text{(eq. 3)}").count("<math") == 4
    )
    assert mathml("a + (-2) - b^{c + d}").count("<math") == 3
    assert mathml("a + (-2) - b").count('form="prefix"') == 1


def test_an_animation_gives_a_slide_for_each_stop():
    drawn = dict(slides(DECK))
    assert list(drawn) == [f"figures/sample-1-line-{number}.svg" for number in (1, 2, 3)]
    lines = [re.search(rb'd="([^"]*)"[^>]*#2b83d6', svg)[1].split() for svg in drawn.values()]
    rises = [float(start_y) - float(end_y) for _, _, start_y, _, _, end_y in lines]
    assert rises == pytest.approx([0, rises[1], 2 * rises[1]]) and rises[1] > 0
    assert b"Slope: 2" in drawn["figures/sample-1-line-2.svg"]
