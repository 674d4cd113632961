"""Cloned voices: a voice check lets clones in, a detector lets strangers in, and fused they stop both."""

from collections.abc import Callable

import numpy as np
import streamlit as st
from markupsafe import Markup

from fusion_core.teaching.call_centre import per_thousand
from fusion_core.teaching.cloned_voices import (
    DETECTOR,
    OUR_FUSION,
    REPORTED_SASV_EER,
    SIMPLE_FUSION,
    VOICE_CHECK,
    ClonedVoices,
    LetIn,
    cloned_voices,
)
from ui.figures.clones import let_in_picture, plane_picture
from ui.glossary import explained
from ui.live.chart import chart
from ui.live.readout import readout
from ui.live.slider import Sweep, main_slider
from ui.text import MEASURED, PAPER, badge, percent

WAYS = {
    VOICE_CHECK: "Voice check alone",
    DETECTOR: "Clone detector alone",
    SIMPLE_FUSION: "Both, as a weighted sum",
    OUR_FUSION: "Both, by our fusion",
}
# Of 1,000 customers. It is a round figure near the voice check's own EER on real speech.
USUAL_LOCKOUTS = 20
LOCKOUTS_KEY, LOCKOUTS_LABEL = "clone_lockouts", "Customers locked out, of 1,000"
LOCKOUTS_ENDS = ("Lenient", "Strict")


def cloned_voices_section() -> None:
    """The slider, both pictures, and where their figures come from."""
    study = cloned_voices()
    side, left, right = st.columns([1, 1.05, 1.25], gap="medium")
    with side:
        sweep = main_slider(
            LOCKOUTS_LABEL,
            key=LOCKOUTS_KEY,
            positions=lockout_counts(),
            default=USUAL_LOCKOUTS,
            ends=LOCKOUTS_ENDS,
        )
        readout(_clones_sentence(sweep), key="clones_sentence", sweep=sweep)
    with left:
        picture = let_in_picture({WAYS[way]: each for way, each in let_in(sweep).items()})
        chart(picture, key="clones_let_in", height=400, sweep=sweep)
    with right:
        chart(plane_picture(study, _places(sweep)), key="clones_plane", height=400, sweep=sweep)
    readout(_rates_sentence(study), key="clones_rates")
    found = study.comparisons["two"]
    st.caption(
        "Published scores of two neural systems, ECAPA-TDNN and AASIST, on "
        f"{sum(found['trials'].values()):,} calls to {found['users']} accounts in ASVspoof 2019, with thanks "
        f"to the ASVspoof and SASV 2022 organisers. The clones come from {len(found['attacks'])} "
        "synthesisers and voice converters. Both fusions were trained on other speakers and mostly other "
        "kinds of clone, and each threshold is set in hindsight. The recordings are clean and the clones are "
        "of 2019: expect worse from today's, or on a phone."
    )


def lockout_counts() -> list[int]:
    """The positions of the slider, which sets how strict every check is."""
    return [per_thousand(rate) for rate in cloned_voices().miss_rates]


def let_in(sweep: Sweep) -> dict[str, list[LetIn]]:
    """Who each of `WAYS` lets in, at each of the slider's values."""
    return {way: [cloned_voices().let_in[way][at] for at in _places(sweep)] for way in WAYS}


def _clones_sentence(sweep: Sweep) -> Callable[[int], Markup]:
    """The same in words."""
    study, places = cloned_voices(), _places(sweep)
    sentence = explained(
        "Lock out {} customers in 1,000, and a modern neural voice check lets in {} clones in 1,000. A "
        "clone detector alone lets in {} strangers. The two [fused|fusion] let in {} of the "
        "strangers and {} of the clones, because a caller has to pass both. A weighted sum lets one "
        "score make up for the other, and lets in {} and {}."
    )

    def at(index: int) -> Markup:
        now = {way: study.let_in[way][places[index]] for way in WAYS}
        ours, simple = now[OUR_FUSION], now[SIMPLE_FUSION]
        rates = (now[VOICE_CHECK].spoof, now[DETECTOR].impostor, ours.impostor, ours.spoof)
        return sentence.format(
            per_thousand(study.miss_rates[places[index]]),
            *(Markup("<b>{}</b>").format(per_thousand(rate)) for rate in rates),
            per_thousand(simple.impostor),
            per_thousand(simple.spoof),
        )

    return at


def _places(sweep: Sweep) -> list[int]:
    """The measured miss rate nearest to each of the slider's values, which a viewer can also type."""
    rates = np.array(cloned_voices().miss_rates)
    return [int(np.abs(1000 * rates - value).argmin()) for value in sweep.values]


def _rates_sentence(study: ClonedVoices) -> Markup:
    def rate(name: str, systems: str = "two") -> str:
        return percent(study.figures(name, systems)["sasv_eer"])

    ours = study.figures(OUR_FUSION)
    return explained(
        "Against strangers and clones together, the [equal error rate] is {} for the voice check, {} for the "
        "detector, {} for the weighted sum and {} for our fusion (95% interval {} to {}). A second voice "
        "check brings ours to {}. {} The best published fusion that we know of these two, with a second "
        "detector, has {} (Kurnaz, Kinnunen and Hanilçi, 2025). {}"
    ).format(
        *map(rate, (VOICE_CHECK, DETECTOR, SIMPLE_FUSION)),
        Markup("<b>{}</b>").format(rate(OUR_FUSION)),
        percent(ours["sasv_eer_low"]),
        percent(ours["sasv_eer_high"]),
        rate(OUR_FUSION, "three"),
        badge(MEASURED),
        percent(REPORTED_SASV_EER),
        badge(PAPER),
    )
