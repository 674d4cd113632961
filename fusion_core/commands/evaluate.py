"""`fusion-lab evaluate`: score files in, error rates out."""

import argparse
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from fusion_core.errors import InputError
from fusion_core.settings import PAPER_SETTINGS, Settings

if TYPE_CHECKING:
    from fusion_core.evaluation.results import Evaluation

_SETTINGS = {
    "relevance": "the relevance factor r: 0 is local fusion and inf is global",
    "client_samples": "personal client scores for each trial",
    "impostor_samples": "personal impostor scores for each trial",
    "draws": "how often each trial's samples are drawn",
    "seed": "seed of the draws and the intervals",
    "client_prior": "share of client trials that the detection cost assumes, as a fraction",
    "miss_cost": "cost of locking out a client",
    "false_accept_cost": "cost of letting in an impostor",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def names(text: str) -> list[str]:
        return [name.strip() for name in text.split(",")]

    reading = parser.add_argument_group("reading")
    add = reading.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="one table of scores, or one file a system")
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
        type=names,
        metavar="ROLE,ROLE",
        help="each column's role, such as user,probe,label,score",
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


def run(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from fusion_core.evaluation.comparison import evaluate
    from fusion_core.scores.reading.development import describe_tables, read_companion
    from fusion_core.scores.reading.reader import read_scores
    from fusion_core.scores.writer import save_scores

    settings = Settings(
        **{name: getattr(args, name) for name in _SETTINGS},
        strict_samples=args.strict_samples,
        same_sex=not args.cross_sex,
    )
    _check_outputs(args)
    options = {"columns": args.columns, "flip": args.flip, "include_spoofs": args.include_spoofs}
    layout = "{desc} {percentage:3.0f}% {bar} {elapsed}"
    with tqdm(desc="Evaluating", total=1, bar_format=layout, delay=1, leave=False, disable=None) as bar:
        reading = read_scores(args.files, key=args.key, systems=args.systems, **options)
        development, enrolment = (
            read_companion(files, reading, **options) if files else None for files in (args.dev, args.enrol)
        )
        bar.update(0)
        evaluation = evaluate(
            reading.trials,
            development=development.trials if development else None,
            enrolment=enrolment.trials if enrolment else None,
            settings=settings,
            progress=lambda done: bar.update(done - bar.n),
        )
    account = describe_tables(reading, development, enrolment)

    if args.json:
        print(json.dumps(evaluation.to_dict() | {"reading": account, "left_out": reading.left_out}, indent=2))
    else:
        print(*map(_printable, [*account, *_lines(evaluation)]), sep="\n")
    if args.fused:
        _write(args.fused, lambda path: save_scores(evaluation.main.fused.as_table(), path))
    if args.report:
        from fusion_core.reporting.report import html_report

        _write(args.report, lambda path: path.write_text(html_report(evaluation, account), encoding="utf-8"))


def _check_outputs(args: argparse.Namespace) -> None:
    """Refuse before the work, and never write over an input."""
    taken = [
        path.resolve() for path in (*args.files, args.key, *(args.dev or ()), *(args.enrol or ())) if path
    ]
    for output in filter(None, (args.fused, args.report)):
        if output.resolve() in taken:
            raise InputError(f"{output} is already named in this command. Write the results to another file.")
        if not output.parent.is_dir():
            raise InputError(f"There is no folder {output.parent} for {output.name}. Create it first.")
        taken.append(output.resolve())


def _write(path: Path, save: Callable[[Path], object]) -> None:
    try:
        save(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Choose another file.") from error


def _lines(evaluation: "Evaluation") -> Iterator[str]:
    from fusion_core.reporting.scoreboard import describe_settings, describe_trials, scoreboard

    for comparison in evaluation.comparisons:
        yield from ("", describe_trials(comparison))
        headings, rows = scoreboard(comparison)
        # Headings take two lines, which keeps the table narrow.
        halves = [
            heading.replace(" at ", " at\n").rpartition("\n" if " at " in heading else " ")
            for heading in headings
        ]
        table = [[half[0] for half in halves], [half[2] for half in halves], *rows]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        for name, *cells in table:
            yield "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
    yield from ("", describe_settings(evaluation.settings))
    if learned := evaluation.learned_relevance:
        factors = (f"{name} {r['client']:.3g} and {r['impostor']:.3g}" for name, r in learned.items())
        yield f"Learned r, for client and impostor scores: {'; '.join(factors)}."
    yield from (*(f"Note: {note}" for note in evaluation.notes), "", evaluation.conclusion)


def _printable(line: str) -> str:
    """Users' names must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in line)
