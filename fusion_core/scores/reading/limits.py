"""How much score data is read. Anything larger is refused before it is parsed."""

from fusion_core.errors import InputError

MEGABYTE = 2**20

MAX_TRIALS = 10_000_000
MAX_SYSTEMS = 64
MAX_SCORES = 100_000_000
MAX_COLUMNS = 10_000
# Beyond this, only a matrix is recognised: judging a column takes a millisecond.
MAX_JUDGED_COLUMNS = 1000
MAX_UPLOAD_BYTES = 200 * MEGABYTE
MAX_UNPACKED_UPLOAD_BYTES = 1000 * MEGABYTE
MAX_UNPACKED_FILE_BYTES = 2000 * MEGABYTE
MAX_UNPACKED_WORKBOOK_BYTES = 400 * MEGABYTE
MAX_WORKBOOK_CELLS = 20_000_000
MAX_LINE_BYTES = 4 * MEGABYTE
# Real scores pack to about a fifth of their size, and keys to a twentieth.
MAX_PACKING_RATIO = 50
ANY_RATIO_BYTES = 40 * MEGABYTE


def room_to_unpack(saved: int) -> int:
    """How many bytes a file of `saved` bytes may unpack to, so that a small file cannot cost much."""
    return max(MAX_PACKING_RATIO * saved, ANY_RATIO_BYTES)


def check_unpacked(what: str, size: int, *, saved: int, most: int) -> None:
    """Refuse a file of `saved` bytes that unpacks to `size`, if that is over `most` or out of proportion."""
    if size > most:
        raise InputError(
            f"{what} holds more than {most // MEGABYTE:,} MB once unpacked, the limit. "
            "Use a file with fewer trials or fewer digits."
        )
    if size > room_to_unpack(saved):
        raise InputError(
            f"{what} unpacks to over {MAX_PACKING_RATIO} times its size, the limit. If it does hold "
            "scores, unpack it first."
        )


def check_file_count(count: int) -> None:
    """Refuse no files, or more than one for each class of each system."""
    if not 0 < count <= 2 * MAX_SYSTEMS:
        raise InputError(f"{count} score files were given. Give from 1 to {2 * MAX_SYSTEMS}.")


def check_size(what: str, *, trials: int, systems: int = 1) -> None:
    """Refuse `what` if it has too many trials, systems, or scores in all."""
    if trials > MAX_TRIALS:
        raise InputError(f"{what} has more than {MAX_TRIALS:,} trials, the limit. Use a sample of the users.")
    if systems > MAX_SYSTEMS:
        raise InputError(f"{what} has {systems:,} systems, and the limit is {MAX_SYSTEMS}. Delete some.")
    if trials * systems > MAX_SCORES:
        raise InputError(
            f"{what} has {trials * systems:,} scores, and the limit is {MAX_SCORES:,}. "
            "Keep fewer systems or trials."
        )
