"""Make `gate.json`, after the models: `python -m tools.verdict_gate LIBRISPEECH OTHER_CORPUS`.

The two-voices gate is set on the speakers who set the verdict's lines, and on no evaluation speaker.
"""

from dataclasses import asdict

from fusion_core.experiments.corpus.speakers import read_corpus
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.verdict.mixtures import fit_gates, run_mixtures
from fusion_core.verdict import store
from tools.verdict_models import SEED, corpus_arguments


def main() -> None:
    args = corpus_arguments(__doc__)
    models, lines = store.load_models(args.models), store.load_reference(args.models).calibrations
    with Runner(args.models) as runner:
        home, away = read_corpus(args.librispeech, runner), read_corpus(args.other, runner)
        corpora = (home.with_role("development"), away.speakers)
        mixtures = [each for some in corpora for each in run_mixtures(some, models, lines, runner, seed=SEED)]
    store.save_json(asdict(fit_gates(mixtures)), args.models / "gate.json")


if __name__ == "__main__":
    main()
