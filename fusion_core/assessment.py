"""`evaluate`: a table of trials in, every figure and what it means out."""

from dataclasses import replace

from fusion_core.evaluation.analyses.spoofs import fuse_spoofs, measure_spoofs
from fusion_core.evaluation.comparison import compare_methods
from fusion_core.evaluation.protocol import Progress
from fusion_core.evaluation.tables import Tables
from fusion_core.reporting.evaluation import Evaluation
from fusion_core.scores.trials import Trials
from fusion_core.settings import PAPER_SETTINGS, Settings
from fusion_core.threads import one_thread


@one_thread()
def evaluate(
    trials: Trials,
    *,
    development: Trials | None = None,
    enrolment: Trials | None = None,
    settings: Settings = PAPER_SETTINGS,
    progress: Progress | None = None,
) -> Evaluation:
    """Measure each of the trials' systems, and each way of fusing them, and recommend one.

    `development` holds other users' trials; without it, users are cross-validated. `enrolment` holds the
    scores that each user's enrolment alone gives. `progress` is called with the fraction done. A method
    that the data cannot support is left out, with a note on what it needs. If the trials have spoofs, the
    result's `spoofs` has the figures of all three classes.
    """
    findings = compare_methods(Tables.of(trials, development, enrolment), settings, progress)
    if trials.spoofs:
        tables = Tables.of(trials, development, with_spoofs=True)
        spoofs = measure_spoofs(tables.trials, fuse_spoofs(tables, settings), settings)
        findings = replace(findings, spoofs=spoofs)
    return Evaluation(**vars(findings))
