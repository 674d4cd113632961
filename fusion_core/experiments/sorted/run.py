"""P1's experiment (section 4) on any corpus: `fusion-lab experiment sorted`."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from fusion_core.audio.handsets import HANDSETS
from fusion_core.errors import InputError
from fusion_core.experiments import sorted_results as results
from fusion_core.experiments.corpus.speakers import Corpus, read_corpus
from fusion_core.experiments.corpus.stretches import save_uses
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.sorted.models import enrol_clients, train_background
from fusion_core.experiments.sorted.scoring import Scored, choose_adaptation, score_trials
from fusion_core.experiments.sorted.summary import (
    error_rates,
    gap_widening,
    identification_rates,
    prior_sweep,
)
from fusion_core.reporting.sorted_run import MEASURE_WORDS, conclusion
from fusion_core.scores.trials import Trials
from fusion_core.scores.writer import save_scores

_MAX_DEVELOPMENT_SPEAKERS = 30


def run(corpus: Path, out: Path, *, seed: int = 0) -> str:
    """Run the experiment, write its results into `out`, and return the main ones as a table."""
    with Runner(out) as runner:
        _run(read_corpus(corpus, runner, seed=seed), out, runner, seed)
    return _table(results.load_run(out))


def _run(corpus: Corpus, out: Path, runner: Runner, seed: int) -> None:
    _require_clients(len(corpus.with_role("evaluation")), corpus)
    background, background_uses = train_background(corpus.with_role("background"), runner, seed)
    speakers = corpus.with_role("development")[:_MAX_DEVELOPMENT_SPEAKERS] + corpus.with_role("evaluation")
    enrolled = enrol_clients(speakers, background, runner, seed)
    development = [client for client in enrolled if client.speaker.role == "development"]
    clients = [client for client in enrolled if client.speaker.role == "evaluation"]
    _require_clients(len(clients), corpus)
    adaptation, development_rates, development_uses = choose_adaptation(development, background, runner, seed)
    scored = score_trials(clients, corpus.with_role("impostor"), background, adaptation, runner, seed)
    if scored.is_client.all():
        raise InputError("No impostor has speech that can be used. Replace their recordings, or their role.")

    other_chapter = [client.speaker.id for client in clients if client.has_other_chapter]
    protocol = results.Protocol(
        clients=len(clients),
        other_chapter_clients=len(other_chapter),
        impostors=len({trial.speaker for trial in scored.trials if trial.speaker != trial.user}),
        background_speakers=len({use["speaker"] for use in background_uses}),
        development_speakers=len(development),
        client_trials=int(scored.is_client.sum()),
        impostor_trials=int((~scored.is_client).sum()),
        roles_given=corpus.roles_given,
    )
    mean_prior = {
        "score": float(np.mean([client.paper.prior_score for client in clients])),
        "variance": float(np.mean([client.paper.prior_variance for client in clients])),
    }
    summary = {
        "format_version": results.FORMAT_VERSION,
        "experiment": "sorted",
        "corpus": corpus.name,
        "seed": seed,
        "handsets": "simulated, followed by the real GSM 06.10 codec",
        "protocol": asdict(protocol),
        "skipped": runner.skipped,
        "identification": identification_rates(scored),
        "mean_prior": mean_prior,
        "prior_adaptation": asdict(adaptation),
        "development_eer": development_rates,
        "gap_widening": gap_widening(scored, seed),
        "ladder": list(scored.ladder),
        **error_rates(scored, other_chapter, seed),
    }
    sweep = prior_sweep(scored, mean_prior["score"])
    enrolment_uses = [use for client in enrolled for use in client.uses]
    save_uses([*background_uses, *enrolment_uses, *development_uses, *scored.uses], out)
    save_scores(_as_trials(scored), out / "scores.csv.gz")
    np.savez_compressed(out / results.SWEEP_FILE, format_version=results.FORMAT_VERSION, **sweep)
    (out / results.SUMMARY_FILE).write_text(json.dumps(summary, indent=1, allow_nan=False) + "\n", "utf-8")


def _require_clients(count: int, corpus: Corpus) -> None:
    if count < 2:
        remedy = "Give more the role evaluation." if corpus.roles_given else "Use at least 6 speakers."
        raise InputError(
            f"The experiment needs 2 or more evaluation speakers with about 30 s of speech each, and "
            f"{corpus.name} has {count}. {remedy}"
        )


def _as_trials(scored: Scored) -> Trials:
    """One row for each trial on each handset, in a table that `fusion-lab evaluate` reads."""
    rows = [
        (trial.user, f"{handset}/{trial.speaker}/{trial.test}", trial.speaker)
        for handset in HANDSETS
        for trial in scored.trials
    ]
    return Trials(
        results.SYSTEMS,
        np.column_stack([scored.scores[name].ravel() for name in results.SYSTEMS]).astype(float).round(4),
        np.tile(scored.is_client, len(HANDSETS)),
        dict(zip(("user", "probe", "speaker"), map(pd.Categorical, zip(*rows, strict=True)), strict=True)),
    )


def _table(run: results.SortedRun) -> str:
    columns, size = run.sweep.columns, run.protocol
    lines = [
        f"Clients: {size.clients}. Impostors: {size.impostors}. On each simulated handset, "
        f"{size.client_trials:,} client and {size.impostor_trials:,} impostor trials.",
        f"The handset was identified in {run.identification[results.AVERAGE]:.1%} of tests.",
    ]
    for measure, title in MEASURE_WORDS.items():
        heading = "".join(f"{column:>8}" for column in columns)
        lines += ["", f"EER %, {title}", f"{'':17}{heading}   times equal weight's (95% interval)"]
        for system in results.SYSTEMS:
            rates = "".join(f"{100 * run.eer(system, c, measure=measure).value:8.2f}" for c in columns)
            ratio = None if system == "equal" else run.ratio(system, "equal", measure=measure)
            gain = f"   {ratio.value:.2f} ({ratio.low:.2f} to {ratio.high:.2f})" if ratio else ""
            lines.append(f"{system:17}{rates}{gain}")
    return "\n".join([*lines, "", conclusion(run)])
