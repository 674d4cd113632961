"""The measured results that the tour tells, in its own plain words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from markupsafe import Markup

from fusion_core.evaluation.fused import FusedTrials, fuse_trials
from fusion_core.evaluation.level_tables import ALL_PER_LEVEL, best_individual, paper_tables, ranked_systems
from fusion_core.experiments.sorted_results import AVERAGE
from fusion_core.metrics.intervals import (
    GAIN,
    LOSS,
    WITHIN_NOISE,
    Estimate,
    Interval,
    UserResampler,
    outcome,
    ratio,
)
from fusion_core.metrics.rates import SortedScores
from fusion_core.reporting.figures.base import LOOKS, OTHER_COLOURS, Look
from fusion_core.teaching.call_centre import Business, Month, expected_month, per_thousand
from ui.scores.source import default_scores
from ui.text import PAPER, badge
from ui.views.handsets.run import current_run, paper_table

SINGLE = "single"
MOMENT_WAYS = {
    name: replace(LOOKS[name], label=label)
    for name, label in (
        ("equal", "Every moment counts the same"),
        ("zero-sum", "Decisive moments count more"),
        ("sorted", "The same, after sorting them"),
        ("best", "A newer kind of listener"),
    )
}
PERSON_WAYS = {
    SINGLE: Look("The best single listener", OTHER_COLOURS[0]),
    "global": replace(LOOKS["global"], label="Seven, one rule for all"),
    "local": replace(LOOKS["local"], label="Seven, personal rule only"),
    "adapted": replace(LOOKS["adapted"], label="Seven, crowd then person"),
}
_CERTAINTY = {
    GAIN: "That gain is more than chance.",
    WITHIN_NOISE: "That could be chance.",
    LOSS: "That loss is more than chance.",
}
_EFFECT = {GAIN: "helped", WITHIN_NOISE: "made no clear difference", LOSS: "did harm"}


@dataclass(frozen=True)
class Finding:
    """The rate at which each way errs when both mistakes are level, and how the paper's way compares.

    `sentence` gives the figures, and `upshots` say the same in a few words each. `reported` is the
    paper's own rate, before and after.
    """

    looks: Mapping[str, Look]
    rates: Mapping[str, float]
    sentence: Markup
    upshots: Sequence[Markup]
    reported: tuple[float, float]


@dataclass(frozen=True)
class _Ways:
    """Each way's scores for the evaluation users, and for the development users who set its threshold."""

    scores: Mapping[str, SortedScores]
    development: Mapping[str, SortedScores]
    gain: Estimate
    users: int


def moments() -> Finding:
    """P1's methods on real speech, over ten handsets."""
    run, paper = current_run(), paper_table()
    rates = {name: run.eer(name).value for name in MOMENT_WAYS}
    ours, theirs = (rates["equal"], rates["sorted"]), (paper["equal"][AVERAGE], paper["sorted"][AVERAGE])
    gain, newer_gain = run.ratio("sorted", "equal"), run.ratio("best", "equal")
    newer = Markup(
        "<br>The last bar is our own listener, trained on many kinds of phone: <b>{}</b>. {}"
    ).format(per_thousand(rates["best"]), _CERTAINTY[outcome(newer_gain)])
    upshots = [
        _upshot("Giving decisive moments more say", ours, gain),
        _upshot("A newer listener on the same calls", (rates["equal"], rates["best"]), newer_gain),
    ]
    return Finding(
        MOMENT_WAYS, rates, _change("Weighing and sorting", ours, gain, theirs) + newer, upshots, theirs
    )


def persons() -> Finding:
    """P2's methods on real speech, with all seven systems."""
    ways, paper = _ways(), paper_tables()["ALL5"]
    rates = {name: scores.equal_error().rate for name, scores in ways.scores.items()}
    ours = rates[SINGLE], rates["adapted"]
    theirs = best_individual(paper), paper[ALL_PER_LEVEL, "1234"]["adapted"]
    sentence = _change("Seven listeners that learn the person", ours, ways.gain, theirs)
    upshot = _upshot("On longer calls, learning the person", ours, ways.gain)
    return Finding(PERSON_WAYS, rates, sentence, [upshot], theirs)


def cost_caution() -> str:
    is_chance = outcome(_ways().gain) == WITHIN_NOISE
    return "But that could be chance: our test cannot tell the two apart." if is_chance else ""


def single_listener() -> SortedScores:
    return _ways().scores[SINGLE]


def people_tested() -> int:
    return _ways().users


def months(business: Business) -> dict[str, Month]:
    ways = _ways()
    return {
        name: expected_month(business, scores, development=ways.development[name])
        for name, scores in ways.scores.items()
    }


def _change(
    subject: str, ours: tuple[float, float], gain: Estimate | Interval, theirs: tuple[float, float]
) -> Markup:
    """`ours` and `theirs` are the rates before and after, as measured here and as the paper reports them."""
    return Markup(
        "{} take each kind of mistake from {} to <b>{}</b> in a thousand. {}<br>"
        "On other calls, the idea's inventors went from {} to {}. {}"
    ).format(
        subject, *map(per_thousand, ours), _CERTAINTY[outcome(gain)], *map(per_thousand, theirs), badge(PAPER)
    )


def _upshot(subject: str, rates: tuple[float, float], gain: Estimate | Interval) -> Markup:
    return Markup("{} <b>{}</b>: from {} mistakes in a thousand to {}.").format(
        subject, _EFFECT[outcome(gain)], *map(per_thousand, rates)
    )


@lru_cache(maxsize=1)
def _ways() -> _Ways:
    shipped = default_scores()
    development = shipped.development or shipped.trials
    tested = fuse_trials(shipped.trials, development=shipped.development)
    best = ranked_systems(development.systems, development)[0]

    def by_way(fused: FusedTrials) -> dict[str, SortedScores]:
        is_client = fused.trials.is_client
        scores = {SINGLE: fused.trials.select([best]).scores[:, 0], **fused.scores}
        return {name: SortedScores.by_class(scores[name], is_client) for name in PERSON_WAYS}

    users = tested.trials.ids["user"].codes
    resampler = UserResampler(tested.trials.is_client, users)
    gain = ratio(
        resampler.eer(tested.scores["adapted"]), resampler.eer(tested.trials.select([best]).scores[:, 0])
    )
    return _Ways(by_way(tested), by_way(fuse_trials(development)), gain, len(set(users)))
