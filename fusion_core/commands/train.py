"""`fusion-lab train`: labelled score files in, a model out."""

import argparse
from pathlib import Path

from fusion_core.commands import options
from fusion_core.reporting.printing import printable_lines
from fusion_core.settings import Settings

_SETTINGS = [name for name in options.SETTINGS if name != "draws"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_reading(parser, "files --key --enrol --systems --flip --columns --pair --include-spoofs")
    group = parser.add_argument_group("training")
    add = group.add_argument
    add("--out", type=Path, required=True, metavar="MODEL.json", help="where the model goes")
    add("--method", default="auto", metavar="NAME", help="any method that evaluate measures (default: auto)")
    options.add_settings(group, _SETTINGS)
    add("--strict-samples", action="store_true", help="new calls never share a sample's chapter or impostor")


def run(args: argparse.Namespace) -> None:
    from fusion_core.scores.reading.development import describe_tables, read_tables
    from fusion_core.trained.storage import save_model
    from fusion_core.trained.summary import describe_model
    from fusion_core.trained.training import train_model

    chosen = {name: getattr(args, name) for name in _SETTINGS}
    settings = Settings(**chosen, strict_samples=args.strict_samples)
    options.check_outputs([*args.files, args.key, *(args.enrol or ())], [args.out])
    corrections = options.corrections(args)
    with options.advised():
        reading, _, enrolment = read_tables(args.files, (), args.enrol or (), corrections, key=args.key)
    model = train_model(
        reading.trials,
        method=args.method,
        settings=settings,
        enrolment=enrolment.trials if enrolment else None,
        flipped=args.flip,
        files=[file.name for file in reading.files],
    )
    save_model(model, args.out)
    data = describe_tables(reading, None, enrolment)
    print(printable_lines([*data, "", *describe_model(model), f"The model is in {args.out}."]))
