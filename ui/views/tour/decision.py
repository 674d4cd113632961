"""The last screen: when fusion paid, what to do next and what was not tested, with one page to take away."""

from dataclasses import replace

from markupsafe import Markup

from fusion_core.metrics.intervals import GAIN
from fusion_core.teaching.call_centre import Budget
from fusion_core.teaching.tour_study import FUSED, FUSED_ADAPTED, ONE_ADAPTED, tour_study
from ui.deck.step import Door, Download, Row, Scene, Step, Text, View
from ui.text import MEASURED, badge
from ui.views.tour import findings
from ui.views.tour.call import STAGE
from ui.views.tour.costs import FIGURES, budgets, costs_table, recommendation, with_clones, worth
from ui.views.tour.learning import learning_bars
from ui.views.tour.wording import CALLS, KNOWN_CALLS, figure, on_calls, template

_FUSION = (
    "Fusion combines the scores of several imperfect checks into one decision. It pays when each catches "
    "what the others miss."
)


def advice(calls: str, budget: Budget) -> list[Markup]:
    """Each step is there only if the measurements bear it out."""

    def paid(way: str) -> list[str]:
        return [kind for kind, study in tour_study().items() if study.ways[way].outcome == GAIN]

    steps: dict[str, str] = {
        f"{recommendation(calls, budget)}.": worth(budget) + " That assumes your figures, and no clones."
    }
    if findings.clones().outcome == GAIN:
        steps["Fuse any voice check with a clone detector."] = (
            "It stops most clones, but a few more strangers pass."
        )
    if locked_out := budget.months[budget.choice].locked_out:
        steps["Give customers another way in."] = f"Expect to lock out {figure(locked_out)} a month."
    if paid(ONE_ADAPTED):
        steps[f"{on_calls(*paid(ONE_ADAPTED)).capitalize()}, learn each customer."] = (
            f"It needs {KNOWN_CALLS}."
        )
    if paid(FUSED):
        ours = f"Ours paid {on_calls(*paid(FUSED))}."
    elif budget.choice in (FUSED, FUSED_ADAPTED):
        ours = "Ours paid at your figures, but not at all others."
    else:
        ours = "Beside one good check, ours added little."
    steps["Try more checks on your own calls before buying."] = ours
    return [Markup("<strong>{}</strong> {}").format(*step) for step in steps.items()]


def _cautions(calls: str) -> dict[str, list[str]]:
    return {
        "Not tested": [
            f"Your customers and lines. We had {tour_study()[calls].users} people reading books, on "
            "simulated phones.",
            "Replayed recordings, or clones made since 2019.",
            "The price of a check, or customers' consent.",
        ],
        "Fair to women and men?": findings.women_and_men(),
    }


def _decision(view: View) -> Scene:
    calls, budget = next(iter(budgets(view).items()))
    unit = Markup("<p>Figures are mistakes in 1,000. {}</p>").format(badge(MEASURED))
    columns = {
        "found": template("lists", lists=findings.by_outcome(), tag="ul") + unit,
        "advice": template("lists", lists={"What to do next": advice(calls, budget)}, tag="ol"),
        "cautions": template("lists", lists=_cautions(calls), tag="ul"),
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
        [Row([Text(*column) for column in columns.items()], widths=(1.45, 1.25, 0.85))],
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
