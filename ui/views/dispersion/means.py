"""The sliders for the four class means, and the example at each of their positions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fusion_core.teaching.gaussian_study import Gaps, GaussianExample, gaps_at_means
from ui.figures.sorting.gaussian import MEAN_SLIDERS
from ui.live.slider import Sweep, main_slider, slider, steps

_POSITIONS = steps(-3, 3, 0.1)
_PAPER = GaussianExample()
# For each slider: the example at each of its positions, and their gaps at the current prior.
Variants = dict[Sweep, tuple[list[GaussianExample], Gaps]]


def mean_sliders(*, swept: bool) -> list[Sweep]:
    """The clients' two, then the impostors'. Unless they are `swept`, a drag runs the page."""

    def one(label: str, key: str, default: float) -> Sweep:
        if swept:
            return main_slider(label, key=key, positions=_POSITIONS, default=default, minor=True)
        return Sweep(key, (slider(label, key=key, positions=_POSITIONS, default=default),), 0)

    return [
        one(f"{name} mean, utterance {number}", key, default)
        for name, keys, (means, _) in zip(("Client", "Impostor"), MEAN_SLIDERS, _PAPER.classes, strict=True)
        for number, key, default in zip((1, 2), keys, means, strict=True)
    ]


def means_of(values: Sequence[float]) -> tuple[tuple[float, float], tuple[float, float]]:
    first, second, third, fourth = values
    return (first, second), (third, fourth)


def variants(example: GaussianExample, sliders: Sequence[Sweep], prior: float) -> Variants:
    def along(moved: Sweep) -> tuple[list[GaussianExample], Gaps]:
        means = [means_of([at if each is moved else each.value for each in sliders]) for at in moved.values]
        examples = [replace(example, client_means=client, impostor_means=other) for client, other in means]
        return examples, gaps_at_means(example, np.array(means), prior)

    return {each: along(each) for each in sliders if not each.resting}
