"""What the Gaussian example shows at one prior, in a sentence and in numbers."""

from markupsafe import Markup

from fusion_core.fusion.utterances import UTTERANCE_METHODS
from fusion_core.reporting.figures.base import LOOKS
from fusion_core.teaching.gaussian_study import GaussianExample
from ui.figures.gaussian import exact_gaps, simulated_eers
from ui.live.readout import readout
from ui.live.slider import Sweep
from ui.text import SIMULATED, Tile, badge, percent, tiles
from ui.widgets import controls


def kind_of_prior() -> bool:
    """The control for whether each user has a prior of their own."""
    kinds = {"shared": "Shared", "personal": "Personal"}
    return controls.choice("One prior for all users, or one each", kinds, key="priors") == "personal"


def gap_sentence(example: GaussianExample, prior: Sweep) -> None:
    gap = exact_gaps(example, prior.values).gap
    shared, personal = (simulated_eers(example, prior.values, personal=kind) for kind in (False, True))
    template = Markup(
        "At a prior of {:g}, sorting takes the client–impostor gap from {:.2f} to <b>{:.2f}</b>, "
        "and the equal error rate from {} to <b>{}</b> with a shared prior, "
        "or <b>{}</b> with personal ones. {}"
    )

    def sentence(index: int) -> Markup:
        rates = (percent(rate[index], 1) for rate in (shared["equal"], shared["sorted"], personal["sorted"]))
        gaps = gap["equal"][index], gap["sorted"][index]
        return template.format(prior.values[index], *gaps, *rates, badge(SIMULATED))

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
