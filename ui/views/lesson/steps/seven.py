"""More systems are not always better."""

from collections.abc import Sequence

from markupsafe import Markup

from fusion_core.evaluation.analyses.level_tables import ALL_PER_LEVEL, best_individual, paper_tables
from fusion_core.evaluation.subsets import SystemShares
from fusion_core.fusion.adapted import Gaussian, fused_score
from ui.deck.controls import Ticks
from ui.deck.step import Answer, Chart, Door, Question, Scene, Step, Text, View
from ui.figures.adapting.subsystems import bars_picture
from ui.glossary import explained
from ui.scores.source import default_scores, kinds_of_call
from ui.text import MEASURED, PAPER, badge, percent, system_label

_MATHS = [
    r"s = \sum_i ( \log p(x_i \mid \text{client}) - \log p(x_i \mid \text{impostor}) )",
    Markup("The paper's equation 1: a sum over the ticked systems, with a bell curve for each class."),
]


def _shares() -> SystemShares:
    scores = default_scores()
    return scores.cached("shares", lambda: SystemShares.of(scores.trials, development=scores.development))


def _alone() -> dict[str, float]:
    shares = _shares()
    return default_scores().cached(
        "alone", lambda: {name: shares.eer(shares.raw_scores(name)) for name in shares.trials.systems}
    )


def _fused(systems: Sequence[str]) -> float | None:
    return _shares().eer(_shares().scores("global", systems)) if systems else None


def _scene(view: View) -> Scene:
    systems, alone = view["systems"], _alone()
    fused = _fused(systems)
    bars = Chart("bars", bars_picture(alone, {"global": fused} if view.revealed else {}, ticked=systems), 340)
    sentence = Markup("Tick a system.")
    if fused is not None:
        sentence = Markup("With {} of {} fused, the errors are <b>{}</b>. The best alone has {}.").format(
            len(systems), len(alone), percent(fused), percent(min(alone.values()))
        )
    return Scene(
        [Text("sentence", sentence), bars] if view.revealed else [bars],
        lambda _: _MATHS,
        [
            Door(
                "subsystems",
                "Play with it on the full page",
                {"data": kinds_of_call()[0], "systems": systems},
            )
        ],
    )


def _answer() -> Answer:
    paper, shares = paper_tables()["ALL5"], _shares()
    theirs = paper[ALL_PER_LEVEL, "1234"]["global"], best_individual(paper)
    ours = shares.eer(shares.scores("global", shares.trials.systems)), min(_alone().values())
    reason = explained(
        "On {}, all seven give {}, and the best alone {}. {} The paper has {} against {}. {} The rule "
        "counts twice what two systems both hear, and it treats all users as alike. Untick some systems: "
        "can you do better?"
    ).format(default_scores().name, *map(percent, ours), badge(MEASURED), *map(percent, theirs), badge(PAPER))
    return Answer("yes" if ours[0] < ours[1] else "no", reason)


STEP = Step(
    name="6",
    title="Do seven beat the best one?",
    words="Our second method turns from several utterances to several [systems|system]. Seven listen to the "
    "same call: to its spectrum, its speech sounds, its tune and its words. Each bar is one system's [equal "
    "error rate]. We fuse them with [one rule for all users|global fusion].",
    question=Question(
        "On these calls, do all seven together beat the best one alone?",
        {"yes": "Yes, they do", "no": "No, they do not"},
        _answer,
    ),
    controls=lambda: [
        Ticks("systems", "Systems fused", {name: system_label(name) for name in _alone()}, shown="revealed")
    ],
    scene=_scene,
    code=[fused_score, Gaussian.log_density],
)
