"""`fusion-lab evaluate`: score files in, error rates out."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from fusion_core.commands import figures, options
from fusion_core.errors import InputError
from fusion_core.reporting.printing import printable_lines
from fusion_core.settings import Settings

if TYPE_CHECKING:
    from fusion_core.scores.reading.description import Reading
    from fusion_core.scores.reading.frames import FrameTables

    Readings = tuple[Reading, Reading | None, Reading | None]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_reading(
        parser, "files --key --dev --enrol --systems --flip --columns --pair --include-spoofs"
    )
    measuring = parser.add_argument_group("measuring")
    options.add_settings(measuring, options.SETTINGS)
    add = measuring.add_argument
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
        **{name: getattr(args, name) for name in options.SETTINGS},
        strict_samples=args.strict_samples,
        same_sex=not args.cross_sex,
    )
    options.check_outputs(
        [*args.files, args.key, *(args.dev or ()), *(args.enrol or ())],
        [args.fused, args.report, *figures.checked_outputs(args)],
    )
    with options.advised():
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
    from fusion_core.scores.writer import save_tables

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
        save_tables(evaluation.main.fused.tables(), args.fused)
    if args.report:
        from fusion_core.reporting.report import html_report

        _write(args.report, html_report(evaluation, data, name=reading.name).encode())
    for path, content in figures.contents(args, evaluation).items():
        _write(path, content)


def _evaluate_frames(args: argparse.Namespace, tables: "FrameTables", settings: Settings) -> None:
    from fusion_core.evaluation.analyses.utterances import compare_utterance_fusions
    from fusion_core.reporting.terminal import utterance_text
    from fusion_core.reporting.wording.utterances import utterance_summary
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
        save_scores(study.comparison.fused.trials, args.fused)
    if args.report:
        from fusion_core.reporting.report import utterance_report

        _write(args.report, utterance_report(study, data, name=Path(tables.frames.name).name).encode())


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
    from fusion_core.scores.reading.description import ReadingError
    from fusion_core.scores.reading.development import read_tables

    corrections = options.corrections(args)
    try:
        return read_tables(args.files, args.dev or (), args.enrol or (), corrections, key=args.key)
    except ReadingError as error:
        if not error.are_apart:
            raise
        advice = "  If one file holds development scores (other users, to train on), give it as --dev FILE."
        raise InputError(printable_lines([str(error), advice])) from error


def _write(path: Path, content: bytes) -> None:
    from fusion_core.scores.writer import whole_file

    with whole_file(path) as file:
        file.write(content)
