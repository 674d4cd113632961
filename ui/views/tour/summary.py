"""What the audience takes away: the cost in a sentence, the limits, and one page that holds it all."""

from collections.abc import Mapping
from pathlib import Path

from markupsafe import Markup

from fusion_core.metrics.intervals import WITHIN_NOISE, outcome
from fusion_core.reporting.templating import render
from fusion_core.settings import PAPER_SETTINGS
from fusion_core.teaching.call_centre import Business, Month, per_thousand
from fusion_core.teaching.contest import SINGLE, SINGLE_ADAPTED
from ui.scores.source import default_scores, kinds_of_call
from ui.scores.ways import WAYS, contest_on
from ui.text import MEASURED, PAPER, badge
from ui.views.handsets.run import shown_runs
from ui.views.tour import findings


def months(business: Business) -> dict[str, Month]:
    """By each way's name on screen."""
    by_way = contest_on(default_scores()).months(business)
    return {look.label: by_way[way] for way, look in WAYS.items()}


def cost_sentence(by_label: Mapping[str, Month]) -> Markup:
    def against(rival: str) -> str:
        saving = round(by_label[WAYS[rival].label].cost) - round(after.cost)
        return f"{abs(saving):,} {'less' if saving >= 0 else 'more'}"

    after = by_label[WAYS["auto"].label]
    is_chance = outcome(contest_on(default_scores()).ratio("auto", SINGLE_ADAPTED)) == WITHIN_NOISE
    return Markup(
        "Our own method locks out {:,.0f} customers and lets in {:,.0f} impostors a month. That costs "
        "<b>{}</b> than the best single system, and {} than that system adapted. {}"
    ).format(
        after.locked_out,
        after.let_in,
        against(SINGLE),
        against(SINGLE_ADAPTED),
        "The last could be chance." if is_chance else "",
    )


def found() -> list[str]:
    """What we measured, and then what the papers report."""
    moments, persons = findings.moments(), findings.persons()
    first_calls, *other_calls = kinds_of_call()
    contest = contest_on(default_scores(first_calls))
    rivals = Markup(" One system adapted got {}, and our own method <b>{}</b>.").format(
        *(per_thousand(contest.eer(way)) for way in (SINGLE_ADAPTED, "auto"))
    )
    measured = [change.sentence for change in moments.changes[: len(shown_runs())]]
    measured.append(persons.changes[0].sentence + rivals)
    measured += [findings.adapting(f"On {calls} calls, it", calls).sentence for calls in other_calls]
    *first, last = measured
    reported = Markup("On their own calls, the two papers went from {} to {}, and from {} to {}. {}")
    counts = map(per_thousand, (*moments.reported, *persons.reported))
    return [*first, last + " " + badge(MEASURED), reported.format(*counts, badge(PAPER))]


def limits() -> dict[str, list[str]]:
    return {
        "What it needs": [
            "A recording of each customer's voice, and their consent to keep it.",
            f"For each customer, {PAPER_SETTINGS.client_samples} calls known to be theirs and "
            f"{PAPER_SETTINGS.impostor_samples} known not to be.",
            "Another way in, for the customers whom it locks out.",
        ],
        "What it does not show": [
            "Cloned or replayed voices. Our impostors were not trying to sound like anyone.",
            "Your own phone lines. Ours were simulated.",
            f"Your own customers. We tested {contest_on(default_scores()).users} people reading "
            "books aloud, many of them in one sitting, which flatters every figure.",
        ],
    }


def one_page(business: Business) -> str:
    """A page of HTML that opens offline and prints on one sheet."""
    by_label = months(business)
    return render(
        Path(__file__).with_name("summary.html"),
        findings={
            "Give decisive moments more say": findings.moments(),
            "Start from the crowd, learn the person": findings.persons(),
        },
        per_thousand=per_thousand,
        business=business,
        months=by_label,
        cost=cost_sentence(by_label),
        limits=limits(),
    )
