"""What the two experiments found, in a few sentences computed from their results."""

from markupsafe import Markup

from fusion_core.experiments.multilevel_results import ratios_to_best_system, read_summary
from fusion_core.metrics.intervals import WITHIN_NOISE, Interval, outcome
from ui.glossary import explained
from ui.scores.source import calls_folder, calls_name, kinds_of_call
from ui.text import change


def adapting_evidence() -> list[Markup]:
    """For each kind of call, adapted fusion and auto against the best single system."""
    sentences = []
    for calls in kinds_of_call():
        measured = read_summary(calls_folder(calls))["conditions"]
        openings = {
            "all5": Markup("On {}, ").format(calls_name(calls)),
            "strict_samples": explained("With [samples from another sitting|strict samples], "),
        }
        parts = []
        for condition, opening in openings.items():
            ratios = ratios_to_best_system(measured[condition]) if condition in measured else {}
            if "adapted" in ratios:
                auto = explained(", and [auto] {}").format(_told(ratios["auto"])) if "auto" in ratios else ""
                parts.append(
                    opening + Markup("adapted fusion makes {}{}.").format(_told(ratios["adapted"]), auto)
                )
        sentences += [Markup(" ").join(parts)] if parts else []
    return sentences


def _told(ratio: Interval) -> Markup:
    template = "{} (not significant)" if outcome(ratio) == WITHIN_NOISE else "<b>{}</b>"
    return Markup(template).format(change(ratio.value))
