"""Measure the verdict: `python -m tools.verdict_study LIBRISPEECH OTHER_CORPUS`.

It prints the tables in docs/verify.md, and saves their figures in `measured.json` beside the models.
"""

from functools import partial

from fusion_core.experiments.corpus.speakers import read_corpus
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.verdict.mixtures import run_mixtures
from fusion_core.experiments.verdict.rates import client_scores, gate_rates, layout_rates, rates_by_condition
from fusion_core.experiments.verdict.trials import AS_RECORDED, ONE_ROOM, run_trials
from fusion_core.reporting.wording.verdict import gate_table, layout_table, rates_table
from fusion_core.verdict import store
from tools.verdict_models import SEED, corpus_arguments


def main() -> None:
    args = corpus_arguments(__doc__)
    models, gates = store.load_models(args.models), store.load_gates(args.models)
    lines = store.load_reference(args.models).calibrations
    with Runner(args.models) as runner:
        home, away = read_corpus(args.librispeech, runner), read_corpus(args.other, runner)
        evaluation = home.with_role("evaluation")
        verified = partial(run_trials, models=models, runner=runner, seed=SEED, gating=(lines, gates))
        blind, seen = verified(evaluation), verified(away.speakers, conditions=(AS_RECORDED, ONE_ROOM))
        mixtures = run_mixtures(evaluation, models, lines, runner, seed=SEED)
    tables = {
        f"Blind: {home.name}'s evaluation speakers": rates_by_condition(blind, lines),
        f"Not blind: {away.name}, which helped to design and calibrate it": rates_by_condition(seen, lines),
    }
    gate, layouts = gate_rates(mixtures, blind, lines, gates), layout_rates(mixtures, gates)
    measured = {"tables": tables, "gate": gate, "layouts": layouts, "clients": client_scores(blind, lines)}
    store.save_json(measured, args.models / "measured.json")
    for title, rows in tables.items():
        print(title, rates_table(rows), sep="\n\n", end="\n\n")
    print(gate_table(gate), layout_table(layouts), sep="\n\n")


if __name__ == "__main__":
    main()
