"""The command, and the real lesson and tour in the files that it writes and in the app."""

import re
import subprocess
from itertools import cycle
from xml.etree import ElementTree

import pytest
from axe_playwright_python.sync_playwright import Axe

from benchmarks.driving import COMMAND
from fusion_core.cli import main
from fusion_core.commands.export import write_files
from fusion_core.errors import InputError
from ui.deck.controls import Choice, Slider, Typed
from ui.export.contents import LESSON, TOUR
from ui.widgets.settings import encode

each_deck = pytest.mark.parametrize("deck", [LESSON, TOUR], ids=lambda deck: deck.name)
OWN = ".controls :is(button, input), .clip button, [data-save]"
# These are the same on every step that has them, so the first such step stands for all.
COMMON = ["[data-reset=controls]", "[data-reset=all]", "summary", ".term", ".plot", "[data-tool=csv]"]
SHOWN = """(deck) => [
  ...[...deck.querySelectorAll('h1, .live-readout:not([data-name=actions])')].map((part) => part.textContent),
  ...[...deck.querySelectorAll('.plot')].flatMap(({ data }) => data.map((t) => `${[t.x, t.y, t.z, t.text]}`)),
]"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "week 3" / "café #1"
    done = subprocess.run([*COMMAND, "export", folder], check=True, capture_output=True, timeout=900)
    # Matplotlib may say that it is building its font cache.
    assert len([line for line in done.stderr.splitlines() if b"cache" not in line]) == 1, done.stderr
    return folder


def test_a_second_export_replaces_only_what_the_first_wrote(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    write_files(tmp_path, {"a.html": b"old", "figures/b.svg": b"old"})
    write_files(tmp_path, {"a.html": b"new", "figures/b.svg": b"new"})
    (tmp_path / "figures/b.svg").write_bytes(b"edited")
    with pytest.raises(InputError, match=r"Nothing was written.*: figures/b\.svg, notes\.txt\."):
        write_files(tmp_path, dict.fromkeys(["a.html", "figures/b.svg", "notes.txt/c"], b"newer"))
    kept = [(tmp_path / name).read_text() for name in ("a.html", "figures/b.svg", "notes.txt")]
    assert kept == ["new", "edited", "mine"]


@pytest.mark.parametrize("name", ["file", "file/within"])
def test_a_folder_that_cannot_be_made_is_refused_before_any_work(tmp_path, capsys, name):
    (tmp_path / "file").write_text("mine")
    assert main(["export", str(tmp_path / name)]) == 2
    assert capsys.readouterr().err.startswith(f"fusion-lab: Cannot write to {tmp_path / name}. ")


@pytest.mark.slow
@each_deck
def test_each_deck_is_one_small_file_with_its_figures_beside_it(folder, deck):
    page = folder / f"{deck.name}.html"
    assert page.stat().st_size < 15e6
    assert "Panayotov" in page.read_text("utf-8")
    figures = list(folder.glob(f"figures/{deck.name}-*.svg"))
    assert len({path.name.split("-")[1] for path in figures}) >= len(deck.steps) - 2
    for path in figures:
        words = " ".join(ElementTree.parse(path).getroot().itertext())
        assert re.search("measured here|simulated|reported in the paper", words), path.name
        assert not re.search("</?[a-z]+>", words), path.name


def moved(step):
    """A link with the answer shown, and every control away from where it opens."""
    link = "&guess=skip"
    for control in step.controls():
        match control:
            case Choice():
                link += f"&{control.key}={list(control.options)[-1]}"
            case Slider():
                link += f"&{control.key}={encode(float(control.positions[len(control.positions) // 3]))[0]}"
            case Typed():
                link += f"&{control.key}={encode(float(control.prepared[0]))[0]}"
    return link


@each_deck
def test_the_file_shows_the_same_words_and_numbers_as_the_app(folder, visit, read, deck):
    viewer, reader = visit(deck.name), read(folder / f"{deck.name}.html")
    for name, step in deck.named.items():
        for link in (f"{deck.key}={name}", f"{deck.key}={name}{moved(step)}"):
            in_app = viewer.open(f"{deck.name}?{link}").page.locator(".deck").evaluate(SHOWN)
            assert len(in_app) > 2
            assert reader.open(link).page.locator(".deck").evaluate(SHOWN) == in_app, link


@each_deck
@pytest.mark.parametrize("place", ["app", "file"])
def test_a_clicker_turns_the_page_after_every_control_of_every_step(folder, visit, read, deck, place):
    still = {"reduced_motion": "reduce"}
    page = (visit(deck.name, **still) if place == "app" else read(folder / f"{deck.name}.html", **still)).page
    names, untried = list(deck.named), list(COMMON)
    keys = cycle([("PageDown", "PageUp"), ("ArrowRight", "ArrowLeft")])

    def press(key, name):
        page.keyboard.press(key)
        page.locator(f'.deck[data-step="{name}"]').wait_for()

    def arrive(key, name):
        press(key, name)
        if deck.named[name].question:
            page.get_by_text("Show me without a guess").click()
            page.locator(".answer").wait_for()

    for at, name in enumerate(names):
        arrive("PageDown" if at else "PageUp", name)
        way = -1 if name == names[-1] else 1
        common = [kind for kind in untried if page.locator(f".deck {kind}").count()]
        untried = [kind for kind in untried if kind not in common]
        own = page.locator(OWN).all()
        assert len(own) >= sum(control.shown != "never" for control in deck.named[name].controls())
        for control in [*own, *(page.locator(f".deck {kind}").first for kind in common)]:
            there, back = next(keys)[::way]
            is_box = control.get_attribute("type") == "text"
            control.click()
            if is_box:
                page.keyboard.press("End")
                page.keyboard.type("0")
            press(there, names[at + way])
            arrive(back, name)


@each_deck
@pytest.mark.parametrize(("size", "dark"), [((1366, 768), False), ((390, 844), True)])
def test_axe_finds_no_fault_with_any_step_and_none_is_wider_than_the_screen(folder, read, deck, size, dark):
    reader = read(folder / f"{deck.name}.html", size=size, dark=dark)
    for name in deck.named:
        reader.open(f"{deck.key}={name}&guess=skip")
        reader.page.locator("details").evaluate_all("folds => folds.forEach((fold) => (fold.open = true))")
        found = Axe().run(reader.page, options={"resultTypes": ["violations"]}).response["violations"]
        assert not [(name, fault["id"], fault["nodes"][0]["html"][:200]) for fault in found]
        for part in ("html", ".equation"):
            spill = "all => all.filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.textContent)"
            assert not reader.page.locator(part).evaluate_all(spill), (name, part)
