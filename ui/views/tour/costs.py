"""The sixth screen: the room's own volumes and costs, against no check at all and against one."""

from markupsafe import Markup

from fusion_core.reporting.figures.base import CLIENT, IMPOSTOR, Look
from fusion_core.teaching.call_centre import NO_CHECK, ONE_CHECK, Budget, Business, Saving
from fusion_core.teaching.tour_study import tour_study
from ui.deck.controls import Typed
from ui.deck.step import Scene, Step, Text, View
from ui.figures.picture import Picture
from ui.figures.tour import SlideBar, bars_picture
from ui.text import MEASURED
from ui.views.cloned_voices import USUAL_LOCKOUTS
from ui.views.tour import findings
from ui.views.tour.bar_table import ALONE_COLOUR
from ui.views.tour.wording import CALLS, WAYS, bold_if, figure, on_calls, template

FIGURES = (
    Typed("calls", "Calls a month", 100_000, 1, 1e9, (10_000, 1_000_000)),
    Typed("impostors_per_thousand", "Impostors in 1,000 calls", 5, 0, 1000, (1, 20)),
    Typed("lockout_cost", "Cost of a lockout", 5, 0, 1e9, (1, 20)),
    Typed("fraud_cost", "Cost of an impostor let in", 1000, 0, 1e9, (100, 10_000)),
)
_RIVALS = {NO_CHECK: "no check", ONE_CHECK: "one check"}


def budgets(view: View) -> dict[str, Budget]:
    """At the room's figures, for each kind of call. The kind that it chose comes first."""
    business = Business.of(**{each.key: view[each.key] for each in FIGURES})
    kinds = sorted(tour_study(), key=lambda calls: calls != view[CALLS.key])
    return {calls: Budget.of(business, tour_study()[calls].bands) for calls in kinds}


def costs_table(calls: str, budget: Budget) -> Markup:
    months = budget.months
    return template(
        "costs",
        where=on_calls(calls),
        figure=figure,
        business=budget.business,
        ways=WAYS,
        months=months,
        savings={way: _told(budget.saving(way)) for way in months if way != NO_CHECK},
        choice=budget.choice,
        dearest=max(month.cost for month in months.values()) or 1,
        colours=(CLIENT.colour, IMPOSTOR.colour),
    )


def recommendation(calls: str, budget: Budget) -> str:
    step = "buy no check yet" if budget.choice == NO_CHECK else f"start with {WAYS[budget.choice].lower()}"
    return f"{on_calls(calls).capitalize()}, {step}"


def worth(budget: Budget) -> Markup:
    """What the chosen way saves of all that there was to lose, and beyond what one check saves."""
    if budget.choice == NO_CHECK:
        return Markup("None of the checks clearly saves more than its lockouts cost.")
    saving, beyond = budget.against(budget.choice, NO_CHECK), budget.saving(budget.choice)
    told = Markup("It saves {} of the {} at stake each month").format(
        bold_if(saving.is_gain, figure(saving.amount)), figure(budget.months[NO_CHECK].cost)
    )
    if beyond.rival == ONE_CHECK and beyond.is_gain:
        told += Markup(", <b>{}</b> more than one check alone").format(figure(beyond.amount))
    return told + "."


def _told(saving: Saving) -> Markup:
    if not saving.amount:
        return Markup("The same as {}").format(_RIVALS[saving.rival])
    told = (
        f"{figure(abs(saving.amount))} {'less' if saving.amount > 0 else 'more'} than {_RIVALS[saving.rival]}"
    )
    return bold_if(saving.is_gain, told) + ("" if saving.is_sure else ", could be chance")


def with_clones(business: Business) -> Markup:
    """What is at stake that the table leaves out."""
    clones = findings.clones()
    # At the rates as the clones' own screen prints them, so that the counts follow from those by hand.
    months = (business.month(USUAL_LOCKOUTS / 1000, round(rate, 3)) for rate in (clones.before, clones.after))
    sums = (
        "{} × {} + {} × {} = {}".format(
            *map(
                figure,
                (month.locked_out, business.lockout_cost, month.let_in, business.fraud_cost, month.cost),
            )
        )
        for month in months
    )
    return Markup(
        "<strong>If every impostor used a clone,</strong> the newer voice check would cost {}.<br>"
        "<strong>Fused with a clone detector,</strong> it would cost {}. That is from another test, so do "
        "not compare it with the table."
    ).format(*sums)


def _slide(calls: str, budget: Budget) -> Picture:
    bars = []
    for way, month in budget.months.items():
        saving = "" if way == NO_CHECK else f" ({_told(budget.saving(way)).striptags()})"
        bars.append(SlideBar(WAYS[way], float(month.cost), figure(month.cost) + saving))
    title = f"What {figure(budget.business.calls)} calls cost in mistakes, {on_calls(calls)}"
    return bars_picture(title, {Look("Cost", ALONE_COLOUR): bars}, f"example costs, with rates {MEASURED}")


def _costs(view: View) -> Scene:
    (calls, budget), *others = budgets(view).items()
    lines = [
        Markup("<strong>{}.</strong> {}").format(recommendation(calls, budget), worth(budget))
        + "".join(f" {recommendation(*other)}." for other in others if other[1].choice != budget.choice),
        with_clones(budget.business),
    ]
    sentence = Markup("<br>").join(lines)
    return Scene(
        [Text("costs", costs_table(calls, budget), lambda: _slide(calls, budget)), Text("sentence", sentence)]
    )


COSTS = Step(
    "What would it save you?",
    "Back to our own test, without clones. These figures are an example: put in yours, in any currency. "
    "Count only the impostors who get past your security questions.",
    _costs,
    lambda: [*FIGURES, CALLS],
    layout="above",
)
