"""`fusion-lab` with no subcommand: open the app."""

import argparse
import os
import sys
from pathlib import Path

from fusion_core.errors import InputError
from fusion_core.shipped import APP_FOLDER, RESULTS_VARIABLE

_THIS_MACHINE = ("localhost", "127.0.0.1")
_EVERY_ADDRESS = ("0.0.0.0", "::")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--results", type=Path, metavar="DIR", help="show your own experiment's results")
    add("--server.address", dest="address", metavar="ADDRESS", help="0.0.0.0 lets other machines connect")
    add(
        "--server.allowedHosts",
        dest="names",
        action="append",
        default=[],
        metavar="NAME",
        help="a name or address that viewers will type; repeat it for each",
    )


def run(args: argparse.Namespace, streamlit_flags: list[str]) -> None:
    from streamlit.web.cli import main as streamlit

    if args.results:
        if not any([*args.results.glob("summary.json"), *args.results.glob("*/summary.json")]):
            raise InputError(
                f"{args.results} holds no experiment's results. "
                "Give the folder that `fusion-lab experiment ... --out` wrote."
            )
        os.environ[RESULTS_VARIABLE] = str(args.results.resolve())
    keep_private()
    flags = [*_address_flags(args.address, args.names), *streamlit_flags]
    sys.argv = ["streamlit", "run", str(APP_FOLDER / "app.py"), *flags]
    streamlit(prog_name="fusion-lab")


def keep_private() -> None:
    """Turn off two habits of the server that no setting reaches."""
    from starlette.formparsers import MultiPartParser
    from streamlit import net_util

    # An upload of over 1 MB would pass through a temporary file.
    MultiPartParser.spool_max_size = sys.maxsize
    # Streamlit would ask other hosts for this machine's addresses, to judge a request from another site.
    net_util.get_internal_ip = net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def _address_flags(address: str | None, names: list[str]) -> list[str]:
    """Streamlit's flags, such that the address which it prints and opens is one that it accepts.

    Names given to Streamlit replace those of this machine, so here they are added to them.
    """
    listening = [] if address in (None, *_EVERY_ADDRESS) else [address]
    accepted = [*names, *listening]
    if not (accepted or address):
        return []
    shown = next((name for name in accepted if "*" not in name), _THIS_MACHINE[0])
    return [
        *([f"--server.address={address}"] if address else []),
        *(f"--server.allowedHosts={name}" for name in (*accepted, *_THIS_MACHINE)),
        f"--browser.serverAddress={shown}",
    ]
