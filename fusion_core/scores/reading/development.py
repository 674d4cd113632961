"""Development and enrolment files, read to match the trials that they accompany."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from fusion_core.errors import InputError
from fusion_core.scores.reading.description import Reading
from fusion_core.scores.reading.reader import Columns, read_scores
from fusion_core.scores.reading.sources import Source


def read_companion(
    files: Sequence[Source],
    main: Reading,
    *,
    columns: Columns | None = None,
    flip: Collection[str] = (),
    include_spoofs: bool = False,
) -> Reading:
    """Those of the main reading's systems that these files have. `flip` uses the main reading's names.

    With one file a system, names come from the files and so differ. Those are matched in the order given.
    """
    reading = read_scores(files, columns=columns, include_spoofs=include_spoofs)
    own = reading.all_systems
    names = {name: name for name in own}
    is_file_a_system = all(file.layouts[0].roles.count("score") <= 1 for file in reading.files)
    if is_file_a_system and len(own) == len(main.all_systems) and not set(own) & set(main.all_systems):
        names = dict(zip(main.all_systems, own, strict=True))
    wanted = {name: names[name] for name in main.trials.systems if name in names}
    if not wanted:
        raise InputError(
            f"{', '.join(file.name for file in reading.files)} has scores of {', '.join(own)}, but none of "
            f"{', '.join(main.trials.systems)}. Give each system the same name in every table."
        )
    flipped = [wanted[name] for name in wanted if name in flip]
    if flipped or tuple(wanted.values()) != own:
        reading = read_scores(
            files, systems=list(wanted.values()), columns=columns, flip=flipped, include_spoofs=include_spoofs
        )
    matches = [
        f"{theirs} is taken to be the system {name}." for name, theirs in wanted.items() if name != theirs
    ]
    return replace(
        reading, trials=replace(reading.trials, systems=tuple(wanted)), notes=(*reading.notes, *matches)
    )


def describe_tables(reading: Reading, development: Reading | None, enrolment: Reading | None) -> list[str]:
    """How each table was read, in plain sentences."""
    account = reading.describe()
    for role, companion in (("Development", development), ("Enrolment", enrolment)):
        account += [f"{role}: {line}" for line in companion.describe()] if companion else []
    return account
