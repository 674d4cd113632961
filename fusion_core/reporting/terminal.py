"""An evaluation as plain text, for a terminal."""

from collections.abc import Sequence

from fusion_core.evaluation.analyses.utterances import UtteranceStudy
from fusion_core.reporting.evaluation import Evaluation
from fusion_core.reporting.printing import aligned, printable_lines
from fusion_core.reporting.wording.groups import group_findings, group_table
from fusion_core.reporting.wording.remarks import describe_gain
from fusion_core.reporting.wording.scoreboard import describe_settings, describe_trials, scoreboard
from fusion_core.reporting.wording.spoofs import spoof_notes, spoof_tables
from fusion_core.reporting.wording.utterances import utterance_evidence, utterance_headline, utterance_notes


def evaluation_text(evaluation: Evaluation, data: Sequence[str]) -> str:
    """The recommendation, the sentences on the `data`, the tables, the settings and the notes."""
    lines = [*_answer(evaluation.advice.headline, evaluation.advice.details), "", *data]
    if found := evaluation.spoofs:
        for caption, table in spoof_tables(found).items():
            lines += ["", caption, *_table(*table)]
        lines += ["", *spoof_notes(evaluation)]
    for comparison in evaluation.comparisons:
        lines += ["", describe_trials(comparison), *_table(*scoreboard(comparison))]
    for breakdown in evaluation.groups:
        lines += ["", f"Who bears the errors: {evaluation.groups_caption}"]
        lines += [*_table(*group_table(breakdown)), *group_findings(breakdown)]
    lines += ["", describe_settings(evaluation.settings)]
    if learned := evaluation.learned_relevance:
        factors = (f"{name} {r['client']:.3g} and {r['impostor']:.3g}" for name, r in learned.items())
        lines.append(f"Learned r, for client and impostor scores: {'; '.join(factors)}.")
    lines += [*(f"Note: {note}" for note in evaluation.notes), "", evaluation.conclusion]
    return printable_lines(lines)


def utterance_text(study: UtteranceStudy, data: Sequence[str]) -> str:
    """The same for the fusions of frame scores."""
    lines = [*_answer(utterance_headline(study), utterance_evidence(study)), "", *data, ""]
    lines += [describe_trials(study.comparison), *_table(*scoreboard(study.comparison)), ""]
    lines += [
        f"{each.result.label} against {each.baseline.label.lower()}: {describe_gain(each)}."
        for each in study.gains
    ]
    lines += ["", *(f"Note: {note}" for note in utterance_notes(study))]
    return printable_lines(lines)


def _answer(headline: str, details: Sequence[str]) -> list[str]:
    return [f"Recommendation: {headline}", *(f"  {sentence}" for sentence in details)]


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    # Headings take two lines, which keeps the table narrow.
    halves = [
        heading.replace(" at ", " at\n").rpartition("\n" if " at " in heading else " ")
        for heading in headings
    ]
    return aligned([[half[0] for half in halves], [half[2] for half in halves], *rows])
