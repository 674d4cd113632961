"""The scores behind the relevance pictures, and what is computed from them, cached."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from fusion_core.evaluation.sweep import RELEVANCES, RelevanceSweep, sweep_relevance
from fusion_core.scores.reading.description import Reading
from fusion_core.scores.simulated import SCORE_RANGE, simulate_study
from fusion_core.settings import PAPER_SETTINGS, Settings
from fusion_core.teaching.user_plane import Planes
from ui.figures.adapting.relevance import eer_picture
from ui.live.chart import chart
from ui.live.later import refine
from ui.live.slider import Sweep, main_slider, slider, steps
from ui.scores.score_set import ScoreSet
from ui.widgets import settings as page_settings

DIFFERENCE = 0.5
# The simple rival that gets the same samples.
RIVAL = "best_adapted"
# The usual rule, the paper's idea for doing without samples, and ours.
OTHER_METHODS = ("logistic", "enrolment", "auto")
# A sweep holds 41 × 5 fused scores for each trial. Past this many scores, it tests an even sample.
MAX_SWEPT_SCORES = 600_000
_STRIDE = 4
# A sweep of this many scores takes no time that a viewer would notice.
_FEW_SCORES = 20_000


def relevance_slider() -> Sweep:
    ends = ("Trust the user", "Trust the crowd")
    return main_slider(
        "Relevance factor", key="r", positions=RELEVANCES, default=1, ends=ends, stride=_STRIDE
    )


def eer_chart(
    result: RelevanceSweep, relevance: Sweep, *, source: str, height: int, named: bool = False
) -> None:
    """P2 Fig. 2. A click on the curve sets the slider."""

    def on_click(point: list[str]) -> None:
        if point[0]:
            page_settings.update({"r": point[0]})

    picture = eer_picture(result, source=source, height=height, named=named)
    chart(picture, key="eer", height=height, sweep=relevance, on_click=on_click)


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
        _key(relevance, chosen, methods, settings),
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


def swept_in_time(
    scores: ScoreSet, relevance: Sweep, systems: Sequence[str], extras: Sequence[str], settings: Settings
) -> tuple[Sweep, RelevanceSweep]:
    """The slider's values, and the sweep over them with `RIVAL` and the `extras` methods.

    A control that changes the scores is answered with a few values of r, the current one among them, and
    without the `extras`. The rest follows in a run of its own.
    """
    sweep = partial(swept, scores, systems=systems, settings=settings)
    everything = (RIVAL, *extras)
    is_quick = scores.holds(_key(relevance, systems, everything, settings))
    is_quick |= scores.trials.scores.size <= _FEW_SCORES and not extras
    if is_quick or not page_settings.store().changed:
        return relevance, sweep(relevance, methods=everything)
    if not relevance.resting:
        refine(partial(sweep, relevance, methods=everything))
        relevance = relevance.thinned(_STRIDE)
    return relevance, sweep(relevance, methods=[RIVAL])


def _key(relevance: Sweep, systems: Sequence[str], methods: Collection[str], settings: Settings) -> Hashable:
    return "sweep", tuple(systems), relevance.values, tuple(methods), settings


def planes(
    scores: ScoreSet, pair: Sequence[str] | None = None, *, settings: Settings = PAPER_SETTINGS
) -> Planes:
    """Every user's plane of two systems: by default, the first two."""
    chosen = tuple(pair or scores.trials.systems[:2])

    def compute() -> Planes:
        found = Planes.of(scores.trials.select(chosen), development=scores.development, settings=settings)
        if scores.score_range is None:
            return found
        return replace(found, limits=np.column_stack([scores.score_range] * 2))

    return scores.cached(("planes", chosen, settings), compute)
