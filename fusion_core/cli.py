"""The `fusion-lab` command."""

import argparse
import glob
import io
import os
import sys
from collections.abc import Sequence

from fusion_core.commands import app, apply, evaluate, experiment, export, train, verify
from fusion_core.errors import InputError
from fusion_core.threads import use_one_thread

_SHELL_EXPANDS = sys.platform != "win32"
_COMMANDS = {
    "verify": (verify, "decide whether test recordings hold the enrolled voice"),
    "evaluate": (evaluate, "measure systems and their fusion on score files"),
    "train": (train, "train a fusion on labelled score files, and save it"),
    "apply": (apply, "fuse new score files with a saved fusion, and decide"),
    "experiment": (experiment, "repeat a paper's experiment on a corpus"),
    "export": (export, "write the lesson and the tour as files to hand out"),
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a subcommand or, without one, open the app. Bad input exits with 2."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    use_one_thread()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name may have letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if words and (words[0] in ("-h", "--help") or not words[0].startswith("-")):
            parsed = _parser().parse_args([name for word in words for name in _expanded(word)])
            _COMMANDS[parsed.command][0].run(parsed)
            sys.stdout.flush()
        else:
            app.run(*_app_parser().parse_known_args(words))
    except InputError as error:
        print(f"fusion-lab: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    return 0


def _expanded(word: str) -> list[str]:
    """The files that a wildcard stands for. The shells of Windows leave that to the program."""
    is_pattern = not _SHELL_EXPANDS and any(mark in word for mark in "*?")
    return (is_pattern and sorted(glob.glob(word.replace("[", "[[]")))) or [word]  # noqa: PTH207


def _app_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fusion-lab",
        description="See, hear and test score fusion. Without a command, this opens the app.",
        epilog="The app also takes Streamlit's flags, such as --server.port 8600.",
        allow_abbrev=False,
    )
    app.add_arguments(parser)
    return parser


def _parser() -> argparse.ArgumentParser:
    parser = _app_parser()
    commands = parser.add_subparsers(dest="command", title="commands")
    for name, (module, summary) in _COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=summary, description=summary))
    return parser


if __name__ == "__main__":
    sys.exit(main())
