"""P2's experiment (section 4) on any corpus: `fusion-lab experiment multilevel`."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from fusion_core.evaluation.conditions import VARIANTS
from fusion_core.experiments.corpus.speakers import read_corpus
from fusion_core.experiments.corpus.stretches import Use, save_uses
from fusion_core.experiments.multilevel.hearing import hear_background, hear_corpus
from fusion_core.experiments.multilevel.protocol import Side, SidePlan
from fusion_core.experiments.multilevel.scoring import score_protocol
from fusion_core.experiments.multilevel.summary import summarise
from fusion_core.experiments.multilevel_results import FORMAT_VERSION, SUMMARY_FILE, TABLES, table_path
from fusion_core.experiments.runner import Runner
from fusion_core.scores.writer import save_scores
from fusion_core.systems.levels.recognisers import require_extra


def run(corpus: Path, out: Path, *, seed: int = 0) -> str:
    """Run the experiment, write its results into `out`, and return the main ones as tables."""
    require_extra()
    with Runner(out) as runner:
        listed = read_corpus(corpus, runner, seed=seed)
        protocol, heard = hear_corpus(listed, runner, seed=seed)
        background = hear_background(protocol, heard, runner, seed=seed)
        variants = score_protocol(protocol, heard, background, seed=seed)
        _remove_earlier_run(out)
        for variant, tables in variants.items():
            (out / variant.subfolder).mkdir(parents=True, exist_ok=True)
            for name, trials in tables.items():
                save_scores(trials, table_path(out / variant.subfolder, name))
        save_uses(_uses(protocol), out)
        facts = {
            "format_version": FORMAT_VERSION,
            "experiment": "multilevel",
            "corpus": listed.name,
            "seed": seed,
            "handsets": "simulated, followed by the real GSM 06.10 codec",
            "roles_given": listed.roles_given,
            "shortest_side_seconds": protocol.side_seconds,
            "speech": _amounts(protocol),
            "skipped": runner.skipped,
        }
        texts = {variant: summarise(out / variant.subfolder, variant, facts) for variant in variants}
    return "\n\n".join(text for variant, text in texts.items() if not variant.zt_norm)


def _remove_earlier_run(out: Path) -> None:
    """Its noisy tables would pass for those of a run that has none."""
    for folder in (out / variant.subfolder for variant in reversed(VARIANTS)):
        for path in (folder / SUMMARY_FILE, *(table_path(folder, name) for name in TABLES)):
            path.unlink(missing_ok=True)
        if folder != out:
            with suppress(OSError):
                folder.rmdir()


def _uses(protocol: SidePlan) -> list[Use]:
    noise: dict[Side, Use] = {
        side: {"snr_db": round(call.snr_db, 1), "babble": " ".join(voice.speaker for voice in call.babble)}
        for side, call in protocol.noisy_tests().items()
    }
    return [
        stretch.used(role, use, probe=side.name, handset=side.handset, **noise.get(side, {}))
        for side, role, use in protocol.uses()
        for stretch in side.stretches
    ]


def _amounts(protocol: SidePlan) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for side, role, use in protocol.uses():
        groups[role, use].append(side)
    return [
        {
            "role": role,
            "use": use,
            "speakers": len({side.speaker for side in sides}),
            "sides": len(sides),
            "seconds": round(sum(side.seconds for side in sides)),
        }
        for (role, use), sides in groups.items()
    ]
