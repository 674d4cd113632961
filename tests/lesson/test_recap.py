import re
from pathlib import Path

import pytest

from fusion_core.experiments.multilevel_results import payoff_rows
from fusion_core.metrics.intervals import Interval
from fusion_core.shipped import DATA_FOLDER, RESULTS_VARIABLE
from ui.deck.state import view_of
from ui.views.lesson import recap
from ui.views.lesson.deck import DECK


def shown():
    (text,) = recap.STEP.scene(view_of(recap.STEP, {})).blocks
    return " ".join(re.sub(r'<span role="tooltip">.*?</span>|<.*?>', " ", str(text.content)).split())


def test_the_recap_files_each_measured_result_under_its_outcome():
    rows = {
        row.group: f"{100 * (row.ratio.value - 1):+.0f}%".replace("-", "−")
        for row in payoff_rows(DATA_FOLDER / "multilevel", methods=["adapted"])
    }
    _, sorting, adapting = shown().split("Helped")
    assert sorting.startswith(" errors, against averaging Short sentences −24% −36 to −14 No significant")
    helped, level, harm = re.split("No significant difference|Did harm", adapting)
    assert f"Noisy calls {rows['Noisy calls']}" in helped
    assert f"Quiet calls {rows['Quiet calls']}" in level
    assert f"Quiet calls, samples from another session {rows['Quiet calls, strict samples']}" in harm
    assert "adapted alone, gained even more" in harm


def test_the_advice_follows_the_measurements_and_tells_the_loss(monkeypatch):
    assert re.search(r"logistic regression.* No significant gain.*our auto .* at worst \d+% more", shown())
    ratios = {"adapted": (0.5, 0.8), "auto": (0.4, 0.9)}
    monkeypatch.setattr(
        recap,
        "fusing_results",
        lambda method: {str(at): Interval(at, at - 0.3, at + 0.3) for at in ratios.get(method, ())},
    )
    assert (
        "Try adapted fusion . At best 50% fewer errors than the best single system, at worst 20% fewer "
        "errors. Significant gain in 1 of 2 conditions."
    ) in shown()
    assert "Several systems" not in shown() and "adapted alone" not in shown()


@pytest.mark.parametrize("run", ["multilevel-0.1.0", "released_sorted"])
def test_every_step_opens_on_an_earlier_releases_results(run, monkeypatch):
    monkeypatch.setenv(RESULTS_VARIABLE, str(Path(__file__).parents[1] / "experiments" / run))
    for step in DECK.steps:
        assert step.scene(view_of(step, {"guess": "skip"})).blocks
        assert not step.question or step.question.answer().option in step.question.options
