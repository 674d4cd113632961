"""What the two experiments found, in a few sentences computed from their results."""

from markupsafe import Markup

from fusion_core.evaluation.analyses.sorted_run import MAP, SORTED_MAP, SortedRun
from fusion_core.experiments.multilevel_results import ratios_to_best_system, read_summary
from fusion_core.metrics.intervals import WITHIN_NOISE, Interval, outcome
from ui.glossary import explained
from ui.scores.source import calls_folder, calls_name, kinds_of_call
from ui.text import change
from ui.views.handsets.run import shown_runs

_SPEECH = {"speechocean762": "short sentences", "LibriSpeech": "audiobooks"}
_METHODS = {
    "adapted": "adapted fusion makes {}",
    "auto": "our [auto] {}",
    "best_adapted": "and one system adapted with the same samples {}",
}
_CONDITIONS = {
    "all5": ("On {}, ", ("adapted", "auto", "best_adapted")),
    "strict_samples": (
        "With [samples from another sitting|strict samples] on those calls, ",
        ("adapted", "auto"),
    ),
}


def speech_of(run: SortedRun) -> str:
    """What kind of speech a run heard, for those who do not know its corpus by name."""
    return _SPEECH.get(run.corpus, run.corpus)


def described(run: SortedRun) -> str:
    """The same, with the corpus's name."""
    return run.corpus if speech_of(run) == run.corpus else f"{speech_of(run)} ({run.corpus})"


def sorting_evidence() -> list[Markup]:
    """For each corpus, sorting against averaging, with the paper's voice models and with better ones."""
    sentences = []
    for run in shown_runs():
        sentence = Markup("On {}, sorting makes {}.").format(
            described(run), _told(run.ratio("sorted", "equal"))
        )
        if run.compares(SORTED_MAP, MAP):
            better = explained(" With [better voice models|MAP] for both, it makes {}.")
            sentence += better.format(_told(run.ratio(SORTED_MAP, MAP)))
        sentences.append(sentence)
    return sentences


def adapting_evidence() -> list[Markup]:
    """For each kind of call, the methods that take personal samples against the best single system."""
    sentences = []
    for calls in kinds_of_call():
        measured = read_summary(calls_folder(calls))["conditions"]
        for condition, (opening, methods) in _CONDITIONS.items():
            ratios = ratios_to_best_system(measured[condition]) if condition in measured else {}
            told = [
                explained(_METHODS[name]).format(_told(ratios[name])) for name in methods if name in ratios
            ]
            if told:
                sentences.append(explained(opening).format(calls_name(calls)) + Markup("; ").join(told) + ".")
    return sentences


def _told(ratio: Interval) -> Markup:
    template = "{} (no significant difference)" if outcome(ratio) == WITHIN_NOISE else "<b>{}</b>"
    return Markup(template).format(change(ratio.value))
