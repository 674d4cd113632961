"""Step 6: more systems are not always better."""

from fusion_core.evaluation.analyses.level_tables import ALL_PER_LEVEL, best_individual, paper_tables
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
        "On {}, all seven give {}, and the best alone {}. {} In the paper's Table 1 it is {} against {}. "
        "{} The rule treats the systems as independent, so two that hear the same thing are counted twice, "
        "and it treats all users as alike. Untick some systems: can you do better?"
    ).format(study.name, *map(percent, ours), badge(MEASURED), *map(percent, theirs), badge(PAPER))
    return Answer("yes" if ours[0] < ours[1] else "no", reason)


STEP = Step(
    title="Do seven beat the best one?",
    setting="Our second paper, [P2], turns from several utterances to several [systems|system]. Seven listen "
    "to the same call: two to its spectrum (MFCC), two to its speech sounds (PHONE), two to its tune "
    "(PROSODY) and one to its words. Each bar is one system's [equal error rate]. We fuse them with "
    "[one rule for all users|global fusion].",
    question="On these calls, do all seven together beat the best one alone?",
    options={"yes": "Yes, they do", "no": "No, they do not"},
    picture=_picture,
    answer=_answer,
    code=[fused_score, Gaussian.log_density],
)
