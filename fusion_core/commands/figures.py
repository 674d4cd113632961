"""The flags of `fusion-lab evaluate` that write figures and a table for a paper."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from fusion_core.errors import InputError

if TYPE_CHECKING:
    from fusion_core.reporting.evaluation import Evaluation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def fractions(text: str) -> list[float]:
        return [float(each) for each in text.split(",")]

    add = parser.add_argument_group("figures for a paper").add_argument
    add("--det", type=Path, metavar="FILE.pdf", help="write the DET curves on one plot, as PDF or SVG")
    add("--calibration", type=Path, metavar="FILE.pdf", help="write the calibration plot, as PDF or SVG")
    add("--latex", type=Path, metavar="FILE.tex", help="write the results as a LaTeX table")
    add(
        "--curve",
        action="append",
        metavar="NAME[=LABEL]",
        help="a system or method to show in these, and its label; repeat it for each",
    )
    add("--det-limits", type=fractions, metavar="LOW,HIGH", help="the DET axes' limits, such as 0.001,0.4")
    add("--miss-limits", type=fractions, metavar="LOW,HIGH", help="other limits for the axis of misses")


def checked_outputs(args: argparse.Namespace) -> list[Path]:
    """The files that the flags name. What can be refused before the work is refused here."""
    from fusion_core.reporting.drawing import format_of
    from fusion_core.reporting.publication import checked_limits

    pictures = [path for path in (args.det, args.calibration) if path]
    for path in pictures:
        format_of(path)
    for limits in filter(None, (args.det_limits, args.miss_limits)):
        checked_limits(limits)
        if not args.det:
            raise InputError("The limits are those of the DET plot. Add --det FILE.pdf to write it.")
    if args.curve and not (pictures or args.latex):
        raise InputError("--curve chooses what --det, --calibration and --latex show. Add one of them.")
    return [*pictures, args.latex] if args.latex else pictures


def contents(args: argparse.Namespace, evaluation: "Evaluation") -> dict[Path, bytes]:
    """What to write to each of those files."""
    from fusion_core.reporting.drawing import draw, format_of
    from fusion_core.reporting.publication import Selection, calibration_plot, det_plot, latex_table
    from fusion_core.reporting.wording.scoreboard import describe_trials

    names = list(evaluation.main.results)
    curves = dict(_name_and_label(text, names) for text in args.curve) if args.curve else None
    files = {}
    if args.det:
        figure = det_plot(evaluation, curves, limits=args.det_limits, miss_limits=args.miss_limits)
        files[args.det] = draw(figure, format_of(args.det))
    if args.calibration:
        files[args.calibration] = draw(calibration_plot(evaluation, curves), format_of(args.calibration))
    if files and len(evaluation.comparisons) > 1:
        trials = describe_trials(Selection.of(evaluation, curves).comparison)
        print(f"For the figures' captions. {trials}.", file=sys.stderr)
    if args.latex:
        files[args.latex] = latex_table(evaluation, curves).encode()
    return files


def _name_and_label(text: str, names: Sequence[str]) -> tuple[str, str]:
    """Split NAME=LABEL. Either may hold an equals sign of its own."""
    fitting = [name for name in names if f"{text}=".startswith(f"{name}=")]
    name = max(fitting, key=len, default=text.partition("=")[0])
    return name, text[len(name) + 1 :]
