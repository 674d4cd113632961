"""The mechanism of sorted fusion: cards that sort, pair off, tip their balances and add up."""

import math

from markupsafe import Markup

from fusion_core.fusion.utterances import arrange, frame_weights, fuse_utterances
from fusion_core.teaching.score_cards import CARDS, Deal, deal
from ui.deck.controls import Choice, Slider
from ui.deck.step import Answer, Chart, Door, Question, Row, Scene, Step, Text, View
from ui.figures.lesson.cards import MOVES, cards_picture
from ui.figures.lesson.results import scores_picture
from ui.glossary import explained
from ui.live.slider import steps
from ui.text import SIMULATED, badge, signed

AVERAGE = "Plain average"
PAIRINGS = {"spoken": "As spoken", "same": "Same order", "opposite": "Opposite orders"}
PAIRING = Choice("pairing", "How the frames are paired", PAIRINGS, "opposite", shown="revealed")
_ORDERS = {
    "spoken": ("as spoken", "as spoken"),
    "same": ("low to high", "low to high"),
    "opposite": ("low to high", "high to low"),
}
_STAGES = ("As spoken", *MOVES)
_MOMENTS = steps(0, len(MOVES), 1 / 25)
_HEIGHT = 410


def _captions(dealt: Deal, pairing: str) -> list[Markup]:
    """What happens in each of the stages."""
    fusion, (first, second) = dealt.fusion, _ORDERS[pairing]
    count = len(fusion.frame_scores)
    rises = (fusion.frame_scores > fusion.streams.mean(axis=0)).sum()
    shares = (
        f"{weight:.0%} of {signed(score, 0)}"
        for weight, score in zip(fusion.weights[:, 0], fusion.streams[:, 0], strict=True)
    )
    texts = [
        "Each utterance has six frame scores, in the order in which they were spoken.",
        "This pairing skips the sorting."
        if pairing == "spoken"
        else f"Utterance 1 goes from {first}, and utterance 2 from {second}.",
        "Each row's two cards go on a balance.",
        f"Weight grows steeply with distance from 0. The larger score wins {rises} of the {count} pairs.",
        f"On the top balance, {' and '.join(shares)} make {signed(fusion.frame_scores[0], 1)}. Then we "
        "average the six.",
    ]
    return [Markup("<b>{}.</b> {}").format(*each) for each in zip(_STAGES, texts, strict=True)]


def _scene(view: View) -> Scene:
    pairing, moments = view["pairing"], view.sweep.values if view.revealed else [0] * len(view.sweep.values)
    dealt = deal(CARDS, pairing)
    captions = _captions(dealt, pairing)
    cards = Chart("cards", cards_picture(dealt, moments, orders=_ORDERS[pairing]), _HEIGHT)
    scores = {AVERAGE: CARDS.mean()} | {
        label: deal(CARDS, name).fusion.score for name, label in PAIRINGS.items()
    }
    bars = Chart("scores", scores_picture(scores, chosen=PAIRINGS[pairing]), 300)
    fusion = dealt.fusion
    pairs = zip(*fusion.weights, *fusion.streams, fusion.frame_scores, strict=True)
    maths = [
        *(r"{0:.3f} \cdot ({2:g}) + {1:.3f} \cdot ({3:g}) = {4:.2f}".format(*pair) for pair in pairs),
        rf"s = \frac{{1}}{{T}} \sum_t s_t = \frac{{{fusion.frame_scores.sum():.2f}}}{{{CARDS.shape[1]}}}"
        f" = {fusion.score:.2f}",
        Markup("The paper's equation 3 for each balance, and then its equation 4."),
    ]
    return Scene(
        [
            Text("sentence", lambda index: captions[math.ceil(moments[index])]),
            Row([cards, bars], (2.7, 1)) if view.revealed else cards,
        ],
        lambda _: maths,
        [Door("verify", "See it on a whole call", {"case": "same"})],
    )


def _answer() -> Answer:
    scores = {name: deal(CARDS, name).fusion.score for name in PAIRINGS}
    reason = explained(
        "Every low card then meets a high one that outweighs it. The cards' plain average is {}, and this "
        "gives {}. That is sorted fusion. In the same order each card meets its like, and little changes. {}"
    ).format(signed(CARDS.mean()), signed(scores["opposite"]), badge(SIMULATED))
    return Answer(max(scores, key=scores.__getitem__), reason)


STEP = Step(
    name="4",
    title="Sorted fusion: which frames should meet?",
    words="A genuine [client] says two utterances. Each card is one [frame score]: blue speaks for them, and "
    "orange against. Cards pair off row by row. As in step 3, the one farther from the [prior score], 0, "
    "gets most of the pair's weight. First we may sort the two columns, in the same or opposite orders.",
    question=Question("Which pairing gives this client the highest score?", PAIRINGS, _answer),
    controls=lambda: [
        Slider(
            "moment",
            "Sort, pair off, weigh, add up",
            _MOMENTS,
            len(MOVES),
            stops=range(len(_STAGES)),
            seconds=10,
            names=[_STAGES[math.ceil(moment)] for moment in _MOMENTS],
            shown="revealed",
        ),
        PAIRING,
    ],
    scene=_scene,
    code=[arrange, frame_weights, fuse_utterances],
)
