"""The measured results that the tour tells, in plain words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from fusion_core.evaluation.level_tables import ALL_PER_LEVEL, best_individual, paper_tables
from fusion_core.experiments.sorted_results import AVERAGE
from fusion_core.metrics.intervals import GAIN, LOSS, WITHIN_NOISE, Estimate, Interval, outcome
from fusion_core.reporting.figures.base import LOOKS, Look
from fusion_core.teaching.call_centre import per_thousand
from fusion_core.teaching.contest import SINGLE
from ui.scores.source import default_scores
from ui.scores.ways import WAYS, contest_on
from ui.text import PAPER, badge
from ui.views.handsets.run import current_run, paper_table

_MOMENT_WAYS = {
    "equal": "Every moment counts the same",
    "zero-sum": "Decisive moments count more",
    "sorted": "The same, after sorting them",
}
_EFFECT = {GAIN: "helped", WITHIN_NOISE: "made no clear difference", LOSS: "did harm"}


@dataclass(frozen=True)
class Change:
    """What one idea did to the rate at which both mistakes are level."""

    subject: str
    before: float
    after: float
    ratio: Estimate | Interval

    @property
    def sentence(self) -> Markup:
        return Markup("{} <b>{}</b>: from {} mistakes in a thousand to {}.").format(
            self.subject, _EFFECT[outcome(self.ratio)], per_thousand(self.before), per_thousand(self.after)
        )


@dataclass(frozen=True)
class Finding:
    """Each way's rate, what changes between them, and the paper's own rates before and after."""

    rates: Mapping[Look, float]
    changes: Sequence[Change]
    reported: tuple[float, float]

    @property
    def sentence(self) -> Markup:
        paper = Markup("On its own calls, the paper went from {} to {}. {}").format(
            *map(per_thousand, self.reported), badge(PAPER)
        )
        return Markup("<br>").join([*(change.sentence for change in self.changes), paper])


def moments() -> Finding:
    """P1's methods on real speech, over ten handsets."""
    run, paper = current_run(), paper_table()
    rates = {replace(LOOKS[name], label=label): run.eer(name).value for name, label in _MOMENT_WAYS.items()}
    change = Change("Sorting", run.eer("equal").value, run.eer("sorted").value, run.ratio("sorted", "equal"))
    return Finding(rates, [change], (paper["equal"][AVERAGE], paper["sorted"][AVERAGE]))


def persons() -> Finding:
    """P2's methods on real speech, with all seven systems."""
    contest, paper = contest_on(default_scores()), paper_tables()["ALL5"]
    changes = [
        Change(subject, contest.eer(rival), contest.eer("adapted"), contest.ratio("adapted", rival))
        for subject, rival in (
            ("Fusing and adapting", SINGLE),
            ("Once adapted, using seven for one", "best_adapted"),
        )
    ]
    reported = best_individual(paper), paper[ALL_PER_LEVEL, "1234"]["adapted"]
    return Finding({look: contest.eer(way) for way, look in WAYS.items()}, changes, reported)
