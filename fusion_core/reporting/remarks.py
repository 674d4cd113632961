"""An evaluation in plain words: what to beware of, and what is best."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from fusion_core.evaluation.methods import METHODS
from fusion_core.evaluation.protocol import FOLDS, shared_users, user_count
from fusion_core.evaluation.results import ENOUGH_ERRORS, Comparison, Gain, Result
from fusion_core.evaluation.tables import Tables
from fusion_core.metrics.intervals import MIN_RESAMPLED_USERS


def conclusion(comparisons: Sequence[Comparison]) -> str:
    """What is best, by how much and whether that is beyond noise; and whether adapting helps."""
    main = comparisons[-1]
    # Of equals, the first is the simplest: a system before a fusion.
    best, *others = sorted(main.results.values(), key=lambda each: each.eer.value)
    opening = f"On the {main.title.lower()}, the" if len(comparisons) > 1 else "The"
    if not others:
        return f"{best.label} has an EER of {best.eer.value:.2%}, with nothing to compare it with."
    rival, role = (main.best_system, "best single system") if best.is_fusion else (others[0], "next best")
    sentence = f"{opening} lowest EER is {best.eer.value:.2%}, for {_named(best)}"
    if best.eer.value == rival.eer.value:
        sentence += f", level with {_named(rival)}."
    else:
        sentence += (
            f". Against the {role}, {_named(rival)} at {rival.eer.value:.2%}, "
            f"that is {describe_gain(Gain(best, rival))}."
        )
    if {"adapted", "global"} <= main.results.keys():
        gain = Gain(main.results["adapted"], main.results["global"])
        sentence += f" Against global fusion, {_named(gain.result)} makes {describe_gain(gain)}."
    return sentence


def describe_gain(gain: Gain) -> str:
    """Such as "0.62 times the errors (95% interval 0.48 to 0.81), which is beyond noise"."""
    if gain.result.eer.value == gain.baseline.eer.value:
        return "the same number of errors"
    verdict = "which is beyond noise" if gain.is_beyond_noise else "which is within noise"
    if gain.is_beyond_noise and gain.has_few_errors:
        verdict = "but on too few errors to rule out noise"
    if gain.baseline.eer.value == 0:
        return f"some errors against none, {verdict}"
    times = gain.ratio
    return f"{times.value:.2f} times the errors (95% interval {times.low:.2f} to {times.high:.2f}), {verdict}"


def refusal_notes(refusals: Mapping[str, str]) -> Iterator[str]:
    """A sentence for each reason why some methods could not run."""
    for reason in dict.fromkeys(refusals.values()):
        labels = "; ".join(METHODS[name].label for name in refusals if refusals[name] == reason)
        yield f"Not measured ({labels}): {reason}."


def left_out_notes(tables: Tables) -> Iterator[str]:
    """A sentence for each system that is measured but not fused."""
    for name, reason in tables.redundant_systems().items():
        yield f"{name} {reason}, so it is left out of the fusion."


def protocol_notes(tables: Tables, comparisons: Sequence[Comparison]) -> Iterator[str]:
    """How the data were used, where that is not plain."""
    everyone, main = comparisons[0], comparisons[-1]
    yield from left_out_notes(tables)
    if main.fused.scores:
        yield from _training_note(tables)
    if main is not everyone:
        or_cross_sex = ", or are cross-sex" if "sex" in tables.trials.ids else ""
        yield (
            f"The methods with personal samples can use {len(main.fused.trials):,} of the "
            f"{len(tables.trials):,} trials, from {main.users:,} of the {everyone.users:,} users: the rest "
            f"have too few other trials to draw from{or_cross_sex}. Everything is measured again on the "
            "usable trials. Compare figures within one table only."
        )
    if main.users < MIN_RESAMPLED_USERS:
        yield (
            f"Intervals resample trials, because resampling users takes at least {MIN_RESAMPLED_USERS} named "
            "users. They are too narrow if trials share a speaker."
        )
    if tables.enrolment is not None:
        enrolled = set(tables.enrolment.ids["user"].unique())
        if lacking := len(set(tables.trials.ids["user"].unique()) - enrolled):
            yield f"No enrolment scores for {lacking:,} of the users: they keep the global rule."


def _training_note(tables: Tables) -> Iterator[str]:
    """Where the global model came from, unless it was simply the development trials."""
    if shared := shared_users(tables):
        yield (
            f"{shared:,} of the users are also in the development trials, so users take turns in "
            f"{FOLDS} folds, and no user's own trials train their global model."
        )
    elif tables.development is None:
        unit = "users" if user_count(tables.trials) > 1 else "trials"
        yield f"With no development table, fusion is trained by {FOLDS}-fold cross-validation over {unit}."


def result_notes(comparisons: Sequence[Comparison]) -> Iterator[str]:
    """Which figures not to take at face value."""

    def labels(comparison: Comparison, applies: Callable[[Result], bool]) -> str:
        return "; ".join(each.label for each in comparison.results.values() if applies(each))

    if names := labels(comparisons[0], lambda each: each.is_reversed and not each.is_fusion):
        yield (
            f"EER over 50% ({names}): impostors outscore clients, as with a distance or a reversed sign. "
            "Flip the sign, or check the labels. Nothing was flipped for you."
        )
    if names := labels(comparisons[-1], lambda each: not each.costs.looks_calibrated):
        yield (
            f"Not calibrated log-likelihood ratios ({names}): actual cost and Cllr mean little for these. "
            "Their EER, minimum cost and minimum Cllr stand."
        )
    if names := labels(comparisons[-1], lambda each: each.has_few_errors):
        yield f"Too few errors to trust ({names}): under {ENOUGH_ERRORS} of one kind at the EER."


def _named(result: Result) -> str:
    """A label for the middle of a sentence."""
    is_word = result.is_fusion and result.label[1].islower()
    return result.label[0].lower() + result.label[1:] if is_word else result.label
