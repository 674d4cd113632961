"""Development and enrolment files, read to match the trials that they go with."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from fusion_core.errors import InputError
from fusion_core.scores.reading.description import Answer, Reading, ReadingError
from fusion_core.scores.reading.file_names import describe_pairs, files_meant, pair_names, with_told_pairs
from fusion_core.scores.reading.reader import OTHER_FILES, Columns, columns_by_file, read_scores
from fusion_core.scores.reading.text.sources import Source, source_name
from fusion_core.scores.trials import system_columns


@dataclass(frozen=True)
class Corrections:
    """What the user tells the reader: the options of `read_scores`, for all the tables, and `pairs`.

    `pairs` gives a development or enrolment system the name that it has in the trials, or "" for none.
    """

    columns: Columns = field(default_factory=dict)
    systems: Sequence[str] | None = None
    flip: Collection[str] = ()
    include_spoofs: bool = False
    pairs: Mapping[str, str] = field(default_factory=dict)

    def with_answer(self, answer: Answer) -> "Corrections":
        return replace(
            self,
            columns={**self.columns, **answer.columns},
            pairs={**self.pairs, **answer.pairs},
            include_spoofs=self.include_spoofs or answer.include_spoofs,
        )


def read_tables(
    trials: Sequence[Source],
    development: Sequence[Source],
    enrolment: Sequence[Source],
    corrections: Corrections,
    *,
    key: Source | None = None,
) -> tuple[Reading, Reading | None, Reading | None]:
    """The trials, and the development and enrolment scores of those of their systems that have any."""
    keys = [] if key is None else [key]
    everything = [*trials, *keys, *development, *enrolment]
    check_files_meant(corrections.columns, everything)
    columns = columns_by_file(corrections.columns, everything)

    def only_for(files: Sequence[Source]) -> Corrections:
        own = {OTHER_FILES, *map(source_name, files)}
        return replace(corrections, columns={name: columns[name] for name in own & columns.keys()})

    main = read_scores(
        trials,
        key=key,
        systems=corrections.systems,
        columns=only_for([*trials, *keys]).columns,
        flip=corrections.flip,
        include_spoofs=corrections.include_spoofs,
    )
    return (
        main,
        _read_to_match(development, main, only_for(development)) if development else None,
        _read_to_match(enrolment, main, only_for(enrolment)) if enrolment else None,
    )


def check_files_meant(columns: Columns, files: Sequence[Source]) -> None:
    """Refuse roles for a file that is not among these."""
    names = [source_name(file) for file in files]
    for name in columns.keys() - {OTHER_FILES}:
        if not files_meant(name, names):
            raise InputError(f"Roles were given for {name}, which is none of the files: {', '.join(names)}.")


def _read_to_match(files: Sequence[Source], main: Reading, corrections: Corrections) -> Reading:
    def read(systems: Sequence[str] | None, flip: Collection[str]) -> Reading:
        columns, spoofs = corrections.columns, corrections.include_spoofs
        return read_scores(files, systems=systems, columns=columns, flip=flip, include_spoofs=spoofs)

    reading = read(None, ())
    wanted = _paired_systems(main, reading, corrections.pairs)
    flipped = [theirs for name, theirs in wanted.items() if name in corrections.flip]
    if flipped or tuple(wanted.values()) != reading.all_systems:
        reading = read(list(wanted.values()), flipped)
    notes = (*reading.notes, *describe_pairs(wanted))
    return replace(reading, trials=reading.trials.renamed(list(wanted)), notes=notes)


def _paired_systems(main: Reading, other: Reading, told: Mapping[str, str]) -> dict[str, str]:
    """The other table's name for each system in use that it has. A doubt is a question."""
    files = [file.name for file in other.files]
    system_columns(main.all_systems, [name for name in told.values() if name])
    # Headings were chosen to name systems. File names also say which data they hold.
    are_headings = any(file.has_header and file.layouts[0].roles.count("score") > 1 for file in other.files)
    by_name = pair_names(main.all_systems, other.all_systems, loosely=not are_headings)
    pairs = with_told_pairs(by_name, told, other.all_systems)
    lacking = [name for name in main.trials.systems if name not in pairs]
    spare = [theirs for theirs in other.all_systems if theirs not in (*pairs.values(), *told)]
    if lacking and spare and not (are_headings and by_name):
        answers = [Answer(f"{spare[0]} is {name}", pairs={spare[0]: name}) for name in lacking]
        raise ReadingError(
            f"The names do not say which system {spare[0]} is in {', '.join(files)}: the trials have "
            f"{', '.join(lacking)}. Say which it is, or give each system the same name in every table.",
            files,
            [*answers, Answer(f"{spare[0]} is none of them", pairs={spare[0]: ""})],
        )
    if len(lacking) == len(main.trials.systems):
        raise ReadingError(
            f"There are no scores of {', '.join(lacking)} in {', '.join(files)}. Use another system too, or "
            "leave those files out.",
            files,
            has_columns=False,
        )
    return {name: pairs[name] for name in main.trials.systems if name in pairs}


def describe_tables(reading: Reading, development: Reading | None, enrolment: Reading | None) -> list[str]:
    """How each table was read, in plain sentences."""
    sentences = reading.describe()
    for role, other in (("Development", development), ("Enrolment", enrolment)):
        sentences += [f"{role}: {line}" for line in other.describe()] if other else []
    return sentences
