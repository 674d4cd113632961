"""The cards again, by the hundred: sorting lifts a client and sinks an impostor."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from markupsafe import Markup

from fusion_core.arrays import Floats
from fusion_core.fusion.utterances import arrange
from fusion_core.reporting.figures.base import words
from fusion_core.teaching.gaussian_study import CLOUD_FRAMES, GaussianExample, frame_clouds, pairing_means
from ui.deck.step import Answer, Chart, Door, Question, Row, Scene, Step, Text, View
from ui.figures.lesson.results import means_picture
from ui.figures.sorting.gaussian import cloud_picture
from ui.glossary import explained
from ui.text import SIMULATED, badge, signed
from ui.views.lesson.steps.balance import PRIOR
from ui.views.lesson.steps.cards import AVERAGE, PAIRING, PAIRINGS

EXAMPLE = GaussianExample()


@lru_cache(maxsize=8)
def _means(priors: tuple[float, ...]) -> dict[str, Floats]:
    """By each way's label, the clients' and the impostors' mean scores at each prior."""
    plain = np.outer([np.mean(means) for means, _ in EXAMPLE.classes], np.ones(len(priors)))
    return {AVERAGE: plain} | {PAIRINGS[name]: each for name, each in pairing_means(EXAMPLE, priors).items()}


def _scene(view: View) -> Scene:
    priors, pairing = view.sweep.values, view["pairing"] if view.revealed else "spoken"
    picture = cloud_picture(frame_clouds(EXAMPLE, pairing), priors)
    sides = words([4.9, -4.9], [4.6, -4.6], ["Above L: pulled up", "Below L: pulled down"])
    sides["textposition"] = ["middle left", "middle right"]
    plot = picture.figure | {"data": [*picture.figure["data"], sides]}
    cloud = Chart("cloud", replace(picture, figure=plot, title="One dot a pair of frame scores"))
    if not view.revealed:
        return Scene([cloud])
    label, means = PAIRINGS[pairing], _means(priors)
    template = Markup("{}: the impostor scores <b>{}</b>, which is <b>{:.2f}</b> below the client.")

    def sentence(index: int) -> Markup:
        client, impostor = means[label][:, index]
        return template.format(label, signed(impostor), client - impostor)

    def maths(index: int) -> list[str]:
        return [
            rf"L:\; s^{{(1)}} + s^{{(2)}} = 2\tilde\mu_p = {2 * priors[index]:g}",
            *(
                rf"M_\text{{{name}}}:\; s^{{(1)}} + s^{{(2)}} = \mu_1 + \mu_2 = {sum(own):g}"
                for name, (own, _) in zip(("client", "impostor"), EXAMPLE.classes, strict=True)
            ),
            Markup("The lines of the paper's Fig. 2. The two are parallel, so M never crosses L."),
        ]

    return Scene(
        [
            Text("sentence", sentence),
            Row([cloud, Chart("means", means_picture(means, chosen=label))], (1.5, 1)),
        ],
        maths,
        [
            Door(
                "dispersion", "Play with it on the full page", {"prior": view.sweep.value, "pairing": pairing}
            )
        ],
    )


def _answer() -> Answer:
    means = _means((PRIOR.default,))
    plain, paired = (means[label][1, 0] for label in (AVERAGE, PAIRINGS["opposite"]))
    reason = explained(
        "Sorted in opposite orders, a caller's pairs (faint, as spoken) all add up to about the same, so "
        "they gather along a line, M. The impostor's M lies below L, and the score sinks from {} to {}. "
        "Sorting pushes callers away from the prior: drag the prior below {}, and the impostor rises too. {}"
    ).format(signed(plain), signed(paired), signed(plain, 0), badge(SIMULATED))
    return Answer("falls" if paired < plain else "rises" if paired > plain else "stays", reason)


STEP = Step(
    name="4b",
    title="And an impostor?",
    words=f"Now a client and an impostor have {CLOUD_FRAMES} pairs each, one dot a pair. On the line L the "
    "two cards are equally far from the [prior|prior score], and their balance is level. Above L the higher "
    "card wins, and below it the lower.",
    question=Question(
        "Opposite orders raised the client's score. What happens to the impostor's?",
        {"rises": "It rises too", "stays": "It stays put", "falls": "It falls"},
        _answer,
    ),
    controls=lambda: [PRIOR, PAIRING],
    scene=_scene,
    code=[arrange],
)
