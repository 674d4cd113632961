"""What each method needs, when it paid in our measurements, and what to try first."""

from collections.abc import Sequence
from pathlib import Path

from fusion_core.evaluation.analyses.sorted_run import MAP, PER_SPEAKER, SORTED_MAP
from fusion_core.experiments.multilevel_results import PAYOFF_METHODS, ratios_to_best_system, read_summary
from fusion_core.metrics.intervals import GAIN, LOSS, Interval, outcome
from fusion_core.reporting.templating import render
from fusion_core.settings import PAPER_SETTINGS
from ui.deck.step import Door, Scene, Step, Text, View
from ui.evidence import speech_of
from ui.glossary import explained
from ui.scores.source import calls_folder, kinds_of_call
from ui.text import MEASURED, badge, change
from ui.views.handsets.run import shown_runs

_SAMPLES = {"all5": "", "strict_samples": ", samples from another sitting"}
_RIVALS = {
    "With no personal samples": ("logistic", "global"),
    "With them": ("auto", "adapted", "best_adapted"),
}
_NAMES = {
    "logistic": "logistic regression on the systems' scores",
    "auto": "our [auto] method, which learns how far to trust them",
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


def safest(methods: Sequence[str]) -> str | None:
    """The method whose worst result is the least bad."""
    worst = {
        method: max(ratio.value for ratio in results.values())
        for method in methods
        if (results := fusing_results(method))
    }
    return min(worst, key=worst.__getitem__, default=None)


def _advice() -> list[tuple[str, str]]:
    advice = []
    if better := [(run, run.ratio(MAP, "equal")) for run in shown_runs() if run.compares(MAP, "equal")]:
        told = " and ".join(f"{_told(ratio)} on {speech_of(run)}" for run, ratio in better)
        pays = all(ratio.value < 1 for _, ratio in better)
        lead = "Before you sort, try" if pays else "Do not count on"
        advice.append(("One system", explained(lead + " [better voice models|MAP]: {}.").format(told)))
    for case, methods in _RIVALS.items():
        if method := safest(methods):
            ratios = [ratio.value for ratio in fusing_results(method).values()]
            name = explained(_NAMES.get(method, PAYOFF_METHODS[method].lower()))
            told = f"from {change(min(ratios))} to {change(max(ratios))}"
            advice.append((case, explained("Try {}: {} than the best system.").format(name, told)))
    return advice


def _told(ratio: Interval) -> str:
    return change(ratio.value) + ("" if outcome(ratio) in (GAIN, LOSS) else " (not significant)")


def _grouped(results: dict[str, Interval]) -> dict[str, list[tuple[str, str, bool]]]:
    """Under "Paid" and "Did not pay": each condition, its result, and whether that is significant."""
    groups: dict[str, list[tuple[str, str, bool]]] = {"Paid here": [], "Did not pay": []}
    for condition, ratio in results.items():
        row = (condition, change(ratio.value), outcome(ratio) in (GAIN, LOSS))
        groups["Paid here" if outcome(ratio) == GAIN else "Did not pay"].append(row)
    return groups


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
    return Scene([Text("recap", recap)], actions=doors)


STEP = Step(name="9", title="Recap: what to use, and when", words="", scene=_scene, layout="above")
