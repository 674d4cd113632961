"""The three utterance fusions on a user's frame scores, in words."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from fusion_core.evaluation.analyses.utterances import UtteranceStudy
from fusion_core.evaluation.results import FORMAT_VERSION, Gain, strict_json
from fusion_core.metrics.intervals import MIN_RESAMPLED_USERS
from fusion_core.reporting.wording.remarks import describe_gain

_SOURCES = {
    "columns": "Each trial's prior comes from the table's own columns.",
    "enrolment": "Each user's prior is the mean and variance of their enrolment utterances' mean scores.",
    "development": "the development scores",
    "trials": "these trials, pooled without reading any label",
}


def utterance_headline(study: UtteranceStudy) -> str:
    """P1's method is recommended only if it is significantly better than every average."""
    results = study.comparison.results

    def beats(name: str, rival: str) -> bool:
        gain = Gain(results[name], results[rival])
        return gain.ratio.high < 1 and not gain.has_few_errors

    if results["equal"].is_reversed:
        return (
            "Impostors outscore clients, as with a distance. Reverse the scores' sign, or check the labels."
        )
    for name in ("sorted", "zero-sum"):
        if all(beats(name, rival) for rival in study.rivals):
            return f"Use {results[name].label.lower()}. It is significantly better than averaging."
    by_rate = sorted(study.rivals, key=lambda name: results[name].eer.value)
    simple = next((name for name in by_rate if beats(name, "equal")), "equal")
    return f"Use {results[simple].label.lower()}. Neither sorted nor zero-sum is shown to beat averaging."


def utterance_evidence(study: UtteranceStudy) -> list[str]:
    """The three EERs, and sorted fusion against each average."""
    results = study.comparison.results
    rates = [f"{results[name].eer.value:.2%}" for name in ("equal", "zero-sum", "sorted")]
    return [
        "The EER is {} with equal weight, {} with zero-sum fusion and {} with sorted fusion.".format(*rates),
        *(
            f"Against {results[rival].label.lower()}, sorted fusion makes "
            f"{describe_gain(Gain(results['sorted'], results[rival]))}."
            for rival in study.rivals
        ),
    ]


def utterance_notes(study: UtteranceStudy) -> Iterator[str]:
    """Where the prior came from, and what was done to the utterances."""
    prior, comparison = study.prior, study.comparison
    if prior.source in ("columns", "enrolment"):
        yield _SOURCES[prior.source]
    else:
        yield (
            f"All trials share one prior, {prior.score[0]:.4g} with variance {prior.variance[0]:.4g}: the "
            f"mean and variance of the utterances' means in {_SOURCES[prior.source]}. The paper gives "
            "each user their own. For that, add enrolment frame scores, or the columns prior and "
            "prior_variance."
        )
    if prior.lacking:
        yield f"Trials with no prior of their own, which get one pooled over everyone: {prior.lacking:,}."
    if prior.is_personal:
        yield "A personal prior tells a method about the user, so equal weight is also measured with it."
    if study.recut:
        yield (
            f"Trials with an odd number of utterances: {study.recut:,}. Sorting needs an even number, so "
            "their frames are joined and cut into two equal parts, for all three methods."
        )
    if study.dropped:
        yield f"Scores left over when each trial's utterances are made equally long: {study.dropped:,}."
    if comparison.users < MIN_RESAMPLED_USERS:
        yield (
            f"With under {MIN_RESAMPLED_USERS} named users, intervals resample trials. They are too narrow "
            "if trials share a speaker."
        )
    yield "Fused frame scores are not calibrated, so actual cost and Cllr mean little."


def utterance_summary(study: UtteranceStudy) -> dict[str, Any]:
    """Plain values for strict JSON. The keys that `evaluate` also gives mean the same."""
    comparison = study.comparison
    table = comparison.to_dict() | {"gains": [gain.figures() for gain in study.gains]}
    summary: dict[str, Any] = strict_json(
        {
            "format_version": FORMAT_VERSION,
            "conclusion": " ".join([utterance_headline(study), *utterance_evidence(study)]),
            "trials": table["trials"],
            "eer": {name: result.eer.value for name, result in comparison.results.items()},
            "comparisons": [table],
            "prior": {"source": study.prior.source, "personal": study.prior.is_personal},
            "settings": asdict(study.settings),
            "notes": list(utterance_notes(study)),
        }
    )
    return summary
