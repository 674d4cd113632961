"""What each method needs, when it paid in our measurements, and what to try first."""

from collections.abc import Iterator
from pathlib import Path

from markupsafe import Markup

from fusion_core.evaluation.analyses.sorted_run import BEST, MAP, PER_SPEAKER, SORTED_MAP
from fusion_core.experiments.multilevel_results import ratios_to_best_system, read_summary
from fusion_core.metrics.intervals import GAIN, LOSS, WITHIN_NOISE, Interval, outcome
from fusion_core.reporting.templating import render
from fusion_core.reporting.wording.ratios import RatioRow
from fusion_core.settings import PAPER_SETTINGS
from ui.deck.step import Door, Scene, Step, Text, View
from ui.evidence import speech_of
from ui.figures.picture import Picture
from ui.figures.ratios import ratios_picture
from ui.glossary import explained
from ui.scores.source import calls_folder, kinds_of_call
from ui.text import MEASURED, badge, change, signed
from ui.views.handsets.run import shown_runs

_SAMPLES = {"all5": "", "strict_samples": ", samples from another session"}
_HEADINGS = {GAIN: "Helped", WITHIN_NOISE: "No significant difference", LOSS: "Did harm"}
_NAMES = {
    BEST: "a stronger one before you sort, such as our supervector system",
    MAP: "[better voice models|MAP]",
    "sorted": "sorted fusion",
    "logistic": "a weighted sum of their scores, learned by logistic regression",
    "global": "[global fusion]",
    "auto": "our [auto] method, which learns how far to adapt",
    "adapted": "[adapted fusion]",
    "best_adapted": "the best system, adapted alone",
}


def sorting_results() -> dict[str, Interval]:
    """Sorting against averaging on each corpus, and then on the first with each simple rival's help."""
    runs = shown_runs()
    results = {speech_of(run).capitalize(): run.ratio("sorted", "equal") for run in runs}
    first, speech = runs[0], next(iter(results))
    if first.compares(SORTED_MAP, MAP):
        results[f"{speech}, better voice models"] = first.ratio(SORTED_MAP, MAP)
    for run, speech in zip(runs, list(results), strict=False):
        if run.compares("sorted", "equal", measure=PER_SPEAKER):
            results[f"{speech}, a threshold for each user"] = run.ratio(
                "sorted", "equal", measure=PER_SPEAKER
            )
    return results


def fusing_results(method: str) -> dict[str, Interval]:
    """A method against the best single system, under each condition that measured it."""
    results = {}
    for calls in kinds_of_call():
        measured = read_summary(calls_folder(calls))["conditions"]
        for condition in (name for name in _SAMPLES if name in measured):
            if ratio := ratios_to_best_system(measured[condition]).get(method):
                results[f"{calls.capitalize()} calls{_SAMPLES[condition]}"] = ratio
    return results


def _against_averaging(method: str) -> dict[str, Interval]:
    return {run.corpus: run.ratio(method, "equal") for run in shown_runs() if run.compares(method, "equal")}


def _advice() -> Iterator[tuple[str, Markup, str]]:
    """For each situation, the method whose worst result is the least bad, with its best and its worst."""
    for situation, measure, rival, methods in (
        ("One system", _against_averaging, "averaging", ("sorted", MAP, BEST)),
        ("Several systems", fusing_results, "the best single system", ("global", "logistic")),
        (
            "And samples of each user",
            fusing_results,
            "the best single system",
            ("adapted", "best_adapted", "auto"),
        ),
    ):
        results = {method: sorted(found.values()) for method in methods if (found := measure(method))}
        if results:
            safest = min(results, key=lambda method: results[method][-1].value)
            ratios = results[safest]
            gains = [*map(outcome, ratios)].count(GAIN)
            yield (
                situation,
                explained(f"Try {_NAMES[safest]}."),
                f"At best {change(ratios[0].value)} than {rival}, at worst {change(ratios[-1].value)}. "
                + (
                    f"Significant gain in {gains} of {len(ratios)} conditions."
                    if gains
                    else "No significant gain."
                ),
            )


def _grouped(results: dict[str, Interval]) -> dict[str, dict[str, list[str]]]:
    """Each condition's change in errors and its interval, under the heading of its outcome.

    A figure that would round to 0 keeps a decimal, which shows its side.
    """
    return {
        heading: {
            name: [signed(100 * (figure - 1), int(abs(figure - 1) < 0.005)) for figure in ratio]
            for name, ratio in results.items()
            if outcome(ratio) == kind
        }
        for kind, heading in _HEADINGS.items()
    }


def _slide() -> Picture:
    groups = {
        "Sorted fusion, against averaging": sorting_results(),
        "Adapted fusion, against the best system": fusing_results("adapted"),
    }
    return ratios_picture([RatioRow(group, *row) for group, rows in groups.items() for row in rows.items()])


def _scene(_: View) -> Scene:
    adapted, alone = fusing_results("adapted"), fusing_results("best_adapted")
    paid = [condition for condition, ratio in adapted.items() if outcome(ratio) == GAIN]
    recap = render(
        Path(__file__).with_name("recap.html"),
        sorting=_grouped(sorting_results()),
        adapting=_grouped(adapted),
        alone_does_better=paid
        and all(each in alone and alone[each].value < adapted[each].value for each in paid),
        settings=PAPER_SETTINGS,
        advice=_advice(),
        measured=badge(MEASURED),
    )
    doors = [
        Door("handsets", "Sorting, with intervals"),
        Door("subsystems", "Adapting, with intervals", {"view": "pays"}),
        Door("your_scores", "Test your own scores"),
    ]
    return Scene([Text("recap", recap, slide=_slide)], actions=doors)


STEP = Step(name="9", title="Recap: what to use, and when", words="", scene=_scene, layout="above")
