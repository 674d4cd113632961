"""P2's experiment (section 4) on any corpus: `fusion-lab experiment multilevel`."""

import json
from pathlib import Path

from fusion_core.experiments.corpus.speakers import read_corpus
from fusion_core.experiments.multilevel.hearing import hear_background, hear_corpus
from fusion_core.experiments.multilevel.protocol import Protocol
from fusion_core.experiments.multilevel.scoring import score_protocol
from fusion_core.experiments.multilevel.summary import evaluate_conditions, results_text, summarise
from fusion_core.experiments.runner import Runner
from fusion_core.scores.writer import save_scores
from fusion_core.systems.levels.recognisers import require_extra


def run(corpus: Path, out: Path, *, seed: int = 0) -> str:
    """Run the experiment, write its results into `out`, and return the main ones as a table."""
    require_extra()
    with Runner(out) as runner:
        listed = read_corpus(corpus, runner, seed=seed)
        protocol, heard = hear_corpus(listed, runner, seed=seed)
        background = hear_background(protocol.background, heard, runner, seed=seed)
        tables = score_protocol(protocol, heard, background, seed=seed)
    for name, trials in tables.items():
        save_scores(trials, out / f"{name}.csv.gz")
    _save_uses(protocol, out / "utterances.json")
    evaluations, refusals = evaluate_conditions(tables, seed=seed)
    summary = summarise(listed, protocol, tables, evaluations, seed=seed)
    summary |= {"not_measured": refusals, "skipped": runner.skipped}
    (out / "summary.json").write_text(json.dumps(summary, indent=1, allow_nan=False) + "\n", "utf-8")
    return results_text(evaluations, refusals)


def _save_uses(protocol: Protocol, path: Path) -> None:
    """One line for each utterance, or each part of a long one: who spoke, and what it was used for."""
    uses = (
        {
            "role": role,
            "speaker": side.speaker,
            "utterance": utterance.name,
            **({"part": f"{side.part[0] + 1}/{side.part[1]}"} if side.part[1] > 1 else {}),
            "use": use,
            "probe": side.name,
            "handset": side.handset,
        }
        for side, role, use in protocol.uses()
        for utterance in side.utterances
    )
    lines = ",\n".join(map(json.dumps, uses))
    path.write_text(f"[\n{lines}\n]\n", "utf-8")
