"""`fusion-lab evaluate`: score files in, error rates out."""

import argparse
import json
import os
import shlex
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from fusion_core.commands import figures
from fusion_core.errors import InputError
from fusion_core.settings import PAPER_SETTINGS, Settings

if TYPE_CHECKING:
    from fusion_core.scores.reading.description import Reading, ReadingError
    from fusion_core.scores.reading.frames import FrameTables

    Readings = tuple[Reading, Reading | None, Reading | None]

_SETTINGS = {
    "relevance": "the relevance factor r: 0 is local fusion and inf is global",
    "client_samples": "personal client scores for each trial",
    "impostor_samples": "personal impostor scores for each trial",
    "draws": "how often each trial's samples are drawn",
    "seed": "seed of the draws and the intervals",
    "client_prior": "share of client trials that the detection cost assumes, as a fraction",
    "miss_cost": "cost of locking out a client",
    "false_accept_cost": "cost of letting in an impostor",
    "spoof_share": "share of spoofs among the trials that are not a client's, as a fraction",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def names(text: str) -> list[str]:
        return [name.strip() for name in text.split(",")]

    def file_and_roles(text: str) -> tuple[str, list[str]]:
        file, _, roles = text.rpartition("=")
        return file, names(roles)

    reading = parser.add_argument_group("reading")
    add = reading.add_argument
    add(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="one table of scores, one file a system, or a table of frame scores",
    )
    add("--key", type=Path, metavar="FILE", help="the labels, if the scores have none")
    add(
        "--dev",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="other users' scores (and key), to train the fusion",
    )
    add("--enrol", nargs="+", type=Path, metavar="FILE", help="the scores that enrolment alone gives")
    add("--systems", type=names, metavar="A,B", help="the systems to use (default: all)")
    add(
        "--flip",
        type=names,
        default=(),
        metavar="A,B",
        help="systems whose sign to reverse, such as distances",
    )
    add(
        "--columns",
        type=file_and_roles,
        action="append",
        default=[],
        metavar="[FILE=]ROLE,...",
        help="each column's role, such as user,probe,label,score: in all the score files, or in any one "
        "file, by its name or path (repeatable)",
    )
    add(
        "--pair",
        type=lambda text: text.partition("=")[::2],
        action="append",
        default=[],
        metavar="NAME=SYSTEM",
        help="which system a development or enrolment system is, if their names do not say (repeatable)",
    )
    add("--include-spoofs", action="store_true", help="count spoof trials as impostors")

    add = parser.add_argument_group("measuring").add_argument
    for name, meaning in _SETTINGS.items():
        default = getattr(PAPER_SETTINGS, name)
        flag = "--" + name.replace("_", "-")
        add(flag, type=type(default), default=default, metavar="N", help=f"{meaning} (default: {default:g})")
    add("--strict-samples", action="store_true", help="draw none from the trial's own chapter or impostor")
    add("--cross-sex", action="store_true", help="keep cross-sex impostor trials when adapting")

    add = parser.add_argument_group("results").add_argument
    add("--json", action="store_true", help="print JSON, with rates as fractions")
    add("--fused", type=Path, metavar="FILE.csv", help="write the fused scores")
    add("--report", type=Path, metavar="FILE.html", help="write a report that opens offline")
    figures.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from fusion_core.scores.reading.frames import FrameTables

    settings = Settings(
        **{name: getattr(args, name) for name in _SETTINGS},
        strict_samples=args.strict_samples,
        same_sex=not args.cross_sex,
    )
    _check_outputs(args)
    tables = _read(args)
    if isinstance(tables, FrameTables):
        _evaluate_frames(args, tables, settings)
    else:
        _evaluate_trials(args, tables, settings)


def _evaluate_trials(args: argparse.Namespace, readings: "Readings", settings: Settings) -> None:
    from tqdm import tqdm

    from fusion_core.assessment import evaluate
    from fusion_core.reporting.terminal import evaluation_text
    from fusion_core.scores.reading.development import describe_tables
    from fusion_core.scores.writer import save_scores

    reading, development, enrolment = readings
    layout = "{desc} {percentage:3.0f}% {bar} {elapsed}"
    with tqdm(desc="Evaluating", total=1, bar_format=layout, delay=1, leave=False, disable=None) as bar:
        evaluation = evaluate(
            reading.trials,
            development=development.trials if development else None,
            enrolment=enrolment.trials if enrolment else None,
            settings=settings,
            progress=lambda done: bar.update(done - bar.n),
        )
    data = describe_tables(reading, development, enrolment)

    if args.json:
        print(json.dumps(evaluation.to_dict() | {"reading": data, "left_out": reading.left_out}, indent=2))
    else:
        print(evaluation_text(evaluation, data))
    if args.fused:
        _write(args.fused, lambda path: save_scores(evaluation.main.fused.as_table(), path))
    if args.report:
        from fusion_core.reporting.report import html_report

        report = html_report(evaluation, data, name=reading.name)
        _write(args.report, lambda path: path.write_text(report, encoding="utf-8"))
    for path, content in figures.contents(args, evaluation).items():
        _write(path, partial(Path.write_bytes, data=content))


def _evaluate_frames(args: argparse.Namespace, tables: "FrameTables", settings: Settings) -> None:
    from fusion_core.evaluation.utterances import compare_utterance_fusions
    from fusion_core.reporting.terminal import utterance_text
    from fusion_core.reporting.utterances import utterance_summary
    from fusion_core.scores.writer import save_scores

    if unfit := [name for name in ("systems", "flip", "det", "calibration", "latex") if getattr(args, name)]:
        raise InputError(
            f"--{unfit[0]} does not apply to frame scores. Write each trial's scores with --fused, and "
            "evaluate that file."
        )
    study, data = compare_utterance_fusions(tables, settings), tables.describe()
    if args.json:
        print(json.dumps(utterance_summary(study) | {"reading": data}, indent=2))
    else:
        print(utterance_text(study, data))
    if args.fused:
        _write(args.fused, lambda path: save_scores(study.comparison.fused.trials, path))
    if args.report:
        from fusion_core.reporting.report import utterance_report

        report = utterance_report(study, data, name=Path(tables.frames.name).name)
        _write(args.report, lambda path: path.write_text(report, encoding="utf-8"))


def _read(args: argparse.Namespace) -> "Readings | FrameTables":
    """Frame scores are looked for only if the headings or a refusal suggest them, to read most files once."""
    from fusion_core.scores.reading.frames import names_frames, read_frame_tables

    def as_frames() -> "FrameTables | None":
        files = [*args.files, *filter(None, [args.key])]
        return None if args.columns else read_frame_tables(files, args.dev or (), args.enrol or ())

    try:
        readings = _read_trials(args)
    except InputError:
        if frames := as_frames():
            return frames
        raise
    return (any(names_frames(file.headings) for file in readings[0].files) and as_frames()) or readings


def _read_trials(args: argparse.Namespace) -> "Readings":
    from fusion_core.reporting.terminal import printable
    from fusion_core.scores.reading.description import ReadingError
    from fusion_core.scores.reading.development import Corrections, read_tables

    corrections = Corrections(
        dict(args.columns), args.systems, args.flip, args.include_spoofs, dict(args.pair)
    )
    try:
        return read_tables(args.files, args.dev or (), args.enrol or (), corrections, key=args.key)
    except ReadingError as error:
        raise InputError("\n".join(map(printable, [str(error), *_flags_to_add(error)]))) from error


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
    if error.are_apart:
        yield "  If one file holds development scores (other users, to train on), give it as --dev FILE."
    elif error.has_columns and error.files and not error.answers:
        file = error.files[0] if len(error.files) == 1 else "FILE"
        flag = quote(["--columns", f"{file}=ROLE,ROLE,..."])
        yield f"  To give the columns their roles, add {flag} with one for each, from: {', '.join(ROLES)}."


def _check_outputs(args: argparse.Namespace) -> None:
    """Refuse before the work, and never write over an input, under any of its names."""
    taken = [path for path in (*args.files, args.key, *(args.dev or ()), *(args.enrol or ())) if path]
    for output in filter(None, (args.fused, args.report, *figures.checked_outputs(args))):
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


def _write(path: Path, save: Callable[[Path], object]) -> None:
    try:
        save(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Choose another file.") from error
