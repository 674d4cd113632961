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
from ui.views.tour import findings
from ui.views.tour.bar_table import ALONE_COLOUR
from ui.views.tour.wording import CALLS, WAYS, bold_if, figure, rooms, template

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
        where=rooms(calls),
        figure=figure,
        business=budget.business,
        ways=WAYS,
        months=months,
        savings={way: _told(budget.saving(way)) for way in months if way != NO_CHECK},
        choice=budget.choice,
        dearest=max(month.cost for month in months.values()) or 1,
        colours=(CLIENT.colour, IMPOSTOR.colour),
    )


def worth(budget: Budget) -> Markup:
    """What the chosen way saves of all that there was to lose, and beyond what one check saves."""
    if budget.choice == NO_CHECK:
        return Markup("At these figures, none of the checks clearly saves more than its lockouts cost.")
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
    return bold_if(saving.is_gain, told) + (
        "" if saving.is_sure else Markup("<small>, could be chance</small>")
    )


def with_clones(business: Business) -> Markup:
    """What is at stake that the table leaves out."""
    clones = findings.clones()
    alone, fused = (business.month(0, rate) for rate in (clones.before, clones.after))
    return Markup(
        "<strong>If every impostor used a clone,</strong> a modern voice check would let in {} and lose {}. "
        "Fused with a clone detector, it would let in {} and lose {}."
    ).format(*map(figure, (alone.let_in, alone.fraud_cost, fused.let_in, fused.fraud_cost)))


def _slide(calls: str, budget: Budget) -> Picture:
    bars = []
    for way, month in budget.months.items():
        saving = "" if way == NO_CHECK else f" ({_told(budget.saving(way)).striptags()})"
        bars.append(SlideBar(WAYS[way], float(month.cost), figure(month.cost) + saving))
    title = f"What {figure(budget.business.calls)} calls cost in mistakes, {rooms(calls)}"
    return bars_picture(title, {Look("Cost", ALONE_COLOUR): bars}, f"example costs, with rates {MEASURED}")


def _costs(view: View) -> Scene:
    both = budgets(view)
    calls, budget = next(iter(both.items()))
    choices = (
        Markup("<strong>{}:</strong> choose {}. {}").format(
            CALLS.options[kind], WAYS[each.choice].lower(), worth(each)
        )
        for kind, each in both.items()
    )
    sentence = Markup("<br>").join([*choices, with_clones(budget.business)])
    return Scene(
        [Text("costs", costs_table(calls, budget), lambda: _slide(calls, budget)), Text("sentence", sentence)]
    )


COSTS = Step(
    "What would it save you?",
    "The table is for our own calls again, with no clones. These figures are an example: "
    "put in your own, in any currency.",
    _costs,
    lambda: [*FIGURES, CALLS],
    layout="above",
)
