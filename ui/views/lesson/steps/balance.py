"""Of two frame scores, the one farther from the prior counts more."""

from markupsafe import Markup

from fusion_core.fusion.utterances import UtteranceFusion, frame_weights, fuse_frames, fuse_utterances
from ui.deck.controls import Slider
from ui.deck.step import Answer, Chart, Door, Question, Scene, Step, Text, View
from ui.figures.lesson.balance import balance_picture
from ui.glossary import explained
from ui.text import SIMULATED, badge, signed
from ui.views.dispersion.charts import PRIORS
from ui.widgets.equations import pair_lines

PAIR = (2.0, -1.0)
PRIOR = Slider("prior", "Prior score", PRIORS, 0, shown="revealed")


def _fused(prior: float) -> UtteranceFusion:
    streams = [[score] for score in PAIR]
    return fuse_utterances(streams, method="zero-sum", prior_score=prior, prior_variance=1)


def _scene(view: View) -> Scene:
    priors = view.sweep.values
    fusions = [_fused(prior) for prior in priors]
    template = Markup("With the prior at {:g}, the pair fuses to <b>{}</b>.")
    sentence = Text("sentence", lambda index: template.format(priors[index], signed(fusions[index].score)))
    link = {"prior": view.sweep.value, "client1": PAIR[0], "client2": PAIR[1]}
    return Scene(
        [
            *[sentence] * view.revealed,
            Chart("balance", balance_picture(fusions, priors, weighed=view.revealed)),
        ],
        lambda index: pair_lines(*PAIR, prior_score=priors[index], prior_variance=1),
        [Door("dispersion", "Play with it on the full page", link)],
    )


def _answer() -> Answer:
    weight = _fused(0).weights[0, 0]
    reason = explained(
        "It lies farther from the prior, so it gets {:.0%} of the weight, and the pair fuses to {}. The "
        "weights add up to one, hence the name zero-sum. Now move the prior to 1: the same pair gives {}. "
        "What counts is the distance, not the sign. {}"
    ).format(weight, signed(_fused(0).score), signed(_fused(1).score), badge(SIMULATED))
    return Answer("high" if weight > 0.5 else "low" if weight < 0.5 else "same", reason)


STEP = Step(
    name="3",
    title="Which frame counts more?",
    words="Our first method pairs each [frame score] of one [utterance] with one of the other, and lets the "
    "two compete for weight. It compares each with a [prior score]: what we expected before the call. Say "
    "the prior is 0, and a pair is +2 and −1.",
    question=Question(
        "Which of the two gets more weight?",
        {"high": "The +2", "low": "The −1", "same": "They get the same"},
        _answer,
    ),
    controls=lambda: [PRIOR],
    scene=_scene,
    code=[frame_weights, fuse_frames],
)
