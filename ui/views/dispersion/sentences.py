"""What the Gaussian example shows at one prior, in a sentence."""

from functools import partial

from markupsafe import Markup

from fusion_core.teaching.gaussian_study import LESS_PRIOR, Gaps, GaussianExample
from ui.glossary import explained
from ui.live.readout import readout
from ui.live.slider import Sweep
from ui.text import SIMULATED, badge, percent
from ui.views.dispersion.charts import exact_gaps, simulated_eers
from ui.views.dispersion.means import Variants

_SENTENCE = explained(
    "At a [prior|prior score] of {:g}, [sorted fusion] takes the [gap] between clients and impostors from "
    "{:.2f} to **{:.2f}**, and the [equal error rate] from {} to **{}**.{} {}"
)
_WHILE_MOVED = (
    "At a prior of {:g}, sorted fusion takes the gap between clients and impostors from {:.2f} to {:.2f}. "
    "The error rate follows when you let go."
)


def gap_sentence(example: GaussianExample, prior: Sweep, *, personal: bool, moved: Variants) -> None:
    gaps = exact_gaps(example, prior.values)
    eers = simulated_eers(example, prior.values, personal=personal)
    rival = Markup()
    if personal:
        rival = Markup(" The plain average, told the same personal priors, gets <b>{}</b>.").format(
            percent(eers[LESS_PRIOR][0], 1)
        )

    def at_prior(index: int) -> Markup:
        rates = (percent(eers[method][index], 1) for method in ("equal", "sorted"))
        return _SENTENCE.format(prior.values[index], *_widths(gaps, index), *rates, rival, badge(SIMULATED))

    def at_mean(along: Gaps, index: int) -> str:
        return _WHILE_MOVED.format(prior.value, *_widths(along, index))

    also = {slider: partial(at_mean, along) for slider, (_, along) in moved.items()}
    readout(at_prior, key="sentence", sweep=prior, also=also)


def _widths(gaps: Gaps, index: int) -> tuple[float, float]:
    return gaps.gap["equal"][index], gaps.gap["sorted"][index]
