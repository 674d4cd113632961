"""The slider for the prior score, and the numbers and sentence that follow it."""

from markupsafe import Markup

from fusion_core.evaluation.analyses.sorted_run import PriorSweep, SortedRun
from fusion_core.fusion.utterances import UTTERANCE_METHODS
from fusion_core.metrics.intervals import outcome
from fusion_core.reporting.wording.sorted_run import MEASURE_WORDS, change
from ui.evidence import described
from ui.figures.sorting.handsets import look, where
from ui.figures.sorting.prior_sweep import SweepView
from ui.glossary import explained
from ui.live.readout import readout
from ui.live.slider import Sweep, main_slider
from ui.text import MEASURED, Tile, badge, percent, signed, tiles

_SENTENCE = explained(
    "On {}, at {}, [sorted fusion] makes the [gap] **{}** and gives **{}** than the plain average"
    "{}, {}, with {}. {}"
)


def prior_slider(sweep: PriorSweep) -> Sweep:
    ends = ("Low prior", "High") if sweep.starts_low else None
    return main_slider(
        "Prior score", key="prior", positions=sweep.priors, default=sweep.priors[sweep.home], ends=ends
    )


def prior_words(sweep: PriorSweep, row: int) -> str:
    """Where the slider stands."""
    value = signed(sweep.priors[row], 1)
    if row == sweep.home:
        return f"the prior from enrolment ({value})"
    return f"the low prior ({value})" if row == 0 and sweep.starts_low else f"a prior of {value}"


def prior_tiles(view: SweepView, slider: Sweep) -> None:
    """Each method's EER and gap."""
    eers, gaps = ({m: values(m) for m in UTTERANCE_METHODS} for values in (view.eers, view.gaps))

    def numbers(index: int) -> Markup:
        row = view.rows[index]
        return tiles(
            Tile(look(m).label, percent(eers[m][row], 1), f"gap {gaps[m][row]:.2f}", look(m).colour)
            for m in UTTERANCE_METHODS
        )

    readout(numbers, key="numbers", sweep=slider)


def prior_sentence(run: SortedRun, view: SweepView, slider: Sweep) -> None:
    """What sorting does at this prior. Only the prior from enrolment has an interval to test."""
    widening = view.gaps("sorted") - view.gaps("equal")
    ratios = view.sweep.times_equal(view.measure, "sorted", view.column)
    tested = outcome(run.ratio("sorted", "equal", view.column, measure=view.measure))

    def sentence(index: int) -> Markup:
        row = view.rows[index]
        return _SENTENCE.format(
            described(run),
            prior_words(view.sweep, row),
            f"{abs(widening[row]):.2f} {'wider' if widening[row] >= 0 else 'narrower'}",
            change(ratios[row]),
            f" ({tested})" if row == view.sweep.home else "",
            where(view.column),
            MEASURE_WORDS[view.measure],
            badge(MEASURED),
        )

    readout(sentence, key="sentence", sweep=slider)
