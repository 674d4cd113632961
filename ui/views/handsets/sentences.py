"""What the page says about the runs. Every figure in it is read from them."""

from markupsafe import Markup

from fusion_core.evaluation.analyses.sorted_run import (
    BEST,
    LEARNED,
    LOW_PRIOR,
    MAP,
    OTHER_CHAPTER,
    SORTED_LOW_PRIOR,
    SORTED_MAP,
    SortedRun,
)
from fusion_core.metrics.intervals import outcome
from fusion_core.reporting.wording.ratios import ratio_text
from fusion_core.reporting.wording.sorted_run import change, conclusion
from ui.evidence import described
from ui.figures.sorting.handsets import where
from ui.figures.sorting.prior_sweep import SweepView
from ui.glossary import explained
from ui.live.readout import readout
from ui.text import MEASURED, badge, percent, plain
from ui.views.handsets.run import paper_table

RIVALS = (
    "Each row is sorted fusion's equal error rate over a rival's, on the same trials through ten simulated "
    "handsets, with its 95% interval and at the priors from enrolment. The *UBM* is the model of people in "
    "general. *Z-norm* rescales each client's scores by those that other people's speech gets against them. "
    "A *MAP* client model is adapted from the UBM, where the paper fits one to the client's speech alone. "
    "The conditions were chosen after first results, so these are not blind tests."
)
_SHIPPED_CORPORA = {
    "speechocean762": "the replication: like the paper's speech, short read sentences from one sitting.",
    "LibriSpeech": "a harder test: audiobooks, with half of the clients tested on another sitting.",
}


def headlines(runs: list[SortedRun], *, is_own: bool) -> None:
    """Which of the paper's claims held on each corpus. `conclusion` holds our own words and numbers only."""
    claim = explained(
        "The paper says that sorting two utterances' [frame scores|frame score] before fusing them widens "
        "the [gap] between clients and impostors, and so lowers the [equal error rate]."
    )
    parts = [Markup("<p>{}</p>").format(claim)]
    for run in runs:
        name = Markup("<b>{}</b>").format(run.corpus)
        opening = (
            Markup("Your own run, on {}.").format(name)
            if is_own
            else Markup("{} is {}").format(name, _SHIPPED_CORPORA[run.corpus])
        )
        found = Markup(conclusion(run, emphasis="<b>{}</b>"))
        parts.append(Markup("<p>{} {} {}</p>").format(opening, found, badge(MEASURED)))
    readout(Markup().join(parts), key="headlines")


def elsewhere(others: list[SortedRun], view: SweepView) -> str:
    """The same comparison on the other speech and in the paper, so that one corpus never speaks for all."""
    sentences = []
    for run in others:
        ratio = run.ratio("sorted", "equal", view.column, measure=view.measure)
        sentences.append(
            f"On {plain(described(run))}, at the prior from enrolment, it gives {change(ratio.value)} "
            f"({outcome(ratio)})."
        )
    equal, ours = (paper_table()[method][view.column] for method in ("equal", "sorted"))
    sentences.append(f"The paper reports {change(ours / equal)} {where(view.column)}, on its own speech.")
    return " ".join([*sentences, "Click a handset to choose it."])


def sweep_caption(run: SortedRun) -> str:
    size = run.protocol
    turns = f", taking turns in {size.rotations} rotations of the roles" if size.rotations > 1 else ""
    low = (
        " The slider's left end is the *low prior*, under nearly every score, where sorted fusion is the "
        "mean of the higher half of the frames."
    )
    return (
        f"{size.clients} clients and {size.impostors} impostors from {plain(run.corpus)}{turns}: "
        f"{size.client_trials:,} client and {size.impostor_trials:,} impostor trials a handset, seed "
        f"{run.seed}. Each client has a prior of their own. The slider moves them all by the same amount and "
        f"shows their mean.{low if run.sweep.starts_low else ''} *Fewest errors* is picked with hindsight."
    )


def weights_caption(run: SortedRun) -> str:
    caption = (
        "Rank all the frame scores of a test, and any of these methods is a set of weights on the ranks. The "
        "paper's depend on the test, and are drawn as their mean at the priors from enrolment."
    )
    if run.compares(LEARNED, "equal"):
        caption += (
            f" Weights learned on development speakers make {ratio_text(run.ratio(LEARNED, 'equal'))} times "
            "the errors of averaging, with one threshold."
        )
    return caption


def ideas_caption(run: SortedRun, column: str, measure: str) -> str:
    caption = (
        f"Prior adaptation is our reading of a method that the paper only names, with λ = "
        f"{run.adaptation_strength:g}."
    )
    if run.diagnostics:
        low, cured = (
            run.ratio(*pair, column, measure=measure).value
            for pair in ((SORTED_LOW_PRIOR, "equal"), (SORTED_MAP + LOW_PRIOR, MAP))
        )
        starved, adapted = (percent(run.diagnostics["clients_under_zero" + end], 0) for end in ("", "_map"))
        caption = (
            f"The paper's client model, fitted to about 20 s of speech, is starved: {starved} of its own "
            f"client's tests score below zero, against {adapted} with a MAP model. A low prior repairs that "
            f"by dropping the lowest frames: it makes {low:.2f} times the errors of averaging on the starved "
            f"model, and {cured:.2f} times on the MAP model. {caption}"
        )
    return caption


def supervector_caption(run: SortedRun, column: str, measure: str) -> str:
    def times(baseline: str) -> str:
        return ratio_text(run.ratio(BEST, baseline, column, measure=measure))

    caption = (
        f"The supervector system makes {times('equal')} times the errors of averaging on the paper's "
        "starved model"
    )
    if run.compares(BEST, MAP):
        caption += f", and {times(MAP)} times those on MAP models"
    caption += ". It is trained through random telephones, never these ten."
    if OTHER_CHAPTER in run.measures:
        equal, ours = (run.eer(system, column, measure=OTHER_CHAPTER).value for system in ("equal", BEST))
        caption += (
            f" For the {run.protocol.other_chapter_clients} clients tested on another sitting, one threshold "
            f"gives {percent(equal, 1)} for averaging and {percent(ours, 1)} for supervectors."
        )
    return caption
