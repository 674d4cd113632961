"""What the audience takes away: the cost in a sentence, the limits, and one page that holds it all."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from markupsafe import Markup

from fusion_core.settings import PAPER_SETTINGS
from fusion_core.teaching.call_centre import Business, Month, per_thousand
from ui.text import MEASURED, PAPER, badge
from ui.views.tour import findings


def cost_sentence(months: Mapping[str, Month]) -> Markup:
    before, after = months[findings.SINGLE], months["adapted"]
    saving = round(before.cost) - round(after.cost)
    return Markup(
        "Learning the person locks out {:,.0f} customers and lets in {:,.0f} impostors a month. That costs "
        "<b>{:,.0f} {}</b> than the best single listener. {}"
    ).format(
        after.locked_out,
        after.let_in,
        abs(saving),
        "less" if saving >= 0 else "more",
        findings.cost_caution(),
    )


def found() -> list[str]:
    """What we measured, and then what the papers report."""
    moments, persons = findings.moments(), findings.persons()
    *first, last = *moments.upshots, *persons.upshots
    reported = Markup("On other calls, the two ideas' inventors went from {} to {}, and from {} to {}. {}")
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
            f"Your own customers. We tested {findings.people_tested()} people reading books aloud, many of "
            "them in one sitting, which flatters every figure.",
        ],
    }


def listed(points: Iterable[str]) -> Markup:
    return Markup("<ul>{}</ul>").format(Markup().join(map(Markup("<li>{}</li>").format, points)))


def one_page(business: Business) -> str:
    """A page of HTML that opens offline and prints on one sheet."""
    moments, persons, months = findings.moments(), findings.persons(), findings.months(business)
    month_row = Markup(
        "<tr><th>{0}</th><td>{1.locked_out:,.0f}</td><td>{1.let_in:,.0f}</td><td>{1.cost:,.0f}</td></tr>"
    )
    return Markup(Path(__file__).with_name("summary.html").read_text("utf-8")).format(
        moments=_bars(moments),
        persons=_bars(persons),
        business=business,
        months=Markup().join(
            month_row.format(persons.looks[name].label, month) for name, month in months.items()
        ),
        cost=cost_sentence(months),
        limits=Markup().join(
            Markup("<div><h2>{}</h2>{}</div>").format(heading, listed(points))
            for heading, points in limits().items()
        ),
    )


def _bars(finding: findings.Finding) -> Markup:
    most = max(finding.rates.values()) or 1
    row = Markup(
        "<tr><th>{0.label}</th>"
        '<td class="bar"><i style="width:{1:.0%};background:{0.colour}"></i> {2}</td></tr>'
    )
    rows = (
        row.format(finding.looks[name], 0.7 * rate / most, per_thousand(rate))
        for name, rate in finding.rates.items()
    )
    return Markup("<table>{}</table><p>{}</p>").format(Markup().join(rows), finding.sentence)
