"""`fusion-lab experiment`: repeat a paper's experiment on a corpus."""

import argparse
from importlib import import_module
from pathlib import Path

from fusion_core.errors import InputError

_MAX_SEED = 2**32 - 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "experiment",
        choices=("sorted", "multilevel"),
        help="sorted: fusing two utterances over ten handsets (P1); multilevel: seven subsystems (P2)",
    )
    parser.add_argument(
        "corpus", type=Path, help="a folder with a folder for each speaker, or LibriSpeech as it unpacks"
    )
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help="where the results go; an interrupted run resumes when given the same folder",
    )
    parser.epilog = (
        "Features of the voices wait in your cache folder while a run lasts, and are then deleted. To keep "
        "them for quick reruns, name a folder in the environment variable FUSION_LAB_KEEP_CACHE."
    )
    parser.add_argument("--seed", type=int, default=0, help="fixes every random choice (default: 0)")


def run(arguments: argparse.Namespace) -> None:
    if not 0 <= arguments.seed <= _MAX_SEED:
        raise InputError(f"--seed is {arguments.seed}. Give a whole number from 0 to {_MAX_SEED}.")
    experiment = import_module(f"fusion_core.experiments.{arguments.experiment}.run")
    print(experiment.run(arguments.corpus, arguments.out, seed=arguments.seed))
    print(f"\nResults are in {arguments.out}. To see them: fusion-lab --results {arguments.out}")
