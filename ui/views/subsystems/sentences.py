"""The sentences, numbers and equations of the `subsystems` page."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from fusion_core.evaluation.protocol import user_count
from fusion_core.metrics.intervals import Estimate, outcome, ratio
from fusion_core.reporting.figures.base import LOOKS
from fusion_core.teaching.zoo import Zoo
from ui.glossary import explained
from ui.live.readout import readout
from ui.text import MEASURED, Tile, badge, change, percent, plain, signed, system_label, tiles
from ui.views.subsystems.study import Study

_ANIMALS = (
    ("Sheep", "none of the three"),
    ("Goats", "hard to recognise"),
    ("Lambs", "easy to imitate"),
    ("Wolves", "good at imitating others"),
)


def fusion_sentence(study: Study, systems: Sequence[str]) -> None:
    """The fullest fusion that the data allow against the best single system, alone and told as much."""
    if not systems:
        readout("No system is ticked. Tick one or more to fuse them.", key="sentence")
        return
    method = study.fullest_fusion
    fused = study.resampler.eer(study.shares.scores(method, systems))

    def against(rival: Estimate, whose: str) -> Markup:
        if not rival.value:
            return Markup("against no errors for {}").format(whose)
        times = ratio(fused, rival)
        return Markup("<b>{}</b> than the {} of {} ({})").format(
            change(times.value) if times.value != 1 else "no fewer errors",
            percent(rival.value),
            whose,
            outcome(times),
        )

    names = (
        f"the best single system, {system_label(study.best_system)}",
        "that system adapted with the same samples",
    )
    rivals = map(against, study.rivals, names)
    readout(
        Markup("On {}, {} of {} has an {} of <b>{}</b>: {}. {}").format(
            study.name,
            explained(f"[{method} fusion]"),
            f"{len(systems)} systems" if len(systems) > 1 else system_label(systems[0]),
            explained("[equal error rate]"),
            percent(fused.value),
            Markup(", and ").join(rivals),
            badge(MEASURED),
        ),
        key="sentence",
    )


def fusion_tiles(study: Study, systems: Sequence[str]) -> None:
    """The best single system's EER, alone and adapted, and each fusion's."""
    rates = {"Best system alone": study.system_eers[study.best_system]}
    if study.fullest_fusion == "adapted":
        rates["Best one, adapted"] = study.rivals[1].value
    singles = [Tile(label, percent(rate), colour="currentColor") for label, rate in rates.items()]
    fused = [
        Tile(f"{LOOKS[method].label} fusion", percent(rate), colour=LOOKS[method].colour)
        for method, rate in study.fused_eers(systems).items()
    ]
    readout(tiles([*singles, *fused]), key="tiles")


def warnings(study: Study, given: Sequence[str]) -> None:
    """Which of the `given` systems were left out, or seem reversed."""
    if left_out := [name for name in given if name not in study.system_eers]:
        st.info(plain(f"Left out (constant, copied or no development scores): {', '.join(left_out)}."))
    if worse := [name for name, rate in study.system_eers.items() if rate > 0.5]:
        st.info(
            plain(f"Worse than chance, perhaps reversed in sign: {', '.join(worse)}. Flip it on Your scores.")
        )


def trials_caption(study: Study) -> str:
    """How many trials the pictures rest on."""
    trials = study.shares.trials
    clients = int(trials.is_client.sum())
    users = f" of {user_count(trials):,} users" if user_count(trials) else ""
    given = f", out of {study.given_trials:,} trials" if len(trials) < study.given_trials else ""
    return f"{clients:,} client and {len(trials) - clients:,} impostor trials{users}{given}."


def zoo_sentence(zoo: Zoo) -> None:
    """How many users gain and lose, and each animal's mean error before and after."""
    animals = (
        Tile(
            f"{plural} ({is_kind.sum()})",
            " → ".join(percent(each[is_kind].mean(), 1) for each in (zoo.global_error, zoo.adapted_error)),
            note,
        )
        for (plural, note), is_kind in zip(_ANIMALS, zoo.animals.values(), strict=True)
        if is_kind.any()
    )
    sentence = Markup(
        "Adaptation lowers the errors of <b>{}</b> of {} users and raises those of <b>{}</b>. "
        "From global to adapted fusion:"
    ).format((zoo.gain > 0).sum(), len(zoo.users), (zoo.gain < 0).sum())
    readout(sentence + tiles(animals), key="zoo-sentence")


def equations(study: Study, systems: Sequence[str]) -> None:
    """P2 eq. 1 as a sum over the ticked systems, with each one's mean share under the fullest fusion."""
    st.latex(
        r"s_T = \log p(\mathbf{x}_T \mid \omega_1) - \log p(\mathbf{x}_T \mid \omega_0) = \sum_k \log"
        r"\frac{N(x_k \mid \mu_{1,k}, \sigma^2_{1,k})}{N(x_k \mid \mu_{0,k}, \sigma^2_{0,k})}"
        r"\qquad \text{(P2 eq. 1)}"
    )
    if not systems:
        return
    shares = study.shares
    method = study.fullest_fusion
    lines = ["| Term | Mean for clients | Mean for impostors |", "|---|--:|--:|"]
    for label, some in (*((plain(system_label(name)), [name]) for name in systems), ("**Sum**", systems)):
        scores = shares.by_class(shares.scores(method, some))
        lines.append(f"| {label} | {signed(scores.client.mean())} | {signed(scores.impostor.mean())} |")
    st.markdown(
        f"The Gaussians are diagonal, so each system adds a term of its own. Under {method} fusion:\n\n"
        + "\n".join(lines)
        + "\n\nTwo systems that hear the same thing are counted twice, so more systems can do worse."
    )
