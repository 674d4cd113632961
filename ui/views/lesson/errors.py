"""Step 5: a wider gap is not a lower error rate."""

import streamlit as st
from markupsafe import Markup

from fusion_core.teaching.gaussian_study import LESS_PRIOR
from fusion_core.teaching.simulated_sessions import session_scores, simulate_sessions
from ui.evidence import sorting_evidence
from ui.glossary import explained
from ui.text import MEASURED, SIMULATED, badge, percent
from ui.views.dispersion import charts
from ui.views.dispersion.sentences import gap_sentence, kind_of_prior
from ui.views.lesson.sorting import EXAMPLE
from ui.views.lesson.step import HEIGHT, Answer, Stage, Step, Working


def _picture(stage: Stage) -> Working:
    with stage.first:
        prior = charts.prior_slider()
    personal = False
    if stage.revealed:
        with stage.second:
            personal = kind_of_prior()
        gap_sentence(EXAMPLE, prior, personal=personal)
        gap, errors = st.columns(2)
        with gap:
            charts.gap_chart(EXAMPLE, prior, height=HEIGHT - 40)
        with errors:
            charts.eer_chart(EXAMPLE, prior, personal=personal, height=HEIGHT - 40)
    else:
        charts.gap_chart(EXAMPLE, prior, height=HEIGHT)

    def maths() -> None:
        gaps = charts.exact_gaps(EXAMPLE, prior.values)
        client, impostor, gap = (
            part["sorted"][prior.index] for part in (gaps.client, gaps.impostor, gaps.gap)
        )
        rate = charts.simulated_eers(EXAMPLE, prior.values, personal=personal)["sorted"][prior.index]
        st.latex(
            r"\text{gap} = E[s \mid \text{client}] - E[s \mid \text{impostor}]"
            rf" = {client:.2f} - ({impostor:.2f}) = {gap:.2f}"
        )
        st.latex(
            rf"\text{{EER}} = P(s < t \mid \text{{client}}) "
            rf" = P(s \ge t \mid \text{{impostor}}) = {100 * rate:.1f}\%"
        )
        st.caption("The gap sees only the means. The EER sees only the scores' order, whatever their scale.")

    return Working(
        maths,
        "dispersion",
        {"prior": prior.value, "priors": "personal" if personal else "shared"},
        further={"handsets": "See it on real speech"},
    )


def _answer() -> Answer:
    shared, personal = (
        charts.simulated_eers(EXAMPLE, charts.PRIORS, personal=kind) for kind in (False, True)
    )
    at = charts.PRIORS.index(0)
    reason = explained(
        "Sorting stretches each class as well. With a shared prior the [equal error rate] goes only from "
        "{} to {}, and some priors raise it. A prior for each user gives {}, but the plain average less "
        "that prior gives {}: that gain comes from knowing the user. {} On real speech it depends on the "
        "data. {} {}"
    ).format(
        *(percent(rates[at], 1) for rates in (shared["equal"], shared["sorted"])),
        *(percent(personal[name][at], 1) for name in ("sorted", LESS_PRIOR)),
        badge(SIMULATED),
        Markup(" ").join(sorting_evidence()),
        badge(MEASURED),
    )
    return Answer("always" if (shared["sorted"] < shared["equal"]).all() else "sometimes", reason)


STEP = Step(
    title="Wider gap, fewer errors?",
    setting="At every [prior score] here, sorting widens the [gap] between the clients' and the impostors' "
    "mean scores. [P1] takes that as a sign of more reliable decisions.",
    question="Does the wider gap bring fewer errors?",
    options={"always": "Yes, always", "sometimes": "Not always"},
    picture=_picture,
    answer=_answer,
    code=[simulate_sessions, session_scores],
)
