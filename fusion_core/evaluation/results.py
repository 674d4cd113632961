"""What an evaluation returns. Rates are fractions."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from fusion_core.arrays import Floats
from fusion_core.evaluation.analyses.spoof_results import SpoofComparison
from fusion_core.evaluation.fused import FusedTrials
from fusion_core.metrics.costs import Costs
from fusion_core.metrics.curves import DetCurve
from fusion_core.metrics.intervals import WITHIN_NOISE, Estimate, outcome, ratio
from fusion_core.metrics.rates import SortedScores
from fusion_core.settings import Settings

FORMAT_VERSION = 1
# The "rule of 30": from this many errors, a rate is within 30% of the truth nine times in ten.
ENOUGH_ERRORS = 30
_RIVALS = (
    ("learned", "adapted"),
    ("adapted", "best_adapted"),
    *(("auto", rival) for rival in ("logistic", "adapted", "best_adapted", "auto_global")),
)


@dataclass(frozen=True, eq=False)
class Histogram:
    """Each class's share of scores in each bin. The two end bins also hold all that lies beyond them."""

    edges: Floats
    client: Floats
    impostor: Floats


@dataclass(frozen=True, eq=False)
class Result:
    """The figures of one system or one fusion method.

    `errors` counts the scarcer kind of error at the EER. `miss_at` maps a false-accept rate to the miss
    rate there, or to `None` if the impostor trials are too few to show so small a rate. `knows` is what a
    method is told beyond the scores. `flipped` holds a reversed system's figures with its sign changed.
    """

    name: str
    label: str
    is_fusion: bool
    eer: Estimate
    threshold: float
    errors: int
    costs: Costs
    miss_at: Mapping[float, float | None]
    curve: DetCurve
    histogram: Histogram
    knows: tuple[str, ...] = ()
    flipped: "Result | None" = None

    @property
    def is_reversed(self) -> bool:
        """Whether impostors tend to outscore clients, as with a distance."""
        return self.eer.value > 0.5

    @property
    def has_few_errors(self) -> bool:
        """Whether the EER rests on too few errors to trust."""
        return self.errors < ENOUGH_ERRORS

    def figures(self) -> dict[str, Any]:
        """The numbers, flat: a row of a table."""
        return {
            "name": self.name,
            "kind": "fusion" if self.is_fusion else "system",
            **self.eer.figures("eer"),
            "threshold": self.threshold,
            "few_errors": self.has_few_errors,
            **asdict(self.costs),
            **{f"miss_at_false_accept_{rate:g}": miss for rate, miss in self.miss_at.items()},
        }


@dataclass(frozen=True, eq=False)
class Gain:
    """One result against another on the same trials, with paired intervals."""

    result: Result
    baseline: Result

    @property
    def ratio(self) -> Estimate:
        """The result's EER over the baseline's: under 1 is a gain."""
        return ratio(self.result.eer, self.baseline.eer)

    @property
    def is_beyond_noise(self) -> bool:
        """Whether the 95% interval of the ratio leaves out 1."""
        return outcome(self.ratio) != WITHIN_NOISE

    @property
    def has_few_errors(self) -> bool:
        """Whether both results rest on so few errors that the interval itself is in doubt."""
        return self.result.has_few_errors and self.baseline.has_few_errors

    @property
    def has_same_knowledge(self) -> bool:
        """Whether both sides are told the same beyond the scores. If not, a gain may come from that."""
        return self.result.knows == self.baseline.knows

    def figures(self) -> dict[str, Any]:
        """The numbers, flat: a row of a table."""
        return {
            "name": self.result.name,
            "baseline": self.baseline.name,
            **self.ratio.figures("ratio"),
            "beyond_noise": self.is_beyond_noise,
            "few_errors": self.has_few_errors,
            "same_knowledge": self.has_same_knowledge,
        }


@dataclass(frozen=True, eq=False)
class Comparison:
    """Systems, then fusion methods, all measured on the same trials.

    A system that bears a method's name is listed as "name (system)".
    """

    title: str
    client_trials: int
    impostor_trials: int
    users: int
    results: Mapping[str, Result]
    fused: FusedTrials

    @property
    def ranking(self) -> list[Result]:
        """The results from best to worst. Of equals the simplest is first: a system before a fusion.

        A trained fusion learns each system's sign, so a reversed system competes with its sign changed.
        """
        return sorted(
            (each.flipped or each for each in self.results.values()), key=lambda each: each.eer.value
        )

    @property
    def best_system(self) -> Result:
        """The first single system in the ranking."""
        return next(each for each in self.ranking if not each.is_fusion)

    @property
    def gains(self) -> list[Gain]:
        """Every method against the best system and global fusion, and some against their closest rivals."""
        methods = [each for each in self.results.values() if each.is_fusion]
        baselines = [self.best_system, *(each for each in methods if each.name == "global")]
        gains = [Gain(each, baseline) for baseline in baselines for each in methods if each is not baseline]
        rivals = (pair for pair in _RIVALS if set(pair) <= self.results.keys())
        return gains + [Gain(self.results[name], self.results[rival]) for name, rival in rivals]

    def scores_of(self, result: Result) -> Floats:
        """The (N,) or (draws, N) scores behind one of the results, or behind its `flipped`."""
        if result.is_fusion:
            return self.fused.scores[result.name]
        scores = self.fused.trials.scores[:, list(self.results).index(result.name)]
        return scores if result is self.results[result.name] else -scores

    def sorted_scores(self, name: str) -> SortedScores:
        """The same by class, with a method's draws pooled."""
        return SortedScores.by_class(self.scores_of(self.results[name]), self.fused.trials.is_client)

    def to_dict(self) -> dict[str, Any]:
        """The figures, without curves or scores."""
        return {
            "title": self.title,
            "trials": {"client": self.client_trials, "impostor": self.impostor_trials},
            "users": self.users,
            "results": [each.figures() for each in self.results.values()],
            "gains": [gain.figures() for gain in self.gains],
        }


@dataclass(frozen=True, eq=False)
class Findings:
    """The facts of an evaluation.

    The first comparison covers all the trials. If the methods with personal samples can use only some,
    a second measures everything again on those. `learned_relevance` is by system and then by class.
    `left_out` says why a system was not fused, and `refusals` what a method that did not run needs.
    `shared_users` have development trials too, and `unenrolled_users` are missing from the enrolment scores.
    All of that is of real speech alone. If the trials have spoofs, `spoofs` has the three-class figures.
    """

    settings: Settings
    comparisons: tuple[Comparison, ...]
    learned_relevance: Mapping[str, Mapping[str, float]]
    left_out: Mapping[str, str]
    refusals: Mapping[str, str]
    has_development: bool
    shared_users: int
    unenrolled_users: int
    spoofs: SpoofComparison | None = field(default=None, kw_only=True)

    @property
    def main(self) -> Comparison:
        """The comparison with the most methods, on which the conclusion rests."""
        return self.comparisons[-1]

    def figures(self) -> dict[str, Any]:
        """The numbers, without curves or scores.

        `eer` gives each rate on as many trials as it could use, and `measured_on` names those trials.
        """
        widest: dict[str, Comparison] = {}
        for comparison in self.comparisons:
            widest |= {name: comparison for name in comparison.results if name not in widest}
        comparisons = [each.to_dict() for each in self.comparisons]
        return {
            "format_version": FORMAT_VERSION,
            "trials": comparisons[0]["trials"],
            "eer": {name: each.results[name].eer.value for name, each in widest.items()},
            "measured_on": {name: each.title for name, each in widest.items()},
            "comparisons": comparisons,
            **({"spoofs": self.spoofs.to_dict()} if self.spoofs else {}),
            "learned_relevance": self.learned_relevance,
            "settings": asdict(self.settings),
        }


def strict_json(value: Any) -> Any:
    """The value with each number that is not finite as text."""
    if isinstance(value, Mapping):
        return {key: strict_json(each) for key, each in value.items()}
    if isinstance(value, list):
        return [strict_json(each) for each in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
