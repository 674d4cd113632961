"""The built wheel runs the command and the app from outside the checkout."""

import json
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.driving import serving

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """An unpacked wheel, and a command that can import it but not the checkout."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
    start = (
        f"import sys; sys.path = [{str(folder / 'site')!r}, *(p for p in sys.path if p != {str(ROOT)!r})];"
        "from fusion_core.cli import main; sys.exit(main())"
    )
    return folder, (sys.executable, "-c", start)


def test_the_wheel_claims_one_top_level_name(installed):
    folder, _ = installed
    assert [path.name for path in (folder / "site").iterdir() if path.suffix != ".dist-info"] == [
        "fusion_core"
    ]


def test_the_command_verifies_with_the_wheels_own_models(installed):
    folder, command = installed
    examples = folder / "site/fusion_core/_app/data/examples"
    words = ["verify", "--json", "--enrol", *examples.glob("enrolment*"), "--test", *examples.glob("same*")]
    printed = subprocess.run([*command, *words], cwd=folder, check=True, capture_output=True).stdout
    assert json.loads(printed)["decision"] == "match"


@pytest.mark.slow
def test_the_command_exports_with_the_wheels_own_steps(installed):
    folder, command = installed
    subprocess.run([*command, "export", "handout"], cwd=folder, check=True, timeout=900)
    written = {path.name for path in (folder / "handout").iterdir()}
    assert written >= {"lesson.html", "tour.html", "worksheet.html", "notebook.ipynb", "figures", "teacher"}


def test_the_app_opens_and_serves_this_machine_only(installed, visit):
    folder, command = installed
    with serving(command=command, folder=folder) as server:
        assert "from 2.00 to 3.27" in visit("dispersion", url=server.url).readout("sentence")
        connections = psutil.Process(server.pid).net_connections()
        assert {one.laddr.ip for one in connections} == {"127.0.0.1"}
        assert {one.raddr.ip for one in connections if one.raddr} == {"127.0.0.1"}

        port = int(server.url.rpartition(":")[2])
        with socket.create_connection(("127.0.0.1", port)) as ours, pytest.raises(InvalidStatus):
            connect(f"ws://another-name.invalid:{port}/_stcore/stream", sock=ours)
