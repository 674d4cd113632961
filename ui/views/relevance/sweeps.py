"""The scores behind the relevance pictures, and what is computed from them, cached."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import streamlit as st

from fusion_core.evaluation.sweep import RelevanceSweep, sweep_relevance
from fusion_core.scores.reading.description import Reading
from fusion_core.scores.simulated import SCORE_RANGE, simulate_study
from fusion_core.settings import PAPER_SETTINGS, Settings
from fusion_core.teaching.user_plane import Planes
from ui.live.slider import Sweep, slider, steps
from ui.scores.score_set import ScoreSet
from ui.scores.uploads import viewer_uploads
from ui.widgets import controls
from ui.widgets import settings as page_settings

DIFFERENCE = 0.5
# A sweep holds 41 × 5 fused scores for each trial. Past this many scores, it tests an even sample.
MAX_SWEPT_SCORES = 600_000


def source_choice() -> bool:
    """Whether the viewer wants simulated scores. A new upload is always shown."""
    uploads = viewer_uploads()
    if st.session_state.setdefault("relevance_uploads_seen", uploads.version) != uploads.version:
        st.session_state.relevance_uploads_seen = uploads.version
        page_settings.update({"data": None})
    real = "Your upload" if uploads.outcome().scores else "Real speech"
    return controls.choice("Scores", {"real": real, "simulated": "Simulated"}, key="data") == "simulated"


def difference_slider() -> float:
    return slider(
        "How much users differ",
        key="difference",
        positions=steps(0, 0.9, 0.02),
        default=DIFFERENCE,
        ends=("All alike", "Each their own"),
    )


@lru_cache(maxsize=8)
def simulated_scores(difference: float, seed: int = 0) -> ScoreSet:
    """A simulated population with two systems, and development users from the same one."""
    trials, development = (
        Reading(table, (), {}, (), table.systems)
        for table in simulate_study(difference=difference, seed=seed)
    )
    return ScoreSet("a simulated population", "shipped", trials, development, score_range=SCORE_RANGE)


def swept(
    scores: ScoreSet,
    relevance: Sweep,
    *,
    systems: Sequence[str] | None = None,
    methods: Collection[str] = (),
    settings: Settings = PAPER_SETTINGS,
) -> RelevanceSweep:
    """The protocol at each of the slider's values, with a progress bar if the table is large."""
    chosen = tuple(scores.trials.systems if systems is None else systems)
    return scores.cached_with_progress(
        ("sweep", chosen, relevance.values, tuple(methods), settings),
        lambda progress: sweep_relevance(
            scores.trials.select(chosen),
            development=scores.development,
            enrolment=scores.enrolment,
            relevances=relevance.values,
            methods=methods,
            settings=settings,
            max_trials=MAX_SWEPT_SCORES // max(len(chosen), 2),
            progress=progress,
        ),
        doing="Fusing the trials for every r",
    )


def planes(
    scores: ScoreSet, pair: Sequence[str] | None = None, *, settings: Settings = PAPER_SETTINGS
) -> Planes:
    """Every user's plane of two systems: by default, the first two."""
    chosen = tuple(pair or scores.trials.systems[:2])
    found = scores.cached(
        ("planes", chosen, settings),
        lambda: Planes.of(scores.trials.select(chosen), development=scores.development, settings=settings),
    )
    if scores.score_range is None:
        return found
    return replace(found, limits=np.column_stack([scores.score_range] * 2))
