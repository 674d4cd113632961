"""Step 6: more systems are not always better."""

from fusion_core.evaluation.level_tables import ALL_PER_LEVEL, best_individual, paper_tables
from fusion_core.fusion.adapted import Gaussian, fused_score
from ui.glossary import explained
from ui.scores.source import default_scores, kinds_of_call
from ui.text import MEASURED, PAPER, badge, percent
from ui.views.lesson.step import HEIGHT, Answer, Stage, Step, Working
from ui.views.subsystems import sentences
from ui.views.subsystems.charts import bars_chart, system_ticks
from ui.views.subsystems.study import study_of


def _picture(stage: Stage) -> Working:
    study = study_of(default_scores())
    systems = system_ticks(study) if stage.revealed else study.shares.trials.systems
    bars_chart(study, systems, methods=["global"] if stage.revealed else [], height=HEIGHT)
    return Working(
        lambda: sentences.equations(study, systems, method="global"),
        "subsystems",
        {"data": kinds_of_call()[0], "systems": systems},
    )


def _answer() -> Answer:
    paper, study = paper_tables()["ALL5"], study_of(default_scores())
    theirs = paper[ALL_PER_LEVEL, "1234"]["global"], best_individual(paper)
    ours = study.fused_eers(study.shares.trials.systems)["global"], study.system_eers[study.best_system]
    reason = explained(
        "In P2's Table 1, all seven give {}, and the best alone {}. {} Ours give {} against {}. {} The rule "
        "treats the systems as independent, so two that hear the same thing are counted twice, and it treats "
        "all users as alike. Untick some systems: can you do better?"
    ).format(*map(percent, theirs), badge(PAPER), *map(percent, ours), badge(MEASURED))
    return Answer("yes" if all(fused < best for fused, best in (theirs, ours)) else "no", reason)


STEP = Step(
    title="Do seven beat the best one?",
    setting="Our second paper, [P2], turns from several utterances to several [systems|system]. Seven listen "
    "to the same call: two to its spectrum (MFCC), two to its speech sounds (PHONE), two to its tune "
    "(PROSODY) and one to its words. Each bar is one system's [equal error rate]. We fuse them with "
    "[one rule for all users|global fusion].",
    question="Do all seven together beat the best one alone?",
    options={"yes": "Yes, more evidence helps", "no": "Not necessarily"},
    picture=_picture,
    answer=_answer,
    code=[fused_score, Gaussian.log_density],
)
