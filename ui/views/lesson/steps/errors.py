"""A wider gap is not a lower error rate."""

from markupsafe import Markup

from fusion_core.teaching.gaussian_study import LESS_PRIOR
from fusion_core.teaching.simulated_sessions import session_scores, simulate_sessions
from ui.deck.controls import Choice
from ui.deck.step import Answer, Chart, Door, Question, Row, Scene, Step, Text, View
from ui.figures.sorting.gaussian import eer_picture, gap_picture
from ui.glossary import explained
from ui.text import SIMULATED, badge, percent
from ui.views.dispersion.charts import PRIORS, best_prior, exact_gaps, simulated_eers
from ui.views.lesson.steps.balance import PRIOR
from ui.views.lesson.steps.cloud import EXAMPLE

_KINDS = {"shared": "One for all users", "personal": "One for each user"}
# An error rate that changes by less than this share has hardly moved.
_SLIGHT = 0.1


def _scene(view: View) -> Scene:
    priors, personal = view.sweep.values, view["priors"] == "personal"
    gaps = exact_gaps(EXAMPLE, priors)
    gap = Chart("gap", gap_picture(gaps, priors, best=best_prior(EXAMPLE)))
    if not view.revealed:
        return Scene([gap])
    eers = simulated_eers(EXAMPLE, priors, personal=personal)
    template = Markup(
        "Sorting takes the gap from {:.2f} to <b>{:.2f}</b>, and the errors from {} to <b>{}</b>."
    )
    if personal:
        rival = Markup(" The plain average, told the same personal priors, gets <b>{}</b>.")
        template += rival.format(percent(eers[LESS_PRIOR][0], 1))

    def sentence(index: int) -> Markup:
        rates = (percent(eers[method][index], 1) for method in ("equal", "sorted"))
        return template.format(gaps.gap["equal"][index], gaps.gap["sorted"][index], *rates)

    def maths(index: int) -> list[str]:
        client, impostor, width = (part["sorted"][index] for part in (gaps.client, gaps.impostor, gaps.gap))
        return [
            r"\text{gap} = E[s \mid \text{client}] - E[s \mid \text{impostor}]"
            rf" = {client:.2f} - ({impostor:.2f}) = {width:.2f}",
            r"\text{EER} = P(s < t \mid \text{client}) = P(s \ge t \mid \text{impostor})"
            rf" = {100 * eers['sorted'][index]:.1f}\%",
            Markup("The gap sees only the means. The EER sees only the scores' order, whatever their scale."),
        ]

    link = {"prior": view.sweep.value, "priors": view["priors"]}
    return Scene(
        [Text("sentence", sentence), Row([gap, Chart("eer", eer_picture(eers, priors))])],
        maths,
        [
            Door("dispersion", "Play with it on the full page", link),
            Door("handsets", "See it on real speech"),
        ],
    )


def _answer() -> Answer:
    shared, personal = (
        {
            name: rates[PRIORS.index(0)]
            for name, rates in simulated_eers(EXAMPLE, PRIORS, personal=own).items()
        }
        for own in (False, True)
    )
    reason = explained(
        "It goes from {} to {}. Sorting stretches each class as much as the gap, and a caller on the wrong "
        "side is pushed farther that way. A prior for each user gives {}, but the plain average less that "
        "prior gives {}: that gain comes from knowing the user. {} Real speech can differ: see the recap."
    ).format(
        *(percent(shared[name], 1) for name in ("equal", "sorted")),
        *(percent(personal[name], 1) for name in ("sorted", LESS_PRIOR)),
        badge(SIMULATED),
    )
    shift = shared["sorted"] / shared["equal"] - 1
    return Answer("stays" if abs(shift) < _SLIGHT else "falls" if shift < 0 else "rises", reason)


STEP = Step(
    name="5",
    title="Wider gap, fewer errors?",
    words="At every [prior score] here, sorting widens the [gap] between the clients' and the impostors' "
    "mean scores. The paper takes that as a sign of more reliable decisions. We test it on simulated calls.",
    question=Question(
        "At a prior of 0, where the gap is widest, what does sorting do to the [equal error rate]?",
        {"falls": "It falls clearly", "stays": "It hardly moves", "rises": "It rises clearly"},
        _answer,
    ),
    controls=lambda: [PRIOR, Choice("priors", "Kind of prior", _KINDS, shown="revealed")],
    scene=_scene,
    code=[simulate_sessions, session_scores],
)
