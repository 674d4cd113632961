"""Measure the verdict on evaluation speakers: `python -m tools.verdict_study LIBRISPEECH OTHER_CORPUS`.

It prints the tables in docs/verify.md, and saves their figures in `measured.json` beside the models.
"""

from fusion_core.experiments.corpus.pieces import TESTS_PER_CLIENT
from fusion_core.experiments.corpus.speakers import read_corpus
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.verdict.mixtures import run_mixtures
from fusion_core.experiments.verdict.rates import ROWS, client_llrs, gate_rates, rates_by_row
from fusion_core.experiments.verdict.set_ups import SET_UPS
from fusion_core.experiments.verdict.trials import Plan, run_trials
from fusion_core.reporting.wording.verdict import gate_table, rates_table, systems_table
from fusion_core.trained.verdict_fusion import VerdictFusion
from fusion_core.verdict import store
from tools.verdict_models import SEED, corpus_arguments, split_other


def main() -> None:
    args = corpus_arguments(__doc__)
    systems, gates = store.load_systems(args.models), store.load_gates(args.models)
    fusion = VerdictFusion.load(args.models)
    sizes = {name: sorted({row.size for row in ROWS.values() if row.condition == name}) for name in SET_UPS}
    plan = Plan(sizes, impostor_tests=TESTS_PER_CLIENT, seed=SEED)
    with Runner(args.models) as runner:
        home, away = read_corpus(args.librispeech, runner), read_corpus(args.other, runner)
        corpora = {home.name: home.with_role("evaluation"), away.name: split_other(away)[1]}
        trials = {name: run_trials(some, systems, plan, runner, gates) for name, some in corpora.items()}
        mixed = [
            each
            for some in corpora.values()
            for each in run_mixtures(some, systems, fusion, runner, seed=SEED)
        ]
    rates, gate = (
        {name: rates_by_row(each, fusion) for name, each in trials.items()},
        gate_rates(mixed, gates),
    )
    measured = {"rates": rates, "gate": gate, "clients": client_llrs(trials[home.name], fusion)}
    store.save_json(measured, args.models / "measured.json")
    print(rates_table(rates), systems_table(rates, "one sentence against one"), gate_table(gate), sep="\n\n")


if __name__ == "__main__":
    main()
