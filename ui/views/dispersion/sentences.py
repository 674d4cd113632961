"""What the Gaussian example shows at one prior, in a sentence and in numbers."""

from markupsafe import Markup

from fusion_core.fusion.utterances import UTTERANCE_METHODS
from fusion_core.reporting.figures.base import LOOKS
from fusion_core.teaching.gaussian_study import LESS_PRIOR, GaussianExample
from ui.live.readout import readout
from ui.live.slider import Sweep
from ui.text import SIMULATED, Tile, badge, percent, tiles
from ui.views.dispersion.charts import exact_gaps, simulated_eers
from ui.widgets import controls


def kind_of_prior() -> bool:
    """The control for whether each user has a prior of their own."""
    kinds = {"shared": "Shared", "personal": "Personal"}
    return controls.choice("One prior for all users, or one each", kinds, key="priors") == "personal"


def gap_sentence(example: GaussianExample, prior: Sweep, *, personal: bool) -> None:
    gap = exact_gaps(example, prior.values).gap
    eers = simulated_eers(example, prior.values, personal=personal)
    template = Markup(
        "At a prior of {:g}, sorting takes the client–impostor gap from {:.2f} to <b>{:.2f}</b>, "
        "and the equal error rate from {} to <b>{}</b>. {} {}"
    )
    rival = Markup()
    if personal:
        rival = Markup("The plain average, told the same personal priors, gets <b>{}</b>.").format(
            percent(eers[LESS_PRIOR][0], 1)
        )

    def sentence(index: int) -> Markup:
        rates = (percent(eers[method][index], 1) for method in ("equal", "sorted"))
        gaps = gap["equal"][index], gap["sorted"][index]
        return template.format(prior.values[index], *gaps, *rates, rival, badge(SIMULATED))

    readout(sentence, key="sentence", sweep=prior)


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
