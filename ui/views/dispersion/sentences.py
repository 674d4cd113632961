"""What the Gaussian example shows at one prior, in a sentence and in numbers."""

from functools import partial

from markupsafe import Markup

from fusion_core.fusion.utterances import UTTERANCE_METHODS
from fusion_core.reporting.figures.base import LOOKS
from fusion_core.teaching.gaussian_study import LESS_PRIOR, Gaps, GaussianExample
from ui.glossary import explained
from ui.live.readout import readout
from ui.live.slider import Sweep
from ui.text import SIMULATED, Tile, badge, percent, tiles
from ui.views.dispersion.charts import exact_gaps, simulated_eers
from ui.views.dispersion.means import Variants
from ui.widgets import controls

_SENTENCE = explained(
    "At a [prior|prior score] of {:g}, [sorted fusion] takes the [gap] between clients and impostors from "
    "{:.2f} to **{:.2f}**, and the [equal error rate] from {} to **{}**.{} {}"
)
_WHILE_MOVED = (
    "At a prior of {:g}, sorted fusion takes the gap between clients and impostors from {:.2f} to {:.2f}. "
    "The error rate follows when you let go."
)


def kind_of_prior() -> bool:
    """The control for whether each user has a prior of their own."""
    kinds = {"shared": "Shared", "personal": "Personal"}
    return controls.choice("One prior for all users, or one each", kinds, key="priors") == "personal"


def gap_sentence(
    example: GaussianExample, prior: Sweep, *, personal: bool, moved: Variants | None = None
) -> None:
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

    also = {slider: partial(at_mean, along) for slider, (_, along) in (moved or {}).items()}
    readout(at_prior, key="sentence", sweep=prior, also=also)


def _widths(gaps: Gaps, index: int) -> tuple[float, float]:
    return gaps.gap["equal"][index], gaps.gap["sorted"][index]


def gap_tiles(example: GaussianExample, prior: Sweep, *, personal: bool | None = None) -> None:
    """Each method's gap, and under it its EER if `personal` says for which kind of prior."""
    gap = exact_gaps(example, prior.values).gap
    eers = None if personal is None else simulated_eers(example, prior.values, personal=personal)

    def numbers(index: int) -> Markup:
        return tiles(
            Tile(
                LOOKS[method].label,
                f"{gap[method][index]:.2f}",
                f"EER {percent(eers[method][index], 1)}" if eers else "gap",
                LOOKS[method].colour,
            )
            for method in UTTERANCE_METHODS
        )

    readout(numbers, key="gaps", sweep=prior)
