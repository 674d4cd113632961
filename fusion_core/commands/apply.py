"""`fusion-lab apply`: a model and new score files in, log-likelihood ratios and decisions out."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from fusion_core.commands import options
from fusion_core.reporting.printing import printable_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL.json", help="what fusion-lab train wrote")
    options.add_reading(parser, "files --personal --columns --pair")
    group = parser.add_argument_group("deciding")
    group.add_argument("--out", type=Path, required=True, metavar="SCORES.csv", help="where the results go")
    options.add_settings(group, options.COSTS, otherwise="the model's")


def run(args: argparse.Namespace) -> None:
    from fusion_core.scores.reading.development import check_files_meant
    from fusion_core.scores.writer import whole_file
    from fusion_core.trained.applying import apply_model, with_personal_files
    from fusion_core.trained.storage import load_model
    from fusion_core.trained.summary import decision

    inputs, columns, pairs = [*args.files, *(args.personal or ())], dict(args.columns), dict(args.pair)
    options.check_outputs([args.model, *inputs], [args.out])
    check_files_meant(columns, inputs)
    model = load_model(args.model)
    costs = {name: value for name in options.COSTS if (value := getattr(args, name)) is not None}
    settings, notes = replace(model.settings, **costs), list[str]()
    with options.advised():
        if args.personal:
            model = with_personal_files(model, args.personal, notes, columns=columns, pairs=pairs)
        with whole_file(args.out, packed=args.out.suffix == ".gz") as file:
            tally = apply_model(
                model, args.files, file.write, settings=settings, columns=columns, pairs=pairs
            )
    lines = [*tally.describe(), *notes, decision(settings), f"The results are in {args.out}."]
    # Results that go down a pipe must not have these lines among them.
    print(printable_lines(dict.fromkeys(lines)), file=sys.stdout if args.out.is_file() else sys.stderr)
