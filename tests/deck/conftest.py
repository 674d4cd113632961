import pytest

from benchmarks.driving import Viewer

_DRAWN = """async () => {
  const isBusy = () => !document.querySelector('.deck') || document.querySelector('.live-slider .playing')
    || document.querySelector('.live-chart:not([data-value])');
  const deadline = performance.now() + 90000;
  do {
    if (performance.now() > deadline) throw new Error('The file was not drawn.');
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
  } while (isBusy());
}"""


class Reader(Viewer):
    """Someone with an exported file open from disk. Any other request, even a blocked one, is a fault."""

    def __init__(self, browser, path, settings, **options):
        super().__init__(browser, path.as_uri(), offline=True, **options)
        self.page.on("console", lambda message: message.type == "error" and self._faults.append(message.text))
        self.open(settings)

    def open(self, link):
        self.page.goto(f"{self.url}#{link}")
        return self.settle()

    def settle(self):
        self.page.evaluate(_DRAWN)
        return self

    def click(self, text):
        self.page.get_by_text(text, exact=True).locator("visible=true").first.click()
        return self.settle()


@pytest.fixture
def read(browser):
    """`read(path, "step=3")` opens an exported file. Any fault on the page fails the test."""
    readers = []

    def open_file(path, settings="", **options):
        readers.append(Reader(browser, path, settings, **options))
        return readers[-1]

    yield open_file
    faults = [fault for reader in readers for fault in reader.faults()]
    for reader in readers:
        reader.close()
    assert not faults
