"""The last screen: when fusion paid, what to do next and what was not tested, with one page to take away."""

from dataclasses import replace

from markupsafe import Markup

from fusion_core.metrics.intervals import GAIN
from fusion_core.teaching.call_centre import NO_CHECK, Budget
from fusion_core.teaching.tour_study import FUSED, FUSED_ADAPTED, ONE_ADAPTED, tour_study
from ui.deck.step import Door, Download, Row, Scene, Step, Text, View
from ui.views.tour import findings
from ui.views.tour.call import STAGE
from ui.views.tour.costs import FIGURES, budgets, costs_table, with_clones, worth
from ui.views.tour.learning import learning_bars
from ui.views.tour.wording import CALLS, KNOWN_CALLS, WAYS, figure, rooms, template

_FUSION = (
    "Fusion combines the scores of several imperfect checks into one decision. It pays when each catches "
    "what the others miss."
)


def advice(calls: str, budget: Budget) -> list[Markup]:
    """Each step is there only if the measurements bear it out."""

    def paid(way: str) -> list[str]:
        return [kind for kind, study in tour_study().items() if study.ways[way].outcome == GAIN]

    start = (
        "Do not buy a check yet" if budget.choice == NO_CHECK else f"Start with {WAYS[budget.choice].lower()}"
    )
    steps: dict[str, str] = {f"{start}, for calls {rooms(calls)}.": worth(budget)}
    if locked_out := budget.months[budget.choice].locked_out:
        steps["Give customers another way in."] = f"Expect to lock out {figure(locked_out)} a month."
    if findings.clones().outcome == GAIN:
        steps["Fuse any voice check with a clone detector."] = "Neither is safe alone."
    if paid(ONE_ADAPTED):
        steps[f"Learn each customer, for calls {rooms(*paid(ONE_ADAPTED))}."] = f"It needs {KNOWN_CALLS}."
    if paid(FUSED):
        ours = f"Ours paid {rooms(*paid(FUSED))}."
    elif budget.choice in (FUSED, FUSED_ADAPTED):
        ours = "Ours paid at your figures, but not at all others."
    else:
        ours = "Beside one good check, ours added little."
    steps["Try further checks on your own calls before you pay for them."] = ours
    return [Markup("<strong>{}</strong> {}").format(*step) for step in steps.items()]


def _cautions(calls: str) -> dict[str, list[str]]:
    return {
        "Not tested": [
            f"Your customers and lines. We had {tour_study()[calls].users} people reading books, on "
            "simulated phones.",
            "Replayed recordings, or clones made since 2019.",
            "The price of a check, or customers' consent to it.",
        ],
        "Fair to women and men?": findings.women_and_men(calls),
    }


def _decision(view: View) -> Scene:
    calls, budget = next(iter(budgets(view).items()))
    columns = {
        "found": template("lists", lists=findings.by_outcome(), tag="ul", counts_mistakes=True),
        "advice": template(
            "lists", lists={"What to do next": advice(calls, budget)}, tag="ol", counts_mistakes=False
        ),
        "cautions": template("lists", lists=_cautions(calls), tag="ul", counts_mistakes=False),
    }
    summary = template(
        "summary",
        fusion=_FUSION,
        ways=learning_bars().html(),
        clones=with_clones(budget.business),
        costs=costs_table(calls, budget),
        **columns,
    )
    return Scene(
        [Row([Text(*column) for column in columns.items()], widths=(1.3, 1.3, 0.9))],
        actions=[
            Download("Download the one-page summary", "fusion-lab-summary.html", summary),
            STAGE,
            Door("verify", "Try your own voice", {"case": "yours"}),
        ],
    )


DECISION = Step(
    "When fusion paid, and what to do next",
    _FUSION,
    _decision,
    lambda: [replace(control, shown="never") for control in (*FIGURES, CALLS)],
    layout="above",
)
