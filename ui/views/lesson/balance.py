"""Step 3: of two frame scores, the one farther from the prior counts more."""

from markupsafe import Markup

from fusion_core.fusion.utterances import UtteranceFusion, frame_weights, fuse_frames, fuse_utterances
from fusion_core.reporting.figures.base import (
    FAINT,
    INK,
    LOOKS,
    Look,
    Trace,
    axis,
    figure,
    points,
    rule,
    words,
)
from ui.figures.picture import Picture, saved_as
from ui.glossary import explained
from ui.live.chart import chart
from ui.live.readout import readout
from ui.live.slider import Sweep
from ui.text import SIMULATED, badge, signed
from ui.views.dispersion.charts import prior_slider
from ui.views.lesson.step import HEIGHT, Answer, Stage, Step, Working
from ui.widgets import equations

PAIR = (2.0, -1.0)
_LARGEST = 120


def _fused(prior: float) -> UtteranceFusion:
    return fuse_utterances(
        [[score] for score in PAIR], method="zero-sum", prior_score=prior, prior_variance=1
    )


def _pivot(score: float, look: Look, *, size: int) -> Trace:
    return points([score], [-0.09], look, size=size, **saved_as({"Frame score": [score]}))


def _picture(stage: Stage) -> Working:
    prior = Sweep("", (0.0,), 0)
    if stage.revealed:
        with stage.first:
            prior = prior_slider()
        with stage.second:
            template = Markup("With the prior at {:g}, the pair fuses to <b>{}</b>.")
            sentences = [template.format(at, signed(_fused(at).score)) for at in prior.values]
            readout(sentences.__getitem__, key="sentence", sweep=prior)
    average = sum(PAIR) / 2

    def moving(index: int) -> list[Trace]:
        at = prior.values[index]
        fused = _fused(at)
        weights = fused.weights[:, 0] if stage.revealed else (0.5, 0.5)
        saved = saved_as({"Frame score": PAIR, "Weight": weights if stage.revealed else (None, None)})
        discs = points(PAIR, [0.42, 0.42], Look("Frame scores", LOOKS["zero-sum"].colour), **saved)
        discs["marker"] |= {"size": [_LARGEST * weight**0.5 + 4 for weight in weights], "opacity": 0.85}
        labels = [f"weight {weight:.0%}" if stage.revealed else "weight ?" for weight in weights]
        traces = [
            rule([at, at], [-0.2, 1.2], dash="dash"),
            words([at], [1.28], ["prior score"]),
            discs,
            words(
                PAIR,
                [0.98, 0.98],
                [f"<b>{signed(s, 0)}</b><br>{label}" for s, label in zip(PAIR, labels, strict=True)],
            ),
        ]
        if stage.revealed:
            traces += [
                _pivot(fused.score, Look("Fused score", INK, "triangle-up"), size=26),
                words([fused.score], [-0.3], [f"<b>balances at {signed(fused.score)}</b>"]),
            ]
        return traces

    beam = [
        rule(PAIR, [0, 0], width=5),
        *(rule([score, score], [0, 0.42], width=2) for score in PAIR),
        _pivot(average, Look("Plain average", FAINT, "triangle-up"), size=20),
        words([average], [-0.46], [f"plain average {signed(average)}"]),
    ]
    plot = figure(
        beam,
        x=axis("Frame score", (-4.4, 4.4), showgrid=False),
        y=axis("", (-0.6, 1.4), visible=False),
        showlegend=False,
        margin={"l": 8},
    )
    picture = Picture(plot, "One pair of frame scores on a balance", SIMULATED, moving)
    chart(picture, key="balance", height=HEIGHT, sweep=prior)
    return Working(
        lambda: equations.pair_weights(*PAIR, prior_score=prior.value, prior_variance=1),
        "dispersion",
        {"prior": prior.value, "client1": PAIR[0], "client2": PAIR[1]},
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
    title="Which frame counts more?",
    setting="Our first paper, [P1], pairs each [frame score] of one [utterance] with one of the other, and "
    "lets the two compete for weight. It compares each with a [prior score]: what we expected before the "
    "call. Say the prior is 0, and a pair is +2 and −1.",
    question="Which of the two gets more weight?",
    options={"high": "The +2", "low": "The −1", "same": "They get the same"},
    picture=_picture,
    answer=_answer,
    code=[frame_weights, fuse_frames],
)
