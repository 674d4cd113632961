"""The slider for the prior score, and the numbers and sentence that follow it."""

from markupsafe import Markup

from fusion_core.evaluation.analyses.sorted_run import PriorSweep
from fusion_core.fusion.utterances import UTTERANCE_METHODS
from fusion_core.reporting.wording.sorted_run import MEASURE_WORDS, change
from ui.figures.sorting.handsets import look, where
from ui.figures.sorting.prior_sweep import SweepView
from ui.live.readout import readout
from ui.live.slider import Sweep, main_slider
from ui.text import Tile, percent, signed, tiles

_SENTENCE = Markup(
    '<p style="margin:.5rem 0 0;font-size:.9rem;min-height:6.4em">On {}, at {}, sorting makes the gap '
    "<b>{:.2f} {}</b> and gives <b>{}</b> than averaging does, {}, with {}.</p>"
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


def prior_tiles(view: SweepView, slider: Sweep, corpus: str) -> None:
    """Each method's EER and gap, and a sentence on what sorting does at this prior."""
    eers, gaps = ({m: values(m) for m in UTTERANCE_METHODS} for values in (view.eers, view.gaps))
    ratios = view.sweep.times_equal(view.measure, "sorted", view.column)

    def numbers(index: int) -> Markup:
        row = view.rows[index]
        wider = gaps["sorted"][row] - gaps["equal"][row]
        return tiles(
            Tile(look(m).label, percent(eers[m][row], 1), f"gap {gaps[m][row]:.2f}", look(m).colour)
            for m in UTTERANCE_METHODS
        ) + _SENTENCE.format(
            corpus,
            prior_words(view.sweep, row),
            abs(wider),
            "wider" if wider >= 0 else "narrower",
            change(ratios[row]),
            where(view.column),
            MEASURE_WORDS[view.measure],
        )

    readout(numbers, key="numbers", sweep=slider)
