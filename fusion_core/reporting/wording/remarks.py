"""An evaluation in plain words: what to beware of, and what is best."""

from collections.abc import Callable, Iterator, Mapping

from fusion_core.evaluation.methods import METHODS
from fusion_core.evaluation.protocol import FOLDS
from fusion_core.evaluation.results import ENOUGH_ERRORS, Comparison, Findings, Gain, Result
from fusion_core.metrics.intervals import MIN_RESAMPLED_USERS, TOO_FEW_ERRORS, outcome
from fusion_core.reporting.wording.ratios import times_text


def conclusion(findings: Findings) -> str:
    """What is best, by how much and whether that is significant; and whether adapting helps."""
    main = findings.main
    best, *others = main.ranking
    opening = f"On the {main.title.lower()}, the" if len(findings.comparisons) > 1 else "The"
    if not others:
        return f"{best.label} has an EER of {best.eer.value:.2%}, with nothing to compare it with."
    rival, role = (main.best_system, "best single system") if best.is_fusion else (others[0], "next best")
    sentence = f"{opening} lowest EER is {best.eer.value:.2%}, for {named(best)}"
    if best.eer.value == rival.eer.value:
        sentence += f", level with {named(rival)}."
    else:
        sentence += f". Against the {role}, {_versus(best, rival)}"
    alone = main.results.get("best_adapted", best)
    if alone is not best and set(alone.knows) <= set(best.knows):
        sentence += f" Against one system with the same samples, {_versus(best, alone)}"
    if {"adapted", "global"} <= main.results.keys():
        gain = Gain(main.results["adapted"], main.results["global"])
        sentence += f" Against global fusion, {named(gain.result)} makes {describe_gain(gain)}."
    return sentence


def _versus(result: Result, rival: Result) -> str:
    return f"{named(rival)} at {rival.eer.value:.2%}, it makes {describe_gain(Gain(result, rival))}."


def describe_gain(gain: Gain) -> str:
    """Such as "0.62 times the errors (95% interval 0.48 to 0.81): significantly better".

    If one side is told more than the other, that is said too.
    """
    if gain.result.eer.value == gain.baseline.eer.value:
        return "the same number of errors"
    times = gain.ratio
    amount = times_text(times) if gain.baseline.eer.value else "some errors against none"
    if extra := [each for each in gain.result.knows if each not in gain.baseline.knows]:
        amount += f", with {' and '.join(extra)} that its rival lacks"
    is_in_doubt = gain.is_beyond_noise and gain.has_few_errors
    return f"{amount}: {TOO_FEW_ERRORS if is_in_doubt else outcome(times)}"


def notes(findings: Findings) -> tuple[str, ...]:
    """Which figures not to take at face value, what was not measured, and how the data were used."""
    omissions = omission_notes(findings.left_out, findings.refusals)
    return (*_result_notes(findings), *omissions, *_protocol_notes(findings))


def omission_notes(left_out: Mapping[str, str], refusals: Mapping[str, str]) -> Iterator[str]:
    """A sentence for each reason why some methods could not run, and for each system that is not fused."""
    for reason in dict.fromkeys(refusals.values()):
        labels = "; ".join(METHODS[name].label for name in refusals if refusals[name] == reason)
        yield f"Not measured ({labels}): {reason}."
    for name, reason in left_out.items():
        yield f"{name} {reason}, so it is left out of the fusion."


def _protocol_notes(findings: Findings) -> Iterator[str]:
    everyone, main = findings.comparisons[0], findings.main
    if main.fused.scores and findings.shared_users:
        yield (
            f"{findings.shared_users:,} of the users are also in the development trials, so users take turns "
            f"in {FOLDS} folds, and no user's own trials train their global model."
        )
    elif main.fused.scores and not findings.has_development:
        unit = "users" if everyone.users > 1 else "trials"
        yield f"With no development table, fusion is trained by {FOLDS}-fold cross-validation over {unit}."
    if main is not everyone:
        or_cross_sex = ", or are cross-sex" if "sex" in main.fused.trials.ids else ""
        yield (
            f"The methods with personal samples can use {len(main.fused.trials):,} of the "
            f"{len(everyone.fused.trials):,} trials, from {main.users:,} of the {everyone.users:,} users: "
            f"the rest have too few other trials to draw from{or_cross_sex}. Everything is measured again on "
            "the usable trials. Compare figures within one table only."
        )
    if main.users < MIN_RESAMPLED_USERS:
        yield (
            f"Intervals resample trials, because resampling users takes at least {MIN_RESAMPLED_USERS} named "
            "users. They are too narrow if trials share a speaker."
        )
    if lacking := findings.unenrolled_users:
        yield f"No enrolment scores for {lacking:,} of the users: they keep the global rule."


def _result_notes(findings: Findings) -> Iterator[str]:
    def labels(comparison: Comparison, applies: Callable[[Result], bool]) -> str:
        return "; ".join(each.label for each in comparison.results.values() if applies(each))

    names = labels(findings.comparisons[0], lambda each: each.is_reversed and not each.is_fusion)
    # A spoof detector is at chance on real speech, and the notes on spoofs cover a reversed sign.
    if names and not findings.spoofs:
        yield (
            f"EER over 50% ({names}): impostors outscore clients, as with a distance or a reversed sign. "
            "Flip the sign, or check the labels. The table shows the scores as given, but a fusion has to "
            "beat them with the sign reversed."
        )
    if names := labels(findings.main, lambda each: not each.costs.looks_calibrated):
        yield (
            f"Not calibrated log-likelihood ratios ({names}): actual cost and Cllr mean little for these. "
            "Their EER, minimum cost and minimum Cllr stand."
        )
    if names := labels(findings.main, lambda each: each.has_few_errors):
        yield f"Too few errors to trust ({names}): under {ENOUGH_ERRORS} of one kind at the EER."


def named(result: Result) -> str:
    """A label for the middle of a sentence."""
    is_word = result.is_fusion and result.label[1].islower()
    return result.label[0].lower() + result.label[1:] if is_word else result.label
