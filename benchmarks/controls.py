"""The time from pressing each control, on every page and step of a cold server, until it is answered.

`python -m benchmarks.controls [PAGE...]`, where a page may be a link, or `upload` for the pages on scores
with a large upload. A page that answers with a coarse picture and then refines it has a second time.
"""

import sys
from collections.abc import Iterator
from math import inf
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Browser, Locator
from playwright.sync_api import TimeoutError as PlaywrightTimeout

from benchmarks.driving import Viewer, chromium, serving
from fusion_core.scores.simulated import simulate_population
from fusion_core.scores.writer import write_scores
from fusion_core.shipped import APP_FOLDER

PAGES = sorted(path.stem for path in (APP_FOLDER / "pages").glob("*.py"))
LIMIT_MS = 200
_QUIET_MS, _PATIENCE_MS = 80, 15_000
_TABS = ".st-key-tabs button"
# These hold controls, and opening them asks nothing of Python.
_DRAWERS = ".st-key-first-screen [data-testid=stColumn]:first-child details:not([open]) summary"
_CONTROLS = (
    "input[type=range], [data-testid=stButtonGroup] button:not([aria-checked=true], .st-key-tabs *), "
    "[data-testid=stButton] button:enabled:not(.st-key-score_files *, .st-key-first-screen details *), "
    "[data-testid=stCheckbox] input, [data-testid=stNumberInputStepUp]:enabled, "
    "[data-testid=stSelectbox] input, [class*=-fold-] summary, "
    ".deck .options button:not([data-choose][aria-pressed=true]), .deck .typed input"
)
# An icon's name comes before a button's own.
_NAMES = """(controls) => controls.map((control) => control.labels?.[0]?.innerText.trim() ||
  control.innerText.trim().split('\\n').at(-1) ||
  control.closest('[data-testid=stElementContainer]').innerText.split('\\n')[0])"""
# A run is answered when its last element has come, and the charts that came with it have been drawn.
_WATCH = """() => {
  window.watching?.();
  const times = (window.times = { runs: [] });
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  const note = (event) => (times.pressed = event.timeStamp);
  for (const kind of ['keydown', 'click']) addEventListener(kind, note, options);
  let framesLeft = 0;
  const count = () => --framesLeft > 0 && requestAnimationFrame(count);
  const observer = new MutationObserver((records) => {
    if (records.some((record) => record.attributeName === 'data-run')) {
      times.runs.push(performance.now());
      framesLeft = 4;
      requestAnimationFrame(count);
    } else if (framesLeft > 0 && records.some(({ target }) => target.closest?.('.plot'))) {
      times.runs[times.runs.length - 1] = performance.now();
    }
  });
  const attributeFilter = ['d', 'transform', 'data-run'];
  observer.observe(document.body, { subtree: true, childList: true, attributeFilter });
  window.watching = () => (observer.disconnect(), listening.abort());
}"""


class Timing(NamedTuple):
    """Milliseconds until the first run that a control caused has been drawn, and until the last has."""

    answered: float
    finished: float
    name: str

    def __str__(self) -> str:
        refined = f" (refined at {self.finished:.0f})" if self.finished > self.answered else ""
        return f"{self.name} {self.answered:.0f} ms{refined}"


def press(viewer: Viewer, control: Locator, name: str) -> Timing:
    kind, role = control.evaluate("(control) => [control.type, control.role]")
    viewer.page.evaluate(_WATCH)
    if kind == "range":
        control.press(
            "ArrowLeft" if control.evaluate("(range) => range.value === range.max") else "ArrowRight"
        )
    elif role == "combobox":
        # A scroll would close the menu again.
        control.evaluate("(menu) => menu.scrollIntoView({ block: 'center' })")
        viewer.settle(_QUIET_MS)
        control.click()
        viewer.page.locator("[role=option]:not([aria-selected=true])").last.click()
    elif kind == "text":
        control.fill("12")
        control.press("Enter")
    else:
        control.dispatch_event("click")
    try:
        viewer.page.wait_for_function("times.runs.length", timeout=_PATIENCE_MS)
    except PlaywrightTimeout:
        return Timing(inf, inf, name)
    runs = viewer.settle(_QUIET_MS).page.evaluate("times.runs.map((time) => time - times.pressed)")
    return Timing(runs[0], runs[-1], name)


def each_control(viewer: Viewer, seen: set[str]) -> Iterator[Timing]:
    """Those on view that are not among the `seen`. Each is undone before the next."""
    controls = viewer.page.get_by_test_id("stMain").locator(_CONTROLS).locator("visible=true")
    while fresh := [each for each in enumerate(controls.evaluate_all(_NAMES)) if each[1] not in seen]:
        place, name = fresh[0]
        seen.add(name)
        before, is_fold = viewer.page.url, controls.nth(place).evaluate("(it) => it.tagName === 'SUMMARY'")
        yield press(viewer, controls.nth(place), name)
        if is_fold:
            press(viewer, viewer.page.locator("summary", has_text=name), name)
        elif viewer.page.url != before:
            viewer.page.go_back()
            viewer.settle(_QUIET_MS)


def each_tab(viewer: Viewer) -> Iterator[Timing]:
    """A page's controls, and then each other tab with the controls that it adds."""
    viewer.page.locator(_DRAWERS).evaluate_all("(drawers) => drawers.forEach((each) => each.click())")
    seen: set[str] = set()
    yield from each_control(viewer.settle(), seen)
    for tab in viewer.page.locator(_TABS).all()[1:]:
        yield press(viewer, tab, tab.inner_text())
        yield from each_control(viewer, seen)


def each_step(viewer: Viewer) -> Iterator[Timing]:
    """Each step's guess, controls and Next."""
    guess, onward = viewer.page.locator(".asking button"), viewer.page.locator("#deck-next-head")
    while True:
        step = viewer.page.locator(".deck").get_attribute("data-step")
        timings = [press(viewer, guess.first, "a guess")] if guess.count() else []
        timings += each_control(viewer, set())
        is_last = not onward.count()
        timings += [] if is_last else [press(viewer, onward, "Next")]
        yield from (each._replace(name=f"{step}: {each.name}") for each in timings)
        if is_last:
            return


def with_upload(viewer: Viewer) -> Iterator[Timing]:
    """The three pages on scores, with 200,000 trials of three systems."""
    table = write_scores(simulate_population(users=500, client_trials=40, impostor_trials=360, systems=3))
    zone = viewer.page.locator("input[type=file]").first
    zone.set_input_files({"name": "large.csv", "mimeType": "text/csv", "buffer": table})
    viewer.wait_to_read("sentence", "large.csv")
    for page, door in (
        ("your_scores", "Move the relevance"),
        ("relevance", "Which systems"),
        ("subsystems", ""),
    ):
        viewer.page.wait_for_url(f"**/{page}?*")
        viewer.wait_to_read("sentence", "large.csv")
        yield from (each._replace(name=f"{page}: {each.name}") for each in each_tab(viewer.settle()))
        if door:
            viewer.page.get_by_role("link", name=door).click()


def timings_of(browser: Browser, url: str, link: str) -> list[Timing]:
    # With motion, each step would first play its animation to the end.
    viewer = Viewer(browser, url, reduced_motion="reduce").open("your_scores" if link == "upload" else link)
    walk = (
        with_upload if link == "upload" else each_step if viewer.page.locator(".deck").count() else each_tab
    )
    timings = sorted(walk(viewer), reverse=True)
    viewer.close()
    return timings


def main(links: list[str]) -> None:
    everything: list[Timing] = []
    with chromium() as browser, serving() as server:
        for link in links:
            timings = timings_of(browser, server.url, link)
            slow = [each for each in timings if each.finished > LIMIT_MS] or timings[:1]
            print(f"{link}: {len(timings)} controls; slowest", "; ".join(map(str, slow)), flush=True)
            everything += timings
    over = sum(each.answered > LIMIT_MS for each in everything)
    middle = median(each.answered for each in everything)
    print(f"{over} of {len(everything)} took over {LIMIT_MS} ms to answer; median {middle:.0f} ms")


if __name__ == "__main__":
    main(sys.argv[1:] or PAGES)
