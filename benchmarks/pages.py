"""How well the pictures follow the hand, and how soon the first one comes, beside stock Streamlit."""

import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page

from benchmarks.driving import Server, Viewer, chromium, serving
from benchmarks.timing import compare

MAIN_SLIDERS = {
    "home": "Impostors let in, of 100",
    "dispersion": "Prior score",
    "verify": "Prior score",
    "handsets": "Prior score",
    "relevance": "Relevance factor",
    "your_scores": "Threshold",
}
OTHER_SLIDERS = [
    ("dispersion", "Client mean, utterance 1"),
    ("dispersion?view=gap", "Client mean, utterance 1"),
    ("dispersion", "Spread of frame scores"),
    ("relevance?data=simulated", "How much users differ"),
]
DRAG_SECONDS = 2

# At every frame, notes the charts whose drawn traces differ from the frame before.
_WATCH = """() => {
  const drawn = () => [...document.querySelectorAll('.js-plotly-plot')].map((plot) =>
    [...plot.querySelectorAll('.scatterlayer, .barlayer')].map((layer) => layer.innerHTML).join(''));
  const watch = (window.watch = { changes: drawn().map(() => []), last: drawn() });
  addEventListener('keydown', (event) => (watch.pressed = event.timeStamp), true);
  const changes = { subtree: true, childList: true, attributeFilter: ['d', 'transform'] };
  const observer = new MutationObserver(() => (watch.touched = true));
  observer.observe(document.body, changes);
  requestAnimationFrame(function look() {
    if (watch.touched || observer.takeRecords().length) drawn().forEach((now, chart) => {
      if (now && now !== watch.last[chart]) watch.changes[chart].push(performance.now());
      watch.last[chart] = now || watch.last[chart];
    });
    watch.touched = false;
    window.watch === watch ? requestAnimationFrame(look) : observer.disconnect();
  });
}"""
# The driver waits for each real mouse event to be handled, which would set the pace. This does not.
_DRAG = """(range, seconds) => new Promise((done) => {
  const start = performance.now();
  let direction = 1;
  requestAnimationFrame(function move() {
    const before = range.value;
    range.stepUp(direction);
    if (range.value === before) range.stepUp((direction = -direction));
    range.dispatchEvent(new Event('input', { bubbles: true }));
    if (performance.now() - start < seconds * 1000) return requestAnimationFrame(move);
    done(watch.changes.map((times) => times.length));
    range.dispatchEvent(new Event('change', { bubbles: true }));
  });
})"""


def updates_per_second(viewer: Viewer, label: str) -> tuple[float, int]:
    """Distinct pictures a second in a drag, as the median over the charts that move; and their number."""
    if not viewer.slider(label).is_visible():
        viewer.page.locator("details", has_text=label).locator("summary").click()
    viewer.settle().page.evaluate(_WATCH)
    counts = [count for count in viewer.slider(label).evaluate(_DRAG, DRAG_SECONDS) if count]
    viewer.settle()
    return statistics.median_low(counts) / DRAG_SECONDS, len(counts)


def repaint_seconds(page: Page, slider: Locator) -> float:
    """The median time from a key press on a slider until the last chart that it moves has been redrawn."""
    delays = []
    for key in ["ArrowRight", "ArrowLeft"] * 2:
        page.evaluate(_WATCH)
        slider.press(key)
        page.wait_for_timeout(600)
        delays.append(
            page.evaluate("Math.max(...watch.changes.map((times) => times[0] ?? 0)) - watch.pressed")
        )
    return float(statistics.median(delays)) / 1000


@contextmanager
def stock_server() -> Iterator[Server]:
    """The stock page, away from this project's Streamlit settings."""
    command = (sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("stock_page.py")))
    flags = ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
    with (
        tempfile.TemporaryDirectory() as empty,
        serving(*flags, command=command, folder=Path(empty)) as server,
    ):
        yield server


def cold_start_seconds(browser: Browser, *, stock: bool) -> float:
    """From starting the server to the first drawn chart, in a browser with an empty cache."""
    page = browser.new_page()
    start = time.perf_counter()
    with stock_server() if stock else serving() as server:
        page.goto(server.url)
        page.wait_for_function("document.querySelector('.scatterlayer .trace')")
        seconds = time.perf_counter() - start
    page.close()
    return seconds


def main() -> None:
    with chromium() as browser:
        starts = [[cold_start_seconds(browser, stock=stock) for stock in (False, True)] for _ in range(3)]
        ours, peer = map(statistics.median, zip(*starts, strict=True))
        compare("Cold start to the first chart", ours=ours, peer=peer, peer_name="stock page")

        with serving() as server, stock_server() as stock:
            for link, label in [*MAIN_SLIDERS.items(), *OTHER_SLIDERS]:
                viewer = Viewer(browser, server.url).open(link)
                rate, charts = updates_per_second(viewer, label)
                print(f"{link}, dragging {label!r}: {rate:.0f} updates/s, {charts} charts moving")
                if MAIN_SLIDERS.get(link) == label:
                    ours = repaint_seconds(viewer.page, viewer.slider(label))
                    viewer.page.goto(f"{stock.url}/?charts={charts}")
                    viewer.page.locator(".scatterlayer .trace").last.wait_for(state="attached")
                    viewer.page.wait_for_timeout(1000)
                    peer = repaint_seconds(viewer.page, viewer.page.get_by_role("slider"))
                    compare("  change to repaint", ours=ours, peer=peer, peer_name="stock page")
                viewer.close()


if __name__ == "__main__":
    main()
