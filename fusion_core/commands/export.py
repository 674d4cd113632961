"""`fusion-lab export`: the lesson and the tour as files to hand out."""

import argparse
import hashlib
import sys
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile

from fusion_core.errors import InputError
from fusion_core.shipped import APP_FOLDER

# The digest of every file that an export has written to its folder. Only those may be replaced.
_RECORD = ".fusion-lab-export"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="where the files go; it is made if need be")


def run(args: argparse.Namespace) -> None:
    folder = args.folder.expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unwritable(folder, error) from error
    print("Computing every step…", file=sys.stderr)
    # The steps belong to the app, which an installed copy keeps off the path until it is started.
    sys.path.insert(0, str(APP_FOLDER))
    files = import_module("ui.export.contents").contents()
    try:
        write_files(folder, files)
    except OSError as error:
        raise _unwritable(Path(error.filename or folder), error) from error
    tops = dict.fromkeys(name.split("/")[0] + "/" * ("/" in name) for name in files)
    print(f"Wrote {len(files)} files to {folder}: {', '.join(tops)}")
    print(
        "Open lesson.html or tour.html in a browser. Keep teacher/ from the students: it holds the answers."
    )


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write them all or, if one would replace a file that no export wrote as it stands, none."""
    record = folder / _RECORD
    ours = {*map(_digest, files.values()), *(record.read_bytes().split() if record.exists() else ())}
    paths = {folder / name: content for name, content in files.items()}
    in_the_way = {path.parent for path in paths if path.parent.is_file()} | {
        path for path in paths if path.exists() and (path.is_dir() or _digest(path.read_bytes()) not in ours)
    }
    if in_the_way:
        raise InputError(
            f"Nothing was written, since that would replace your own work in {folder}: "
            f"{', '.join(sorted(path.relative_to(folder).as_posix() for path in in_the_way))}. "
            "Move or delete what is named, or export to another folder."
        )
    record.write_bytes(b"\n".join(sorted(ours)))
    for path, content in paths.items():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _unwritable(path: Path, error: OSError) -> InputError:
    reason = "It is a file, and not a folder" if isinstance(error, FileExistsError) else error.strerror
    return InputError(f"Cannot write to {path}. {reason}.")
