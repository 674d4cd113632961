"""The flags that the commands on score files share, and the checks on the files that they name."""

import argparse
import os
import shlex
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fusion_core.errors import InputError
from fusion_core.reporting.printing import printable_lines
from fusion_core.settings import PAPER_SETTINGS

if TYPE_CHECKING:
    from fusion_core.scores.reading.description import ReadingError
    from fusion_core.scores.reading.development import Corrections

SETTINGS = {
    "relevance": "the relevance factor r: 0 is local fusion and inf is global",
    "client_samples": "personal client scores for each trial",
    "impostor_samples": "personal impostor scores for each trial",
    "draws": "how often each trial's samples are drawn",
    "seed": "seed of the draws and the intervals",
    "client_prior": "share of the trials that are clients', as a fraction",
    "miss_cost": "cost of locking out a client",
    "false_accept_cost": "cost of letting in an impostor",
    "spoof_share": "share of spoofs among the trials that are not clients', as a fraction",
}
COSTS = ("client_prior", "miss_cost", "false_accept_cost")


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _file_and_roles(text: str) -> tuple[str, list[str]]:
    file, _, roles = text.rpartition("=")
    return file, _names(roles)


_FILE = {"type": Path, "metavar": "FILE"}
_READING: dict[str, dict[str, Any]] = {
    "files": {**_FILE, "nargs": "+", "help": "one table of scores, or one file a system"},
    "--key": {**_FILE, "help": "the labels, if the scores have none"},
    "--dev": {**_FILE, "nargs": "+", "help": "other users' scores (and key), to train the fusion"},
    "--enrol": {**_FILE, "nargs": "+", "help": "the scores that enrolment alone gives"},
    "--personal": {**_FILE, "nargs": "+", "help": "users' own labelled scores (and key), to adapt to them"},
    "--systems": {"type": _names, "metavar": "A,B", "help": "the systems to use (default: all)"},
    "--flip": {
        "type": _names,
        "default": (),
        "metavar": "A,B",
        "help": "systems whose sign to reverse, such as distances",
    },
    "--columns": {
        "type": _file_and_roles,
        "action": "append",
        "default": [],
        "metavar": "[FILE=]ROLE,...",
        "help": "each column's role, such as user,probe,label,score: in all the score files, or in any one "
        "file, by its name or path (repeatable)",
    },
    "--pair": {
        "type": lambda text: text.partition("=")[::2],
        "action": "append",
        "default": [],
        "metavar": "NAME=SYSTEM",
        "help": "which system a file's column or name stands for, if the names do not say (repeatable)",
    },
    "--include-spoofs": {"action": "store_true", "help": "count spoof trials as impostors"},
}


def add_reading(parser: argparse.ArgumentParser, flags: str) -> None:
    """Add these of the flags that name score files and say how to read them."""
    group = parser.add_argument_group("reading")
    for flag in flags.split():
        group.add_argument(flag, **_READING[flag])


def add_settings(group: argparse._ActionsContainer, names: Iterable[str], *, otherwise: str = "") -> None:
    """Add a flag for each of these `SETTINGS`. Given what holds `otherwise`, its default is None."""
    for name in names:
        default = getattr(PAPER_SETTINGS, name)
        group.add_argument(
            "--" + name.replace("_", "-"),
            type=type(default),
            default=None if otherwise else default,
            metavar="N",
            help=f"{SETTINGS[name]} (default: {otherwise or format(default, '.3g')})",
        )


def corrections(args: argparse.Namespace) -> "Corrections":
    """What those flags tell the reader."""
    from fusion_core.scores.reading.development import Corrections

    return Corrections(dict(args.columns), args.systems, args.flip, args.include_spoofs, dict(args.pair))


@contextmanager
def advised() -> Iterator[None]:
    """Add to a reader's refusal the flags that would settle it."""
    from fusion_core.scores.reading.description import ReadingError

    try:
        yield
    except ReadingError as error:
        raise InputError(printable_lines([str(error), *_flags_to_add(error)])) from error


def _flags_to_add(error: "ReadingError") -> Iterator[str]:
    """The refusal's advice as flags, quoted for the shell."""
    from fusion_core.scores.reading.layouts import ROLES

    quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
    for answer in error.answers:
        flags = ["--include-spoofs"] * answer.include_spoofs
        for file, roles in answer.columns.items():
            flags += ["--columns", f"{file}={','.join(roles)}"]
        for pair in answer.pairs.items():
            flags += ["--pair", "=".join(pair)]
        yield f"  {answer.meaning}: add {quote(flags)}"
    if error.has_columns and error.files and not error.answers:
        file = error.files[0] if len(error.files) == 1 else "FILE"
        flag = quote(["--columns", f"{file}=ROLE,ROLE,..."])
        yield f"  To give the columns their roles, add {flag} with one for each, from: {', '.join(ROLES)}."


def check_outputs(inputs: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    """Refuse before the work, and never write over an input, under any of its names."""
    taken = list(filter(None, inputs))
    for output in filter(None, outputs):
        if output.is_dir():
            raise InputError(f"{output} is a folder. Name a file to write the results to.")
        if any(_is_same_file(output, path) for path in taken):
            raise InputError(f"{output} is already used by this command. Write the results to another file.")
        if not output.parent.is_dir():
            raise InputError(f"There is no folder {output.parent} for {output.name}. Create it first.")
        if not os.access(output if output.exists() else output.parent, os.W_OK):
            raise InputError(f"{output} cannot be written: permission is denied. Choose another file.")
        taken.append(output)


def _is_same_file(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()
