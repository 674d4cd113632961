"""Measure the verdict: `python -m tools.verdict_study LIBRISPEECH OTHER_CORPUS`.

It prints the tables in docs/verify.md, and saves their figures in `measured.json` beside the models.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from fusion_core.experiments.corpus.speakers import read_corpus
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.verdict.trials import (
    AS_RECORDED,
    CONDITIONS,
    STANDARD_SENTENCES,
    Trial,
    calibrate,
    run_trials,
)
from fusion_core.metrics.intervals import eer_estimate
from fusion_core.verdict import store
from fusion_core.verdict.calibration import DECISIONS, Calibration, decide
from fusion_core.verdict.measured import Rates, markdown, save_tables
from tools.verdict_models import SEED, corpus_arguments


def rates(trials: Sequence[Trial], calibrations: Mapping[str, Calibration]) -> Rates:
    """The share of each class that gets each decision, and the EER of the score."""
    scores = np.array(
        [calibrations[store.calibration_name(t.band, t.evidence)].score(t.evidence) for t in trials]
    )
    decisions = np.array([decide(score) for score in scores])
    is_client = np.array([trial.is_client for trial in trials])
    eer = eer_estimate(scores, is_client, np.array([trial.user for trial in trials]))
    shares = {
        name: {"trials": int(chosen.sum())}
        | {decision: float((decisions[chosen] == decision).mean()) for decision in DECISIONS}
        for name, chosen in (("client", is_client), ("impostor", ~is_client))
    }
    return shares | {"decided": float((decisions != "unsure").mean()), "eer": [eer.value, eer.low, eer.high]}


def table(trials: Sequence[Trial], calibrations: Mapping[str, Calibration]) -> dict[str, Rates]:
    """Each condition with default settings, and then variations on the speech as recorded."""

    def chosen(
        condition: str = AS_RECORDED, sentences: tuple[int, int] = STANDARD_SENTENCES, *, others: bool = False
    ) -> list[Trial]:
        wanted = (condition, sentences, others)
        return [t for t in trials if (t.condition, t.sentences, t.evidence.crowd is not None) == wanted]

    rows = {condition: chosen(condition) for condition in CONDITIONS} | {
        "clients in another chapter": [trial for trial in chosen() if not trial.is_same_session],
        "other people added": chosen(others=True),
        "all in one room, other people added": chosen("all in one room", others=True),
        "3 sentences to enrol": chosen(sentences=(3, 2)),
        "1 sentence to enrol": chosen(sentences=(1, 2)),
        "1 sentence to test": chosen(sentences=(6, 1)),
    }
    return {name: rates(row, calibrations) for name, row in rows.items() if any(t.is_client for t in row)}


def main() -> None:
    args = corpus_arguments(__doc__)
    listeners = store.load_models(args.models).listeners
    with Runner(args.models) as runner:
        home, away = read_corpus(args.librispeech, runner), read_corpus(args.other, runner)
        development, evaluation, other = (
            run_trials(speakers, listeners, runner, seed=SEED)
            for speakers in (home.with_role("development"), home.with_role("evaluation"), away.speakers)
        )
    shipped = store.load_reference(args.models).calibrations
    tables = {
        f"{away.name}, with lines from {home.name} alone": table(other, calibrate(development)),
        f"{home.name} evaluation speakers, with lines from {away.name} alone": table(
            evaluation, calibrate(other)
        ),
        f"{home.name} evaluation speakers, with the shipped lines": table(evaluation, shipped),
        f"{away.name}, with the shipped lines, which it helped to set": table(other, shipped),
    }
    save_tables(tables, args.models)
    for title, rows in tables.items():
        print(f"### {title}\n\n{markdown(rows)}\n")


if __name__ == "__main__":
    main()
