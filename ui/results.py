"""Which run of an experiment a page shows: the one given by `--results`, or the shipped one."""

import os
from pathlib import Path

from fusion_core.errors import InputError
from fusion_core.shipped import DATA_FOLDER, RESULTS_VARIABLE

# What only each experiment writes, so that any one of them marks a folder as its run, whole or not.
_OWN_FILES = {
    "sorted": ("prior-sweep.npz", "scores.csv.gz"),
    "multilevel": ("eval.csv.gz", "dev.csv.gz", "enrol.csv.gz", "noisy"),
}


def results_folder(experiment: str, *, holding: str) -> Path:
    """The folder of the run of `experiment`, which must be `holding` this file.

    The shipped run stands in only if `--results` holds the other experiment alone, never for a broken run.
    """
    given = os.environ.get(RESULTS_VARIABLE)
    folder = _own_folder(Path(given), experiment) if given else None
    if folder is None:
        if given and not any(_own_folder(Path(given), other) for other in _OWN_FILES):
            raise _incomplete(experiment, holding)
        return DATA_FOLDER / experiment
    if not (folder / holding).is_file():
        raise _incomplete(experiment, holding)
    return folder


def is_shipped(folder: Path) -> bool:
    return folder.is_relative_to(DATA_FOLDER)


def _own_folder(given: Path, experiment: str) -> Path | None:
    if any((given / name).exists() for name in _OWN_FILES[experiment]):
        return given
    return given / experiment if (given / experiment).is_dir() else None


def _incomplete(experiment: str, missing: str) -> InputError:
    return InputError(
        f"The folder given to --results lacks {missing}. Put the file back, run `fusion-lab experiment "
        f"{experiment}` again, or start the app without --results to see the shipped results."
    )
