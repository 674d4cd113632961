"""The measured results that the tour tells, in plain words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from fusion_core.evaluation.analyses.level_tables import ALL_PER_LEVEL, best_individual, paper_tables
from fusion_core.evaluation.analyses.sorted_run import AVERAGE, LESS_PRIOR, MAP, SORTED_MAP, SortedRun
from fusion_core.metrics.intervals import GAIN, LOSS, WITHIN_NOISE, Estimate, Interval, outcome
from fusion_core.reporting.figures.base import LOOKS, OTHER_COLOURS, Look
from fusion_core.teaching.call_centre import per_thousand
from fusion_core.teaching.contest import SINGLE, SINGLE_ADAPTED
from ui.evidence import speech_of
from ui.scores.source import default_scores, kinds_of_call
from ui.scores.ways import WAYS, contest_on
from ui.text import PAPER, badge
from ui.views.handsets.run import paper_table, shown_runs

_MOMENT_WAYS = {
    "equal": replace(LOOKS["equal"], label="Every moment counts the same"),
    "equal" + LESS_PRIOR: Look("The same, less a baseline for each customer", OTHER_COLOURS[4]),
    "zero-sum": replace(LOOKS["zero-sum"], label="Decisive moments count more"),
    "sorted": replace(LOOKS["sorted"], label="The same, after sorting them"),
    MAP: Look("No sorting, but a better voice model", OTHER_COLOURS[0]),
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
    """P1's methods and their simple rivals, on the first of the runs, and what sorting does elsewhere."""
    runs = shown_runs()
    run = runs[0]

    def sorting(subject: str, run: SortedRun, way: str = "sorted", rival: str = "equal") -> Change:
        return Change(subject, run.eer(rival).value, run.eer(way).value, run.ratio(way, rival))

    changes = [sorting(f"On {speech_of(each)}, sorting", each) for each in runs]
    if run.compares(SORTED_MAP, MAP):
        changes.append(sorting(f"On {speech_of(run)} with the better model, it", run, SORTED_MAP, MAP))
    rates = {
        look: run.eer(way).value
        for way, look in _MOMENT_WAYS.items()
        if way == "equal" or run.compares(way, "equal")
    }
    paper = paper_table()
    return Finding(rates, changes, (paper["equal"][AVERAGE], paper["sorted"][AVERAGE]))


def persons() -> Finding:
    """P2's methods and ours with all seven systems, on the default calls."""
    calls, paper = kinds_of_call()[0], paper_tables()["ALL5"]
    changes = [
        adapting(f"On {calls} calls, fusing and adapting", calls),
        adapting("Adding six systems to the adapted one, as the paper does,", calls, rival=SINGLE_ADAPTED),
        adapting("Adding them by our own method", calls, way="auto", rival=SINGLE_ADAPTED),
    ]
    contest = contest_on(default_scores(calls))
    reported = best_individual(paper), paper[ALL_PER_LEVEL, "1234"]["adapted"]
    return Finding({look: contest.eer(way) for way, look in WAYS.items()}, changes, reported)


def adapting(subject: str, calls: str, *, way: str = "adapted", rival: str = SINGLE) -> Change:
    contest = contest_on(default_scores(calls))
    return Change(subject, contest.eer(rival), contest.eer(way), contest.ratio(way, rival))
