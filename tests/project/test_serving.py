"""The manual's recipe for a class works, and the server keeps what it is given to itself."""

import re
import shlex
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.driving import serving
from fusion_core.audio.decoding import read_recording
from fusion_core.audio.samples import wav_bytes
from fusion_core.commands.app import _address_flags
from fusion_core.errors import InputError
from fusion_core.examples import ENROLMENT
from ui.widgets import files

MANUAL = (Path(__file__).parents[2] / "docs" / "serving.md").read_text("utf-8")
# The command, with each attempt to reach a host or to spill an upload to disk stopped and written down.
WATCHED = """
import sys, tempfile
from fusion_core.cli import main

def stop(*details):
    with open("stopped.txt", "a") as log:
        print(*details, file=log)
    raise OSError("stopped by the test")

def watch(event, details):
    is_lookup = event == "socket.getaddrinfo" and details[0] not in ("0.0.0.0", "127.0.0.1")
    if is_lookup or event == "socket.connect":
        stop(event, details)

sys.addaudithook(watch)
tempfile.SpooledTemporaryFile.rollover = stop
sys.stdout = open("printed.txt", "w", buffering=1)
sys.exit(main())
"""
COMMAND = (sys.executable, "-c", WATCHED)


def upload_a_long_recording(viewer):
    """Gives the address at which the server plays it."""
    examples = {each.get_attribute("src") for each in viewer.page.locator("audio").all()}
    sound = wav_bytes(np.concatenate([read_recording(clip.path) for clip in ENROLMENT] * 2))
    assert len(sound) > 1 << 20
    file = {"name": "mine.wav", "mimeType": "audio/wav", "buffer": sound}
    viewer.page.locator('input[type="file"]').first.set_input_files(file)
    viewer.page.get_by_text("mine.wav").first.wait_for()
    viewer.page.locator("audio").first.wait_for(state="attached")
    (address,) = {
        each.get_attribute("src") for each in viewer.settle().page.locator("audio").all()
    } - examples
    return address


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_the_recipe_serves_the_teacher_and_the_class_at_the_address_that_it_prints(tmp_path, visit):
    # Browsers take any name under .localhost for this machine.
    recipe = re.search(r"```sh\n(.+?)```", MANUAL, re.S)[1].replace("lab.local", "lab.localhost")
    certify, (_, *flags) = (shlex.split(line) for line in recipe.replace("\\\n", "").splitlines() if line)
    subprocess.run(certify, cwd=tmp_path, check=True, capture_output=True)
    with serving(*flags, command=COMMAND, folder=tmp_path) as server:
        port = server.url.rpartition(":")[2]
        for name in ("localhost", "lab.localhost"):
            viewer = visit("dispersion", url=f"https://{name}:{port}", ignore_https_errors=True)
            assert "from 2.00 to 3.27" in viewer.readout("sentence")
    printed = (tmp_path / "printed.txt").read_text()
    assert re.findall(r"https?://\S+", printed) == [f"https://lab.localhost:{port}"]
    assert not (tmp_path / "stopped.txt").exists()


@pytest.mark.parametrize(
    ("address", "names", "shown"),
    [
        ("0.0.0.0", [], "localhost"),
        ("0.0.0.0", ["*.lab", "one.lab"], "one.lab"),
        ("127.0.0.2", [], "127.0.0.2"),
    ],
)
def test_the_address_that_is_opened_is_accepted(address, names, shown):
    flags = _address_flags(address, names)
    assert {f"--browser.serverAddress={shown}", f"--server.allowedHosts={shown}"} <= set(flags)


def test_a_voice_touches_no_disk_or_other_host_and_is_gone_soon_after_its_viewer(tmp_path, visit, browser):
    with serving("--server.disconnectedSessionTTL=3", command=COMMAND, folder=tmp_path) as server:
        port = int(server.url.rpartition(":")[2])
        with socket.create_connection(("127.0.0.1", port)) as ours, pytest.raises(InvalidStatus):
            connect(f"ws://127.0.0.1:{port}/_stcore/stream", sock=ours, origin="http://another-site.invalid")

        viewer = visit("verify?case=yours", url=server.url)
        address = upload_a_long_recording(viewer)
        requests = viewer.page.request
        time.sleep(4)
        assert requests.get(address).ok
        viewer.page.goto("about:blank")
        deadline = time.monotonic() + 60
        while requests.get(address).ok:
            assert time.monotonic() < deadline
            time.sleep(0.3)
    assert not (tmp_path / "stopped.txt").exists()


def test_all_viewers_uploads_share_one_limit_and_give_back_their_room(monkeypatch):
    class Upload:
        pass

    monkeypatch.setattr(files, "MAX_HELD_MEGABYTES", 3)
    monkeypatch.setattr(files, "_held", {})
    first, second = Upload(), Upload()
    first.circle = first
    for upload in (first, second):
        files.hold(upload, 1 << 20)
    files.check_room(1 << 20)
    with pytest.raises(InputError, match="all viewers together may hold 3 MB"):
        files.check_room(2 << 20)
    del first
    files.check_room(2 << 20)
