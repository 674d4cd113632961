"""What the relevance page says about its pictures, computed from them."""

import math
from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from fusion_core.evaluation.sweep import RelevanceSweep
from fusion_core.fusion.adapted import VARIANCE_FLOOR, adaptation_coefficient
from fusion_core.reporting.figures.base import LOOKS
from fusion_core.reporting.report import TABLE_STYLE, gains_html
from fusion_core.reporting.wording.remarks import omission_notes
from fusion_core.settings import PAPER_SETTINGS, Settings
from fusion_core.teaching.user_plane import DRAWS, UserPlane
from ui.figures.adapting.relevance import relevance_text
from ui.glossary import explained
from ui.live.readout import readout
from ui.live.slider import Sweep
from ui.scores.score_set import ScoreSet
from ui.text import Tile, badge, change, percent, plain, system_label, tiles, with_system_labels
from ui.views.your_scores.measures import evaluated

_SENTENCE = explained(
    "On {data}, at [r|relevance factor] = {r}, [adapted fusion] has an [equal error rate] of {eer}: "
    "{against_global} [one rule for all|global fusion], and {against_local} [personal samples alone|local "
    "fusion]. {badge}"
)
_PLANE_SENTENCE = Markup(
    "Large marks are the samples: {counts[0]} client, trusted <b>{trust[0]:.0%}</b>, and {counts[1]} "
    "impostor, <b>{trust[1]:.0%}</b>. Errors on the other {others:,} calls: local {local:.0%}, adapted "
    "<b>{adapted:.0%}</b>, global {crowd:.0%}."
)
LEVELS = (
    "Click the curve to set r. The level lines do not follow the slider: any that adapts uses "
    f"r = {PAPER_SETTINGS.relevance:g}."
)


def eer_sentence(result: RelevanceSweep, relevance: Sweep, *, data: str, source: str) -> None:
    def sentence(index: int) -> Markup:
        rate = result.eers[index]
        return _SENTENCE.format(
            data=data,
            r=relevance_text(relevance.values[index]),
            eer=Markup("<b>{}</b>").format(percent(rate)),
            against_global=_against(rate, result.eers[-1]),
            against_local=_against(rate, result.eers[0]),
            badge=badge(source),
        )

    readout(sentence, key="sentence", sweep=relevance)


def eer_tiles(result: RelevanceSweep, relevance: Sweep) -> None:
    def row(index: int) -> Markup:
        places = {"local": 0, "adapted": index, "global": -1}
        return tiles(
            Tile(LOOKS[name].label, percent(result.eers[at]), colour=LOOKS[name].colour)
            for name, at in places.items()
        )

    readout(row, key="eers", sweep=relevance)


def plane_sentence(plane: UserPlane, relevance: Sweep) -> None:
    """How far the user's samples are trusted, and how each boundary does on the user's other trials."""
    counts = (plane.local.client.count, plane.local.impostor.count)
    local, crowd = (plane.error(factor) for factor in (0, math.inf))

    def sentence(index: int) -> Markup:
        factor = relevance.values[index]
        return _PLANE_SENTENCE.format(
            counts=counts,
            trust=[adaptation_coefficient(count, factor) for count in counts],
            others=(~plane.is_sample).sum(),
            adapted=plane.error(factor),
            local=local,
            crowd=crowd,
        )

    readout(sentence, key="plane", sweep=relevance)


def equations(plane: UserPlane | None, settings: Settings, relevance: float) -> None:
    """P2 eq. 3, 2 and 1, with the current numbers put in."""
    r = r"\infty" if math.isinf(relevance) else f"{relevance:g}"
    worked = [
        rf"\alpha_\text{{{name}}} = \frac{{{n}}}{{{n} + {r}}} = {adaptation_coefficient(n, relevance):.3f}"
        for name, n in (("client", settings.client_samples), ("impostor", settings.impostor_samples))
    ]
    st.latex(r" \qquad \allowbreak ".join([r"\alpha = \frac{N}{N + r}", *worked, r"\text{(P2 eq. 3)}"]))
    mean = r"\mu_A = \alpha\mu_L + (1-\alpha)\mu_G"
    variance = r"\sigma_A^2 = \alpha(\sigma_L^2 + \mu_L^2) + (1-\alpha)(\sigma_G^2 + \mu_G^2) - \mu_A^2"
    whose = ""
    if plane is not None:
        local, crowd, adapted = (
            each.client[0] for each in (plane.local, plane.crowd, plane.model(relevance))
        )
        share = adaptation_coefficient(local.count, relevance)
        mean += rf" = {share:.3f} \cdot ({local.mean:.4g}) + {1 - share:.3f} \cdot ({crowd.mean:.4g})"
        mean += f" = {adapted.mean:.4g}"
        variance += f" = {adapted.variance:.4g}"
        whose = (
            f" The numbers are for {plane.user}'s client scores on {system_label(plane.systems[0])}, whose "
            f"local and global variances are {local.variance:.4g} and {crowd.variance:.4g}."
        )
    st.latex(mean + r" \qquad \text{(P2 eq. 2)}")
    st.latex(variance)
    st.latex(
        r"s = \log p(\mathbf{x} \mid \text{client}) - \log p(\mathbf{x} \mid \text{impostor})"
        r"\qquad \text{(P2 eq. 1)}"
    )
    st.caption(
        plain(
            f"L is local, G global and A adapted.{whose} No variance may fall below {VARIANCE_FLOOR:.0%} of "
            "the global one. Each line in the plane is where s = 0."
        )
    )


def intervals(scores: ScoreSet, systems: Sequence[str], settings: Settings) -> None:
    """Each method's gain with its paired interval, and what is best."""
    with st.spinner("Resampling the users"):
        evaluation = evaluated(scores, settings, systems)
    st.html(Markup("<style>{}</style>").format(TABLE_STYLE))
    gains = gains_html(evaluation.main) + Markup("<p>{}</p>").format(evaluation.conclusion)
    readout(Markup(with_system_labels(str(gains))), key="gains")


def reading_guide(result: RelevanceSweep, scores: ScoreSet, settings: Settings) -> None:
    """Which trials the pictures rest on, and what not to conclude from them."""
    tested = result.client_trials + result.impostor_trials
    trained = "the other users, by cross-validation" if scores.development is None else "development users"
    sentences = [
        f"From {scores.name}: {result.client_trials:,} client and {result.impostor_trials:,} impostor trials "
        f"of {result.users:,} users.",
        f"Each is fused {settings.draws} times with fresh samples of its user, never itself.",
        f"The global rule and the other methods learn from {trained}.",
        "A small gap between two lines can be noise: the intervals above tell.",
        f"The typical user is the one whose local, adapted and global errors over {DRAWS} draws are most "
        "like the average user's, with their most ordinary draw. They are chosen for the paper's numbers of "
        "samples, or anew when starved of them. One user's error is the mean of their miss and false-accept "
        "rates.",
        f"The lowest point of the curve, at r = {relevance_text(result.best_relevance)}, is found on "
        "these very trials and so flatters itself.",
    ]
    if tested < result.given_trials:
        sentences.append(
            f"Another {result.given_trials - tested:,} trials are left out of every line: too few samples to "
            "draw from, cross-sex, or beyond the even sample that this page takes of a very large table."
        )
    st.caption(plain(" ".join([*sentences, *omission_notes(result.left_out, result.refusals)])))


def _against(rate: float, other: float) -> str:
    if rate == other:
        return "as many errors as"
    return f"{change(rate / other if other else math.inf)} than"
