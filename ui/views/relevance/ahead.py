"""What the page's buttons and tabs will ask for, computed before they are pressed."""

from fusion_core.evaluation.sweep import RELEVANCES
from fusion_core.settings import PAPER_SETTINGS, Settings
from ui.live.slider import Sweep
from ui.scores.source import default_scores, kinds_of_call
from ui.views.relevance.sweeps import DIFFERENCE, OTHER_METHODS, RIVAL, simulated_scores, swept
from ui.views.relevance.user import STARVED, best_pair, typical_user
from ui.views.your_scores.measures import evaluated

_WHOLE = Sweep("", RELEVANCES, 0)


def prepare_presets() -> None:
    usual, *others = map(default_scores, kinds_of_call())
    simulated = [simulated_scores(difference, PAPER_SETTINGS.seed) for difference in (DIFFERENCE, 0.0)]
    starved = Settings(client_samples=STARVED, impostor_samples=STARVED)
    for scores, protocol in [(usual, starved), *((each, PAPER_SETTINGS) for each in (*others, *simulated))]:
        typical_user(
            scores, best_pair(scores, swept(scores, _WHOLE, methods=[RIVAL], settings=protocol)), protocol
        )
    swept(usual, _WHOLE, methods=[RIVAL, *OTHER_METHODS])
    evaluated(usual, PAPER_SETTINGS)
