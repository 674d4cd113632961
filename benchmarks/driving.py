"""Starting the app and using it in a real browser. The page tests and the page benchmarks share this."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Locator

APP = (sys.executable, "-m", "streamlit", "run", str(Path(__file__).parents[1] / "app.py"))
COMMAND = (sys.executable, "-m", "fusion_core.cli")
PATIENCE_MS = 90_000
# On a busy machine a page looks idle for a while after asking for a run. Not every message is answered.
_NOTE_QUESTIONS = """{
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    window.answerDue = performance.now() + 10000;
    this.addEventListener('message', () => (window.answerDue = 0), { once: true });
    send.call(this, message);
  };
}"""
_QUIET_FOR = """(ms) => new Promise((done) => {
  let since = performance.now();
  const timer = setInterval(() => {
    const app = document.querySelector('[data-testid=stApp]');
    const undrawn = [...document.querySelectorAll('.live-chart:not([data-value])')];
    const idle = app?.dataset.testScriptState === 'notRunning' && !(window.answerDue > performance.now());
    const busy = document.querySelector('.live-slider .playing, [data-testid=stSkeleton]');
    const ready = idle && !busy && document.querySelector('.live-acknowledge');
    if (!ready || undrawn.some((chart) => chart.clientWidth)) since = performance.now();
    if (performance.now() - since > ms) { clearInterval(timer); done(true); }
  }, 15);
})"""


@dataclass(frozen=True)
class Server:
    url: str
    pid: int


@contextmanager
def serving(*flags: str, command: tuple[str, ...] = APP, folder: Path | None = None) -> Iterator[Server]:
    """Run the app on a free port of this machine."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    words = [*command, *flags, f"--server.port={port}", "--server.headless=true"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, cwd=folder) as process:
        try:
            while not _listening(port):
                if process.poll() is not None:
                    raise RuntimeError(f"The app stopped with code {process.returncode}.")
                time.sleep(0.02)
            yield Server(f"http://127.0.0.1:{port}", process.pid)
        finally:
            process.kill()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium() -> Iterator["Browser"]:
    from playwright.sync_api import sync_playwright

    flags = [
        "--disable-gpu",
        "--disable-quic",
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


class Viewer:
    """One person with the app open. `page` is Playwright's, for anything that the methods do not cover."""

    def __init__(
        self,
        browser: "Browser",
        url: str,
        *,
        size: tuple[int, int] = (1366, 768),
        dark: bool = False,
        **options: Any,
    ) -> None:
        self.url = url
        self.page = browser.new_page(
            viewport={"width": size[0], "height": size[1]},
            color_scheme="dark" if dark else "light",
            **options,
        )
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.add_init_script(_NOTE_QUESTIONS)
        self._faults: list[str] = []
        self.page.on("pageerror", lambda error: self._faults.append(str(error)))
        self.page.on("request", lambda request: self._note_request(request.url))

    def open(self, link: str) -> Self:
        self.page.goto(f"{self.url}/{link}")
        return self.settle()

    def settle(self, quiet_ms: int = 400) -> Self:
        """Wait until Python has answered and the charts are drawn."""
        self.page.wait_for_function(_QUIET_FOR, arg=quiet_ms)
        return self

    def slider(self, label: str) -> "Locator":
        return self.page.get_by_role("slider", name=label, exact=True)

    def type(self, label: str, value: object) -> Self:
        """Give a slider an exact value."""
        box = self.page.get_by_label(f"Exact value of {label.lower()}", exact=True)
        box.fill(str(value))
        box.press("Enter")
        return self.settle()

    def hold(self, label: str, fraction: float) -> None:
        """Drag a slider's thumb this far along its track, and keep hold of it."""
        self.slider(label).scroll_into_view_if_needed()
        box = self.slider(label).bounding_box()
        assert box is not None
        height = box["y"] + box["height"] / 2
        self.page.mouse.move(box["x"] + box["width"] / 2, height)
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + 8 + (box["width"] - 16) * fraction, height, steps=5)

    def release(self) -> Self:
        self.page.mouse.up()
        return self.settle()

    def click(self, text: str) -> Self:
        self.page.get_by_test_id("stMain").get_by_text(text, exact=True).locator("visible=true").first.click()
        return self.settle()

    def readout(self, key: str) -> str:
        return " ".join(self.page.locator(f'.live-readout[data-name="{key}"]').inner_text().split())

    def wait_to_read(self, key: str, text: str) -> None:
        """Fails unless the readout comes to hold this text."""
        self.page.locator(f'.live-readout[data-name="{key}"]').filter(has_text=text).wait_for()

    def plot(self, key: str) -> "Locator":
        return self.page.locator(f'.live-chart[data-name="{key}"] .plot')

    def traces(self, key: str) -> list[dict[str, Any]]:
        """What a chart is drawing now."""
        traces: list[dict[str, Any]] = self.plot(key).evaluate("plot => plot.data")
        return traces

    def text(self) -> str:
        return self.page.get_by_test_id("stMain").inner_text()

    def faults(self) -> list[str]:
        """Script errors, Python exceptions on the page, and requests to any other host."""
        return self._faults + self.page.get_by_test_id("stException").all_inner_texts()

    def close(self) -> None:
        self.page.context.close()

    def _note_request(self, url: str) -> None:
        if not url.startswith((self.url, "blob:", "data:")):
            self._faults.append(f"A request to another host: {url}")
