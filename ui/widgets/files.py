"""Taking files out of an upload widget, within one limit for all viewers together."""

import gc
import os
import weakref
from collections.abc import Iterable

from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fusion_core.errors import InputError

MAX_HELD_MEGABYTES = int(os.environ.get("FUSION_LAB_UPLOADS_MB", "3000"))
_held: dict[int, int] = {}


def taken(files: Iterable[UploadedFile]) -> list[tuple[str, bytes]]:
    """Each file's name and bytes. Streamlit would hold its own copy until the viewer leaves, so that goes."""
    context = get_script_run_ctx()
    contents = []
    for file in files:
        contents.append((file.name, file.getvalue()))
        if context is not None:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    return contents


def hold(owner: object, size: int) -> None:
    """Count this many bytes against the limit for as long as `owner` lives."""
    _held[id(owner)] = size
    weakref.finalize(owner, _held.pop, id(owner), None)


def check_room(size: int) -> None:
    """Refuse this many more bytes if they would take the viewers' uploads past the limit."""

    def fits() -> bool:
        return sum(_held.copy().values()) + size <= MAX_HELD_MEGABYTES << 20

    # Files that were just removed may still await collection.
    if not (fits() or (gc.collect() and fits())):
        raise InputError(
            f"The server has no room for it: all viewers together may hold {MAX_HELD_MEGABYTES:,} MB. "
            "Remove some of your files, or try again when others have left."
        )
