"""P1's experiment (section 4) on any corpus: `fusion-lab experiment sorted`."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fusion_core.audio.handsets import HANDSETS
from fusion_core.errors import InputError
from fusion_core.evaluation.analyses import sorted_run as names
from fusion_core.experiments import sorted_results as results
from fusion_core.experiments.corpus.speakers import Corpus, read_corpus
from fusion_core.experiments.corpus.stretches import Use, save_uses
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.sorted import summary
from fusion_core.experiments.sorted.diagnostics import band_shares, diagnostics
from fusion_core.experiments.sorted.hearing import hear_speakers
from fusion_core.experiments.sorted.models import train_shared
from fusion_core.experiments.sorted.scoring import ScoredTrials, score_trials
from fusion_core.fusion.baselines import LinearRule
from fusion_core.fusion.order_statistics import BANDS, learn_band_fusion
from fusion_core.fusion.prior_adaptation import PriorAdaptation, fit_prior_adaptation
from fusion_core.reporting.wording.sorted_run import results_text
from fusion_core.scores.trials import Trials
from fusion_core.scores.writer import save_scores

_MAX_DEVELOPMENT_SPEAKERS = 30
_SAVED_SYSTEMS = (*names.SYSTEMS, names.MAP, names.SORTED_MAP, names.LEARNED)


@dataclass(frozen=True, eq=False)
class _Rotation:
    """The experiment under one deal of the roles. Under two development speakers, nothing is learned."""

    scored: ScoredTrials
    development: ScoredTrials | None
    adaptation: PriorAdaptation
    learned: LinearRule | None
    uses: list[Use]


def run(corpus: Path, out: Path, *, seed: int = 0) -> str:
    """Run the experiment, write its results into `out`, and return the main ones as a table."""
    with Runner(out) as runner:
        first, *later = read_corpus(corpus, runner, seed=seed).rotations()
        rotations = [_rotation(first, runner, seed)]
        for number, rotated in enumerate(later, start=2):
            try:
                rotations.append(_rotation(rotated, runner, seed))
            except InputError as error:
                runner.skip(f"Rotation {number} of the roles. {error}")
        _save(rotations, first, runner.skipped, out, seed)
    return results_text(results.load_run(out))


def _rotation(corpus: Corpus, runner: Runner, seed: int) -> _Rotation:
    _require_clients(len(corpus.with_role("evaluation")), corpus)
    shared, uses = train_shared(corpus.with_role("background"), runner, seed)
    developers = hear_speakers(
        corpus.with_role("development")[:_MAX_DEVELOPMENT_SPEAKERS], shared, runner, seed
    )
    clients = hear_speakers(corpus.with_role("evaluation"), shared, runner, seed)
    _require_clients(len(clients), corpus)
    impostors = hear_speakers(corpus.with_role("impostor"), shared, runner, seed)
    if corpus.with_role("impostor") and not impostors:
        raise InputError("No impostor has speech that can be used. Replace their recordings, or their role.")

    development, adaptation, learned = None, PriorAdaptation(), {}
    if len(developers) > 1:
        development = score_trials(developers, [], shared, adaptation, runner, seed)
        is_client = development.is_client.repeat(len(HANDSETS))
        adaptation = fit_prior_adaptation(development.scores["equal"].ravel(), is_client)
        learned = {
            suffix: learn_band_fusion(development.working["bands" + suffix].reshape(-1, BANDS), is_client)
            for suffix in ("", names.ON_MAP)
        }
    scored = score_trials(clients, impostors, shared, adaptation, runner, seed)
    for suffix, fusion in learned.items():
        scored.scores[names.LEARNED + suffix] = fusion(scored.working["bands" + suffix])
    uses += [use for speaker in (*developers, *clients, *impostors) for use in speaker.uses]
    return _Rotation(scored, development, adaptation, learned.get(""), uses)


def _require_clients(count: int, corpus: Corpus) -> None:
    if count < 2:
        remedy = "Give more the role evaluation." if corpus.roles_given else "Use at least 6 speakers."
        raise InputError(
            f"The experiment needs 2 or more evaluation speakers with about 30 s of speech each, and "
            f"{corpus.name} has {count}. {remedy}"
        )


def _save(rotations: list[_Rotation], corpus: Corpus, skipped: list[str], out: Path, seed: int) -> None:
    scored = ScoredTrials.joined([each.scored for each in rotations])
    development = [each.development for each in rotations if each.development]
    mean_prior = summary.mean_prior(scored)
    figures: dict[str, Any] = {
        "format_version": results.FORMAT_VERSION,
        "experiment": "sorted",
        "corpus": corpus.name,
        "seed": seed,
        "handsets": "simulated, followed by the real GSM 06.10 codec",
        "protocol": asdict(_size(scored, rotations, corpus)),
        "skipped": skipped,
        "identification": summary.identification_rates(scored),
        "mean_prior": mean_prior,
        "prior_adaptation": asdict(rotations[0].adaptation),
        "development_eer": summary.mean_eers(ScoredTrials.joined(development)) if development else {},
        "gap_widening": summary.gap_widening(scored, seed),
        "band_weights": band_shares(scored, [each.learned for each in rotations if each.learned]),
        "diagnostics": diagnostics(scored),
        "ladder": list(scored.ladder),
        **summary.measured_eers(scored, seed),
    }
    sweep = summary.prior_sweep(scored, mean_prior["score"])
    numbered = enumerate(rotations, start=1)
    save_uses(({**use, "rotation": number} for number, each in numbered for use in each.uses), out)
    save_scores(_as_trials(scored), out / results.SCORES_FILE)
    np.savez_compressed(out / results.SWEEP_FILE, format_version=results.FORMAT_VERSION, **sweep)
    (out / results.SUMMARY_FILE).write_text(json.dumps(figures, indent=1, allow_nan=False) + "\n", "utf-8")


def _size(scored: ScoredTrials, rotations: list[_Rotation], corpus: Corpus) -> names.RunSize:
    def speakers(role: str) -> int:
        return len({use["speaker"] for use in rotations[0].uses if use["role"] == role})

    return names.RunSize(
        clients=len(set(scored.each("user"))),
        other_chapter_clients=len(summary.other_chapter_users(scored)),
        impostors=len(set(scored.each("speaker")[~scored.is_client])),
        background_speakers=speakers("background"),
        development_speakers=speakers("development"),
        client_trials=int(scored.is_client.sum()),
        impostor_trials=int((~scored.is_client).sum()),
        roles_given=corpus.roles_given,
        rotations=len(rotations),
    )


def _as_trials(scored: ScoredTrials) -> Trials:
    """One row for each trial on each handset, in a table that `fusion-lab evaluate` reads."""
    rows = [
        (trial.user, f"{handset}/{trial.speaker}/{trial.test}", trial.speaker)
        for handset in HANDSETS
        for trial in scored.trials
    ]
    systems = tuple(name for name in _SAVED_SYSTEMS if name in scored.scores)
    return Trials(
        systems,
        np.column_stack([scored.scores[name].T.ravel() for name in systems]).astype(float).round(4),
        np.tile(scored.is_client, len(HANDSETS)),
        dict(zip(("user", "probe", "speaker"), map(pd.Categorical, zip(*rows, strict=True)), strict=True)),
    )
