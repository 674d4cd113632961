"""The answer that opens the page, the report and the command's output: what to use, and why."""

from collections.abc import Iterator
from typing import NamedTuple

from fusion_core.evaluation.analyses.recommendation import Recommendation, Saving, against_spoofs
from fusion_core.evaluation.analyses.spoof_results import SpoofComparison
from fusion_core.evaluation.results import Findings, Result
from fusion_core.metrics.intervals import GAIN
from fusion_core.reporting.wording.ratios import times_text
from fusion_core.reporting.wording.remarks import named
from fusion_core.reporting.wording.scoreboard import cost_text
from fusion_core.reporting.wording.spoofs import spoof_answer
from fusion_core.settings import Settings

_RIVALS = {
    "best_system": "the best single system, {}",
    "logistic": "{}",
    "best_adapted": "one system adapted with the same samples",
}
_FEW_ERRORS_OF_A_KIND = 10


class Advice(NamedTuple):
    """A recommendation in words: what to use, how well it does, and then its rivals, needs and limits."""

    headline: str
    details: tuple[str, ...]


def advice(found: Recommendation, findings: Findings) -> Advice:
    """The recommendation in words. If there are spoofs, what to use against them comes first."""
    headline, point = _headline(found), _operating_point(found, findings)
    if not findings.spoofs:
        return Advice(headline, (point, *_rivals(found), *_terms(found, findings), *_lowest(found)))
    real_speech = f"On real speech alone: {headline} {point}"
    return Advice(_spoof_headline(findings.spoofs), (spoof_answer(findings), real_speech, *_rivals(found)))


def describe_costs(settings: Settings) -> str:
    """The operating point, as a clause."""
    times = settings.false_accept_cost / settings.miss_cost
    dearer = (
        "a false accept {:.3g} times as costly as a miss"
        if times > 1
        else "a miss {:.3g} times as costly as a false accept"
    )
    costs = "both errors equally costly" if times == 1 else dearer.format(max(times, 1 / times))
    return f"clients in {100 * settings.client_prior:g}% of trials and {costs}"


def _headline(found: Recommendation) -> str:
    result = found.choice.result
    if result.costs.min_cost >= 1 and not found.lowest:
        return "Nothing here does better than ignoring the scores, at this prior and these costs."
    if not result.is_fusion:
        if not any(each.is_fusion for each in found.comparison.results.values()):
            return f"Use {result.label}. No fusion could be measured on these trials."
        return f"Use {result.label} alone. No fusion is shown to beat it."
    if result.name == "logistic":
        return "Use logistic fusion. Nothing more elaborate is shown to beat it."
    name = "auto fusion, without personal samples" if result.name == "auto_global" else named(result)
    if "logistic" in found.against and found.against["logistic"].outcome != GAIN:
        return f"Use {name}, though it is not shown to beat logistic fusion."
    return f"Use {name}."


def _operating_point(found: Recommendation, findings: Findings) -> str:
    choice = found.choice
    where = f", on {found.comparison.title.lower()}" if len(findings.comparisons) > 1 else ""
    return (
        f"With {describe_costs(findings.settings)}, its best threshold locks out {choice.miss:.2%} of "
        f"clients and lets in {choice.false_accept:.2%} of impostors{where}: a minimum cost of "
        f"{cost_text(choice.cost.value)}, where 1 is no better than ignoring the scores."
    )


def _spoof_headline(found: SpoofComparison) -> str:
    choice = against_spoofs(found)
    if choice.is_fusion:
        return "Use auto fusion, defended against spoofs. It needs other users' spoofs to train on."
    if found.is_defended:
        return f"Use {choice.label} alone. With the spoofs counted, auto fusion is not shown to beat it."
    return "No fusion here is defended against spoofs."


def _rivals(found: Recommendation) -> Iterator[str]:
    for role, saving in found.against.items():
        yield f"Against {_RIVALS[role].format(named(saving.rival.result))}: {_describe(saving, 'its')}."


def _lowest(found: Recommendation) -> Iterator[str]:
    if lowest := found.lowest:
        tried = sum(each.is_fusion for each in found.comparison.results.values())
        luck = f"a lead that the luckiest of {tried} methods could have" if lowest.outcome == GAIN else ""
        yield f"Lowest of all is {named(lowest.point.result)}: {_describe(lowest, 'this', luck)}."


def _describe(saving: Saving, whose: str, verdict: str = "") -> str:
    verdict = verdict or saving.outcome
    if saving.point.cost.value == saving.rival.cost.value:
        return "the same cost"
    if saving.rival.cost.value == 0:
        return f"some errors against none, {verdict}"
    return f"{times_text(saving.ratio, f'{whose} cost')}, {verdict}"


def _terms(found: Recommendation, findings: Findings) -> Iterator[str]:
    choice, settings = found.choice, findings.settings
    yield f"It needs {_needs(choice.result, found, findings)}."
    if "personal samples" in choice.result.knows and not settings.strict_samples:
        yield "Samples from the tested call's own session flatter it. Ask for strict samples to check."
    errors, kind = min((choice.false_accepts, "false accepts"), (choice.misses, "misses"))
    if errors < _FEW_ERRORS_OF_A_KIND:
        yield (
            f"That threshold was set in hindsight, on under {_FEW_ERRORS_OF_A_KIND} {kind}, so expect a "
            "higher cost on new calls."
        )


def _needs(result: Result, found: Recommendation, findings: Findings) -> str:
    if not result.is_fusion:
        return "only a threshold"
    trials, settings = found.comparison.fused.trials, findings.settings
    words = {
        "personal samples": f"{settings.client_samples} client and {settings.impostor_samples} impostor "
        "scores of each user (personal samples)",
        "enrolment scores": "the scores that each user's enrolment gives",
        "call quality": f"each call's {' and '.join(trials.quality)}",
    }
    *first, last = ["labelled scores of other users to train on", *(words.get(k, k) for k in result.knows)]
    return f"{', '.join(first)}, and {last}" if first else last
