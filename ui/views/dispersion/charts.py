"""P1's Gaussian example, computed once for each setting and drawn to follow the prior score's slider."""

from functools import lru_cache, partial

from fusion_core.reporting.figures.base import Trace
from fusion_core.teaching import gaussian_study
from fusion_core.teaching.gaussian_study import GaussianExample
from ui.figures.sorting import gaussian
from ui.live.chart import chart
from ui.live.slider import Sweep, main_slider, steps
from ui.views.dispersion.means import Variants

PRIORS = steps(-4, 4, 0.1)
PAIRINGS = {"spoken": "As spoken", "same": "Same order", "opposite": "Opposite"}

exact_gaps = lru_cache(maxsize=64)(gaussian_study.exact_gaps)
simulated_eers = lru_cache(maxsize=64)(gaussian_study.simulated_eers)


@lru_cache(maxsize=64)
def best_prior(example: GaussianExample) -> tuple[float, float]:
    return gaussian_study.best_prior(example, low=PRIORS[0], high=PRIORS[-1])


def prior_slider() -> Sweep:
    ends = ("Expect an impostor", "Expect a client")
    return main_slider("Prior score", key="prior", positions=PRIORS, default=0, ends=ends, stride=4)


def cloud_chart(example: GaussianExample, prior: Sweep, *, pairing: str, height: int) -> None:
    picture = gaussian.cloud_picture(gaussian_study.frame_clouds(example, pairing), prior.values)
    chart(picture, key="cloud", height=height, sweep=prior)


def densities_chart(example: GaussianExample, prior: Sweep, moved: Variants, *, height: int) -> None:
    def traces(slider: Sweep, index: int) -> list[Trace]:
        examples, gaps = moved[slider]
        return gaussian.density_traces(examples[index], gaps, index, prior.value)

    picture = gaussian.densities_picture(example, exact_gaps(example, prior.values), prior.values)
    also = {slider: partial(traces, slider) for slider in moved}
    chart(picture, key="densities", height=height, sweep=prior, also=also)


def gap_chart(example: GaussianExample, prior: Sweep, *, height: int) -> None:
    picture = gaussian.gap_picture(exact_gaps(example, prior.values), prior.values, best=best_prior(example))
    chart(picture, key="gap", height=height, sweep=prior)


def eer_chart(example: GaussianExample, prior: Sweep, *, personal: bool, height: int) -> None:
    picture = gaussian.eer_picture(simulated_eers(example, prior.values, personal=personal), prior.values)
    chart(picture, key="eer", height=height, sweep=prior)
