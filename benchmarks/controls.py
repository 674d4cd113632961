"""The wide pass over the pages: the time from pressing each control until the whole page has answered."""

import sys
from statistics import median

from playwright.sync_api import Locator

from benchmarks.driving import Viewer, chromium, serving
from fusion_core.shipped import APP_FOLDER

LINKS = [
    *sorted(path.stem for path in (APP_FOLDER / "pages").glob("*.py") if path.stem != "lesson"),
    "relevance?data=simulated",
    *(f"lesson?step={step}&guess=skip" for step in range(1, 9)),
    *(f"tour?screen={screen}" for screen in (2, 3, 5, 6)),
]
LIMIT_MS = 200
_CONTROLS = (
    "input[type=range], [data-testid=stButtonGroup] button, [data-testid=stButton] button:enabled, "
    "[data-testid=stCheckbox] input, [data-testid=stNumberInputStepUp], [data-testid=stSelectbox] input"
)
_NAME = """(control) => control.labels?.[0]?.innerText || control.innerText ||
  control.closest('[data-testid=stElementContainer]').innerText.split('\\n')[0]"""
_WATCH = """() => {
  window.observer?.disconnect();
  const times = (window.times = {});
  for (const kind of ['keydown', 'click']) addEventListener(kind, (e) => (times.pressed = e.timeStamp), true);
  const app = document.querySelector('[data-testid=stApp]');
  window.observer = new MutationObserver((records) => {
    const now = performance.now();
    if (records.some((record) => record.target === app)) times.ran = now;
    // Long after Python has answered, Plotly only redraws what a sketch already shows.
    if (app.dataset.testScriptState !== 'notRunning' || !(now - times.ran > 200)) times.changed = now;
  });
  const attributeFilter = ['d', 'transform', 'data-test-script-state'];
  observer.observe(app, { subtree: true, childList: true, attributeFilter });
}"""


def milliseconds(viewer: Viewer, control: Locator) -> float:
    viewer.page.evaluate(_WATCH)
    if control.get_attribute("type") == "range":
        control.press("ArrowRight")
    elif control.get_attribute("role") == "combobox":
        control.click()
        viewer.page.get_by_role("option").last.click()
    else:
        control.dispatch_event("click")
    return float(viewer.settle().page.evaluate("Math.max(0, (times.changed ?? 0) - times.pressed)"))


def main(links: list[str]) -> None:
    everything: list[float] = []
    with chromium() as browser, serving() as server:
        for link in links:
            viewer = Viewer(browser, server.url).open(link)
            controls = viewer.page.get_by_test_id("stMain").locator(_CONTROLS).locator("visible=true")
            names = [control.evaluate(_NAME).strip() for control in controls.all()]
            times = {}
            for place, name in enumerate(names):
                before = viewer.page.url
                times[name] = milliseconds(viewer, controls.nth(place))
                if viewer.page.url != before:
                    viewer.page.go_back()
                    viewer.settle()
            viewer.close()
            slowest = sorted(times.items(), key=lambda item: -item[1])[:4]
            print(
                f"{link}: {len(times)} controls; slowest", ", ".join(f"{n} {ms:.0f} ms" for n, ms in slowest)
            )
            everything += times.values()
    over = sum(ms > LIMIT_MS for ms in everything)
    print(f"{over} of {len(everything)} took over {LIMIT_MS} ms; median {median(everything):.0f} ms")


if __name__ == "__main__":
    main(sys.argv[1:] or LINKS)
