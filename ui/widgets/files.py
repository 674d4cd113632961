"""Taking files out of an upload widget."""

from collections.abc import Iterable

from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile


def taken(files: Iterable[UploadedFile]) -> list[tuple[str, bytes]]:
    """Each file's name and bytes. Streamlit would hold its own copy until the viewer leaves, so that goes."""
    context = get_script_run_ctx()
    contents = []
    for file in files:
        contents.append((file.name, file.getvalue()))
        if context is not None:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    return contents
