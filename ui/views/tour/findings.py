"""Every comparison that the tour ends on, gains and losses alike, from the shipped measurements."""

from functools import cache

from markupsafe import Markup

from fusion_core.experiments.sorted_results import SHIPPED_RUNS, load_run
from fusion_core.metrics.intervals import GAIN, LOSS, WITHIN_NOISE, Interval
from fusion_core.systems.levels.catalogue import SUBSYSTEMS
from fusion_core.teaching.call_centre import per_thousand
from fusion_core.teaching.cloned_voices import OUR_FUSION, VOICE_CHECK, cloned_voices
from fusion_core.teaching.tour_study import FUSED, ONE_ADAPTED, PAPER_WAY, Change, tour_study
from ui.evidence import speech_of
from ui.views.cloned_voices import USUAL_LOCKOUTS, lockout_counts
from ui.views.tour.wording import COUNTS, from_to, on_calls

# All but the spectral systems, which are far ahead of the rest.
WEAK_CHECKS = sum(entry.level > 1 for entry in SUBSYSTEMS.values())
_HEADINGS = {GAIN: "✓ It paid", WITHIN_NOISE: "No clear gain", LOSS: "✕ It did harm"}


@cache
def sorting() -> dict[str, Change]:
    """Sorted fusion against averaging, by kind of speech."""
    return {
        speech_of(run): Change(run.eer("equal").value, run.eer("sorted").value, run.ratio("sorted", "equal"))
        for run in map(load_run, SHIPPED_RUNS)
    }


def clones() -> Change:
    """The clones let in by a voice check, and then by its fusion with a detector.

    The interval is that of the two ways' EERs against strangers and clones together.
    """
    study, at = cloned_voices(), lockout_counts().index(USUAL_LOCKOUTS)
    gains = {(each["name"], each["baseline"]): each for each in study.comparisons["two"]["gains"]}
    ratio = Interval(*(gains[OUR_FUSION, VOICE_CHECK][key] for key in ("ratio", "ratio_low", "ratio_high")))
    return Change(study.let_in[VOICE_CHECK][at].spoof, study.let_in[OUR_FUSION][at].spoof, ratio)


def findings() -> dict[str, dict[str, Change]]:
    """What each idea changed, under each condition in which it was tried."""
    studies = {on_calls(calls): study for calls, study in tour_study().items()}

    def by_calls(way: str) -> dict[str, Change]:
        return {where: study.ways[way] for where, study in studies.items()}

    weak = {where: list(study.ladder.values())[WEAK_CHECKS - 1] for where, study in studies.items()}
    # The room meets only one way of learning. Another earns a line only as a warning.
    losses = {where: each for where, each in by_calls(PAPER_WAY).items() if each.outcome == LOSS}
    return {
        "Fusing with a clone detector": {"against clones": clones()},
        f"Fusing {COUNTS[WEAK_CHECKS]} weak checks": weak,
        "Adding weaker checks to a good one": by_calls(FUSED),
        "Learning the customer": by_calls(ONE_ADAPTED),
        "A way of learning that trusts a few calls too much": losses,
        "Sorted fusion": {f"on {speech}": each for speech, each in sorting().items()},
    }


def by_outcome() -> dict[str, list[Markup]]:
    """Under a heading for each outcome that occurred, the ideas that had it, and where."""
    lists: dict[str, list[Markup]] = {heading: [] for heading in _HEADINGS.values()}
    for idea, changes in findings().items():
        unclear = [where for where, each in changes.items() if each.outcome == WITHIN_NOISE]
        if unclear:
            # A change that could be chance gets no figures to be remembered by.
            lists[_HEADINGS[WITHIN_NOISE]].append(Markup("{}, {}.").format(idea, " or ".join(unclear)))
        for where, each in changes.items():
            if where not in unclear:
                lists[_HEADINGS[each.outcome]].append(
                    Markup("{}, {}: {}.").format(idea, where, from_to(each))
                )
    return {heading: points for heading, points in lists.items() if points}


def women_and_men() -> list[str]:
    """Where one good check's mistakes fall unevenly."""
    told = {
        "miss": "Not {}: the check locked out {} women in 1,000, and {} men.",
        "false_accept": "Not {}: the check let in {} female impostors in 1,000, and {} male.",
    }
    uneven = [
        told[error].format(on_calls(calls), per_thousand(gap.women), per_thousand(gap.men))
        for calls, study in tour_study().items()
        for error, gap in study.sexes.items()
        if gap.is_significant
    ]
    return [
        *uneven,
        f"{'Other' if uneven else 'The'} gaps could be chance. Test the sexes separately before you buy.",
    ]
