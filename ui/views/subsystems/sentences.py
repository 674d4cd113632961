"""The sentences, numbers and equations of the `subsystems` page."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from fusion_core.evaluation.protocol import user_count
from fusion_core.metrics.intervals import UserResampler, outcome, ratio
from fusion_core.reporting.figures.base import LOOKS
from fusion_core.reporting.remarks import MIN_RESAMPLED_USERS
from fusion_core.teaching.zoo import Zoo
from ui.figures.subsystems import fused_eers
from ui.glossary import explained
from ui.live.readout import readout
from ui.text import MEASURED, Tile, badge, percent, plain, signed, tiles
from ui.views.subsystems.study import Study

_ANIMALS = (
    ("Sheep", "none of the three"),
    ("Goats", "hard to recognise"),
    ("Lambs", "easy to imitate"),
    ("Wolves", "good at imitating others"),
)


def fusion_sentence(study: Study, systems: Sequence[str]) -> None:
    """The best fusion that the data allow against the best single system, with a paired interval."""
    if not systems:
        readout("No system is ticked. Tick one or more to fuse them.", key="sentence")
        return
    shares, trials = study.shares, study.shares.trials
    method = study.fullest_fusion
    users = trials.ids["user"].codes if user_count(trials) >= MIN_RESAMPLED_USERS else None
    resampler = UserResampler(trials.is_client, users)
    fused, best = (
        resampler.eer(each) for each in (shares.scores(method, systems), shares.raw_scores(study.best_system))
    )
    times = ratio(fused, best)
    comparison = Markup(
        "<b>{:.2f} times</b> the {} of the best single system, {} (95% interval {:.2f} to {:.2f}: {})"
    ).format(times.value, percent(best.value), study.best_system, times.low, times.high, outcome(times))
    if not best.value:
        comparison = Markup("and the best single system, {}, makes no errors").format(study.best_system)
    readout(
        Markup("{} of {} has an {} of <b>{}</b>, {}. {}").format(
            explained(f"[{LOOKS[method].label} fusion|{method} fusion]"),
            f"{len(systems)} systems" if len(systems) > 1 else systems[0],
            explained("[equal error rate]"),
            percent(fused.value),
            comparison,
            badge(MEASURED),
        ),
        key="sentence",
    )


def fusion_tiles(study: Study, systems: Sequence[str]) -> None:
    """The best single system's EER, and each fusion's."""
    best = Tile("Best system alone", percent(study.system_eers[study.best_system]), colour="currentColor")
    fused = [
        Tile(f"{LOOKS[method].label} fusion", percent(rate), colour=LOOKS[method].colour)
        for method, rate in fused_eers(study, systems).items()
    ]
    cells = [best, *fused]
    pairs = (tiles(cells[at : at + 2]) for at in range(0, len(cells), 2))
    readout(Markup('<div style="display:grid;gap:0.5rem">{}</div>').format(Markup().join(pairs)), key="tiles")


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
    readout(
        Markup(
            "Adaptation lowers the errors of <b>{}</b> of {} users and raises those of <b>{}</b>. "
            'From global to adapted fusion:<div style="display:grid;gap:0.4rem;margin-top:0.5rem">{}</div>'
        ).format(
            (zoo.gain > 0).sum(),
            len(zoo.users),
            (zoo.gain < 0).sum(),
            Markup().join(tiles([each]) for each in animals),
        ),
        key="zoo-sentence",
    )


def equations(study: Study, systems: Sequence[str], method: str | None = None) -> None:
    """P2 eq. 1 as a sum over the ticked systems, with each one's mean share under one of `FUSIONS`."""
    st.latex(
        r"s_T = \log p(\mathbf{x}_T \mid \omega_1) - \log p(\mathbf{x}_T \mid \omega_0) = \sum_k \log"
        r"\frac{N(x_k \mid \mu_{1,k}, \sigma^2_{1,k})}{N(x_k \mid \mu_{0,k}, \sigma^2_{0,k})}"
        r"\qquad \text{(P2 eq. 1)}"
    )
    if not systems:
        return
    shares = study.shares
    method = method or study.fullest_fusion
    lines = ["| Term | Mean for clients | Mean for impostors |", "|---|--:|--:|"]
    for label, some in (*((plain(name), [name]) for name in systems), ("**Sum**", systems)):
        scores = shares.by_class(shares.scores(method, some))
        lines.append(f"| {label} | {signed(scores.client.mean())} | {signed(scores.impostor.mean())} |")
    st.markdown(
        f"The Gaussians are diagonal, so each system adds a term of its own. Under {method} fusion:\n\n"
        + "\n".join(lines)
        + "\n\nTwo systems that hear the same thing are counted twice, so more systems can do worse."
    )
