"""A worksheet for pencil and calculator, and its key."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fusion_core.fusion.adapted import (
    Gaussian,
    ScoreModel,
    adapt_gaussian,
    adaptation_coefficient,
    fit_gaussian,
    fused_score,
)
from fusion_core.fusion.utterances import UtteranceFusion, UtteranceMethod, fuse_utterances
from fusion_core.metrics.rates import eer, error_rates
from fusion_core.reporting.templating import render
from fusion_core.teaching import dice_game
from ui.deck.maths import mathml

_FORMULAS = {
    "Weight of a frame score s, with prior score p and prior variance v. A pair's weights add up to 1.": [
        r"w \propto e^{(s - p)^2 / 2v}"
    ],
    "Trust in N samples (L) against the crowd (G), and the adapted bell curve.": [
        r"\alpha = \frac{N}{N + r} \qquad \mu = \alpha\mu_L + (1-\alpha)\mu_G \qquad"
        r" \sigma^2 = \alpha(\sigma_L^2 + \mu_L^2) + (1-\alpha)(\sigma_G^2 + \mu_G^2) - \mu^2"
    ],
    "One system's evidence for client (C) over impostor (I). Sum over the systems, and accept from 0.": [
        r"\frac{(x - \mu_I)^2}{2\sigma_I^2} - \frac{(x - \mu_C)^2}{2\sigma_C^2}"
        r" + \ln\frac{\sigma_I}{\sigma_C}"
    ],
}


@dataclass(frozen=True)
class Exercise:
    """`parts` maps each question to its answer."""

    title: str
    given: str
    parts: dict[str, str]


def worksheet(*, with_answers: bool) -> str:
    """One HTML file that needs nothing else, laid out for A4 or Letter."""
    rounds = (dice_game.LEVELS, [dice_game.SHARED_LEVEL])
    differ, alike = np.array(
        [[dice_game.expected_errors(each, r) for r in (math.inf, 0, 1)] for each in rounds]
    )
    return str(
        render(
            Path(__file__).with_name("worksheet.html"),
            with_answers=with_answers,
            formulas={note: list(map(mathml, lines)) for note, lines in _FORMULAS.items()},
            exercises=exercises(),
            game=dice_game,
            expected={"Round 1": differ, "Round 2": alike, "Both": (differ + alike) / 2},
        )
    )


def exercises() -> list[Exercise]:
    return [_threshold(), _pair(), _sorting(), _adapting(), _two_systems()]


def _threshold() -> Exercise:
    client, impostor, threshold = [2, 4, 5, 6, 8], [0, 1, 2, 3, 5], 5
    rates = error_rates(client=client, impostor=impostor, thresholds=threshold)
    lenient = error_rates(client=client, impostor=impostor, thresholds=min(client))
    return Exercise(
        "Thresholds",
        f"Clients score {_listed(client)}, and impostors {_listed(impostor)}. A score at or above the "
        "threshold is accepted.",
        {
            f"What are the miss and false-accept rates at a threshold of {threshold}?": (
                f"{rates.miss:.0%} misses and {rates.false_accept:.0%} false accepts."
            ),
            "What share of the impostors must get in, if every client does?": (
                f"{lenient.false_accept:.0%}, at a threshold of {min(client)}."
            ),
            "What is the equal error rate? What would it be if the scores' signs were reversed by mistake?": (
                f"{eer(client=client, impostor=impostor):.0%}. Reversed, it is "
                f"{eer(client=np.negative(client), impostor=np.negative(impostor)):.0%}: a rate above one "
                "half points to a wrong sign."
            ),
        },
    )


def _pair() -> Exercise:
    high, low = 3, -2

    def fused(prior: float = 0, variance: float = 1) -> UtteranceFusion:
        return _fuse([[high], [low]], "zero-sum", prior, variance)

    middle = (high + low) / 2
    return Exercise(
        "One balance",
        f"A pair of frame scores is {_listed([high, low])}. The prior score is 0 and the prior variance 1.",
        {
            "Find the two weights and the fused score.": (
                f"Weights {_listed(fused().weights[:, 0])}. The score is {_listed([fused().score])}."
            ),
            "At which prior score does the pair fuse to its plain average?": (
                f"At {middle:g}, half-way between the two, where the weights are "
                f"{_listed(fused(middle).weights[:, 0])}."
            ),
            "What does the fused score become as the prior variance grows very large, and very small?": (
                f"{_listed([fused(variance=1e9).score])}, the average, and "
                f"{_listed([fused(variance=1e-9).score])}, the score farther from the prior."
            ),
        },
    )


def _sorting() -> Exercise:
    streams = np.array([[2, -1, 3, 0], [2, -2, 0, 1]])
    plain, spoken, ordered = (_fuse(streams, method) for method in ("equal", "zero-sum", "sorted"))

    def worked(fusion: UtteranceFusion) -> str:
        pairs = ", ".join(f"({_listed(pair)})" for pair in fusion.streams.T)
        return f"The pairs {pairs} give {_listed(fusion.frame_scores)}, with mean {_listed([fusion.score])}."

    return Exercise(
        "Sorted fusion",
        f"Two utterances' frame scores are ({_listed(streams[0])}) and ({_listed(streams[1])}). The prior "
        "score is 0 and the prior variance 1.",
        {
            "Find the plain average. Then weigh the pairs as spoken, and average the results.": (
                f"The plain average is {_listed([plain.score], 3)}. {worked(spoken)}"
            ),
            "Sort the first utterance upward and the second downward, and fuse again.": worked(ordered),
            "Another caller has the same scores with their signs reversed. What does sorting give them?": (
                f"{_listed([_fuse(-streams, 'sorted').score])}, from an average of "
                f"{_listed([-plain.score], 3)}: sorting pushes a caller away from the prior."
            ),
            "Suppose that the first caller was an impostor who happened to score well. Has sorting helped?": (
                f"No. That score rose by {_listed([ordered.score - plain.score])} all the same. Sorting "
                "does not know who is calling, so a wider gap need not mean fewer errors."
            ),
        },
    )


def _adapting() -> Exercise:
    samples, crowd = [6, 7, 7, 8], Gaussian(np.array([4.0]), np.array([9.0]), 1000)
    own = fit_gaussian(np.array(samples, dtype=float)[:, None])

    def adapted(relevance: float) -> str:
        trust = float(adaptation_coefficient(len(samples), relevance))
        return f"α = {_listed([trust])}, {_bell(adapt_gaussian(own, crowd, trust))}"

    return Exercise(
        "Adapting a bell curve",
        f"The crowd's client scores have {_bell(crowd)}. One user's client samples are {_listed(samples)}.",
        {
            "Find the samples' mean and variance. Divide by N.": f"They have {_bell(own)}.",
            "Find α, and the adapted mean and variance, at r = 1.": f"{adapted(1)}.",
            "At which r are the samples trusted by half? Adapt there. Why is the variance past half-way?": (
                f"At r = N = {len(samples)}: {adapted(len(samples))}. The formula gives the variance "
                "of a mixture of the two curves, which includes the distance between their means."
            ),
            "What goes wrong at r = 0 if the samples happen to agree closely?": (
                "The curve becomes a spike, and the user's next genuine call falls outside it."
            ),
        },
    )


def _two_systems() -> Exercise:
    call, unit = np.array([3.0, 0.0]), np.ones(2)

    def model(client: list[float], impostor: list[float]) -> ScoreModel:
        return ScoreModel(Gaussian(np.array(client), unit, 1), Gaussian(np.array(impostor), unit, 1))

    def described(rule: ScoreModel) -> str:
        return f"clients average ({_listed(rule.client.mean)}) and impostors ({_listed(rule.impostor.mean)})"

    def decided(rule: ScoreModel, systems: list[int]) -> str:
        terms = [float(fused_score(call[[system]], rule[[system]])) for system in systems]
        verdict = "accept" if sum(terms) >= 0 else "reject"
        return f"The evidence is {_listed(terms)}, which adds up to {_listed([sum(terms)])}: {verdict}."

    crowd, own = model([4, 2], [0, 0]), model([5, 2], [3, 0])
    return Exercise(
        "Two systems",
        f"Two systems score a call ({_listed(call)}). For the crowd, {described(crowd)}. Variances are 1.",
        {
            "Find each system's evidence, and decide.": decided(crowd, [0, 1]),
            f"Adapted to this account, {described(own)}. Decide again.": decided(own, [0, 1]),
            "Go back to the crowd, and add a third system that only copies the first. What happens?": (
                f"{decided(crowd, [0, 1, 0])} The rule takes systems for independent, so it is surer though "
                "it has heard nothing new."
            ),
        },
    )


def _fuse(streams: object, method: UtteranceMethod, prior: float = 0, variance: float = 1) -> UtteranceFusion:
    return fuse_utterances(np.array(streams), method=method, prior_score=prior, prior_variance=variance)


def _bell(gaussian: Gaussian) -> str:
    return f"mean {_listed(gaussian.mean)} and variance {_listed(gaussian.variance)}"


def _listed(values: Iterable[float], digits: int = 2) -> str:
    return ", ".join(f"{round(value, digits) + 0.0:g}".replace("-", "−") for value in values)
